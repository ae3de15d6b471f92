// What a claim, as the marketplace shows it, means for ours. The caller holds the shop's lock.

import { createHash } from "node:crypto";
import { and, eq, inArray } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { applyCaseEvent, withoutText } from "../../db/queries/apply-case-event.ts";
import { unseenSends } from "../../db/queries/cases.ts";
import { type Case, caseAttempts, cases } from "../../db/schema/cases.ts";
import { claims, type StoredClaim } from "../../db/schema/claims.ts";
import { hidePersonalData } from "../../domain/buyers/personal-data.ts";
import { UNDECIDED } from "../../domain/claims/lifecycle.ts";
import { flag } from "../../domain/replies/draft.ts";
import { isOneOf } from "../../domain/replies/lifecycle.ts";
import { storable } from "../../domain/text/storable.ts";
import { HOUR } from "../../domain/time.ts";
import type { Claim, ClaimSighting, Claims } from "../../marketplaces/cases.ts";

/** Links may be signed anew on each read, so attachments are only counted. */
export function fingerprintOf({ stage, text, reason, price, actions, cabinetOnly, attachments }: Claim): string {
  const terms = [stage, text, reason, price, actions, cabinetOnly, attachments.length];
  return createHash("sha256").update(JSON.stringify(terms)).digest("base64url");
}

export async function claimOf(db: Db, caseId: number): Promise<StoredClaim> {
  const [claim] = await db.select().from(claims).where(eq(claims.caseId, caseId));
  if (!claim) throw new TypeError("A claim has no terms");
  return claim;
}

/** A person sees it at once. Its summary follows when a model has written one. */
export async function storeNewClaim(tx: Db, shopId: number, claim: Claim): Promise<void> {
  const [entry] = await tx
    .insert(cases)
    .values({ shopId, kind: "claim", externalId: claim.externalId, writtenAt: claim.createdAt, state: "received" })
    .onConflictDoNothing()
    .returning();
  if (entry) await showTerms(tx, entry, claim);
}

/** A read that lags can show a decided claim as waiting again, and deciding it again could pay twice. */
async function offersSentAction(tx: Db, { id, revision }: Case, { actions }: Claim): Promise<boolean> {
  if (revision === 0) return false;
  const sent = await tx
    .select({ decision: caseAttempts.decision })
    .from(caseAttempts)
    .where(and(eq(caseAttempts.caseId, id), inArray(caseAttempts.outcome, ["accepted", "unknown"])));
  return sent.some(({ decision }) => actions.some((action) => action.id === decision?.action));
}

async function showTerms(tx: Db, entry: Case, claim: Claim): Promise<void> {
  const { address, productId, orderId, createdAt, stage, price, actions, cabinetOnly, attachments } = claim;
  const further = entry.revision > 0 && !isOneOf(entry.state, UNDECIDED);
  // No source says how long a further decision may take.
  const deadline = further || (entry.revision > 0 && !entry.deadline) ? null : claim.deadline;
  const flags = [
    ...(cabinetOnly ? [flag("cabinet_only")] : []),
    ...(entry.revision > 0 ? [flag("claim_changed")] : []),
    ...(entry.maybeSent || (await offersSentAction(tx, entry, claim)) ? [flag("unconfirmed")] : []),
  ];
  const set = {
    ...{ address, productId, orderId, product: storable(claim.product), expiredAt: null },
    keptSince: entry.keptSince ?? new Date(),
    text: hidePersonalData(storable(claim.text), claim.buyerName),
    deadline: deadline && new Date(+createdAt + deadline.hours * HOUR * 1000),
    deadlineSource: deadline?.source ?? null,
  };
  if (!(await applyCaseEvent(tx, entry, { type: "terms_changed" }, { revision: withoutText(flags), set }))) return;
  const terms = {
    ...{
      stage,
      fingerprint: fingerprintOf(claim),
      reason: storable(claim.reason),
      price,
      actions,
      cabinetOnly,
      attachments,
    },
    ...{ decision: null, summary: null, suggestedComment: null, summaryDueAt: NOW },
  };
  await tx
    .insert(claims)
    .values({ caseId: entry.id, ...terms })
    .onConflictDoUpdate({ target: claims.caseId, set: terms });
}

/** `entry` is as it was before the read began, so that a slow read can't undo what happened during it. */
export async function followClaim(tx: Db, source: Claims, entry: Case, sighting: ClaimSighting): Promise<void> {
  if (sighting.seen === "unreadable") return;
  if (sighting.seen === "gone") return void (await applyCaseEvent(tx, entry, { type: "withdrawn" }));
  const { claim } = sighting;
  const stored = await claimOf(tx, entry.id);
  const undecided = isOneOf(entry.state, UNDECIDED);
  const leftStage = !claim.waits || claim.stage !== stored.stage;
  const now = undecided && leftStage ? await settle(tx, source, entry, claim) : entry;
  if (now && claim.waits && (!undecided || fingerprintOf(claim) !== stored.fingerprint))
    await showTerms(tx, now, claim);
}

/** The claim has been decided, by a send of ours or by somebody else. */
async function settle(tx: Db, source: Claims, entry: Case, claim: Claim): Promise<Case | undefined> {
  const sends = entry.maybeSent || entry.state === "sending" ? await unseenSends(tx, entry.id) : [];
  const ours = sends.findLast(({ decision }) => decision && source.bearsOut(claim, decision));
  const settled = await applyCaseEvent(tx, entry, { type: ours ? "confirmed" : "answered_elsewhere" });
  if (settled && ours) await tx.update(caseAttempts).set({ seenAt: NOW }).where(eq(caseAttempts.id, ours.id));
  // What is shown as the decision is the one that landed.
  if (settled)
    await tx
      .update(claims)
      .set({ decision: ours?.decision ?? null })
      .where(eq(claims.caseId, entry.id));
  return settled;
}
