// The decision that a confirmation showed. Its button names it, so a tap sends that decision or nothing.

import { and, eq, gt, lte } from "drizzle-orm";
import type { CaseAct } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { seenAs } from "../../app/seen.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds, NOW } from "../../db/database.ts";
import { claimConfirmations } from "../../db/schema/telegram.ts";
import type { Decision } from "../../domain/claims/claim.ts";
import { HOUR } from "../../domain/time.ts";

const oldest = inSeconds(-HOUR);

export const seenDecision = ({ action, reason, amount, comment }: Decision) => seenAs(action, reason, amount, comment);

const theirs = (personId: number, caseId: number) =>
  and(eq(claimConfirmations.personId, personId), eq(claimConfirmations.caseId, caseId));

/** It replaces the person's earlier one for this claim. */
export async function saveConfirmation(app: Backend, personId: number, act: CaseAct, decision: Decision) {
  const { db } = unwrap(app);
  const asked = { revision: act.revision, decision, createdAt: NOW };
  await db.delete(claimConfirmations).where(lte(claimConfirmations.createdAt, oldest));
  await db
    .insert(claimConfirmations)
    .values({ personId, caseId: act.caseId, ...asked })
    .onConflictDoUpdate({ target: [claimConfirmations.caseId, claimConfirmations.personId], set: asked });
}

/** Undefined once it has been used, cancelled or replaced, after an hour, and for anybody else. */
export async function findConfirmation(app: Backend, personId: number, act: CaseAct, seen: string) {
  const [asked] = await unwrap(app)
    .db.select()
    .from(claimConfirmations)
    .where(and(theirs(personId, act.caseId), gt(claimConfirmations.createdAt, oldest)));
  return asked?.revision === act.revision && seenDecision(asked.decision) === seen ? asked.decision : undefined;
}

export async function dropConfirmation(app: Backend, personId: number, caseId: number): Promise<void> {
  await unwrap(app).db.delete(claimConfirmations).where(theirs(personId, caseId));
}
