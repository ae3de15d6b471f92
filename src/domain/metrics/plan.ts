import type { Definitions } from "./choices.ts";

export const METRIC_NAMES = [
  "revenue",
  "orders",
  "units",
  "average_order_value",
  "returns",
  "return_rate",
  "active_customers",
  "new_customers",
  "repeat_customers",
  "top_customer_share",
  "reviews",
  "questions",
  "rating",
  "complaints",
  "card_gaps",
  "reply_time",
  "reply_coverage",
  "model_cost",
] as const;
export type MetricName = (typeof METRIC_NAMES)[number];

export const BREAKDOWNS = ["shop", "category", "product", "month", "week", "day", "topic"] as const;
export type Breakdown = (typeof BREAKDOWNS)[number];

export const isOverTime = (by?: Breakdown) => by === "month" || by === "week" || by === "day";

/** The periods that a person picks from, when no model reads one from their words. */
export const OFFERED_PERIODS = [
  "last_7_days",
  "last_30_days",
  "this_month",
  "last_month",
  "this_year",
  "last_year",
  "last_12_months",
  "all",
] as const;

export const COMPARISONS = ["previous", "year_before"] as const;

/** What is asked for, in the asker's own names for things. It holds no table, formula or number. */
export interface MetricPlan {
  metric: MetricName;
  /** As `periodOf` reads it. */
  period: string;
  /** `previous`, `year_before` or a period. */
  against?: string;
  /** By default, all of the asker's. */
  shops?: string[];
  category?: string;
  product?: string;
  by?: Breakdown;
  /** The smallest rows first. */
  lowest?: boolean;
  /** How many rows to show. */
  top?: number;
  /** The choices that the question itself settles. */
  stated?: Partial<Definitions>;
}
