import { createHash, randomBytes } from "node:crypto";
import { and, eq, gt, lte } from "drizzle-orm";
import { z } from "zod";
import { inSeconds, NOW } from "../../db/database.ts";
import type { Person } from "../../db/queries/apply-event.ts";
import { invitations, type Member, members } from "../../db/schema/people.ts";
import { ROLES } from "../../domain/people.ts";
import type { App } from "../app.ts";
import { defineNotice, notify } from "../inbox/notices.ts";
import { HOUR } from "../timing.ts";
import { peopleWho } from "./access.ts";

export const INVITATION_HOURS = 48;

/** A link can be forwarded, so owners learn who really came in by it. */
export const JOINED = defineNotice("joined", z.object({ name: z.string(), role: z.enum(ROLES) }));

const digest = (code: string) => createHash("sha256").update(code).digest("base64url");
const unexpired = gt(invitations.expiresAt, NOW);

/** Returns the code for the link, which is not kept. */
export async function invite({ db }: App, by: Member, seat: Pick<Member, "workspaceId" | "role" | "shopIds">) {
  const code = randomBytes(24).toString("base64url");
  await db.delete(invitations).where(lte(invitations.expiresAt, NOW));
  await db
    .insert(invitations)
    .values({ ...seat, codeHash: digest(code), createdBy: by.id, expiresAt: inSeconds(INVITATION_HOURS * HOUR) });
  return code;
}

export function countInvitations({ db }: App, workspaceId: number): Promise<number> {
  return db.$count(invitations, and(eq(invitations.workspaceId, workspaceId), unexpired));
}

export async function revokeInvitations({ db }: App, workspaceId: number): Promise<void> {
  await db.delete(invitations).where(eq(invitations.workspaceId, workspaceId));
}

/** Seats somebody who belongs to no workspace. False when the code is unknown, used or expired. */
export function acceptInvitation({ db }: App, person: Person, code: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [used] = await tx
      .delete(invitations)
      .where(and(eq(invitations.codeHash, digest(code)), unexpired))
      .returning();
    if (!used) return false;
    const { workspaceId, role, shopIds, createdBy } = used;
    const told = new Set([createdBy, ...(await peopleWho(tx, "manage", { workspaceId }))]);
    await notify(tx, [...told], JOINED, { name: person.name, role });
    await tx.insert(members).values({ ...person, workspaceId, role, shopIds });
    return true;
  });
}
