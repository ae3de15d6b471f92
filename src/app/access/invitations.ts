import { createHash, randomBytes } from "node:crypto";
import { and, asc, eq, gt, inArray, lte } from "drizzle-orm";
import { z } from "zod";
import { inSeconds, NOW } from "../../db/database.ts";
import { invitations, type Member } from "../../db/schema/people.ts";
import { ROLES, type Role } from "../../domain/people.ts";
import { HOUR } from "../../domain/time.ts";
import type { App } from "../app.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import { OUTDATED, type Outdated, seenAs } from "../seen.ts";
import { addPerson, type Identity } from "./identities.ts";
import type { Membership } from "./memberships.ts";
import { peopleWho, shopIdsOf } from "./rights.ts";

export const INVITATION_HOURS = 48;

/** A link can be forwarded, so owners learn who really came in by it. */
export const JOINED = defineNotice("joined", z.object({ name: z.string(), role: z.enum(ROLES) }));

const digest = (code: string) => createHash("sha256").update(code).digest("base64url");
const unexpired = gt(invitations.expiresAt, NOW);

/** Returns the code for the link, which is not kept. */
export async function invite({ db }: App, by: Member, membership: Pick<Member, "workspaceId" | "role" | "shopIds">) {
  const code = randomBytes(24).toString("base64url");
  await db.delete(invitations).where(lte(invitations.expiresAt, NOW));
  await db
    .insert(invitations)
    .values({ ...membership, codeHash: digest(code), createdBy: by.id, expiresAt: inSeconds(INVITATION_HOURS * HOUR) });
  return code;
}

/**
 * The membership that an owner's link gives: in the shop that they chose, or with `"later"` in all, later ones included.
 * With no choice made, it covers only the shop that they have, if any. Undefined when the shop is not theirs.
 */
export async function membershipToOffer(
  { db }: App,
  by: Member,
  role: Role,
  chosen?: number | "later",
): Promise<Membership | "choose" | undefined> {
  const own = await shopIdsOf(db, by.id);
  if (typeof chosen === "number" && !own.includes(chosen)) return undefined;
  if (role === "owner" || chosen === "later") return { role, shopIds: null };
  if (chosen !== undefined) return { role, shopIds: [chosen] };
  return own.length > 1 ? "choose" : { role, shopIds: own };
}

export async function unusedInvitations({ db }: App, workspaceId: number) {
  const unused = await db
    .select({ id: invitations.id })
    .from(invitations)
    .where(and(eq(invitations.workspaceId, workspaceId), unexpired))
    .orderBy(asc(invitations.id));
  const ids = unused.map(({ id }) => id);
  return { ids, seen: seenAs(ids) };
}

export async function revokeInvitations(app: App, workspaceId: number, seen: string): Promise<Outdated | undefined> {
  const unused = await unusedInvitations(app, workspaceId);
  if (unused.seen !== seen) return OUTDATED;
  await app.db.delete(invitations).where(inArray(invitations.id, unused.ids));
  return undefined;
}

/** Admits somebody who belongs to no workspace. False when the code is unknown, used or expired. */
export function acceptInvitation({ db }: App, identity: Identity, name: string, code: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [used] = await tx
      .delete(invitations)
      .where(and(eq(invitations.codeHash, digest(code)), unexpired))
      .returning();
    if (!used) return false;
    const { workspaceId, role, shopIds, createdBy } = used;
    const told = new Set([createdBy, ...(await peopleWho(tx, "manage", { workspaceId }))]);
    await notify(tx, [...told], JOINED, { name, role });
    await addPerson(tx, { name, workspaceId, role, shopIds }, identity);
    return true;
  });
}
