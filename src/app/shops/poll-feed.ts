import { and, eq, inArray, isNull, lt, lte, or } from "drizzle-orm";
import { inSeconds, NOW } from "../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../db/queries/alerts.ts";
import { sendsOf } from "../../db/queries/replies.ts";
import { replies } from "../../db/schema/replies.ts";
import { type Feed, feeds, type Shop, shops } from "../../db/schema/shops.ts";
import { WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { type Marketplace, MarketplaceError } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { reconcile } from "../replies/reconcile.ts";
import { DAY, HOUR, secondsSince } from "../timing.ts";
import { alertFor, connect } from "./connect.ts";
import { releaseWithCards } from "./product-cards.ts";
import { storeItems } from "./store-items.ts";

const LOOKUPS_PER_POLL = 50;
const EXPIRY_WARNING_SECONDS = 14 * DAY;
/** Marketplaces restrict accounts that keep failing, so a shop that is refused is tried this many times more rarely. */
const PAUSED_SLOWDOWN = 5;

/** Fetches what waits for a reply in one feed, and schedules the next poll. */
export async function pollFeed(app: App, feedId: number): Promise<void> {
  const { db } = app;
  const [due] = await db
    .select({ feed: feeds, shop: shops })
    .from(feeds)
    .innerJoin(shops, eq(shops.id, feeds.shopId))
    .where(and(eq(feeds.id, feedId), lte(feeds.dueAt, NOW)));
  if (!due) return;
  const { feed, shop } = due;

  let interval = app.options.pollIntervalSeconds;
  try {
    const marketplace = connect(app, shop);
    interval = Math.max(interval, marketplace.minPollSeconds);
    const listed = await fetchWaiting(app, marketplace, shop, feed);
    await db.update(feeds).set({ polledAt: NOW }).where(eq(feeds.id, feedId));
    await noteHealthy(app, shop, feed);
    await followMissing(app, marketplace, feed, listed);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId: shop.id, kind: feed.kind, err: error }, "a poll failed");
    const trouble = error instanceof MarketplaceError ? error : undefined;
    const topic = trouble && alertFor(trouble, feed.kind);
    const silentFor = secondsSince(feed.polledAt ?? shop.createdAt);
    if (topic || silentFor > Math.max(HOUR / 2, 3 * interval)) await raiseAlert(db, shop.id, topic ?? "unavailable");
    if (topic) interval *= PAUSED_SLOWDOWN;
    else if (trouble?.problem === "throttled") interval = trouble.waitSeconds;
  }
  await db
    .update(feeds)
    .set({ dueAt: inSeconds(interval) })
    .where(eq(feeds.id, feedId));
}

/** Returns the ids that the marketplace listed. */
async function fetchWaiting(app: App, marketplace: Marketplace, { answerFrom }: Shop, feed: Feed) {
  const listed = new Set<string>();
  for await (const page of marketplace.waiting(feed.kind, answerFrom)) {
    const items = page.filter((item) => !answerFrom || item.writtenAt >= answerFrom);
    for (const item of items) listed.add(item.externalId);
    await storeItems(app, feed, items);
    await releaseWithCards(app, marketplace, feed);
  }
  return listed;
}

async function noteHealthy({ db }: App, shop: Shop, feed: Feed): Promise<void> {
  const expiring = shop.tokenExpiresAt !== null && secondsSince(shop.tokenExpiresAt) > -EXPIRY_WARNING_SECONDS;
  if (expiring) await raiseAlert(db, shop.id, "token_expiring");
  await resolveAlerts(db, shop.id, [
    "token",
    "retired",
    "unavailable",
    `${feed.kind}_plan`,
    ...(expiring ? [] : (["token_expiring"] as const)),
  ]);
}

/** An item that left the list while a person had it was answered elsewhere, deleted, or merely archived. */
async function followMissing(app: App, marketplace: Marketplace, { shopId, kind }: Feed, listed: Set<string>) {
  const { db } = app;
  const waiting = await db
    .select({ id: replies.id, externalId: replies.externalId })
    .from(replies)
    .where(
      and(
        eq(replies.shopId, shopId),
        eq(replies.kind, kind),
        inArray(replies.state, WITH_PERSON),
        or(isNull(replies.lookedUpAt), lt(replies.lookedUpAt, inSeconds(-HOUR))),
      ),
    );
  const ids = waiting.flatMap(({ id, externalId }) => (listed.has(externalId) ? [] : id)).slice(0, LOOKUPS_PER_POLL);
  if (ids.length === 0) return;

  const missing = await db.select().from(replies).where(inArray(replies.id, ids));
  const sends = await sendsOf(db, missing);
  for (const [reply, sighting] of await marketplace.look(missing, "answered")) {
    if ((await reconcile(app, reply, sighting, sends.get(reply.id))) === "unreadable") continue;
    await db.update(replies).set({ lookedUpAt: NOW }).where(eq(replies.id, reply.id));
  }
}
