// Polls a shop's chats or claims. Trouble with either is told once, and never touches reviews.

import { and, eq, gt, isNull, lte, sql } from "drizzle-orm";
import { countBy } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { prepared } from "../../db/prepared.ts";
import { raiseAlert, raiseMissingRight, resolveAlerts } from "../../db/queries/alerts.ts";
import { lockShop } from "../../db/queries/lock-shop.ts";
import { type CaseFeed, caseFeeds } from "../../db/schema/cases.ts";
import { feeds, type Shop, shops } from "../../db/schema/shops.ts";
import { CASE_KINDS, type CaseKind } from "../../domain/cases/case.ts";
import { type AlertTopic, alertDetail } from "../../domain/shops.ts";
import { HOUR, secondsSince } from "../../domain/time.ts";
import type { MarketplaceWithCases } from "../../marketplaces/cases.ts";
import { MarketplaceError } from "../../marketplaces/marketplace.ts";
import type { OnUnreadable, Unreadable } from "../../marketplaces/unreadable.ts";
import type { App } from "../app.ts";
import { changedShape, connect } from "../shops/connect.ts";
import type { Work } from "../work.ts";

/** Marketplaces restrict accounts that keep failing, so a feed that is refused is tried this many times more rarely. */
const DENIED_SLOWDOWN = 10;

export interface Poll {
  shop: Shop;
  feed: CaseFeed;
  marketplace: MarketplaceWithCases;
  onUnreadable: OnUnreadable;
  /** The token may read only a part of the feed, which is polled at the usual pace. */
  onPartlyDenied(): void;
}

/** Both start by themselves, and a new token is tried at once. */
export async function scheduleCases(tx: Db, shopId: number): Promise<void> {
  await tx
    .insert(caseFeeds)
    .values(CASE_KINDS.map((kind) => ({ shopId, kind })))
    .onConflictDoUpdate({ target: [caseFeeds.shopId, caseFeeds.kind], set: { dueAt: NOW, failingSince: null } });
}

/** Locks the shop. False when it was deleted, or given another account's token, since this poll began. */
export async function lockFeed(tx: Db, { id, shopId }: CaseFeed): Promise<boolean> {
  await lockShop(tx, shopId);
  return (await tx.$count(caseFeeds, eq(caseFeeds.id, id))) > 0;
}

const dueFeeds = prepared((db) => db.select({ id: caseFeeds.id }).from(caseFeeds).where(lte(caseFeeds.dueAt, NOW)));

type Polls = Record<CaseKind, (app: App, poll: Poll) => Promise<void>>;

export function casePollingWork(app: App, polls: Polls): Work {
  return {
    queue: "case_poll",
    // A new Ozon shop's polls wait on its rate limit for half a minute, and must not keep other shops' waiting.
    concurrency: 32,
    everySeconds: 1,
    due: () => dueFeeds(app.db),
    run: (id) => pollCases(app, polls, id),
  };
}

async function pollCases(app: App, polls: Polls, feedId: number): Promise<void> {
  const { db } = app;
  const thisFeed = eq(caseFeeds.id, feedId);
  const [due] = await db
    // As text, since a `Date` would drop the microseconds.
    .select({ feed: caseFeeds, shop: shops, wasDueAt: sql<string>`${caseFeeds.dueAt}::text` })
    .from(caseFeeds)
    .innerJoin(shops, and(eq(shops.id, caseFeeds.shopId), isNull(shops.deletedBy)))
    .where(and(thisFeed, lte(caseFeeds.dueAt, NOW)));
  if (!due) return;
  const { feed, shop, wasDueAt } = due;
  const { kind } = feed;

  let interval = app.options.pollIntervalSeconds;
  let failed = false;
  try {
    const marketplace = connect(app, shop);
    interval = Math.max(interval, marketplace[`${kind}s`]().minPollSeconds);
    const unreadable: Unreadable[] = [];
    let partlyDenied = false;
    await polls[kind](app, {
      ...{ shop, feed, marketplace },
      onUnreadable: (row) => void unreadable.push(row),
      onPartlyDenied() {
        partlyDenied = true;
      },
    });
    const over: AlertTopic[] = unreadable.length > 0 ? [] : ["cases_unavailable"];
    if (partlyDenied) await raiseMissingRight(db, shop, kind);
    else over.push(`${kind}_access`);
    await resolveAlerts(db, shop.id, over, kind);
    if (unreadable.length > 0) await raiseAlert(db, shop.id, "cases_unavailable", kind, unreadDetail(unreadable));
  } catch (error) {
    if (app.stopping.aborted) return;
    failed = true;
    const trouble = error instanceof MarketplaceError ? error : undefined;
    const denied = trouble?.problem === "token" || trouble?.problem === "plan";
    if (!denied || !feed.failingSince) app.log.warn({ shopId: shop.id, kind, err: error }, "a poll failed");
    const changed = changedShape(error);
    if (denied) {
      if (await lacksOnlyThis(db, feed)) await raiseMissingRight(db, shop, kind);
    } else if (changed || (feed.failingSince && secondsSince(feed.failingSince) > Math.max(HOUR / 2, 3 * interval))) {
      await raiseAlert(db, shop.id, "cases_unavailable", kind, changed);
    }
    if (denied) interval *= DENIED_SLOWDOWN;
    else if (trouble?.problem === "throttled") interval = trouble.waitSeconds;
  }
  // A time that was set meanwhile stands: a new token must not wait out the pause that the old one earned.
  const dueAt = sql`case when ${caseFeeds.dueAt} = ${wasDueAt}::text::timestamptz
    then ${inSeconds(interval)} else ${caseFeeds.dueAt} end`;
  const standing = failed ? { failingSince: feed.failingSince ?? NOW } : { failingSince: null, polledAt: NOW };
  await db
    .update(caseFeeds)
    .set({ dueAt, ...standing })
    .where(thisFeed);
}

const unreadDetail = (rows: Unreadable[]) =>
  alertDetail(Object.entries(countBy(rows, ({ field }) => field)).map(([field, count]) => ({ field, count })));

/** A token that worked here may have been revoked as a whole, which has an alert of its own. Reviews' polls tell which. */
async function lacksOnlyThis(db: Db, { shopId, polledAt, failingSince }: CaseFeed): Promise<boolean> {
  if (polledAt === null) return true;
  return (
    failingSince !== null &&
    (await db.$count(feeds, and(eq(feeds.shopId, shopId), gt(feeds.polledAt, failingSince)))) > 0
  );
}
