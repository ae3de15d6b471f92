import { and, eq, isNotNull, lte, sql } from "drizzle-orm";
import { inSeconds, NOW } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { type Feed, feeds, type Shop, shops } from "../../../db/schema/shops.ts";
import { DAY, HOUR, secondsSince } from "../../../domain/time.ts";
import { type Marketplace, MarketplaceError } from "../../../marketplaces/marketplace.ts";
import type { Unreadable } from "../../../marketplaces/unreadable.ts";
import type { App } from "../../app.ts";
import { alertFor, changedShape, clockOf, connect } from "../../shops/connect.ts";
import { doneSinceStart } from "../../shops/since-start.ts";
import { admitArchived } from "./archived-ratings.ts";
import { followDeletions } from "./deleted-reviews.ts";
import { followUnlisted, type Listed, screenCommented } from "./follow-items.ts";
import { releaseWithCards } from "./product-cards.ts";
import { refreshRecommended } from "./recommended-cards.ts";
import { fetchPhotos } from "./review-photos.ts";
import { storeItems } from "./store-items.ts";
import { lookUpUnreadable, noteUnreadable, unreadableSince } from "./unreadable-items.ts";

/** A review is listed only after moderation, under its earlier date, so a poll reaches back: hourly, by two weeks. */
const OVERLAP_SECONDS = { usual: 3 * HOUR, deep: 14 * DAY };
export const EXPIRY_WARNING_SECONDS = 14 * DAY;
/** Marketplaces restrict accounts that keep failing, so a shop that is refused is tried this many times more rarely. */
const PAUSED_SLOWDOWN = 5;
/** Above this many replies in progress, only the hourly poll lists them again: a page uses quota that a send needs. */
const LARGE_BACKLOG = 500;

const pastLongLine = prepared((db) => {
  const { id, shopId, kind, dueAt } = replies;
  return db
    .select({ id })
    .from(replies)
    .where(and(eq(shopId, sql.placeholder("shopId")), eq(kind, sql.placeholder("kind")), isNotNull(dueAt)))
    .offset(LARGE_BACKLOG)
    .limit(1);
});

/** A moment in the future is not recent: the clock has been set back since. */
function isWithin(seconds: number, moment: Date | null): boolean {
  return moment !== null && secondsSince(moment) >= 0 && secondsSince(moment) < seconds;
}

/** Fetches what waits for a reply in one feed, and schedules the next poll. */
export async function pollFeed(app: App, feedId: number): Promise<void> {
  const { db } = app;
  const [due] = await db
    // As text, since a `Date` would drop the microseconds.
    .select({ feed: feeds, shop: shops, wasDueAt: sql<string>`${feeds.dueAt}::text` })
    .from(feeds)
    .innerJoin(shops, eq(shops.id, feeds.shopId))
    .where(and(eq(feeds.id, feedId), lte(feeds.dueAt, NOW)));
  if (!due) return;
  const { feed, shop, wasDueAt } = due;

  let interval = app.options.pollIntervalSeconds;
  let failing = true;
  let withPhotos: string[] = [];
  try {
    const marketplace = connect(app, shop);
    interval = Math.max(interval, marketplace.minPollSeconds);
    // If a rate-limited account was just listed, skip the list and spend this poll's quota on look-ups.
    const justListed = isWithin(marketplace.minPollSeconds, feed.polledAt);
    const listed = justListed
      ? { ids: new Set<string>(), since: null, withPhotos }
      : await fetchWaiting(app, marketplace, shop, feed);
    withPhotos = listed.withPhotos;
    await followUnlisted(app, marketplace, feed, listed);
    await lookUpUnreadable(app, marketplace, shop, feed);
    await noteHealthy(app, shop, feed);
    failing = false;
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId: shop.id, kind: feed.kind, err: error }, "a poll failed");
    const trouble = error instanceof MarketplaceError ? error : undefined;
    const topic = trouble && alertFor(trouble, feed.kind);
    const changed = changedShape(error);
    if (changed) await raiseAlert(db, shop.id, "list_unreadable", feed.kind, changed);
    else if (topic || Math.abs(secondsSince(feed.polledAt ?? shop.createdAt)) > Math.max(HOUR / 2, 3 * interval))
      await raiseAlert(db, shop.id, topic ?? "unavailable", feed.kind);
    if (topic) interval *= PAUSED_SLOWDOWN;
    else if (trouble?.problem === "throttled") interval = trouble.waitSeconds;
  }
  await mendAnswerFrom(app, shop);
  // A time that was set meanwhile stands: a new token must not wait out the pause that the old one earned.
  const dueAt = sql`case when ${feeds.dueAt} = ${wasDueAt}::text::timestamptz
    then ${inSeconds(interval)} else ${feeds.dueAt} end`;
  await db.update(feeds).set({ dueAt, failing }).where(eq(feeds.id, feedId));
  if (feed.kind !== "review" || failing) return;
  await fetchPhotos(app, shop, withPhotos);
  await refreshRecommended(app, shop, feed);
}

