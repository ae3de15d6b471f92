import { randomUUID } from "node:crypto";
import { and, asc, eq, inArray, isNotNull, isNull, type SQL } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../../db/database.ts";
import { applyCaseEvent } from "../../../db/queries/apply-case-event.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import { applyToAll } from "../../../db/queries/apply-to-all.ts";
import { currentRevision } from "../../../db/queries/replies.ts";
import { cases } from "../../../db/schema/cases.ts";
import { members } from "../../../db/schema/people.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { may } from "../../../domain/people.ts";
import type { Caller } from "../../access/caller.ts";
import { type Member, peopleWho, shopsOf } from "../../access/rights.ts";
import { mutation, query } from "../../access/use-case.ts";
import { lockWorkspace } from "../../access/workspaces.ts";
import { answerTakenBack } from "../../knowledge/facts/follow-answers.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import { OUTDATED, seenAs } from "../../seen.ts";

export const PAUSE_CHANGED = defineNotice("pause", z.object({ by: z.string(), shop: z.string(), paused: z.boolean() }));

/** Stands for the person in a restore's pause. No member has this id, so no manager can end that pause as their own. */
const BY_RESTORE = 0;

const approvedIn = (shopIds: number[]) => and(inArray(replies.shopId, shopIds), eq(replies.state, "approved"));

/** The condition on `dueAt` is for the partial index. */
const approvedCasesIn = (shopIds: number[]) =>
  and(inArray(cases.shopId, shopIds), eq(cases.state, "approved"), isNotNull(cases.dueAt));

/** The one shop that is named, or else all of the person's. Throws `Forbidden` for a shop that is not theirs. */
async function chosenShops(db: Db, by: Caller, shopId?: number): Promise<SQL> {
  if (shopId === undefined) return shopsOf(by.member.id, "decide");
  return eq(shops.id, (await by.shop(db, shopId, "decide")).id);
}

/** A manager ends only their own pause, so that an owner's holds. */
const resumableBy = (member: Member, chosen: SQL) =>
  and(chosen, may(member, "manage") ? isNotNull(shops.pausedBy) : eq(shops.pausedBy, member.id));

async function tellColleagues(
  tx: Db,
  by: Pick<Person, "name"> & Partial<Person>,
  changed: { id: number; name: string }[],
  paused: boolean,
) {
  const names = new Map<number, string[]>();
  for (const { id, name } of changed) {
    for (const person of await peopleWho(tx, "decide", { shopId: id })) {
      if (person !== by.id) names.set(person, [...(names.get(person) ?? []), name]);
    }
  }
  for (const [person, theirs] of names) {
    await notify(tx, [person], PAUSE_CHANGED, { by: by.name, shop: theirs.join(", "), paused });
  }
}

/**
 * The person whose pause a new shop of this workspace falls under, or null: a restore, one who is given every new shop,
 * or anyone if all the shops are paused. Locks the workspace until the caller's transaction ends.
 */
export async function pauseOfNewShop(tx: Db, workspaceId: number): Promise<number | null> {
  await lockWorkspace(tx, workspaceId);
  const all = await tx
    .select({ pausedBy: shops.pausedBy, member: members })
    .from(shops)
    .leftJoin(members, eq(members.id, shops.pausedBy))
    .where(and(eq(shops.workspaceId, workspaceId), isNull(shops.deletedBy)));
  const covering =
    all.find(({ pausedBy, member }) => pausedBy === BY_RESTORE || (member && may(member, "manage"))) ??
    all.find(({ member }) => member?.shopIds === null) ??
    (all.every(({ pausedBy }) => pausedBy !== null) ? all[0] : undefined);
  return covering?.pausedBy ?? null;
}

