import { and, eq, exists, gt, ne, not, type SQL, sql } from "drizzle-orm";
import { mapValues } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { editingNow } from "../../db/queries/editors.ts";
import { inQueue, QUEUE_CONDITIONS, queued, queueOrder, snoozed, withPerson } from "../../db/queries/queue.ts";
import { editors, type QueuePlace, queuePlaces } from "../../db/schema/inbox.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { shopsOf } from "../access/rights.ts";
import { mutation, query } from "../access/use-case.ts";
import type { App } from "../app.ts";

type Choice = Pick<QueuePlace, "filter" | "shopId">;

/** How long an item stays somebody's with no tap from them. */
const KEPT_SECONDS = 10 * 60;
const QUEUE_LOCK = 7_461_006;

const countOf = (which: SQL) => sql`count(*) filter (where ${which})`.mapWith(Number);

/** What waits in the shops that meet this condition, shop by shop. */
export function countQueue({ db }: App, whichShops: SQL | undefined) {
  return db
    .select({
      shopId: shops.id,
      shop: shops.name,
      ...mapValues(QUEUE_CONDITIONS, (condition) => countOf(sql`${inQueue} and ${condition}`)),
      ratings: countOf(eq(replies.risk, RISK.template)),
      snoozed: countOf(snoozed),
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(and(withPerson, whichShops))
    .groupBy(shops.id)
    .orderBy(shops.id);
}
export type QueueCount = Awaited<ReturnType<typeof countQueue>>[number];

/** With `see`, it counts in the shops whose items the actor may not open too. */
export const countOwnQueue = query("see", (app, by, permission: "see" | "decide" = "decide") =>
  countQueue(app, by.shops(permission)),
);

/** Starts a person on the queue. Delivery then owes them an item, and another each time that one is dealt with. */
export const enterQueue = mutation("decide", async ({ db }, by, choice: Choice) => {
  if (choice.shopId !== null) await by.shop(db, choice.shopId, "decide");
  const place = { ...choice, replyId: null, keptUntil: inSeconds(KEPT_SECONDS) };
  await db
    .insert(queuePlaces)
    .values({ personId: by.member.id, ...place })
    .onConflictDoUpdate({ target: queuePlaces.personId, set: place });
});

export const leaveQueue = mutation("see", async ({ db }, by) => {
  await db.delete(queuePlaces).where(eq(queuePlaces.personId, by.member.id));
});

/** A tap on their own item shows that the person is still at the queue, however long they took. */
export const stayInQueue = mutation("decide", async ({ db }, by, replyId: number) => {
  await db
    .update(queuePlaces)
    .set({ keptUntil: inSeconds(KEPT_SECONDS) })
    .where(and(eq(queuePlaces.personId, by.member.id), eq(queuePlaces.replyId, replyId)));
});

/** The condition on `replies` for those that a colleague of this person is looking at, or typing a change to. */
export function withColleague(db: Db, personId: number): SQL {
  const { personId: holder, replyId, keptUntil } = queuePlaces;
  const looking = db
    .select({ replyId })
    .from(queuePlaces)
    .where(and(eq(replyId, replies.id), ne(holder, personId), gt(keptUntil, NOW)));
  const typing = db.select({ replyId: editors.replyId }).from(editors).where(editingNow(personId));
  return sql`(${exists(looking)} or ${exists(typing)})`;
}

/** Keeps the most pressing free item for this person. Undefined when there is none. */
export const takeNextItem = mutation("decide", async ({ db }, by) => {
  const personId = by.member.id;
  // Colleagues who tap at the same moment take turns, or both would be given the same item.
  await db.execute(sql`select pg_advisory_xact_lock(${QUEUE_LOCK}, ${by.workspaceId}::int)`);
  const [place] = await db.select().from(queuePlaces).where(eq(queuePlaces.personId, personId));
  if (!place) return undefined;
  const [next] = await db
    .select({ replyId: replies.id, revision: replies.revision })
    .from(replies)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), shopsOf(personId, "decide")))
    .where(
      and(
        queued(place.filter),
        place.shopId === null ? undefined : eq(shops.id, place.shopId),
        not(withColleague(db, personId)),
      ),
    )
    .orderBy(...queueOrder)
    .limit(1);
  if (!next) return undefined;
  await db
    .update(queuePlaces)
    .set({ replyId: next.replyId, keptUntil: inSeconds(KEPT_SECONDS) })
    .where(eq(queuePlaces.personId, personId));
  return next;
});

/** For an item that could not be shown: the person is owed one again. */
export const returnItem = mutation("see", async ({ db }, by) => {
  await db.update(queuePlaces).set({ replyId: null }).where(eq(queuePlaces.personId, by.member.id));
});
