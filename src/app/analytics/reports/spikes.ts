import { and, count, eq, gt, gte, inArray, lt, not, notExists, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { lowRating } from "../../../db/queries/complaints.ts";
import { members } from "../../../db/schema/people.ts";
import { replies } from "../../../db/schema/replies.ts";
import { spikes, subscriptions, watch } from "../../../db/schema/reports.ts";
import { shops } from "../../../db/schema/shops.ts";
import { isSpike, SPIKE } from "../../../domain/reports/spike.ts";
import { DAY, HOUR } from "../../../domain/time.ts";
import { memberMay } from "../../access/rights.ts";
import { query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import { productWithQuotes, reviewsOfLast } from "./complaints.ts";
import { countOf } from "./figures.ts";
import { subscribed } from "./subscriptions.ts";

const ratings = z.object({ low: z.int(), all: z.int() });
const spikeSchema = z.object({
  shopId: z.int(),
  products: z.array(z.object({ productId: z.string(), recent: ratings, before: ratings })),
});
export const SPIKE_FOUND = defineNotice("spike", spikeSchema);

/** Trouble at a warehouse sets off one product after another, which must not be a message an hour. */
const SHOP_REST_SECONDS = 12 * HOUR;
const MOST_QUOTED = 5;

const toldWithin = (seconds: number) => gt(spikes.toldAt, inSeconds(-seconds));

async function spikesIn(db: Db, shopId: number) {
  // A backlog holds only what was left unanswered, which is no fair sample of a product's past. History raises no alarm.
  const tally = (which: ReturnType<typeof and>) =>
    db
      .select({ productId: sql<string>`${replies.productId}`, low: countOf(lowRating), all: count() })
      .from(replies)
      .innerJoin(shops, and(eq(shops.id, replies.shopId), gte(replies.writtenAt, shops.createdAt)))
      .where(and(eq(replies.shopId, shopId), not(replies.imported), sql`${replies.productId} is not null`, which))
      .groupBy(replies.productId);

  const lately = reviewsOfLast(SPIKE.recentDays);
  const rivals = await tally(lately).having(gte(count(), SPIKE.fewestLow));
  const suspects = rivals.filter(({ low }) => low >= SPIKE.fewestLow);
  if (suspects.length === 0) return [];
  const ids = suspects.map(({ productId }) => productId);
  const [past, resting] = await Promise.all([
    tally(
      and(inArray(replies.productId, ids), reviewsOfLast(SPIKE.recentDays + SPIKE.baselineDays), not(sql`${lately}`)),
    ),
    db
      .select({ productId: spikes.productId })
      .from(spikes)
      .where(and(eq(spikes.shopId, shopId), toldWithin(SPIKE.restDays * DAY))),
  ]);
  return suspects
    .flatMap(({ productId, ...recent }) => {
      const same = (other: { productId: string }) => other.productId === productId;
      const before = past.find(same);
      return before && !resting.some(same) && isSpike(recent, before, rivals.length)
        ? { productId, recent, before }
        : [];
    })
    .sort((a, b) => b.recent.low - a.recent.low);
}

/** Once an hour, tells those who get reports of products whose low ratings have jumped. */
export async function checkSpikes({ db }: App): Promise<void> {
  // If this check is interrupted, the next one finds the same spike, which is still within the recent days.
  const [due] = await db
    .update(watch)
    .set({ spikesAt: NOW })
    .where(lt(watch.spikesAt, inSeconds(-HOUR)))
    .returning();
  if (!due) return;
  const justTold = db
    .select()
    .from(spikes)
    .where(and(eq(spikes.shopId, shops.id), toldWithin(SHOP_REST_SECONDS)));
  for (const { shopId } of await db.select({ shopId: shops.id }).from(shops).where(notExists(justTold))) {
    const products = await spikesIn(db, shopId);
    if (products.length === 0) continue;
    await db.transaction(async (tx) => {
      await tx
        .insert(spikes)
        .values(products.map(({ productId }) => ({ shopId, productId })))
        .onConflictDoUpdate({ target: [spikes.shopId, spikes.productId], set: { toldAt: NOW } });
      const readers = await tx
        .select({ id: members.id })
        .from(shops)
        .innerJoin(members, memberMay("see"))
        .leftJoin(subscriptions, eq(subscriptions.personId, members.id))
        .where(and(eq(shops.id, shopId), subscribed));
      const ids = readers.map(({ id }) => id);
      await notify(tx, ids, SPIKE_FOUND, { shopId, products });
    });
  }
}

/** Quotes are fetched for sending, so that no notice holds a buyer's words.  */
export const spikeView = query("see", async ({ db }, by, { shopId, products }: z.output<typeof spikeSchema>) => {
  const shop = await by.shop(db, shopId, "see");
  const which = and(reviewsOfLast(SPIKE.recentDays), lowRating);
  const quoted = products
    .slice(0, MOST_QUOTED)
    .map(async (spike) => ({ ...spike, ...(await productWithQuotes(db, shopId, spike.productId, which)) }));
  return { shop: shop.name, products: await Promise.all(quoted), others: products.slice(MOST_QUOTED) };
});
