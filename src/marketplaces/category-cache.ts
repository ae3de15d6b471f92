import { LRUCache } from "lru-cache";

/** Kept by the process, since an adapter lasts for one job, and shared by shops, since categories are the marketplace's. */
export function categoryCache<Value extends object>(): LRUCache<string, Value> {
  return new LRUCache({ max: 300, ttl: 6 * 3_600_000, ttlResolution: 0, perf: { now: () => Date.now() } });
}
