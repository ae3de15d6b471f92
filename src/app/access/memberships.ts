// A member's role and shops: changing them, and taking them away.

import { and, asc, eq, inArray, isNull, sql } from "drizzle-orm";
import { retry, xor } from "es-toolkit";
import postgres from "postgres";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { caseEditors } from "../../db/schema/cases.ts";
import { editors, queuePlaces } from "../../db/schema/inbox.ts";
import { notices } from "../../db/schema/notices.ts";
import { invitations, type Member, members, removals } from "../../db/schema/people.ts";
import { may, type Role } from "../../domain/people.ts";
import type { App } from "../app.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import { OUTDATED, type Outdated, seenAs } from "../seen.ts";
import { Forbidden } from "./actor.ts";
import { telegramIdOf } from "./identities.ts";
import { shopIdsOf } from "./rights.ts";
import { procedure } from "./use-case.ts";

/** It is worded from the membership as it is when the notice is sent. */
export const MEMBERSHIP_CHANGED = defineNotice("seat", z.object({ by: z.string() }));

export type Membership = Pick<Member, "role" | "shopIds">;

/** An owner's act on the membership that their screen showed. */
export interface MembershipAct {
  personId: number;
  seen: string;
}

export type MembershipOutcome = "done" | "not_yours" | Outdated;

/** Well under the second after which Postgres looks for a deadlock. */
const LOCK_WAIT_MS = 200;
const LOCK_TRIES = 50;
const LOCK_NOT_AVAILABLE = "55P03";

export const seenMembership = ({ role, shopIds }: Membership) => seenAs(role, shopIds);

/** Nobody changes their own membership, so a workspace always keeps an owner. An admin's membership comes from the settings. */
export function mayChange(owner: Member, member: Member): boolean {
  return may(owner, "manage") && member.workspaceId === owner.workspaceId && member.id !== owner.id && !member.admin;
}

/**
 * Deleting a member locks their row first and then their rows in a dozen tables, while other work locks in the opposite
 * order. To avoid a deadlock, this transaction rolls back and retries instead of waiting for a lock.
 */
function retryingOnLock<Result>(db: Db, change: (tx: Db) => Promise<Result>): Promise<Result> {
  const attempt = () =>
    db.transaction(async (tx) => {
      await tx.execute(sql`select set_config('lock_timeout', ${`${LOCK_WAIT_MS}`}, true)`);
      return change(tx);
    });
  return retry(attempt, {
    retries: LOCK_TRIES,
    delay: LOCK_WAIT_MS,
    shouldRetry: (error) =>
      error instanceof Error &&
      error.cause instanceof postgres.PostgresError &&
      error.cause.code === LOCK_NOT_AVAILABLE,
  });
}

/** Both people are locked in the order of their ids and then read, so two owners cannot remove each other. */
function onMembership<Args extends unknown[]>(
  change: (tx: Db, owner: Member, member: Member, ...args: Args) => Promise<void>,
) {
  return procedure("manage", ({ db }, by, act: MembershipAct, ...args: Args) =>
    retryingOnLock<MembershipOutcome>(db, async (tx) => {
      const ids = [by.member.id, act.personId];
      const both = await tx
        .select()
        .from(members)
        .where(inArray(members.id, ids))
        .orderBy(asc(members.id))
        .for("no key update");
      const [owner, member] = ids.map((id) => both.find((one) => one.id === id));
      if (!owner || !member || !mayChange(owner, member)) return "not_yours";
      if (seenMembership(member) !== act.seen) return OUTDATED;
      await change(tx, owner, member, ...args);
      return "done";
    }),
  );
}

/** Ends what a person had begun, since they may no longer have the right to finish it. */
async function dropUnfinished(tx: Db, personId: number): Promise<void> {
  await tx.delete(queuePlaces).where(eq(queuePlaces.personId, personId));
  await tx.delete(editors).where(eq(editors.personId, personId));
  await tx.delete(caseEditors).where(eq(caseEditors.personId, personId));
}

async function remove(tx: Db, personId: number, removedBy: string | null): Promise<void> {
  const userId = await telegramIdOf(tx, personId);
  await tx.delete(members).where(eq(members.id, personId));
  if (userId === undefined) return;
  await tx
    .insert(removals)
    .values({ userId, removedBy })
    .onConflictDoUpdate({ target: removals.userId, set: { removedBy } });
}

export const removeMember = onMembership((tx, owner, { id }) => remove(tx, id, owner.name));

/** For a change in the settings, which no person made. */
export async function removeAdmin({ db }: App, { id }: Member): Promise<void> {
  await retryingOnLock(db, (tx) => remove(tx, id, null));
}

async function changeMembership(tx: Db, by: Member, member: Member, membership: Membership): Promise<void> {
  const { id } = member;
  if (seenMembership(membership) === seenMembership(member)) return;
  const decidesClaims = member.decidesClaims && membership.role === "manager";
  await tx
    .update(members)
    .set({ ...membership, decidesClaims })
    .where(eq(members.id, id));
  await dropUnfinished(tx, id);
  if (membership.role !== "owner") await tx.delete(invitations).where(eq(invitations.createdBy, id));
  await tx
    .delete(notices)
    .where(and(eq(notices.personId, id), eq(notices.kind, MEMBERSHIP_CHANGED.kind), isNull(notices.sentAt)));
  await notify(tx, [id], MEMBERSHIP_CHANGED, { by: by.name });
}

/** A former owner keeps today's shops. Later ones are given only by an owner's choice. */
export const setRole = onMembership(async (tx, owner, member, role: Role) => {
  const kept = member.role === "owner" ? await shopIdsOf(tx, member.id) : member.shopIds;
  await changeMembership(tx, owner, member, { role, shopIds: role === "owner" ? null : kept });
});

/** Gives or takes one shop or, with null, the shops that will be connected later. An owner always has all. */
export const toggleShop = onMembership(async (tx, owner, member, shopId: number | null) => {
  const all = await shopIdsOf(tx, owner.id);
  if (member.role === "owner" || (shopId !== null && !all.includes(shopId))) throw new Forbidden();
  const later = member.shopIds === null ? all : null;
  const shopIds = shopId === null ? later : xor(member.shopIds ?? all, [shopId]);
  await changeMembership(tx, owner, member, { role: member.role, shopIds });
});

/** An owner always may, and an analyst never. */
export const setDecidesClaims = onMembership(async (tx, _owner, member, decidesClaims: boolean) => {
  if (member.role !== "manager") throw new Forbidden();
  await tx.update(members).set({ decidesClaims }).where(eq(members.id, member.id));
});
