import { sql } from "drizzle-orm";
import { partition } from "es-toolkit";
import { type Days, joined, without } from "../../../domain/days.ts";
import type { LineKind } from "../../../domain/sales/line.ts";

export interface StoredCoverage {
  spans: (Days & { kind: LineKind; fromFile: boolean })[] | null;
  gaps: Record<LineKind, Days[]>[] | null;
}

/** A column for a query of `shops`. */
export const STORED_COVERAGE = sql<StoredCoverage>`json_build_object(
  'spans', (select json_agg(json_build_object('kind', kind, 'fromFile', from_file, 'from', first_day, 'to', last_day))
    from sales_coverage where shop_id = shops.id),
  'gaps', (select json_agg(days) from sales_gaps where shop_id = shops.id))`;

/** What the feeds cover, and what files cover with no row skipped. */
export function coveredDays({ spans, gaps }: StoredCoverage, kind: LineKind): Days[] {
  const [ofFiles, ofFeeds] = partition(spans?.filter((span) => span.kind === kind) ?? [], ({ fromFile }) => fromFile);
  return joined([...ofFeeds, ...without(ofFiles, gaps?.flatMap((days) => days[kind]) ?? [])]);
}
