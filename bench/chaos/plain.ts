import { fileURLToPath } from "node:url";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { createCounters } from "../../src/db/counters.ts";
import { ADAPTERS } from "../../src/marketplaces/registry.ts";
import { startRedis } from "../../test/support/servers.ts";

const WORKER = fileURLToPath(new URL("plain-worker.ts", import.meta.url));

/** The usual design, for comparison: a job for each item, retried until the marketplace accepts it. */
export async function enterPlain({ scope, market, startWorkers }) {
  const redis = scope.own(await startRedis());
  const shops = [];
  for (const { marketplace, token, clientId } of market.shops) {
    const { setting, url: origin } = market.sites.find((site) => site.marketplace === marketplace);
    const credentials = { token, clientId, origin, counters: createCounters() };
    const { accountId } = await ADAPTERS[marketplace].access(credentials);
    shops.push({ marketplace, token, accountId, setting });
  }
  const env = { REDIS_URL: redis.url, SHOPS: JSON.stringify(shops) };
  const workers = await startWorkers(["--import", import.meta.resolve("tsx"), WORKER], env);

  const connection = new Redis(redis.url, { maxRetriesPerRequest: null }).on("error", () => {});
  scope.own(connection, () => connection.disconnect());
  const queue = scope.own(new Queue("replies", { connection }).on("error", () => {}));
  return {
    workers,
    redis,
    readsItems: false,
    async unsettled() {
      const waiting = market.entries.filter(({ fate, item }) => fate !== "unanswerable" && item.replies.length === 0);
      return waiting.length + (await queue.getJobCountByTypes("waiting", "active", "delayed"));
    },
  };
}
