import { randomBinomial, randomInt, randomLcg } from "d3-random";
import { countBy, mean } from "es-toolkit";
import { quantile } from "simple-statistics";

const RESAMPLES = 10_000;
export const DEFAULT_SEED = 1;

interface Interval {
  low: number;
  high: number;
}

/** The central 95% interval. Rounding removes floating-point error, which could move a bound off an exact zero. */
function middle(estimates: number[]): Interval {
  const at = (share: number) => Number(quantile(estimates, share).toFixed(12)) || 0;
  return { low: at(0.025), high: at(0.975) };
}

/**
 * A percentile bootstrap of a mean. Drawing how often each distinct value is picked is the same as picking cases one
 * by one, but takes no longer for more cases, and doesn't depend on their order.
 */
export function intervalOfMean(values: readonly number[], seed = DEFAULT_SEED, resamples = RESAMPLES): Interval {
  const binomial = randomBinomial.source(randomLcg(seed));
  const kinds = Object.entries(countBy(values, String))
    .map(([value, count]) => ({ value: Number(value), count }))
    .sort((a, b) => a.value - b.value);
  const means = Array.from({ length: resamples }, () => {
    let [draws, cases, total] = [values.length, values.length, 0];
    for (const { value, count } of kinds) {
      const picked = binomial(draws, count / cases)();
      total += picked * value;
      draws -= picked;
      cases -= count;
    }
    return total / values.length;
  });
  return middle(means);
}

export interface Estimate extends Interval {
  value: number;
}

/**
 * A statistic with its interval, resampling whole cases, since answers to one case are not independent. Null where
 * the statistic is not a number, as a correlation with a constant is not.
 */
export function estimateByCase<Row>(cases: readonly Row[][], statistic: (rows: Row[]) => number): Estimate | null {
  const value = statistic(cases.flat());
  const pick = randomInt.source(randomLcg(DEFAULT_SEED))(cases.length);
  if (cases.length < 2 || !Number.isFinite(value)) return null;
  const estimates = Array.from({ length: RESAMPLES }, () => statistic(cases.flatMap(() => cases[pick()] ?? [])));
  return { value, ...middle(estimates.filter(Number.isFinite)) };
}

/** (1.96 + 0.84)²: a two-sided 95% interval, with an 80% chance of leaving out zero. */
const POWER_FACTOR = 7.849;

/** How many paired cases tell a true difference from none, if pairs go on disagreeing as these do. */
export function casesNeeded(differences: readonly number[], wanted: number): number {
  // Runs can't differ by more than the share of cases on which they disagree.
  const disagreement = Math.max(mean(differences.map((one) => one ** 2)), wanted);
  return Math.ceil((POWER_FACTOR * (disagreement - wanted ** 2)) / wanted ** 2);
}
