import { sql } from "drizzle-orm";
import type { SalesFeedRow, UnreadRow } from "../../../db/schema/sales-feeds.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { type Days, dayIn, joined, without } from "../../../domain/days.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import type { LineKind } from "../../../domain/sales/line.ts";
import { wholeDays } from "../../../domain/sales/spans.ts";
import { coveredDays, type StoredCoverage } from "./covered.ts";
import { faultsIn, isUndecided } from "./sync-unreadable.ts";

type StoredFeeds = Pick<SalesFeedRow, "name" | "covered" | "unread">[] | null;

/** A column for a query of `shops`. */
export const STORED_FEEDS = sql<StoredFeeds>`(select json_agg(json_build_object('name', name, 'covered', covered, 'unread', unread))
  from sales_feeds where shop_id = shops.id)`;

function daysOfRows({ timeZone }: Shop, rows: readonly UnreadRow[]): Days[] {
  const dayOf = (ms: number) => dayIn(timeZone, new Date(ms));
  return rows.map(({ span: [from, to] }) => ({ from: dayOf(from), to: dayOf(to - 1) }));
}

/** The days that only a marketplace's early figures cover. */
function earlyDays(shop: Shop, feeds: StoredFeeds, coverage: StoredCoverage, kind: LineKind): Days[] {
  const names = PROFILES[shop.marketplace].twoStageSales;
  if (!names) return [];
  const daysOf = (feed: string) => wholeDays(feeds?.find(({ name }) => name === feed)?.covered ?? [], shop.timeZone);
  // The cabinet's report is final, but a plain table gives way to the early lines, and their days are stored as one.
  const spans = shop.hasPlainSales ? null : (coverage.spans?.filter(({ fromFile }) => fromFile) ?? null);
  const early = without(daysOf(names.early), [...daysOf(names.final), ...coveredDays({ ...coverage, spans }, kind)]);
  // An unread final row, such as a late reversal, may change a day that an older file covers.
  const unread = faultsIn(feeds?.find(({ name }) => name === names.final)?.unread ?? []);
  return joined([...early, ...daysOfRows(shop, unread)]);
}

/** The days whose lines the marketplace may yet change, whether or not they are covered. */
export function preliminaryDays(shop: Shop, feeds: StoredFeeds, coverage: StoredCoverage) {
  const requested = daysOfRows(
    shop,
    (feeds ?? []).flatMap(({ unread }) => unread.filter(isUndecided)),
  );
  return {
    sales: earlyDays(shop, feeds, coverage, "sale"),
    returns: joined([...earlyDays(shop, feeds, coverage, "return"), ...requested]),
  };
}
