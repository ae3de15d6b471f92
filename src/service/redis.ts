import type { Redis } from "ioredis";

/** Left to itself, ioredis goes on in database 0 when the one in its URL does not exist. */
export async function connectRedis(redis: Redis): Promise<void> {
  await redis.connect();
  if (redis.options.db) await redis.select(redis.options.db);
}
