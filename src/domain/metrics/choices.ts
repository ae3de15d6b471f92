import { mapValues } from "es-toolkit";

/** Each way in which one question can have several right answers. The first option is the default. */
export const CHOICES = {
  money: ["paid", "price", "payout"],
  basis: ["net", "gross"],
  returnsBy: ["return_date", "order_date"],
  customers: ["all", "known"],
  orders: ["sold", "placed", "with_cancelled"],
  duplicates: ["keep", "drop"],
  window: ["period", "90_days", "lifetime"],
  immature: ["count", "leave_out"],
  rateBy: ["units", "money"],
} as const;

export type Choice = keyof typeof CHOICES;
export type Definitions = { [Name in Choice]: (typeof CHOICES)[Name][number] };

export const CHOICE_NAMES = Object.keys(CHOICES) as Choice[];
export const DEFAULT_DEFINITIONS = mapValues(CHOICES, ([first]) => first) as Definitions;

/** Returns keep coming for about this long after an order. */
export const MATURITY_DAYS = 30;

export function definitionOf(choice: Choice, option: string): Partial<Definitions> | undefined {
  return CHOICES[choice].some((one) => one === option) ? { [choice]: option } : undefined;
}
