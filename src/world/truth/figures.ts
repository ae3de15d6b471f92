import { sum } from "es-toolkit";
import type { Definitions } from "../../domain/metrics/choices.ts";
import type { MetricName } from "../../domain/metrics/plan.ts";
import { type Counter, countCustomers, countMessages, countTrade, type Tally } from "./tally.ts";

export interface Figure {
  value: number | null;
  components: Record<string, number | null>;
}

export const ratio = (part: number, whole: number) => (whole === 0 ? null : part / whole);

/** To the kopeck, with halves away from zero. */
const roubles = (kopecks: number) => (Math.sign(kopecks) * Math.round(Math.abs(kopecks))) / 100;

const revenueOf = ({ gross, returns }: Tally, { basis }: Definitions) => (basis === "net" ? gross - returns : gross);
const moneyOf = ({ gross, returns }: Tally) => ({ gross: roubles(gross), returns: roubles(returns) });
const tradeOf = (tally: Tally) => ({ orders: tally.orders, ...moneyOf(tally) });
const unitsOf = (tally: Tally) => ({ units_sold: tally.unitsSold, units_returned: tally.unitsReturned });
const plain = (name: string, value: number): Figure => ({ value, components: { [name]: value } });

/** What each metric counts, and how its figure follows, as `docs/metrics.md` words it. */
export const FIGURES: Record<MetricName, [Counter, (tally: Tally, definitions: Definitions) => Figure]> = {
  revenue: [
    countTrade,
    (tally, definitions) => ({ value: roubles(revenueOf(tally, definitions)), components: tradeOf(tally) }),
  ],
  orders: [countTrade, ({ orders }) => plain("orders", orders)],
  units: [
    countTrade,
    (tally, { basis }) => ({
      value: tally.unitsSold - (basis === "net" ? tally.unitsReturned : 0),
      components: unitsOf(tally),
    }),
  ],
  average_order_value: [
    countTrade,
    (tally, definitions) => ({
      value: tally.orders === 0 ? null : roubles(revenueOf(tally, definitions) / tally.orders),
      components: tradeOf(tally),
    }),
  ],
  returns: [
    countTrade,
    ({ returns, unitsReturned }) => ({
      value: roubles(returns),
      components: { returns: roubles(returns), units_returned: unitsReturned },
    }),
  ],
  return_rate: [
    countTrade,
    (tally, { rateBy }) =>
      rateBy === "units"
        ? { value: ratio(tally.unitsReturned, tally.unitsSold), components: unitsOf(tally) }
        : { value: ratio(tally.returns, tally.gross), components: moneyOf(tally) },
  ],
  active_customers: [countCustomers, ({ active }) => plain("customers", active)],
  new_customers: [countCustomers, ({ newcomers }) => plain("new_customers", newcomers)],
  repeat_customers: [countCustomers, ({ repeaters }) => plain("repeat_customers", repeaters)],
  top_customer_share: [
    countTrade,
    (tally, definitions) => {
      const top = sum(tally.revenues.toSorted((a, b) => b - a).slice(0, Math.ceil(tally.revenues.length / 10)));
      return {
        value: ratio(top, revenueOf(tally, definitions)),
        components: { top_revenue: roubles(top), ...tradeOf(tally) },
      };
    },
  ],
  reviews: [countMessages, ({ reviews }) => plain("reviews", reviews)],
  questions: [countMessages, ({ questions }) => plain("questions", questions)],
  rating: [
    countMessages,
    ({ stars, reviews }) => ({ value: ratio(stars, reviews), components: { stars, rated: reviews } }),
  ],
  complaints: [countMessages, ({ complaints }) => plain("complaints", complaints)],
  card_gaps: [countMessages, ({ cardGaps }) => plain("card_gaps", cardGaps)],
  reply_time: [
    countMessages,
    ({ replyMinutes }) => {
      const value = replyMinutes.toSorted((a, b) => a - b)[Math.ceil(replyMinutes.length / 2) - 1] ?? null;
      return { value, components: { median_minutes: value, timed: replyMinutes.length } };
    },
  ],
  reply_coverage: [
    countMessages,
    ({ answered, answerable }) => ({ value: ratio(answered, answerable), components: { answered, answerable } }),
  ],
  model_cost: [
    countMessages,
    ({ nanoroubles, calls }) => {
      const cost = roubles(nanoroubles / 1e7);
      return { value: cost, components: { cost, calls } };
    },
  ],
};
