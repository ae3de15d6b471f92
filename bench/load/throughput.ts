import { fileURLToPath } from "node:url";
import { Queue } from "bullmq";
import { mapValues, range, sumBy } from "es-toolkit";
import { MODEL_SLOTS } from "./installation.ts";
import { next } from "./reviews.ts";
import { serverTotals } from "./server-totals.ts";

const SHOPS = 20;
const ITEMS = 6000;
const BARE_WORKER = fileURLToPath(new URL("bare-worker.ts", import.meta.url));

async function otklik(site) {
  for (const _ of range(SHOPS)) await site.openShop(next(ITEMS / SHOPS));
  const before = await serverTotals(site);
  const worker = await site.start("worker");
  const atStart = worker.cpuSeconds();
  const { seconds, confirmed } = await site.drained(ITEMS);
  const working = worker.cpuSeconds() - atStart;
  const after = await serverTotals(site, worker);
  const grown = mapValues(after, (value, name) => (value - before[name]) / ITEMS);
  return {
    seconds,
    confirmed,
    costs: { ...grown, worker: working / ITEMS },
    counts: {
      write: grown.writes,
      read: grown.commits - grown.writes,
      model: site.thinking.calls.length / ITEMS,
      marketplace: sumBy(site.shops, (shop) => shop.calls.length) / ITEMS,
    },
  };
}

async function bare(site, counts) {
  const { sql, scope, redis } = site;
  await sql`create table bare as select id, 0 as step from generate_series(0, ${ITEMS}::int) as id`;
  await sql`alter table bare add primary key (id)`;
  for (const _ of range(SHOPS)) await site.openShop(next(ITEMS / SHOPS));
  const items = site.shops.flatMap((shop) => shop.items().map(({ id }) => ({ review: id, token: shop.token })));
  await site.node([...process.execArgv, BARE_WORKER], { COUNTS: JSON.stringify(counts), CONCURRENCY: 2 * MODEL_SLOTS });
  const queue = scope.own(new Queue("bare", { connection: redis }));
  const started = performance.now();
  await queue.addBulk(
    items.map((item, id) => ({ name: "bare", data: { id, ...item }, opts: { removeOnComplete: true } })),
  );
  await scope.until(async () => (await queue.getJobCountByTypes("waiting", "active")) === 0, 0.1);
  return (performance.now() - started) / 1000;
}

/** Reviews with text, from fetch to confirmed, against a worker that only makes as many transactions and calls. */
export async function throughput({ withInstallation, report }) {
  const { seconds, confirmed, counts, costs } = await withInstallation({}, otklik);
  const bareSeconds = await withInstallation({}, (site) => bare(site, counts));
  const ratio = bareSeconds / seconds;
  const { write, read, model, marketplace } = mapValues(counts, (count) => count.toFixed(2));
  const { worker, postgres, redis } = mapValues(costs, (cost) => (1000 * cost).toFixed(1));
  report(
    `${(ITEMS / seconds).toFixed(0)} items a second against ${(ITEMS / bareSeconds).toFixed(0)}: ${ratio.toFixed(2)}×`,
    ratio >= 0.6,
  );
  report(`${confirmed} of ${ITEMS} confirmed, and the rest held`);
  report(
    `An item: ${write} writing and ${read} reading transactions, ${model} model and ${marketplace} marketplace calls`,
  );
  report(
    `An item: CPU ${worker} ms in the worker, ${postgres} in Postgres, ${redis} in Redis; ${(costs.bytes / 1024).toFixed(1)} KB stored`,
  );
}
