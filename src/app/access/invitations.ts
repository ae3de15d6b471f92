import { and, asc, eq, gt, inArray, lte } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { inSeconds, NOW } from "../../db/database.ts";
import { invitations, type Member } from "../../db/schema/people.ts";
import type { Role } from "../../domain/people.ts";
import { HOUR } from "../../domain/time.ts";
import { OUTDATED, seenAs } from "../seen.ts";
import { Forbidden } from "./actor.ts";
import { digestOf, newCredential } from "./credentials.ts";
import type { Membership } from "./memberships.ts";
import { shopIdsOf } from "./rights.ts";
import { mutation, query } from "./use-case.ts";

export const INVITATION_HOURS = 48;

const unexpired = gt(invitations.expiresAt, NOW);

export const withCode = (code: string) => and(eq(invitations.codeHash, digestOf(code)), unexpired);

/** Returns the code for the link, which is not kept. */
async function createInvitation(db: Db, by: Member, workspaceId: number, membership: Membership): Promise<string> {
  const code = newCredential();
  await db.delete(invitations).where(lte(invitations.expiresAt, NOW));
  await db.insert(invitations).values({
    ...membership,
    workspaceId,
    codeHash: digestOf(code),
    createdBy: by.id,
    expiresAt: inSeconds(INVITATION_HOURS * HOUR),
  });
  return code;
}

/**
 * Invites to the chosen shop or, with `"later"`, to all, later ones included. With no choice made, the link covers only
 * the shop that the owner has, if any, and an owner of several is asked to choose.
 */
export const invite = mutation("manage", async ({ db }, by, role: Role, chosen?: number | "later") => {
  const own = await shopIdsOf(db, by.member.id);
  if (typeof chosen === "number" && !own.includes(chosen)) throw new Forbidden();
  const shopIds = role === "owner" || chosen === "later" ? null : chosen === undefined ? own : [chosen];
  if (shopIds && shopIds.length > 1) return "choose";
  return { role, shopIds, code: await createInvitation(db, by.member, by.workspaceId, { role, shopIds }) };
});

export const inviteOwner = mutation("admin", ({ db }, by, workspaceId: number) =>
  createInvitation(db, by.member, workspaceId, { role: "owner", shopIds: null }),
);

export const unusedInvitations = query("manage", async ({ db }, { workspaceId }) => {
  const unused = await db
    .select({ id: invitations.id })
    .from(invitations)
    .where(and(eq(invitations.workspaceId, workspaceId), unexpired))
    .orderBy(asc(invitations.id));
  const ids = unused.map(({ id }) => id);
  return { ids, seen: seenAs(ids) };
});

export const revokeInvitations = mutation("manage", async (app, by, seen: string) => {
  const unused = await unusedInvitations(app, by);
  if (unused.seen !== seen) return OUTDATED;
  await app.db.delete(invitations).where(inArray(invitations.id, unused.ids));
  return undefined;
});
