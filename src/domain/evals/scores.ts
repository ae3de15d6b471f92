import { mean, meanBy, sumBy } from "es-toolkit";
import { quantile } from "simple-statistics";
import { grouped } from "../grouped.ts";
import type { Outcome } from "../models/calls.ts";
import type { ByCase } from "./compare.ts";
import type { ScoredTask } from "./sets.ts";

export type RunKind = "cases" | "checks" | "judge";

/** A planned call as stored. Its outcome is null until it is answered. */
export interface Asked {
  task: string;
  subject: string;
  repetition: number;
  characters: number;
  maxTokens: number;
  /** The fields that the request asked for. A stored run is parsed by these, and not by the current prompt's. */
  fields: string[];
  outcome: Outcome | null;
  text: string | null;
  cost: number;
  inputTokens: number | null;
  outputTokens: number | null;
  latencyMs: number | null;
  simulated: boolean;
}

export interface Score {
  cases: ByCase;
  planned: number;
  answered: number;
  /** Nanoroubles, from the tokens that the provider reported. */
  costPerCall: number;
  medianMs: number;
  slowMs: number;
  simulated: boolean;
}

/** `all` counts a case as passed only when each of its tasks passed. */
export type Scores = Partial<Record<ScoredTask | "all" | "judge", Score>>;

export const rateOf = ({ cases }: Pick<Score, "cases">) => mean(Object.values(cases));

/** A repeated case counts once, by the mean of its repeats. */
export function byCase(marks: readonly { subject: string; value: number }[]): ByCase {
  const repeats = grouped(marks, ({ subject }) => subject);
  return Object.fromEntries([...repeats].map(([id, all]) => [id, meanBy(all, ({ value }) => value)]));
}

export function scoreOf(calls: readonly Asked[], cases: ByCase): Score | undefined {
  const answered = calls.filter(({ outcome }) => outcome !== null);
  if (Object.keys(cases).length === 0) return undefined;
  const times = answered.map(({ latencyMs }) => latencyMs ?? 0);
  return {
    cases,
    planned: calls.length,
    answered: answered.length,
    costPerCall: Math.round(sumBy(answered, ({ cost }) => cost) / answered.length),
    medianMs: Math.round(quantile(times, 0.5)),
    slowMs: Math.round(quantile(times, 0.95)),
    simulated: answered.some(({ simulated }) => simulated),
  };
}
