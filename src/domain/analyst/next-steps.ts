import { METRICS, TABLES, tablesOf } from "../metrics/catalogue.ts";
import { DEFAULT_DEFINITIONS } from "../metrics/choices.ts";
import { BREAKDOWNS, COMPARISONS, type MetricName, type MetricPlan } from "../metrics/plan.ts";
import type { Result } from "../metrics/result.ts";
import type { Meaning } from "./outcome.ts";

export const planIn = ({ meaning }: { meaning: Meaning | null }) =>
  meaning?.kind === "metric" ? meaning.plan : undefined;

/** Those that all of a metric's tables can be divided by. */
export function breakdownsOf(metric: MetricName) {
  const tables = tablesOf(METRICS[metric].needs(DEFAULT_DEFINITIONS));
  return BREAKDOWNS.filter((by) => tables.every((table) => TABLES[table].some((one) => one === by)));
}

/** The other breakdowns and comparisons that are offered under an answer. */
export function reshapingsOf(plan: MetricPlan, { shops }: Result) {
  const possible = breakdownsOf(plan.metric);
  return {
    breakdowns: (["topic", "month", "category", "product", "shop"] as const).filter(
      (by) => by !== plan.by && (by !== "shop" || shops.length > 1) && possible.includes(by),
    ),
    comparisons: COMPARISONS.filter((against) => against !== plan.against && plan.period !== "all"),
  };
}
