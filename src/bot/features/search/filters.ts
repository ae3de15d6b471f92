import { chunk, isEqual } from "es-toolkit";
import { z } from "zod";
import { MESSAGE_KINDS } from "../../../domain/marketplace.ts";
import { type SearchRequest, SIDES } from "../../../domain/search/request.ts";
import { periodText } from "../../../wording/figures.ts";
import type { Messages } from "../../../wording/messages.ts";
import { starsText } from "../../../wording/search.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import { keyboard, MOST_BUTTONS, type Screen, ticked } from "../../screen.ts";
import type { SavedSearch } from "../../store/searches.ts";
import { fittedRows } from "../../views/shop-buttons.ts";

const FILTERS = ["shop", "kind", "stars", "period", "product", "side"] as const;
type Filter = (typeof FILTERS)[number];

const FIELDS = {
  shop: "shopIds",
  kind: "kind",
  stars: "stars",
  period: "period",
  product: "product",
  side: "side",
} as const;
const STARS = [[1], [2], [3], [4], [5], [1, 2, 3], [4, 5]];
const PERIODS = ["this_month", "last_month", "this_year", "last_year"];

export const forDeciders = (name: string) => ({ name, permission: "decide" }) as const;

/** A search, and the number of its page. */
export const PAGE = defineButton(forDeciders("searchPage"), wholeNumber, wholeNumber);
export const FILTER = defineButton(forDeciders("searchFilter"), wholeNumber, z.enum(FILTERS));
/** A search, a filter, and its option's key. */
export const CHOOSE = defineButton(forDeciders("searchChoose"), wholeNumber, z.enum(FILTERS), wholeNumber);
export const NAME_PRODUCT = defineButton(forDeciders("searchProduct"), wholeNumber);

interface Option {
  key: number;
  label: string;
  change: Partial<SearchRequest>;
}

type Shops = { id: number; name: string }[];

/** The first takes the filter off. A shop's key is its id, which outlasts a change in the list of shops. */
export function optionsOf(t: Messages, filter: Filter, shops: Shops): Option[] {
  const listed: Record<Filter, (Omit<Option, "key"> & Partial<Option>)[]> = {
    shop: shops.slice(0, MOST_BUTTONS).map(({ id, name }) => ({ key: id, label: name, change: { shopIds: [id] } })),
    kind: MESSAGE_KINDS.map((kind) => ({ label: t.search.kinds[kind], change: { kind } })),
    stars: STARS.map((stars) => ({ label: starsText(stars), change: { stars } })),
    period: PERIODS.map((period) => ({ label: periodText(t, period), change: { period } })),
    product: [],
    side: SIDES.map((side) => ({ label: t.search.sides[side], change: { side } })),
  };
  const off = { label: t.search.any[filter], change: { [FIELDS[filter]]: undefined } };
  return [off, ...listed[filter]].map((option, key) => ({ key, ...option }));
}

export function filterButtons(t: Messages, id: number, request: SearchRequest, shops: Shops) {
  const isOn = (filter: Filter) => request[FIELDS[filter]] !== undefined;
  const buttons = FILTERS.filter((filter) => filter !== "shop" || shops.length > 1).map((filter) =>
    FILTER.labelled(`${isOn(filter) ? "✅ " : ""}${t.search.filters[filter]}`, id, filter),
  );
  return chunk(buttons, 3);
}

export function filterScreen(t: Messages, { id, request }: SavedSearch, filter: Filter, shops: Shops): Screen {
  const field = FIELDS[filter];
  const options = optionsOf(t, filter, shops).map(({ key, label, change }) =>
    CHOOSE.labelled(ticked(isEqual(change[field], request[field]), label), id, filter, key),
  );
  return {
    body: `${t.search.title(request.words)}\n${t.search.filters[filter]}:`,
    buttons: keyboard(
      ...fittedRows(options),
      filter === "product" && [NAME_PRODUCT.labelled(t.search.enterProduct, id)],
      [PAGE.labelled(t.search.back, id, 0)],
    ),
  };
}
