import { LRUCache } from "lru-cache";
import { HOUR_MS } from "../domain/days.ts";

/** Kept by the process, since an adapter lasts for one job, and shared by shops, since categories are the marketplace's. */
export function categoryCache<Value extends object>(): LRUCache<string, Value> {
  return new LRUCache({ max: 300, ttl: 6 * HOUR_MS, ttlResolution: 0, perf: { now: () => Date.now() } });
}
