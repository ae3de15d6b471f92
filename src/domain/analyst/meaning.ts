import { uniq } from "es-toolkit";
import { CHOICE_NAMES, definitionOf } from "../metrics/choices.ts";
import { periodAgainst, periodOf } from "../metrics/periods.ts";
import type { MetricName, MetricPlan } from "../metrics/plan.ts";
import { type Overview, type Planned, UNPLANNED } from "../prompts/analyst.ts";
import { contentWords } from "../text/content-words.ts";
import { type Limit, MAYBE_KNOWN, type Meaning, type SearchPlan } from "./outcome.ts";

const USUAL_PERIODS = ["last_30_days", "last_month", "this_year", "all"];

/** The metric to offer in place of a declined question, when the model suggests none. */
const NEAREST: Partial<Record<Limit, MetricName>> = {
  visits: "orders",
  stock: "units",
  review_texts: "complaints",
  customers: "orders",
};

function planOf(planned: Planned, metric: MetricName, period: string): MetricPlan {
  const stated = CHOICE_NAMES.map((name) =>
    definitionOf(name, planned.stated.find((one) => one.startsWith(`${name}=`))?.split("=")[1] ?? ""),
  );
  return {
    metric,
    period,
    against: planned.against || undefined,
    shops: planned.shops.length > 0 ? planned.shops : undefined,
    category: planned.category || undefined,
    product: planned.product || undefined,
    by: planned.by ?? undefined,
    lowest: planned.lowest || undefined,
    top: planned.top ?? undefined,
    stated: Object.assign({}, ...stated),
  };
}

function searchPlanOf({ words, shops, kind, stars, product, category, period, side, ...rest }: Planned): SearchPlan {
  return {
    words: words ?? "",
    shops: shops.length > 0 ? shops : undefined,
    kind: kind ?? undefined,
    stars: stars.length > 0 ? uniq(stars).sort() : undefined,
    // Items have no category, but a category's name is usually in its products' names.
    product: product || category || undefined,
    period: period || undefined,
    side: side ?? undefined,
    partial: Boolean(rest.leftover || rest.by || rest.against || (product && category)),
  };
}

/** A plan in the model's own terms, for a follow-up to start from. */
export function asPlanned(
  { stated = {}, ...plan }: Partial<MetricPlan & SearchPlan>,
  action: Planned["action"] = "metric",
): Planned {
  const given = Object.fromEntries(
    Object.entries(plan).filter(([field, value]) => field in UNPLANNED && value !== undefined),
  );
  return { ...UNPLANNED, action, ...given, stated: Object.entries(stated).map((entry) => entry.join("=")) };
}

/** A remark that makes the model correct its plan. With `doubt`, the plan is accepted if the model insists. */
export function objectionTo(planned: Planned, question: string, { today, has, shops, categories }: Overview) {
  const { action, metric, period, against, reason } = planned;
  if (action === "visibility" || action === "order_test") return undefined;
  const claimed = MAYBE_KNOWN.find((what) => what === reason);
  if (action === "refuse")
    return claimed && has[claimed] ? { remark: `Данные ${claimed} есть: они лишь не показаны.` } : undefined;
  if (action === "search" && !planned.words?.trim()) return { remark: "Не указаны words." };
  if (action !== "sql" && action !== "search" && !metric) return { remark: "Не выбрана metric." };
  const days = !period || period === "all" ? { from: today, to: today } : periodOf(period, today);
  if (!days || (against && !periodAgainst(days, against, today)))
    return { remark: "period или against записан не по образцу." };
  if (action === "sql" || planned.leftover) return undefined;

  const asked = contentWords(question);
  const mentioned = (name: string) => {
    const words = [...contentWords(name)];
    return words.length > 0 && words.every((word) => asked.has(word));
  };
  const filtered = contentWords([...planned.shops, planned.category, planned.product, planned.words].join(" "));
  const overlooked = [...shops, ...categories].find(
    (name) => mentioned(name) && ![...contentWords(name)].some((word) => filtered.has(word)),
  );
  return overlooked
    ? { remark: `Вопрос называет «${overlooked}», а фильтра нет. Проверь, нужен ли он.`, doubt: true }
    : undefined;
}

export function meaningOf(planned: Planned, question: string): Meaning {
  const { action, metric, period, reason } = planned;
  if (action === "visibility" || action === "order_test")
    return { kind: "study", of: action === "visibility" ? action : "order" };
  if (action === "refuse") {
    const limit = reason ?? "other";
    const offered = metric ?? NEAREST[limit] ?? "revenue";
    // The offer drops the question's filters and period, since they may be what made it unanswerable.
    return {
      kind: "declined",
      limit,
      offers: limit === "off_topic" ? [] : [{ metric: offered, period: "last_12_months", by: "month" }],
    };
  }
  // Only a search reads texts, so a metric that is narrowed by words would count the wrong items.
  if (action === "search" || planned.words) return { kind: "search", plan: searchPlanOf(planned) };
  // A condition that a metric plan cannot express goes to custom SQL rather than being dropped.
  if (action === "sql" || !metric || planned.leftover || planned.stars.length > 0) {
    const shops = planned.shops.length > 0 ? planned.shops : undefined;
    return { kind: "custom", plan: { question, shops, period: (!planned.against && period) || "all" } };
  }
  const metrics = uniq([metric, ...planned.other_metrics]).slice(0, 4);
  if (action === "clarify" && metrics.length > 1) {
    return {
      kind: "clarify",
      about: "metric",
      offers: metrics.map((one) => planOf(planned, one, period || "last_30_days")),
    };
  }
  if (period) return { kind: "metric", plan: planOf(planned, metric, period) };
  const periods = USUAL_PERIODS.filter((one) => !planned.against || one !== "all");
  return { kind: "clarify", about: "period", offers: periods.map((one) => planOf(planned, metric, one)) };
}
