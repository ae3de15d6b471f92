import { eq } from "drizzle-orm";
import { countBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { type SalesFeedRow, salesFeeds, type UnreadRow } from "../../../db/schema/sales-feeds.ts";
import { DAY_MS } from "../../../domain/days.ts";
import { type Span, sharedBy, united } from "../../../domain/sales/spans.ts";
import { alertDetail } from "../../../domain/shops.ts";
import type { SalesPage } from "../../../marketplaces/sales.ts";

/** Further rows share one entry, which only reading the feed anew removes. */
const MOST_KEPT = 1000;
const THE_REST = "";

/** Marks a return request that awaits a decision. It is kept with the unread rows, but is no fault and uncovers nothing. */
const UNDECIDED = "(undecided)";
/** An older request is taken to be abandoned. Ozon's are no longer read by then, so their end would never be seen. */
const UNDECIDED_MS = 90 * DAY_MS;

export const isUndecided = ({ field }: UnreadRow) => field === UNDECIDED;
export const faultsIn = (rows: readonly UnreadRow[]) => rows.filter((row) => !isUndecided(row));

/** The requests that still await a decision, once the feed has given this page. */
export function stillUndecided(known: readonly UnreadRow[], { undecided = [], readKeys }: SalesPage): UnreadRow[] {
  const rows = new Map(known.filter(isUndecided).map((row) => [row.key, row]));
  for (const key of readKeys ?? []) rows.delete(key);
  for (const { key, span } of undecided) rows.set(key, { key, field: UNDECIDED, span: [+span.from, +span.to] });
  return [...rows.values()].filter(({ span: [, to] }) => to > Date.now() - UNDECIDED_MS);
}

export const alertPart = ({ name }: Pick<SalesFeedRow, "name">) => `sales:${name}` as const;

/** The rows that a feed has yet to read, once it has given this page. */
export function stillUnread(known: readonly UnreadRow[], { unreadable = [], readKeys }: SalesPage): UnreadRow[] {
  const rows = new Map(faultsIn(known).map((row) => [row.key, row]));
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
  const rows = all.flatMap((one) => faultsIn(one.rows));
  const byField = Object.entries(countBy(rows, ({ field }) => field)).map(([field, count]) => ({ field, count }));
  const atLeast = rows.some(({ key }) => key === THE_REST);
  await raiseAlert(db, shopId, "sales_unreadable", alertPart(feed), { ...alertDetail(byField), atLeast });
}
