import { and, eq, isNotNull, lt, or, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { inSeconds, NOW } from "../../../db/database.ts";
import { isAnyOf, prepared } from "../../../db/prepared.ts";
import { isCurrent } from "../../../db/queries/facts.ts";
import { facts } from "../../../db/schema/facts.ts";
import { type Feed, feeds, products, type Shop } from "../../../db/schema/shops.ts";
import { HOUR } from "../../../domain/time.ts";
import { MarketplaceError } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { connect } from "../../shops/connect.ts";
import { alertOnCards, refreshCards, unreadCards } from "./product-cards.ts";

/** Far below the day after which a recommendation goes out of use, so that an outage does not end it. */
const FRESH_SECONDS = 4 * HOUR;
const BATCHES_PER_POLL = 4;
/** Half of the usual poll interval, so that a marketplace that hangs does not hold up the next poll. */
const LONGEST_SECONDS = 60;
/** Marketplaces restrict accounts that keep failing. */
const REST_SECONDS = 15 * 60;

/** New recommendations come first, then the oldest cards. Unreadable cards never get newer, so they come last. */
const dueArticles = prepared((db) => {
  const isNew = sql`coalesce(${products.fetchedAt} < ${facts.createdAt}, true)`;
  return db
    .select({ article: sql<string>`${facts.article}` })
    .from(facts)
    .leftJoin(products, and(eq(products.shopId, facts.shopId), eq(products.productId, facts.article)))
    .where(
      and(
        eq(facts.shopId, sql.placeholder("shopId")),
        isNotNull(facts.article),
        isCurrent,
        or(isNew, lt(products.fetchedAt, inSeconds(-FRESH_SECONDS))),
      ),
    )
    .groupBy(facts.article, products.fetchedAt)
    .orderBy(isAnyOf(facts.article, "unread"), sql`bool_or(${isNew}) desc`, products.fetchedAt)
    .limit(sql.placeholder("limit"));
});

/** Fetches some of the cards that say whether recommended articles are on sale. It follows a poll, and never throws. */
export async function refreshRecommended(app: App, shop: Shop, feed: Feed): Promise<void> {
  const { db, counters } = app;
  const shopId = shop.id;
  const resting = `recommended-cards:${shopId}`;
  const stopping = AbortSignal.any([app.stopping, AbortSignal.timeout(LONGEST_SECONDS * 1000)]);
  try {
    const marketplace = connect({ ...app, stopping }, shop);
    const articles = await articlesToFetch(app, shopId, BATCHES_PER_POLL * marketplace.cardsAtOnce);
    if (articles.length === 0 || (await counters.get(resting)).count > 0) return;
    for (const batch of chunk(articles, marketplace.cardsAtOnce)) {
      await refreshCards(app, marketplace, shop, batch, 0);
      const pollIsDue = (await db.$count(feeds, and(eq(feeds.id, feed.id), lt(feeds.dueAt, NOW)))) > 0;
      if (pollIsDue) return;
    }
  } catch (err) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId, err }, "could not fetch the cards of recommended articles");
    await Promise.allSettled([
      counters.hold(resting, REST_SECONDS),
      err instanceof MarketplaceError && alertOnCards(db, shopId, err),
    ]);
  }
}

async function articlesToFetch({ db, counters }: App, shopId: number, limit: number): Promise<string[]> {
  const unread = await unreadCards(db, shopId);
  const due = (await dueArticles(db, { shopId, unread, limit })).map(({ article }) => article);
  const readable = due.filter((article) => !unread.includes(article));
  if (readable.length === due.length) return due;
  const { count } = await counters.add(`recommended-unread:${shopId}`, HOUR);
  return count === 1 ? due : readable;
}
