import type { Day, Days } from "../days.ts";
import type { ComponentName, Unit } from "./catalogue.ts";
import type { Definitions } from "./choices.ts";
import type { Breakdown, MetricName, MetricPlan } from "./plan.ts";

export type Source = "sales" | "returns" | "messages";

/** Days for which some shops' data may be incomplete. */
export interface Gap {
  source: Source;
  shops: string[];
  days: Days[];
}

/** A caveat that a reader needs in order to interpret a figure. */
export type Note =
  | ({ kind: "uncovered" | "preliminary" } & Gap)
  | { kind: "no_sales" | "no_customer_ids"; shops: string[] }
  | { kind: "history_starts"; day: Day }
  | { kind: "immature"; after: Day }
  | { kind: "undated_returns"; count: number }
  | { kind: "unequal_periods"; days: [number, number] }
  | { kind: "fetched_only" };

export type Refusal =
  | { kind: "bad_period"; written: string }
  | { kind: "unknown"; what: "shop" | "category" | "product"; written: string; known: string[] }
  | { kind: "inapplicable"; metric: MetricName; what: Breakdown }
  | { kind: "too_many_rows"; most: number }
  | { kind: "importing"; shop: string; file: string }
  | { kind: "amount_unknown"; money: Definitions["money"]; lines: number }
  | { kind: "no_customer_ids"; shops: string[] }
  | { kind: "no_shops" | "all_immature" | "unreconciled" }
  | { kind: "no_data"; source: Source; period: Days; covered?: Days }
  | { kind: "partial_growth"; gaps: Gap[] };

/** No figure can be given. `offers` are near questions that have one. */
export class Refused extends Error {
  override name = "Refused";

  constructor(
    readonly refusal: Refusal,
    readonly offers: MetricPlan[] = [],
  ) {
    super(refusal.kind);
  }
}

export interface Figure {
  value: number | null;
  /** Money is in roubles. */
  components: Partial<Record<ComponentName, number>>;
}

export interface Row extends Figure {
  label: string;
  share?: number;
  earlier?: number | null;
  growth?: number | null;
}

export interface Result extends Figure {
  metric: MetricName;
  unit: Unit;
  period: Days;
  /** Only the choices that bear on it. */
  definitions: Partial<Definitions>;
  shops: string[];
  /** The names that the filters matched. */
  categories?: string[];
  products?: string[];
  by?: Breakdown;
  rows?: Row[];
  earlier?: Figure & { period: Days };
  growth?: number | null;
  notes: Note[];
  /** The last day up to which the data is complete, from the period's start, in every shop that has any. */
  completeUntil: Day | null;
  /** The covered days, of either period, whose figures the marketplace may yet change. */
  preliminary: Days[];
  /** No row at all went into it, and no day of the period is covered. */
  blind: boolean;
  sql: string[];
}

/** Null where the earlier value is none, zero or negative, of which a percentage means nothing. */
export function growthOf(value: number | null, earlier: number | null): number | null {
  return value === null || earlier === null || earlier <= 0 ? null : (value - earlier) / earlier;
}
