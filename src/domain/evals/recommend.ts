import { maxBy, minBy } from "es-toolkit";
import { makerOf, providerOf, shareVendor } from "../models/catalogue.ts";
import { compare } from "./compare.ts";
import { rateOf, type Score } from "./scores.ts";

export interface Candidate {
  model: string;
  score: Score;
}

const FEWEST_CASES = 30;
/** A run that was cut shorter than this says little about the cases it never reached. */
const LEAST_ANSWERED = 0.95;
/** A small set can't tell much apart, so a cheaper model must also be this close to the best. */
const CLOSE = 0.03;
/** What a checker gets for holding everything. No model is recommended at or below it. */
const USELESS = 0.5 + 1e-9;

export function isEvidence({ cases, answered, planned }: Score): boolean {
  return Object.keys(cases).length >= FEWEST_CASES && answered >= LEAST_ANSWERED * planned;
}

/** The cheapest model that is not significantly worse than the best, and is within `CLOSE` of it. */
function pick(candidates: readonly Candidate[]): string | undefined {
  const best = maxBy(candidates, ({ score }) => rateOf(score));
  const asGood = candidates.filter(({ score }) => {
    const against = best && compare(score.cases, best.score.cases);
    return against && against.verdict !== "worse" && against.difference >= -CLOSE;
  });
  return minBy(asGood, ({ score }) => score.costPerCall)?.model;
}

/** A primary and a fallback for one task, from scores on one set. A judge's scores never enter. */
export function recommend(candidates: readonly Candidate[]): string[] {
  const fit = candidates.filter(({ score }) => isEvidence(score) && rateOf(score) > USELESS);
  const primary = pick(fit);
  if (!primary) return [];
  const others = fit.filter(({ model }) => model !== primary);
  const preferences: ((model: string) => boolean)[] = [
    (model) => !shareVendor(model, primary),
    (model) => providerOf(model) !== providerOf(primary),
    (model) => makerOf(model) !== makerOf(primary),
    () => true,
  ];
  const fallback = pick(
    preferences.map((fits) => others.filter(({ model }) => fits(model))).find(({ length }) => length > 0) ?? [],
  );
  return fallback ? [primary, fallback] : [primary];
}
