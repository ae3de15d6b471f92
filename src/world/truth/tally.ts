import type { Definitions } from "../../domain/metrics/choices.ts";
import type { Topic } from "../../domain/replies/classification.ts";
import { DAY, type Span, within } from "../calendar.ts";
import type { LocalTime, Return, Sale, ShopEvents } from "../types.ts";

/** The part of a shop's events that one figure is about. */
export interface Slice {
  span: Span;
  skus?: ReadonlySet<string>;
  topic?: Topic;
}

/** Whole numbers that add up over shops. Money is in kopecks. */
export const emptyTally = () => ({
  orders: 0,
  gross: 0,
  returns: 0,
  unitsSold: 0,
  unitsReturned: 0,
  active: 0,
  newcomers: 0,
  repeaters: 0,
  /** One for each known customer with a sale. */
  revenues: [] as number[],
  reviews: 0,
  stars: 0,
  complaints: 0,
  questions: 0,
  cardGaps: 0,
  answered: 0,
  answerable: 0,
  replyMinutes: [] as number[],
  calls: 0,
  nanoroubles: 0,
});

export type Tally = ReturnType<typeof emptyTally>;
export type Counter = (tally: Tally, events: ShopEvents, slice: Slice, definitions: Definitions) => void;

const STATUSES = { sold: ["sold"], placed: ["sold", "ordered"], with_cancelled: ["sold", "ordered", "cancelled"] };

function counts(sale: Sale, { skus }: Slice, { orders, customers, duplicates }: Definitions): boolean {
  if (skus && !skus.has(sale.product.sku)) return false;
  if (customers === "known" && sale.customer === null) return false;
  if (duplicates === "drop" && sale.secondPayment) return false;
  return STATUSES[orders].includes(sale.status);
}

export const salesIn = ({ sales }: ShopEvents, slice: Slice, definitions: Definitions): Sale[] =>
  sales.filter((sale) => within(slice.span, sale.at) && counts(sale, slice, definitions));

export const returnsIn = ({ returns }: ShopEvents, slice: Slice, definitions: Definitions): Return[] =>
  returns.filter(
    ({ sale, at }) =>
      within(slice.span, definitions.returnsBy === "order_date" ? sale.at : at) && counts(sale, slice, definitions),
  );

export const countTrade: Counter = (tally, events, slice, definitions) => {
  const { money, basis } = definitions;
  const orders = new Set<number>();
  const revenues = new Map<number, number>();
  for (const sale of salesIn(events, slice, definitions)) {
    orders.add(sale.order);
    tally.gross += sale[money];
    tally.unitsSold += sale.quantity;
    if (sale.customer !== null) revenues.set(sale.customer, (revenues.get(sale.customer) ?? 0) + sale[money]);
  }
  for (const back of returnsIn(events, slice, definitions)) {
    tally.returns += back[money];
    tally.unitsReturned += back.quantity;
    const { customer } = back.sale;
    if (basis === "net" && customer !== null && revenues.has(customer))
      revenues.set(customer, (revenues.get(customer) ?? 0) - back[money]);
  }
  tally.orders += orders.size;
  for (const revenue of revenues.values()) tally.revenues.push(revenue);
};

export const countCustomers: Counter = (tally, events, slice, definitions) => {
  const { start, end } = slice.span;
  const windowStart = { period: start, "90_days": end - 90 * DAY, lifetime: 0 }[definitions.window];
  const histories = new Map<number, Map<number, LocalTime>>();
  for (const { customer, order, at } of salesIn(events, { ...slice, span: { start: 0, end } }, definitions)) {
    if (customer !== null) histories.set(customer, (histories.get(customer) ?? new Map()).set(order, at));
  }
  for (const history of histories.values()) {
    const times = [...history.values()];
    const inWindow = times.filter((at) => at >= windowStart).length;
    if (inWindow > 0) tally.active++;
    if (times.every((at) => at >= start)) tally.newcomers++;
    if (inWindow > 1 && times.some((at) => at >= start)) tally.repeaters++;
  }
};

export const countMessages: Counter = (tally, { messages }, { span, skus, topic }) => {
  for (const { at, sku, topics, rating, cardGap, state, writtenAt, publishedAt, backlog, calls } of messages) {
    if (!within(span, at) || (skus && !skus.has(sku)) || (topic && !topics.includes(topic))) continue;
    tally.calls += calls.length;
    for (const { costNanoroubles } of calls) tally.nanoroubles += costNanoroubles;
    if (state === "withdrawn") continue;
    if (rating === null) tally.questions++;
    else {
      tally.reviews++;
      tally.stars += rating;
      if (rating <= 3 || topics.length > 0) tally.complaints++;
    }
    if (cardGap) tally.cardGaps++;
    tally.answerable++;
    if (state === "published" || state === "answered_elsewhere") tally.answered++;
    if (publishedAt && !backlog) tally.replyMinutes.push((publishedAt.getTime() - writtenAt.getTime()) / 60_000);
  }
};
