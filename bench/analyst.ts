// The catalogue against hand-written SQL, and the import's memory, on a private Postgres: `npm run bench:analyst`.

import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { eq, sql } from "drizzle-orm";
import { median } from "es-toolkit";
import { OPERATOR } from "../src/app/access/actor.ts";
import { openWorkspace } from "../src/app/access/manage-workspaces.ts";
import { askerDataOf } from "../src/app/analytics/analyst/asks.ts";
import { Measurement } from "../src/app/analytics/metrics/measure.ts";
import { askedAt, loadSales } from "../src/app/evaluations/analyst/load-world.ts";
import { shops, workspaces } from "../src/db/schema/shops.ts";
import { DEFAULT_DEFINITIONS } from "../src/domain/metrics/choices.ts";
import { createLogger } from "../src/service/logger.ts";
import { openRuntime } from "../src/service/runtime.ts";
import { parseSettings } from "../src/service/settings.ts";
import { makeWorld } from "../src/world/world.ts";
import { spawnOtklik } from "../test/support/command.ts";
import { fileShop } from "../test/support/sales.ts";
import { peakMegabytes } from "./support/usage.ts";

const { values } = parseArgs({ options: { lines: { type: "string", default: "1000000" }, only: { type: "string" } } });
const lines = Number(values.lines);
const ROUNDS = 25;

const DATA_DIR = await mkdtemp(join(tmpdir(), "otklik-bench-"));
const env = { DATA_DIR, DATABASE_URL: process.env.TEST_DATABASE_URL, REDIS_URL: process.env.TEST_REDIS_URL };
const runtime = await openRuntime(parseSettings(env), createLogger("warn"));
const { app } = runtime;
const { db } = app;

/** The sold lines of a period in a workspace, as somebody who knows the schema and its indexes would write it. */
const within = (workspaceId, from, until, select, rest = "", join = "") => `
  select ${select} from shops s cross join lateral (
    select shop_id, kind, order_id, sku, customer_id, quantity, paid, occurred_at from sales_lines
    where shop_id = s.id and kind in ('sale', 'return') and status = 'sold' and twin is distinct from 'shadow'
      and occurred_at >= '${from}'::timestamp at time zone s.time_zone and occurred_at < '${until}'::timestamp at time zone s.time_zone
    offset 0) l ${join}
  where s.workspace_id = ${workspaceId} ${rest}`;
const NET = "sum(case kind when 'sale' then paid else -paid end) / 100.0";
const ORDERS = "count(distinct hashtextextended(order_id, l.shop_id)) filter (where kind = 'sale')";
const GOODS = `left join (select shop_id, sku, title, lower(category collate "und-x-icu") collate "C" as category from sales_products offset 0) p
  on p.shop_id = l.shop_id and p.sku = l.sku`;
const RATE = "sum(quantity) filter (where kind = 'return')::float / sum(quantity) filter (where kind = 'sale')";

/** Each query's last column in its first row is the catalogue's value, or its top row's. */
const questions = (id) => [
  [{ metric: "revenue", period: "2026-03" }, within(id, "2026-03-01", "2026-04-01", `${ORDERS}, ${NET}`)],
  [
    { metric: "average_order_value", period: "2025-12..2026-11" },
    within(id, "2025-12-01", "2026-12-01", `round(${NET} / ${ORDERS}, 2)`),
  ],
  [
    { metric: "revenue", period: "2026-Q3", by: "category" },
    within(id, "2026-07-01", "2026-10-01", `category, ${ORDERS}, ${NET}`, "group by 1 order by 3 desc", GOODS),
  ],
  [
    { metric: "return_rate", period: "2026-01..2026-06", by: "product" },
    within(id, "2026-01-01", "2026-07-01", `title, ${RATE}`, "group by 1 order by 2 desc nulls last", GOODS),
  ],
  [
    { metric: "revenue", period: "2025", by: "month" },
    within(
      id,
      "2025-01-01",
      "2026-01-01",
      `date_trunc('month', occurred_at at time zone time_zone), ${ORDERS}, ${NET}`,
      "group by 1 order by 1",
    ),
  ],
  [
    { metric: "repeat_customers", period: "2026-Q2" },
    `select count(*) from (${within(id, "2026-04-01", "2026-07-01", "1", "and kind = 'sale' and customer_id is not null group by l.shop_id, customer_id having min(order_id) <> max(order_id)")}) as c`,
  ],
];

async function timed(work) {
  const started = performance.now();
  return { result: await work(), ms: performance.now() - started };
}

/** Loaded once for a database, so that queries can be tuned without waiting for it again. */
async function workspaceWith(world) {
  const [loaded] = await db
    .select()
    .from(workspaces)
    .where(eq(workspaces.name, `World ${lines}`));
  if (loaded) return loaded.id;
  const workspaceId = await openWorkspace(app, OPERATOR, `World ${lines}`);
  for (const source of world.shops) {
    const { name, marketplace, timeZone } = source;
    const [shop] = await db
      .insert(shops)
      .values({ workspaceId, name, marketplace, timeZone, mode: "review" })
      .returning();
    await loadSales(app, shop, source);
  }
  await db.execute(sql`vacuum analyze`);
  return workspaceId;
}

async function answers() {
  const world = makeWorld({ seed: 1, lines });
  const workspaceId = await workspaceWith(world);
  for (const [plan, query] of questions(workspaceId)) {
    const [ours, theirs] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      const catalogue = await timed(async () => {
        const askerData = await askerDataOf(db, { workspaceId, personId: null }, askedAt(world));
        return (await Measurement.of(askerData, plan)).result(DEFAULT_DEFINITIONS);
      });
      const byHand = await timed(() => db.execute(sql.raw(query)));
      const [value, expected] = [
        (catalogue.result.rows?.[0] ?? catalogue.result).value,
        Number(Object.values(byHand.result[0]).at(-1)),
      ];
      if (Math.abs(value - expected) > 1e-6) throw new Error(`${plan.metric}: ${value} is not ${expected}`);
      // The first round warms the caches.
      if (round === 0) continue;
      ours.push(catalogue.ms);
      theirs.push(byHand.ms);
    }
    const [a, b] = [median(ours), median(theirs)];
    console.log(
      `${Object.values(plan).join(" ")}: ${a.toFixed(0)} ms against ${b.toFixed(0)} ms, ${(a / b).toFixed(2)}×`,
    );
  }
}

async function importing() {
  const path = join(DATA_DIR, "sales.csv");
  await pipeline(makeWorld({ seed: 2, lines, shops: 1 }).shops[0].csv(), createWriteStream(path));
  const { name } = await fileShop(app);
  const started = performance.now();
  const run = spawnOtklik(["sales", "import", path, "--shop", name], { env });
  let peak = 0;
  const watch = setInterval(() => {
    peak = peakMegabytes(run.child.pid) || peak;
  }, 200);
  run.child.once("exit", () => clearInterval(watch));
  await run.ended;
  if (run.status !== 0) throw new Error(run.stderr);
  console.log(
    `Import of ${lines} order lines: ${((performance.now() - started) / 1000).toFixed(0)} s, ${peak.toFixed(0)} MB at most`,
  );
}

try {
  if (values.only !== "import") await answers();
  if (values.only !== "answers") await importing();
} finally {
  await runtime.close();
  await rm(DATA_DIR, { recursive: true });
}
