import type { Days } from "../days.ts";
import type { ComponentName } from "../metrics/catalogue.ts";
import type { Choice, Definitions } from "../metrics/choices.ts";
import type { MetricPlan } from "../metrics/plan.ts";
import type { Note, Refusal, Result } from "../metrics/result.ts";
import type { SearchRefusal, SearchRequest } from "../search/request.ts";
import type { StudyKind } from "../studies/protocol.ts";
import type { StudySummary } from "../studies/summary.ts";

export const LONGEST_QUESTION = 1000;

/** Kinds of data that Otklik never has. */
export const NEVER_KNOWN = [
  "visits",
  "advertising",
  "margin",
  "stock",
  "competitors",
  "demographics",
  "review_texts",
  "other",
] as const;
/** Kinds of data that Otklik may have, so a model's claim that one is missing is checked. */
export const MAYBE_KNOWN = ["sales", "returns", "customers", "categories", "reviews"] as const;

export type Limit = (typeof NEVER_KNOWN)[number] | (typeof MAYBE_KNOWN)[number] | "causal" | "forecast" | "off_topic";

/** A question that no metric answers. */
export interface CustomPlan extends Pick<MetricPlan, "period" | "shops"> {
  question: string;
  /** The question before it, which it may continue. */
  after?: string;
}

/** A search, with shops in the asker's own names for them. */
export interface SearchPlan extends Omit<SearchRequest, "shopIds">, Pick<MetricPlan, "shops"> {
  /** The question has a condition that a search can't apply. */
  partial?: boolean;
}

/** It holds no item, since asks outlast buyers' texts. Whoever may read them runs `request` to see them. */
export interface Found {
  kind: "found";
  request: SearchRequest;
  shops: string[];
  count: number;
  indexing: boolean;
  partial: boolean;
}

/** What a question was taken to mean. None of it is a model's prose. */
export type Meaning =
  | { kind: "metric"; plan: MetricPlan }
  | { kind: "custom"; plan: CustomPlan }
  | { kind: "search"; plan: SearchPlan }
  | { kind: "study"; of: StudyKind }
  | { kind: "clarify"; about: "period" | "metric"; offers: MetricPlan[] }
  | { kind: "declined"; limit: Limit; offers: MetricPlan[] }
  | {
      kind: "failed";
      cause: "no_model" | "outage" | "unusable" | "over_budget" | "no_query" | "too_heavy" | "busy" | "error";
    };

export interface OpenChoice {
  choice: Choice;
  options: ({ option: string } & Pick<Result, "value" | "growth">)[];
}

export interface CustomAnswer {
  kind: "table";
  columns: string[];
  rows: (string | null)[][];
  more: boolean;
  sql: string;
  period: Days;
  shops: string[];
  definitions: Partial<Definitions>;
  notes: Note[];
  completeUntil: string | null;
  preliminary: Days[];
  /** Each column that is a catalogue's component, against the catalogue's total. */
  overlaps: { component: ComponentName; found: number; total: number }[];
}

export type Outcome =
  | { kind: "answer"; result: Result }
  | { kind: "choices"; open: OpenChoice[] }
  | { kind: "refused"; refusal: Refusal; offers: MetricPlan[] }
  | CustomAnswer
  | Found
  | ({ kind: "not_searched" } & SearchRefusal)
  | { kind: "studied"; summary: StudySummary | null }
  | Exclude<Meaning, { kind: "metric" | "custom" | "search" | "study" }>;
