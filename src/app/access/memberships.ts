// A member's role and shops: changing them, and taking them away.

import { and, asc, eq, inArray, isNull, notInArray, sql } from "drizzle-orm";
import { retry, xor } from "es-toolkit";
import postgres from "postgres";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { editors, queuePlaces } from "../../db/schema/inbox.ts";
import { notices } from "../../db/schema/notices.ts";
import { invitations, type Member, members, removals } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { cards, prompts } from "../../db/schema/telegram.ts";
import { may, type Role } from "../../domain/people.ts";
import type { App } from "../app.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import { OUTDATED, type Outdated, seenAs } from "../seen.ts";
import { telegramIdOf } from "./identities.ts";
import { shopIdsOf, shopsOf } from "./rights.ts";

/** It is worded from the membership as it is when the notice is sent. */
export const MEMBERSHIP_CHANGED = defineNotice("seat", z.object({ by: z.string() }));

export type Membership = Pick<Member, "role" | "shopIds">;

/** An owner's act on the membership that their screen showed. */
export interface MembershipAct {
  by: Member;
  personId: number;
  seen: string;
}

export type MembershipOutcome = "done" | "not_yours" | "no_access" | Outdated;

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
 * Deleting a member locks them first and then their rows in a dozen tables, while other work locks such a row first and
 * may then need the member. So this transaction lets go and starts again instead of waiting, and neither side fails.
 */
function givingWay<Result>(db: Db, change: (tx: Db) => Promise<Result>): Promise<Result> {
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

/** Both people are read under their locks, so two owners cannot remove each other. */
function onMembership({ db }: App, act: MembershipAct, change: (tx: Db, member: Member) => Promise<MembershipOutcome>) {
  return givingWay<MembershipOutcome>(db, async (tx) => {
    const both = await tx
      .select()
      .from(members)
      .where(inArray(members.id, [act.by.id, act.personId]))
      .orderBy(asc(members.id))
      .for("no key update");
    const [owner, member] = [act.by.id, act.personId].map((id) => both.find((one) => one.id === id));
    if (!owner || !member || !mayChange(owner, member)) return "not_yours";
    return seenMembership(member) === act.seen ? change(tx, member) : OUTDATED;
  });
}

/**
 * Forgets a person's cards of shops that are no longer theirs. Workers lock a reply and then its cards, and may hold
 * them for seconds, so locked rows are skipped: delivery sends nothing for those.
 */
async function forgetCards(tx: Db, personId: number, chatId: number): Promise<void> {
  const lost = notInArray(replies.shopId, tx.select({ id: shops.id }).from(shops).where(shopsOf(personId, "decide")));
  const shown = tx
    .select({ id: cards.messageId })
    .from(cards)
    .innerJoin(replies, eq(replies.id, cards.replyId))
    .where(and(eq(cards.chatId, chatId), lost))
    .for("update", { of: cards, skipLocked: true });
  await tx.delete(cards).where(and(eq(cards.chatId, chatId), inArray(cards.messageId, shown)));
}

/** Ends what a person had begun, since they may no longer have the right to finish it. */
async function dropUnfinished(tx: Db, personId: number): Promise<void> {
  await tx.delete(queuePlaces).where(eq(queuePlaces.personId, personId));
  await tx.delete(editors).where(eq(editors.personId, personId));
  await tx.delete(prompts).where(eq(prompts.personId, personId));
}

async function remove(tx: Db, personId: number, removedBy: string | null): Promise<"done"> {
  const userId = await telegramIdOf({ db: tx }, personId);
  await tx.delete(members).where(eq(members.id, personId));
  if (userId === undefined) return "done";
  await forgetCards(tx, personId, userId);
  await tx
    .insert(removals)
    .values({ userId, removedBy })
    .onConflictDoUpdate({ target: removals.userId, set: { removedBy } });
  return "done";
}

export function removeMember(app: App, act: MembershipAct): Promise<MembershipOutcome> {
  return onMembership(app, act, (tx, { id }) => remove(tx, id, act.by.name));
}

/** For a change in the settings, which no person made in the bot. */
export async function removeAdmin({ db }: App, { id }: Member): Promise<void> {
  await givingWay(db, (tx) => remove(tx, id, null));
}

async function changeMembership(tx: Db, by: Member, member: Member, membership: Membership): Promise<"done"> {
  const { id } = member;
  if (seenMembership(membership) === seenMembership(member)) return "done";
  await tx.update(members).set(membership).where(eq(members.id, id));
  const chatId = await telegramIdOf({ db: tx }, id);
  if (chatId !== undefined) await forgetCards(tx, id, chatId);
  await dropUnfinished(tx, id);
  if (membership.role !== "owner") await tx.delete(invitations).where(eq(invitations.createdBy, id));
  await tx
    .delete(notices)
    .where(and(eq(notices.personId, id), eq(notices.kind, MEMBERSHIP_CHANGED.kind), isNull(notices.sentAt)));
  await notify(tx, [id], MEMBERSHIP_CHANGED, { by: by.name });
  return "done";
}

/** A former owner keeps today's shops. Later ones are given only by an owner's choice. */
export function setRole(app: App, act: MembershipAct, role: Role): Promise<MembershipOutcome> {
  return onMembership(app, act, async (tx, member) => {
    const kept = member.role === "owner" ? await shopIdsOf(tx, member.id) : member.shopIds;
    return changeMembership(tx, act.by, member, { role, shopIds: role === "owner" ? null : kept });
  });
}

/** Gives or takes one shop or, with null, the shops that will be connected later. An owner always has all. */
export function toggleShop(app: App, act: MembershipAct, shopId: number | null): Promise<MembershipOutcome> {
  return onMembership(app, act, async (tx, member) => {
    const all = await shopIdsOf(tx, act.by.id);
    if (member.role === "owner" || (shopId !== null && !all.includes(shopId))) return "no_access";
    const later = member.shopIds === null ? all : null;
    const shopIds = shopId === null ? later : xor(member.shopIds ?? all, [shopId]);
    return changeMembership(tx, act.by, member, { role: member.role, shopIds });
  });
}
