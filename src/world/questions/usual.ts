import type { Definitions } from "../../domain/metrics/choices.ts";

/** The defaults of `docs/metrics.md`, written out again because the world shares no code with what it checks. */
export const USUAL: Definitions = {
  money: "paid",
  basis: "net",
  returnsBy: "return_date",
  customers: "all",
  orders: "sold",
  duplicates: "keep",
  window: "period",
  immature: "count",
  rateBy: "units",
};
