import { mean } from "es-toolkit";
import { casesNeeded, intervalOfMean } from "../statistics/bootstrap.ts";

/** A score for each case, by id. */
export type ByCase = Record<string, number>;

type Verdict = "better" | "worse" | "indistinguishable";

const DEFAULT_DETECTED = 0.03;

/** A against B, on the cases that both have. Undefined when there are none. */
export function compare(
  a: ByCase,
  b: ByCase,
  { seed, detect = DEFAULT_DETECTED }: { seed?: number; detect?: number } = {},
) {
  const pairs = Object.entries(a).flatMap(([id, ours]) => {
    const theirs = Object.hasOwn(b, id) ? b[id] : undefined;
    return theirs === undefined ? [] : { id, ours, theirs };
  });
  if (pairs.length === 0) return undefined;
  const differences = pairs.map(({ ours, theirs }) => ours - theirs);
  const { low, high } = intervalOfMean(differences, seed);
  const verdict: Verdict = low > 0 ? "better" : high < 0 ? "worse" : "indistinguishable";
  const where = (sign: number) =>
    pairs.flatMap(({ id, ours, theirs }) => (Math.sign(ours - theirs) === sign ? id : [])).sort();
  return {
    n: pairs.length,
    a: mean(pairs.map(({ ours }) => ours)),
    b: mean(pairs.map(({ theirs }) => theirs)),
    difference: Number(mean(differences).toFixed(12)) || 0,
    low,
    high,
    verdict,
    worse: where(-1),
    better: where(1),
    needed: { difference: detect, cases: casesNeeded(differences, detect) },
  };
}
export type Comparison = NonNullable<ReturnType<typeof compare>>;
