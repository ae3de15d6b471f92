import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Count, Counters } from "../domain/counters.ts";

type Action = "get" | "add" | "hold";

/**
 * Redis expires keys by the wall clock, so setting that back would stretch a second's window to hours. A counter
 * therefore keeps the life that it was given, and is cut to it.
 */
const COUNT_SCRIPT = `
local key, action, wanted = KEYS[1], ARGV[1], tonumber(ARGV[2])
local left = redis.call('pttl', key)
local life = tonumber(redis.call('hget', key, 'life')) or 0
if left > life then
  left = life
  redis.call('pexpire', key, life)
end
if action == 'get' then return {tonumber(redis.call('hget', key, 'count')) or 0, math.max(left, 0)} end
local count = redis.call('hincrby', key, 'count', 1)
if count == 1 or (action == 'hold' and wanted > left) then
  left = wanted
  redis.call('hset', key, 'life', wanted)
  redis.call('pexpire', key, wanted)
end
return {count, left}`;

const scriptReply = z.tuple([z.number(), z.number()]).transform(([count, msLeft]): Count => ({ count, msLeft }));

/** The cache goes by the monotonic clock. */
function countInMemory(memory: LRUCache<string, number>, action: Action, key: string, ms: number): Count {
  const count = memory.get(key) ?? 0;
  const left = count === 0 ? 0 : Math.max(Math.ceil(memory.getRemainingTTL(key)), 1);
  if (action === "get") return { count, msLeft: left };
  const renewed = count === 0 || (action === "hold" && ms > left);
  memory.set(key, count + 1, renewed ? { ttl: ms } : { noUpdateTTL: true });
  return { count: count + 1, msLeft: renewed ? ms : left };
}

/** In Redis when there is one, and in this process's memory otherwise or while Redis is away. */
export function createCounters(redis?: Redis, prefix = "otklik"): Counters {
  const memory = new LRUCache<string, number>({ ttl: 1000, ttlAutopurge: true, ttlResolution: 0 });
  const inRedis = <Result>(command: (redis: Redis) => Promise<Result>) =>
    redis?.status === "ready" ? command(redis).catch(() => undefined) : undefined;
  const sharedKey = (key: string) => `${prefix}:counter:${key}`;

  async function count(action: Action, key: string, seconds = 0): Promise<Count> {
    const ms = Math.max(Math.ceil(seconds * 1000), 1);
    const reply = await inRedis((redis) => redis.eval(COUNT_SCRIPT, 1, sharedKey(key), action, ms));
    return reply === undefined ? countInMemory(memory, action, key, ms) : scriptReply.parse(reply);
  }

  return {
    add: (key, seconds) => count("add", key, seconds),
    hold: (key, seconds) => count("hold", key, seconds),
    get: (key) => count("get", key),
    async clear(key) {
      memory.delete(key);
      await inRedis((redis) => redis.del(sharedKey(key)));
    },
  };
}
