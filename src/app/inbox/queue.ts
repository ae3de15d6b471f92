import { and, eq, exists, gt, ne, not, type SQL, sql } from "drizzle-orm";
import { mapValues } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { editingNow } from "../../db/queries/editors.ts";
import { inQueue, QUEUE_CONDITIONS, queued, queueOrder, snoozed, withPerson } from "../../db/queries/queue.ts";
import { editors, type QueuePlace, queuePlaces } from "../../db/schema/inbox.ts";
import { members } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { shopsOf } from "../access/rights.ts";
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

export function countOwnQueue(app: App, personId: number): Promise<QueueCount[]> {
  return countQueue(app, shopsOf(personId, "decide"));
}

/** Starts a person on the queue. Delivery then owes them an item, and another each time that one is dealt with. */
export async function enterQueue(app: App, personId: number, choice: Choice): Promise<void> {
  const place = { ...choice, replyId: null, keptUntil: inSeconds(KEPT_SECONDS) };
  await app.db
    .insert(queuePlaces)
    .values({ personId, ...place })
    .onConflictDoUpdate({ target: queuePlaces.personId, set: place });
}

export async function leaveQueue({ db }: App, personId: number): Promise<void> {
  await db.delete(queuePlaces).where(eq(queuePlaces.personId, personId));
}

/** A tap on their own item shows that the person is still at the queue, however long they took. */
export async function stayInQueue({ db }: App, personId: number, replyId: number): Promise<void> {
  await db
    .update(queuePlaces)
    .set({ keptUntil: inSeconds(KEPT_SECONDS) })
    .where(and(eq(queuePlaces.personId, personId), eq(queuePlaces.replyId, replyId)));
}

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
export function takeNextItem({ db }: App, personId: number) {
  return db.transaction(async (tx) => {
    // Colleagues who tap at the same moment take turns, or both would be given the same item.
    await tx.execute(
      sql`select pg_advisory_xact_lock(${QUEUE_LOCK}, ${members.workspaceId}::int) from ${members} where ${members.id} = ${personId}`,
    );
    const [place] = await tx.select().from(queuePlaces).where(eq(queuePlaces.personId, personId));
    if (!place) return undefined;
    const [next] = await tx
      .select({ replyId: replies.id, revision: replies.revision })
      .from(replies)
      .innerJoin(shops, and(eq(shops.id, replies.shopId), shopsOf(personId, "decide")))
      .where(
        and(
          queued(place.filter),
          place.shopId === null ? undefined : eq(shops.id, place.shopId),
          not(withColleague(tx, personId)),
        ),
      )
      .orderBy(...queueOrder)
      .limit(1);
    if (!next) return undefined;
    await tx
      .update(queuePlaces)
      .set({ replyId: next.replyId, keptUntil: inSeconds(KEPT_SECONDS) })
      .where(eq(queuePlaces.personId, personId));
    return next;
  });
}

/** For an item whose card could not be sent: the person is owed one again. */
export async function returnItem({ db }: App, personId: number): Promise<void> {
  await db.update(queuePlaces).set({ replyId: null }).where(eq(queuePlaces.personId, personId));
}
