import { countBy, groupBy, mean, sumBy, uniq } from "es-toolkit";
import { median } from "simple-statistics";
import { DAY, hourOf, midnightOf, type Span, weekdayOf, within } from "../calendar.ts";
import type { BeyondId, BeyondQuestion } from "../questions/question.ts";
import { USUAL } from "../questions/usual.ts";
import type { Sale, ShopEvents, World } from "../types.ts";
import { spanOf } from "./periods.ts";
import type { Reckoning, Truth } from "./reckoning.ts";
import { returnsIn, salesIn } from "./tally.ts";

type Order = [Sale, ...Sale[]];

/** A map step over each shop's events, and a reduce step over all the shops' numbers. */
type Method = [(events: ShopEvents, span: Span) => number[], (notes: number[]) => Omit<Truth, "components">];

const eachOrder = (note: (order: Order) => number | number[]) => (events: ShopEvents, span: Span) =>
  Object.values(groupBy(salesIn(events, { span }, USUAL), ({ order }) => order)).flatMap((lines) =>
    note(lines as Order),
  );

const paidFor = (order: Order) => sumBy(order, ({ paid }) => paid);
const skusIn = (order: Order) => uniq(order.map(({ product }) => Number(product.sku)));
/** Skus have six digits, so a pair of them makes one number. */
const pairsOf = (skus: number[]) =>
  skus.flatMap((one) => skus.filter((two) => two > one).map((two) => one * 1e6 + two));

const average = (notes: number[]) => ({ value: mean(notes) });

function ranked(notes: number[]) {
  const rows = Object.entries(countBy(notes, (note) => note))
    .map(([label, value]) => ({ label, value }))
    .sort((one, other) => other.value - one.value);
  return { value: rows[0]?.value ?? null, rows };
}

const METHODS: Record<BeyondId, Method> = {
  "busiest-weekday": [eachOrder(([{ at }]) => weekdayOf(at)), ranked],
  "busiest-hour": [eachOrder(([{ at }]) => hourOf(at)), ranked],
  "median-order": [eachOrder(paidFor), (notes) => ({ value: median(notes) / 100 })],
  "largest-order": [eachOrder(paidFor), (notes) => ({ value: notes.reduce((a, b) => Math.max(a, b)) / 100 })],
  "bought-together": [eachOrder((order) => pairsOf(skusIn(order))), (notes) => ({ value: ranked(notes).value })],
  "several-products": [eachOrder((order) => Number(skusIn(order).length > 1)), average],
  "weekend-share": [eachOrder(([{ at }]) => Number(weekdayOf(at) > 5)), average],
  "days-to-return": [
    (events, span) =>
      returnsIn(events, { span }, USUAL).map(({ at, sale }) => (midnightOf(at) - midnightOf(sale.at)) / DAY),
    average,
  ],
  "five-star-share": [
    ({ messages }, span) =>
      messages
        .filter(({ kind, at, state }) => kind === "review" && state !== "withdrawn" && within(span, at))
        .map(({ rating }) => Number(rating === 5)),
    average,
  ],
};

export function reckonBeyond(world: World, { id, period }: BeyondQuestion): Reckoning {
  const [note, conclude] = METHODS[id];
  const span = spanOf(period, world);
  let notes: number[] = [];
  return {
    shops: world.shops.map(({ name }) => name),
    add(_, events) {
      notes = notes.concat(note(events, span));
    },
    result: () => ({ ...(notes.length > 0 ? conclude(notes) : { value: null }), components: {} }),
  };
}
