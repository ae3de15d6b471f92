import type { FoundItem } from "../app/replies/search/search.ts";
import type { Found } from "../domain/analyst/outcome.ts";
import type { SearchRequest } from "../domain/search/request.ts";
import { oneLine } from "../domain/text/shorten.ts";
import { day } from "./dates.ts";
import { namesText, periodText } from "./figures.ts";
import type { Messages } from "./messages.ts";
import { whole } from "./numbers.ts";

export const starsText = (stars: number[]) => `${stars.join(", ")}★`;

/** The filters in force, or the empty string. */
export function filtersText(
  t: Messages,
  { kind, stars, product, period, side }: SearchRequest,
  shops: string[],
): string {
  return [
    namesText(t, shops),
    kind && t.search.kinds[kind],
    stars?.length && starsText(stars),
    product && t.search.product(oneLine(product, 60)),
    period && periodText(t, period),
    side && t.search.sides[side],
  ]
    .filter(Boolean)
    .join(" · ");
}

export function itemHeading(t: Messages, item: FoundItem, timeZone: string): string {
  const what = item.rating ? `${item.rating}★` : t.draftCard[item.kind];
  const product = oneLine(item.product || (item.productId ?? ""), 40);
  return [day(item.writtenAt, timeZone), oneLine(item.shop, 40), what, product].filter(Boolean).join(" · ");
}

/** The analyst's count, with what it does and does not stand for. */
export function foundText(t: Messages, { request, shops, count, indexing, partial }: Found) {
  return [
    [
      t.search.title(oneLine(request.words, 200)),
      filtersText(t, { ...request, period: request.period ?? "all" }, shops),
      t.search.found(whole(t, count)),
    ],
    [partial && t.search.partial, indexing && t.search.indexing, t.search.counted],
  ];
}
