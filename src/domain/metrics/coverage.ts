import { maxBy } from "es-toolkit";
import { addDays, type Day, type Days, gapsIn, joined, lengthOf, spanOf, without } from "../days.ts";
import { grouped } from "../grouped.ts";
import type { Gap, Note, Source } from "./result.ts";

export interface Covered {
  name: string;
  /** In order. Undefined for a shop that has no such data at all. */
  spans: Record<Source, Days[] | undefined>;
  /** Days whose figures the marketplace may yet change. They stay covered, and are never called complete. */
  preliminary?: Partial<Record<Source, Days[]>>;
}

/** A shop with sales but no returns data has a gap in returns. A shop with neither is left out. */
const spansOf = ({ spans }: Covered, source: Source) =>
  spans[source] ?? (source === "returns" && spans.sales ? [] : undefined);

type DaysOf = (spans: Days[], preliminary: Days[]) => Days[];

/** Shops with the same days are named together. */
function byShops(shops: readonly Covered[], sources: readonly Source[], daysOf: DaysOf): Gap[] {
  const gaps = shops.flatMap((shop) => {
    const ofSource = sources.flatMap((source) => {
      const spans = spansOf(shop, source);
      const days = spans ? daysOf(spans, shop.preliminary?.[source] ?? []) : [];
      return days.length > 0 ? { source, shop: shop.name, days } : [];
    });
    // A gap in returns is not reported separately when it equals the gap in sales.
    return ofSource.filter(({ days }, at) => at === 0 || JSON.stringify(days) !== JSON.stringify(ofSource[0]?.days));
  });
  return [...grouped(gaps, ({ source, days }) => JSON.stringify([source, days])).values()].flatMap((same) =>
    same[0] ? { source: same[0].source, days: same[0].days, shops: same.map(({ shop }) => shop) } : [],
  );
}

export const gapsOf = (shops: readonly Covered[], sources: readonly Source[], period: Days): Gap[] =>
  byShops(shops, sources, (spans) => gapsIn(period, spans));

const common = (one: readonly Days[], other: readonly Days[]) => without(one, without(one, other));

/** The periods' covered days that are preliminary: all of them, and as notes that name the shops. */
export function preliminaryIn(shops: readonly Covered[], sources: readonly Source[], periods: readonly Days[]) {
  const found = byShops(shops, sources, (spans, preliminary) => common(common(joined(periods), spans), preliminary));
  return {
    days: joined(found.flatMap(({ days }) => days)),
    notes: found.map((one): Note => ({ kind: "preliminary", ...one })),
  };
}

/** From the first day that any shop covers to the last. */
export function extentOf(shops: readonly Covered[], source: Source): Days | undefined {
  return spanOf(shops.flatMap((shop) => shop.spans[source] ?? []));
}

/** The last day of unbroken, final coverage from the period's start, even past its end. Null if the start has none. */
export function completeUntil(shops: readonly Covered[], sources: readonly Source[], { from }: Days): Day | null {
  const ends = shops.flatMap((shop) =>
    sources.flatMap((source) => {
      const spans = spansOf(shop, source);
      const final = spans && without(spans, shop.preliminary?.[source] ?? []);
      return final ? (final.find((span) => span.from <= from && from <= span.to)?.to ?? "") : [];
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
