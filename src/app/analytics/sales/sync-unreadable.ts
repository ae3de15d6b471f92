import { eq } from "drizzle-orm";
import { countBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { type SalesFeedRow, salesFeeds, type UnreadRow } from "../../../db/schema/sales-feeds.ts";
import { type Span, sharedBy, united } from "../../../domain/sales/spans.ts";
import { alertDetail } from "../../../domain/shops.ts";
import type { SalesPage } from "../../../marketplaces/sales.ts";

/** Further rows share one entry, which only reading the feed anew removes. */
const MOST_KEPT = 1000;
const THE_REST = "";

export const alertPart = ({ name }: Pick<SalesFeedRow, "name">) => `sales:${name}` as const;

/** The rows that a feed has yet to read, once it has given this page. */
export function stillUnread(known: readonly UnreadRow[], { unreadable = [], readKeys }: SalesPage): UnreadRow[] {
  const rows = new Map(known.map((row) => [row.key, row]));
  for (const key of readKeys ?? []) rows.delete(key);
  for (const { field, span, ...row } of unreadable) {
    const key = rows.has(row.key) || rows.size < MOST_KEPT ? row.key : THE_REST;
    const [from, to] = rows.get(key)?.span ?? [+span.from, +span.to];
    rows.set(key, { key, field, span: [Math.min(from, +span.from), Math.max(to, +span.to)] });
  }
  return [...rows.values()];
}

/** The spans without the times of these rows. */
export function withoutUnread(spans: readonly Span[], unread: readonly UnreadRow[]): Span[] {
  const holes = united(unread.map(({ span }) => span));
  const starts = [Number.NEGATIVE_INFINITY, ...holes.map(([, to]) => to)];
  return sharedBy([spans, starts.map((from, index): Span => [from, holes[index]?.[0] ?? Number.POSITIVE_INFINITY])]);
}

/** For a feed that has caught up. The count is of all the shop's feeds, which share the alert. */
export async function alertOfUnread(db: Db, feed: SalesFeedRow, unread: readonly UnreadRow[]): Promise<void> {
  const { shopId } = feed;
  if (unread.length === 0) return resolveAlerts(db, shopId, ["sales_unreadable"], alertPart(feed));
  const all = await db.select({ rows: salesFeeds.unread }).from(salesFeeds).where(eq(salesFeeds.shopId, shopId));
  const rows = all.flatMap((one) => one.rows);
  const byField = Object.entries(countBy(rows, ({ field }) => field)).map(([field, count]) => ({ field, count }));
  const atLeast = rows.some(({ key }) => key === THE_REST);
  await raiseAlert(db, shopId, "sales_unreadable", alertPart(feed), { ...alertDetail(byField), atLeast });
}
