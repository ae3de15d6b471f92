/** A product's reviews, bare ratings included, and how many of them gave one to three stars. */
export interface Ratings {
  low: number;
  all: number;
}

export const SPIKE = {
  recentDays: 3,
  baselineDays: 28,
  /** A product is not reported again for this long. */
  restDays: 14,
  fewestLow: 5,
};
const LEAST_RISE = 2;
/** The false-alarm probability allowed for one check of a shop, divided among its products (Bonferroni). */
const CHANCE = 0.02;

function logChoose(n: number, k: number): number {
  let sum = 0;
  for (let taken = 1; taken <= k; taken++) sum += Math.log((n - k + taken) / taken);
  return sum;
}

/** Fisher's exact test: how often this many of the low ratings, or more, would fall among the recent ones by chance. */
export function chanceOf(recent: Ratings, before: Ratings): number {
  const [low, all] = [recent.low + before.low, recent.all + before.all];
  let logTerm = logChoose(low, recent.low) + logChoose(all - low, recent.all - recent.low) - logChoose(all, recent.all);
  let chance = 0;
  for (let count = recent.low; count <= Math.min(low, recent.all); count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log(((low - count) * (recent.all - count)) / ((count + 1) * (all - low - recent.all + count + 1)));
  }
  return chance;
}

/**
 * Whether a product's share of low ratings has jumped against its own past. Shares are compared, so selling more is no
 * spike. `rivals` is how many of the shop's products had enough recent reviews to set off an alarm.
 */
export function isSpike(recent: Ratings, before: Ratings, rivals: number): boolean {
  if (recent.low < SPIKE.fewestLow || recent.low * before.all < LEAST_RISE * before.low * recent.all) return false;
  return chanceOf(recent, before) < CHANCE / rivals;
}