/** Stops publishing in one shop, or in all of a person's. Once this returns, no further send begins. */
export const pause = mutation("decide", async ({ db: tx }, by, shopId?: number) => {
  const { member } = by;
  await lockWorkspace(tx, member.workspaceId);
  const theirs = await chosenShops(tx, by, shopId);
  const stopped = await tx
    .update(shops)
    .set({ pausedBy: member.id, pauseId: randomUUID() })
    .where(and(theirs, isNull(shops.pausedBy)))
    .returning({ id: shops.id, name: shops.name });
  if (may(member, "manage")) await tx.update(shops).set({ pausedBy: member.id }).where(theirs);
  await tellColleagues(tx, member, stopped, true);
});

/** Stops publishing in every workspace until its owner resumes. It replaces any pause that the backup had. */
export async function pauseForRestore(tx: Db): Promise<void> {
  await tx.update(shops).set({ pausedBy: BY_RESTORE, pauseId: randomUUID() });
}

function pausesOf(db: Db, member: Member, chosen: SQL) {
  const { id, pausedBy, pauseId } = shops;
  return db.select({ id, pausedBy, pauseId }).from(shops).where(resumableBy(member, chosen)).orderBy(asc(id));
}

/** The person's paused shops, and how many approved replies, chats' too, stand ready in those that they may resume. */
export const pauseView = query("decide", async ({ db }, by, shopId?: number) => {
  const chosen = await chosenShops(db, by, shopId);
  const paused = await db
    .select({ name: shops.name })
    .from(shops)
    .where(and(chosen, isNotNull(shops.pausedBy)));
  const pauses = await pausesOf(db, by.member, chosen);
  const ids = pauses.map(({ id }) => id);
  // A pause hands an approved claim back to a person, so none waits for its end.
  const chats = await db.$count(cases, and(approvedCasesIn(ids), eq(cases.kind, "chat")));
  return {
    shops: paused.map(({ name }) => name),
    mayResume: ids.length > 0,
    seen: seenAs(pauses),
    // The condition on `dueAt` is here so that the query can use the partial index.
    ready: chats + (await db.$count(replies, and(approvedIn(ids), isNotNull(replies.dueAt)))),
  };
});

/** Undoes every approval in a shop, as undoing each would. */
async function recallApproved(tx: Db, shop: Shop, by: Person): Promise<void> {
  const typed = await tx
    .select({ reply: replies, text: revisions.text })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .where(and(approvedIn([shop.id]), eq(revisions.fromPerson, true)));
  await applyToAll(tx, approvedIn([shop.id]), "undone", by);
  for (const { reply, text } of typed) await answerTakenBack(tx, shop, reply, text ?? "", by);
  for (const entry of await tx
    .select()
    .from(cases)
    .where(approvedCasesIn([shop.id])))
    await applyCaseEvent(tx, entry, { type: "undone", revision: entry.revision }, { by });
}

/** Ends the pause that was seen. With `recall`, the replies that stood ready go back to the queue instead of out. */
export const resume = mutation("decide", async ({ db: tx }, by, recall: boolean, seen: string, shopId?: number) => {
  const { member } = by;
  await lockWorkspace(tx, member.workspaceId);
  const chosen = await chosenShops(tx, by, shopId);
  const pauses = await pausesOf(tx, member, chosen);
  if (pauses.length === 0) return "nothing_theirs";
  if (seenAs(pauses) !== seen) return OUTDATED;
  const resumed = await tx.update(shops).set({ pausedBy: null }).where(resumableBy(member, chosen)).returning();
  if (recall) for (const shop of resumed) await recallApproved(tx, shop, member);
  await tellColleagues(tx, member, resumed, false);
  return "resumed";
});

/** Ends any pause in the default workspace, for an installation with no bot. Returns the shops that were paused. */
export const resumeAsOperator = mutation("operate", async ({ db: tx }, by) => {
  await lockWorkspace(tx, by.workspaceId);
  const resumed = await tx
    .update(shops)
    .set({ pausedBy: null })
    .where(and(by.shops("manage"), isNotNull(shops.pausedBy)))
    .returning({ id: shops.id, name: shops.name, mode: shops.mode });
  await tellColleagues(tx, { name: "otklik resume" }, resumed, false);
  return resumed;
});
