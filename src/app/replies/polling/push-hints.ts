import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { type Db, NOW } from "../../../db/database.ts";
import { caseFeeds } from "../../../db/schema/cases.ts";
import { feeds, shops } from "../../../db/schema/shops.ts";
import type { MarketplaceName } from "../../../domain/marketplace.ts";
import type { PushedNews } from "../../../marketplaces/notifications.ts";
import type { App } from "../../app.ts";

/** Anybody can send a hint, so a stream of them must not spend the shop's quota. */
const LEAST_SECONDS_BETWEEN_POLLS = 30;

async function bringForward(db: Db, table: typeof feeds | typeof caseFeeds, ...which: SQL[]): Promise<void> {
  const soonest = sql`greatest(${NOW}, ${table.hintedAt} + make_interval(secs => ${LEAST_SECONDS_BETWEEN_POLLS}))`;
  await db
    .update(table)
    .set({ dueAt: soonest, hintedAt: soonest })
    .where(and(...which, sql`${table.dueAt} > ${soonest}`));
}

/** Brings a feed's next poll forward, unless it is waiting out a failure. The content still comes from the API. */
export function hintAtNews({ db }: App, marketplace: MarketplaceName, news: PushedNews): Promise<void> {
  const ofAccount = news.kind === "claim" ? undefined : eq(shops.accountId, news.businessId);
  const named = db
    .select({ id: shops.id })
    .from(shops)
    .where(and(eq(shops.marketplace, marketplace), ofAccount));
  if (news.kind === "review" || news.kind === "question")
    return bringForward(db, feeds, inArray(feeds.shopId, named), eq(feeds.kind, news.kind), eq(feeds.failing, false));
  const which = [inArray(caseFeeds.shopId, named), eq(caseFeeds.kind, news.kind), isNull(caseFeeds.failingSince)];
  if (news.kind === "claim") which.push(sql`${caseFeeds.cursor} -> 'campaigns' ? ${news.campaignId}::text`);
  return bringForward(db, caseFeeds, ...which);
}
