import type { Redis } from "ioredis";
import { RateLimiterMemory, RateLimiterRedis, type RateLimiterRes } from "rate-limiter-flexible";
import type { Counters } from "../domain/counters.ts";

/** In Redis when there is one, and in this process's memory otherwise or while Redis is away. */
export function createCounters(redis?: Redis, prefix = "otklik"): Counters {
  const options = { keyPrefix: `${prefix}:count`, points: 1, duration: 1 };
  const memory = new RateLimiterMemory(options);
  const store = redis
    ? new RateLimiterRedis({ ...options, storeClient: redis, insuranceLimiter: memory, rejectIfRedisNotReady: true })
    : memory;
  const count = (found: RateLimiterRes | null) => ({
    count: found?.consumedPoints ?? 0,
    msLeft: Math.max(found?.msBeforeNext ?? 0, 0),
  });
  return {
    add: async (key, seconds) => count(await store.penalty(key, 1, { customDuration: seconds })),
    get: async (key) => count(await store.get(key)),
    clear: async (key) => void (await store.delete(key)),
  };
}
