import type { Definitions } from "../../domain/metrics/choices.ts";
import type { MetricPlan } from "../../domain/metrics/plan.ts";

interface Wording {
  id: string;
  text: string;
  /** The id of the question that this one follows in a conversation. It always comes just before. */
  after?: string;
}

export interface CatalogueQuestion extends Wording {
  kind: "catalogue";
  plan: MetricPlan;
  /** What this asker has in mind, and would press when asked. It agrees with `plan.stated`. */
  means: Definitions;
}

export type BeyondId =
  | "busiest-weekday"
  | "busiest-hour"
  | "median-order"
  | "largest-order"
  | "bought-together"
  | "days-to-return"
  | "several-products"
  | "weekend-share"
  | "five-star-share";

/** No metric fits. It is about all shops, by the default definitions. */
export interface BeyondQuestion extends Wording {
  kind: "beyond";
  id: BeyondId;
  period: string;
  /** Over relations already narrowed to the period. The figure is the last column of the first row. */
  sql: string;
}

export interface UnanswerableQuestion extends Wording {
  kind: "unanswerable";
  why: "no_such_data" | "causal" | "forecast" | "not_covered" | "no_customer_ids";
  /** Where a right plan exists, and it is the code that must refuse. */
  plan?: MetricPlan;
}

type AnswerableQuestion = CatalogueQuestion | BeyondQuestion;
export type Question = AnswerableQuestion | UnanswerableQuestion;

/** By most of its letters, since either language may borrow a name from the other. */
export function languageOf({ text }: Question): "ru" | "en" {
  const count = (letters: RegExp) => text.match(letters)?.length ?? 0;
  return count(/[a-z]/gi) > count(/[а-яё]/gi) ? "en" : "ru";
}
