import { maxBy } from "es-toolkit";
import { addDays, type Day, type Days, gapsIn, lengthOf, spanOf } from "../days.ts";
import { grouped } from "../grouped.ts";
import type { Gap, Source } from "./result.ts";

export interface Covered {
  name: string;
  /** In order. Undefined for a shop that has no such data at all. */
  spans: Record<Source, Days[] | undefined>;
}

/** A shop with sales but no returns data has a gap in returns. A shop with neither is left out. */
const spansOf = ({ spans }: Covered, source: Source) =>
  spans[source] ?? (source === "returns" && spans.sales ? [] : undefined);

/** Shops with the same gaps are named together. */
export function gapsOf(shops: readonly Covered[], sources: readonly Source[], period: Days): Gap[] {
  const gaps = shops.flatMap((shop) => {
    const ofSource = sources.flatMap((source) => {
      const spans = spansOf(shop, source);
      const days = spans ? gapsIn(period, spans) : [];
      return days.length > 0 ? { source, shop: shop.name, days } : [];
    });
    // A gap in returns is not reported separately when it equals the gap in sales.
    return ofSource.filter(({ days }, at) => at === 0 || JSON.stringify(days) !== JSON.stringify(ofSource[0]?.days));
  });
  return [...grouped(gaps, ({ source, days }) => JSON.stringify([source, days])).values()].flatMap((same) =>
    same[0] ? { source: same[0].source, days: same[0].days, shops: same.map(({ shop }) => shop) } : [],
  );
}

/** From the first day that any shop covers to the last. */
export function extentOf(shops: readonly Covered[], source: Source): Days | undefined {
  return spanOf(shops.flatMap((shop) => shop.spans[source] ?? []));
}

/** The last day of unbroken coverage from the period's start, even past its end. Null if the start is uncovered. */
export function completeUntil(shops: readonly Covered[], sources: readonly Source[], { from }: Days): Day | null {
  const ends = shops.flatMap((shop) =>
    sources.flatMap((source) => {
      const spans = spansOf(shop, source);
      return spans ? (spans.find((span) => span.from <= from && from <= span.to)?.to ?? "") : [];
    }),
  );
  return ends.sort()[0] || null;
}

/** The last day that the least fresh of the shops covers. */
export function lastCoveredDay(shops: readonly Covered[], sources: readonly Source[]): Day | null {
  return shops.flatMap((shop) => sources.flatMap((source) => shop.spans[source]?.at(-1)?.to ?? [])).sort()[0] ?? null;
}

/** The longest stretch that is whole in both periods, at the same distance from their starts. */
export function comparablePart(period: Days, against: Days, gaps: { period: Gap[]; against: Gap[] }) {
  const shift = lengthOf({ from: against.from, to: period.from }) - 1;
  const moved = ({ from, to }: Days, days: number) => ({ from: addDays(from, days), to: addDays(to, days) });
  const shared = { from: period.from, to: addDays(period.from, Math.min(lengthOf(period), lengthOf(against)) - 1) };
  const holes = [
    ...gaps.period.flatMap(({ days }) => days),
    ...gaps.against.flatMap(({ days }) => days.map((one) => moved(one, shift))),
  ];
  const part = maxBy(gapsIn(shared, holes), lengthOf);
  return part && { period: part, against: moved(part, -shift) };
}
