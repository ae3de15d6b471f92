import { range, sum } from "es-toolkit";
import { seeded } from "../../../bench/support/random.ts";
import { isSpike, SPIKE } from "../../../src/domain/reports/spike.ts";

const PRODUCTS = 2000;
const REVIEWS_A_DAY = 1500;
const RECENT_HOURS = SPIKE.recentDays * 24;
export const WARM_UP_DAYS = SPIKE.recentDays + SPIKE.baselineDays;

const weights = range(PRODUCTS).map((rank) => (rank + 1) ** -0.8);
const totalWeight = sum(weights);
/** Each product's reviews a day, from 80 for the best seller down to one in five days. */
export const daily = weights.map((weight) => (REVIEWS_A_DAY * weight) / totalWeight);

/**
 * A shop that is looked at every hour. Its products get 2% to 26% of low ratings, 10% on average, and each week one in
 * twenty sells five times as much. `badBatch(product, day)` raises the share to 60%. Returns the alarms.
 */
export function simulateShop({ seed, days, badBatch = () => false }) {
  const { next } = seeded(seed);
  const counts = () => ({ low: 0, all: 0 });
  const products = daily.map((sales, id) => {
    const lowShare = 0.02 + 0.24 * next() ** 2;
    return { id, sales, lowShare, recent: counts(), before: counts(), restsUntil: WARM_UP_DAYS };
  });
  const count = (reviews = [], period, change) => {
    for (const { product, low } of reviews) {
      product[period].all += change;
      if (low) product[period].low += change;
    }
  };
  const hours = [];
  const alarms = [];
  for (const hour of range(days * 24)) {
    const day = hour / 24;
    const written = [];
    for (const product of products) {
      if (hour % (7 * 24) === 0) product.noneInAnHour = Math.exp((-product.sales / 24) * (next() < 0.05 ? 5 : 1));
      // Knuth's way to draw a Poisson count.
      for (let draw = next(); draw > product.noneInAnHour; draw *= next()) {
        written.push({ product, low: next() < (badBatch(product.id, day) ? 0.6 : product.lowShare) });
      }
    }
    hours.push(written);
    count(written, "recent", 1);
    count(hours[hour - RECENT_HOURS], "recent", -1);
    count(hours[hour - RECENT_HOURS], "before", 1);
    count(hours[hour - WARM_UP_DAYS * 24], "before", -1);

    const rivals = products.filter(({ recent }) => recent.all >= SPIKE.fewestLow);
    for (const product of rivals) {
      if (day < product.restsUntil || !isSpike(product.recent, product.before, rivals.length)) continue;
      product.restsUntil = day + SPIKE.restDays;
      alarms.push({ product: product.id, day });
    }
  }
  return alarms;
}
