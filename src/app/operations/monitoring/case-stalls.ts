import { and, eq, exists, gt, isNull, lt, notExists, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { raiseAlert } from "../../../db/queries/alerts.ts";
import { caseFeeds, cases } from "../../../db/schema/cases.ts";
import { outages, watch } from "../../../db/schema/reports.ts";
import { alerts, feeds } from "../../../db/schema/shops.ts";
import { aWhileAgo, OVERDUE_SECONDS } from "../../replies/polling/lateness.ts";

/**
 * Alerts a shop whose chats or claims are long overdue for a poll while its reviews are still read. When those stop too,
 * the shop's own stall tells of it. The next poll that succeeds ends the alert.
 */
export async function checkCaseStalls(tx: Db): Promise<void> {
  const itsShop = eq(feeds.shopId, caseFeeds.shopId);
  const overdueAt = sql`greatest(${caseFeeds.dueAt}, ${watch.awakeSince}) + make_interval(secs => ${OVERDUE_SECONDS})`;
  const reviewsRead = tx
    .select({ id: feeds.id })
    .from(feeds)
    .where(and(itsShop, gt(feeds.polledAt, overdueAt)));
  const recentOutage = tx
    .select({ id: outages.id })
    .from(outages)
    .innerJoin(feeds, eq(feeds.id, outages.feedId))
    .where(and(itsShop, gt(outages.endedAt, aWhileAgo)));
  // A first poll stays due for a long time while it stores threads, which is not a stall.
  const storing = tx
    .select({ id: cases.id })
    .from(cases)
    .where(
      and(
        ...[eq(cases.shopId, caseFeeds.shopId), eq(cases.kind, caseFeeds.kind)],
        ...[gt(cases.stateSince, aWhileAgo), gt(cases.createdAt, aWhileAgo)],
      ),
    );
  const told = tx
    .select({ id: alerts.id })
    .from(alerts)
    .where(
      and(
        ...[eq(alerts.shopId, caseFeeds.shopId), isNull(alerts.resolvedAt)],
        sql`${caseFeeds.kind} = any(${alerts.parts})`,
      ),
    );
  const stalled = await tx
    .select({ shopId: caseFeeds.shopId, kind: caseFeeds.kind })
    .from(caseFeeds)
    .crossJoin(watch)
    .where(and(lt(caseFeeds.dueAt, aWhileAgo), exists(reviewsRead), ...[recentOutage, storing, told].map(notExists)));
  for (const { shopId, kind } of stalled) await raiseAlert(tx, shopId, "cases_unavailable", kind);
}
