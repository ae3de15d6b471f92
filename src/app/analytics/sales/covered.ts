import { sql } from "drizzle-orm";
import { partition } from "es-toolkit";
import { IS_HELD } from "../../../db/schema/sales.ts";
import { type Day, type Days, joined, oneDay, without } from "../../../domain/days.ts";
import type { LineKind } from "../../../domain/sales/line.ts";

export interface StoredCoverage {
  spans: (Days & { kind: LineKind; fromFile: boolean })[] | null;
  gaps: Record<LineKind, Days[]>[] | null;
  held: { kind: LineKind; day: Day }[] | null;
}

/** A column for a query of `shops`. */
export const STORED_COVERAGE = sql<StoredCoverage>`json_build_object(
  'spans', (select json_agg(json_build_object('kind', kind, 'fromFile', from_file, 'from', first_day, 'to', last_day))
    from sales_coverage where shop_id = shops.id),
  'gaps', (select json_agg(days) from sales_gaps where shop_id = shops.id),
  'held', (select json_agg(held) from (select distinct kind, (occurred_at at time zone shops.time_zone)::date as day
    from sales_lines where shop_id = shops.id and ${IS_HELD}) as held))`;

/** What the feeds cover, and what files cover with no row skipped, less the days of held lines. */
export function coveredDays({ spans, gaps, held }: StoredCoverage, kind: LineKind): Days[] {
  const [ofFiles, ofFeeds] = partition(spans?.filter((span) => span.kind === kind) ?? [], ({ fromFile }) => fromFile);
  const loaded = joined([...ofFeeds, ...without(ofFiles, gaps?.flatMap((days) => days[kind]) ?? [])]);
  return without(loaded, held?.flatMap((lines) => (lines.kind === kind ? oneDay(lines.day) : [])) ?? []);
}