/** How far back to list. Null is all that the marketplace keeps. */
function reachOf(shop: Shop, { polledAt }: Feed, deep: boolean, unreadFrom: Date | null | undefined): Date | null {
  if (polledAt === null || (deep && unreadFrom === null)) return null;
  const last = Math.min(+clockOf(shop.marketplace).capped(polledAt), Date.now());
  const from = new Date(last - OVERLAP_SECONDS[deep ? "deep" : "usual"] * 1000);
  return deep && unreadFrom && unreadFrom < from ? unreadFrom : from;
}

/** A shop that was connected while the clock ran ahead would take the next hours' items for backlog. */
async function mendAnswerFrom({ db }: App, { id, marketplace, answerFrom }: Shop): Promise<void> {
  const clock = clockOf(marketplace);
  if (!answerFrom || clock.capped(answerFrom) >= answerFrom) return;
  const meant = Math.min(+answerFrom - clock.leadSeconds * 1000, +clock.capped(answerFrom));
  await db
    .update(shops)
    .set({ answerFrom: new Date(Math.floor(meant / 1000) * 1000) })
    .where(and(eq(shops.id, id), eq(shops.answerFrom, answerFrom)));
}

async function fetchWaiting(
  app: App,
  marketplace: Marketplace,
  shop: Shop,
  feed: Feed,
): Promise<Listed & { withPhotos: string[] }> {
  const { answerFrom, archivedRatings } = shop;
  const polledAt = new Date();
  const unread = await unreadableSince(app.db, feed);
  const polledBefore = doneSinceStart(app).has(`poll:${feed.id}`);
  const deep = !isWithin(HOUR, feed.deepPolledAt) || (unread !== undefined && !polledBefore);
  const recentFrom = reachOf(shop, feed, deep, unread?.listedFrom);
  const [draining] = deep ? [] : await pastLongLine(app.db, { shopId: shop.id, kind: feed.kind });
  const since = draining ? recentFrom : null;
  const from = since && (!answerFrom || since > answerFrom) ? since : answerFrom;

  const ids = new Set<string>();
  const readIds: string[] = [];
  const withPhotos: string[] = [];
  const unreadable = new Map<string, Unreadable>();
  const window = { from, recentFrom, archivedRatings };
  for await (const page of marketplace.waiting(feed.kind, window, (row) => unreadable.set(row.key, row))) {
    if (unread) readIds.push(...page.map(({ externalId }) => externalId));
    const wanted = page.filter((item) => !from || item.writtenAt >= from);
    const items = await admitArchived(app, shop.id, wanted);
    for (const item of items) if (!item.commented) ids.add(item.externalId);
    for (const item of items) if (item.photosUnlinked) withPhotos.push(item.externalId);
    await storeItems(app, shop, feed, items);
    await screenCommented(app, marketplace, feed, items);
    await releaseWithCards(app, marketplace, shop, feed);
  }
  if (unreadable.size > 0) {
    app.log.warn({ shopId: shop.id, kind: feed.kind, items: unreadable.size }, "items could not be read");
  }
  if (unread || unreadable.size > 0) {
    await noteUnreadable(app.db, feed, { unreadable, readIds, listedFrom: recentFrom, whole: deep });
  }
  doneSinceStart(app).add(`poll:${feed.id}`);
  await app.db
    .update(feeds)
    .set({ polledAt, deepPolledAt: deep ? polledAt : undefined })
    .where(eq(feeds.id, feed.id));
  if (deep && feed.kind === "review") await followDeletions(app, marketplace, shop.id);
  return { ids, since, withPhotos };
}

async function noteHealthy({ db }: App, shop: Shop, feed: Feed): Promise<void> {
  const expiring = shop.tokenExpiresAt !== null && secondsSince(shop.tokenExpiresAt) > -EXPIRY_WARNING_SECONDS;
  if (expiring) await raiseAlert(db, shop.id, "token_expiring");
  else await resolveAlerts(db, shop.id, ["token_expiring"]);
  await resolveAlerts(
    db,
    shop.id,
    ["token", "retired", "unavailable", "list_unreadable", `${feed.kind}_plan`],
    feed.kind,
  );
}
