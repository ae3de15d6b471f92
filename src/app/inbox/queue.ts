import { and, eq, exists, gt, ne, not, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { mapValues, sortBy, sumBy, uniqBy } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import {
  CASE_CONDITIONS,
  caseInQueue,
  caseSnoozed,
  caseWithPerson,
  editingCaseNow,
} from "../../db/queries/case-queue.ts";
import { editingNow } from "../../db/queries/editors.ts";
import {
  inQueue,
  QUEUE_CONDITIONS,
  queued,
  queueOrder,
  queueRank,
  snoozed,
  withPerson,
} from "../../db/queries/queue.ts";
import { caseEditors, cases } from "../../db/schema/cases.ts";
import { editors, type QueuePlace, queuePlaces } from "../../db/schema/inbox.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { shopsOf } from "../access/rights.ts";
import { mutation, query } from "../access/use-case.ts";
import { type ItemAct, subjectOf } from "../act.ts";
import type { App } from "../app.ts";
import { CASE_PLACE } from "./case-items.ts";
import { byPlace, type InboxPlace, microseconds } from "./order.ts";

type Choice = Pick<QueuePlace, "filter" | "shopId">;

/** How long an item stays somebody's with no tap from them. */
const KEPT_SECONDS = 10 * 60;
const QUEUE_LOCK = 7_461_006;
const NO_ITEM = { replyId: null, caseId: null };

const countOf = (which: SQL) => sql`count(*) filter (where ${which})`.mapWith(Number);

/** The replies, chats and claims that wait in the shops that meet this condition, shop by shop. */
export async function countQueue({ db }: App, whichShops: SQL | undefined) {
  const ofShop = { shopId: shops.id, shop: shops.name };
  const rows = await db
    .select({
      ...ofShop,
      ...mapValues(QUEUE_CONDITIONS, (condition) => countOf(sql`${inQueue} and ${condition}`)),
      ratings: countOf(eq(replies.risk, RISK.template)),
      snoozed: countOf(snoozed),
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(and(withPerson, whichShops))
    .groupBy(shops.id)
    .unionAll(
      db
        .select({
          ...ofShop,
          ...mapValues(QUEUE_CONDITIONS, (_, filter) => countOf(sql`${caseInQueue} and ${CASE_CONDITIONS[filter]}`)),
          ratings: countOf(sql`false`),
          snoozed: countOf(caseSnoozed),
        })
        .from(cases)
        .innerJoin(shops, eq(shops.id, cases.shopId))
        .where(and(caseWithPerson, whichShops))
        .groupBy(shops.id),
    );
  return sortBy(
    uniqBy(rows, ({ shopId }) => shopId),
    ["shopId"],
  ).map(({ shopId, shop, ...counts }) => {
    const itsRows = rows.filter((row) => row.shopId === shopId);
    return { shopId, shop, ...mapValues(counts, (_, what) => sumBy(itsRows, (row) => row[what])) };
  });
}
export type QueueCount = Awaited<ReturnType<typeof countQueue>>[number];

/** With `see`, it counts in the shops whose items the actor may not open too. */
export const countOwnQueue = query("see", (app, by, permission: "see" | "decide" = "decide") =>
  countQueue(app, by.shops(permission)),
);

/** Starts a person on the queue. Delivery then owes them an item, and another each time that one is dealt with. */
export const enterQueue = mutation("decide", async ({ db }, by, choice: Choice) => {
  if (choice.shopId !== null) await by.shop(db, choice.shopId, "decide");
  const place = { ...choice, ...NO_ITEM, keptUntil: inSeconds(KEPT_SECONDS) };
  await db
    .insert(queuePlaces)
    .values({ personId: by.member.id, ...place })
    .onConflictDoUpdate({ target: queuePlaces.personId, set: place });
});

export const leaveQueue = mutation("see", async ({ db }, by) => {
  await db.delete(queuePlaces).where(eq(queuePlaces.personId, by.member.id));
});

/** A tap on their own item shows that the person is still at the queue, however long they took. */
export const stayInQueue = mutation("decide", async ({ db }, by, item: { replyId: number } | { caseId: number }) => {
  const theirs = "caseId" in item ? eq(queuePlaces.caseId, item.caseId) : eq(queuePlaces.replyId, item.replyId);
  await db
    .update(queuePlaces)
    .set({ keptUntil: inSeconds(KEPT_SECONDS) })
    .where(and(eq(queuePlaces.personId, by.member.id), theirs));
});

function colleagueAt(db: Db, personId: number, itsPlace: SQL): SQL {
  const { personId: holder, keptUntil } = queuePlaces;
  return exists(
    db
      .select({ holder })
      .from(queuePlaces)
      .where(and(itsPlace, ne(holder, personId), gt(keptUntil, NOW))),
  );
}

/** The condition on `replies` for those that a colleague of this person is looking at, or typing a change to. */
export function withColleague(db: Db, personId: number): SQL {
  const typing = db.select({ replyId: editors.replyId }).from(editors).where(editingNow(personId));
  return sql`(${colleagueAt(db, personId, eq(queuePlaces.replyId, replies.id))} or ${exists(typing)})`;
}

function caseWithColleague(db: Db, personId: number): SQL {
  const typing = db.select({ caseId: caseEditors.caseId }).from(caseEditors).where(editingCaseNow(personId));
  return sql`(${colleagueAt(db, personId, eq(queuePlaces.caseId, cases.id))} or ${exists(typing)})`;
}

const placeOf = (parts: readonly SQLWrapper[]) => sql<InboxPlace>`json_build_array(${sql.join([...parts], sql`, `)})`;

/** Keeps the most pressing free item for this person. Undefined when there is none. */
export const takeNextItem = mutation("decide", async ({ db }, by): Promise<ItemAct | undefined> => {
  const personId = by.member.id;
  // Colleagues who tap at the same moment take turns, or both would be given the same item.
  await db.execute(sql`select pg_advisory_xact_lock(${QUEUE_LOCK}, ${by.workspaceId}::int)`);
  const [choice] = await db.select().from(queuePlaces).where(eq(queuePlaces.personId, personId));
  if (!choice) return undefined;
  const inShops = and(shopsOf(personId, "decide"), choice.shopId === null ? undefined : eq(shops.id, choice.shopId));
  const firstReply = await db
    .select({
      item: { replyId: replies.id, revision: replies.revision },
      place: placeOf([queueRank, microseconds(replies.writtenAt), replies.id]),
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(and(queued(choice.filter), inShops, not(withColleague(db, personId))))
    .orderBy(...queueOrder)
    .limit(1);
  // A claim would stop the queue of somebody who may not even put it off, and be kept from those who can decide it.
  const theirKind = by.may("refund") ? undefined : CASE_CONDITIONS.chats;
  const firstCase = await db
    .select({ item: { caseId: cases.id, revision: cases.revision }, place: placeOf(CASE_PLACE) })
    .from(cases)
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .where(and(caseInQueue, CASE_CONDITIONS[choice.filter], theirKind, inShops, not(caseWithColleague(db, personId))))
    .orderBy(...CASE_PLACE)
    .limit(1);
  const [next] = [...firstReply, ...firstCase].sort(byPlace);
  if (!next) return undefined;
  await db
    .update(queuePlaces)
    .set({ ...subjectOf(next.item), keptUntil: inSeconds(KEPT_SECONDS) })
    .where(eq(queuePlaces.personId, personId));
  return next.item;
});

/** For an item that could not be shown: the person is owed one again. */
export const returnItem = mutation("see", async ({ db }, by) => {
  await db.update(queuePlaces).set(NO_ITEM).where(eq(queuePlaces.personId, by.member.id));
});
