// A fair baseline: Otklik's adapters and queue timings, and job ids that keep an item from being queued twice.
import { setTimeout as pause } from "node:timers/promises";
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { createCounters } from "../../src/db/counters.ts";
import { MESSAGE_KINDS } from "../../src/domain/marketplace.ts";
import { ADAPTERS } from "../../src/marketplaces/registry.ts";

const TEXT = "Здравствуйте! Спасибо, что написали нам.";
const RETRIES = { attempts: 10, backoff: { type: "exponential", delay: 1000 } };
const TUNING = { concurrency: 3, lockDuration: 10_000, stalledInterval: 3_000, maxStalledCount: 1_000 };
const EVERYTHING = { from: null, recentFrom: null, archivedRatings: false };

const complain = (error) => console.error(JSON.stringify({ error: error.message }));
const connection = new Redis(process.env.REDIS_URL, { maxRetriesPerRequest: null }).on("error", complain);
const counters = createCounters(connection);
const shops = JSON.parse(process.env.SHOPS).map(({ marketplace, setting, ...account }) =>
  ADAPTERS[marketplace].connect({ ...account, origin: process.env[setting], counters }),
);

async function reply({ data: { shop, item } }) {
  const send = await shops[shop].reserveSend(item.kind);
  const { outcome } = await send(item, TEXT);
  if (outcome !== "accepted") throw new Error(outcome);
}

async function poll(shop, kind) {
  for await (const items of shops[shop].waiting(kind, EVERYTHING)) {
    await queue.addBulk(
      items.map((item) => ({
        name: kind,
        data: { shop, item },
        opts: { jobId: `${shop}-${kind}-${item.externalId}` },
      })),
    );
  }
}

const queue = new Queue("replies", { connection, defaultJobOptions: RETRIES }).on("error", complain);
await new Worker("replies", reply, { connection, ...TUNING }).on("error", complain).waitUntilReady();
console.error(JSON.stringify({ msg: "started" }));

for (;;) {
  for (const shop of shops.keys()) for (const kind of MESSAGE_KINDS) await poll(shop, kind).catch(complain);
  await pause(3000);
}
