// What 50,000 entries add to a draft's time, and whether the right one is found: `npm run bench:knowledge`.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { sql } from "drizzle-orm";
import { chunk, median, range } from "es-toolkit";
import { setDefaultCeilings } from "../src/app/models/spending.ts";
import { workspaceRoute } from "../src/app/models/workspace-route.ts";
import { Composer } from "../src/app/replies/drafting/compose.ts";
import { knowledgeOf } from "../src/db/queries/find-entries.ts";
import { startModels } from "../src/sandbox/models/server.ts";
import { createLogger } from "../src/service/logger.ts";
import { openRuntime } from "../src/service/runtime.ts";
import { parseSettings } from "../src/service/settings.ts";
import { entry, teach } from "../test/support/entries.ts";
import { messageOfRow } from "../test/support/messages.ts";
import { readJsonLines } from "../test/support/reference.ts";
import { fileShop } from "../test/support/sales.ts";

const { values } = parseArgs({ options: { entries: { type: "string", default: "50000" } } });
const ENTRIES = Number(values.entries);
const DRAFTS = 40;
/** Several times quicker than a hosted model, which makes the target harder. */
const MODEL_MS = 200;

const DATA_DIR = await mkdtemp(join(tmpdir(), "otklik-bench-"));
const models = await startModels();
const servers = { DATABASE_URL: process.env.TEST_DATABASE_URL, REDIS_URL: process.env.TEST_REDIS_URL };
const runtime = await openRuntime(
  parseSettings({ DATA_DIR, ...servers, ...models.vendorSettings }),
  createLogger("warn"),
);
const { app } = runtime;
await setDefaultCeilings(app.db, 1_000_000);

const told = readJsonLines("evals/knowledge/entries.jsonl").filter(({ kind }) => kind !== "action");
const complaints = readJsonLines("evals/cases/complaints.jsonl").slice(0, DRAFTS).map(messageOfRow);
const like = (n, scope) => entry(told[n % told.length].kind, `Модель M${n}: ${told[n % told.length].text}`, scope);
/** The hard case is that of a shop whose entries all apply to every product. */
const LAYOUTS = {
  "no entries": [],
  "ten for each product": range(ENTRIES).map((n) => like(n, n < 200 ? {} : { productId: `${n % (ENTRIES / 10)}` })),
  "all for the whole shop": range(ENTRIES).map((n) => like(n, {})),
};

const sites = [];
for (const [name, entries] of Object.entries(LAYOUTS)) {
  const shop = await fileShop(app);
  for (const some of chunk(entries, 2000)) await teach(app, shop, some);
  sites.push({ name, shop, route: await workspaceRoute(app, shop) });
}
await app.db.execute(sql`analyze facts`);

async function draft({ shop, route }, message, productId) {
  const started = performance.now();
  const composed = await new Composer(message, { route, knowledge: knowledgeOf(app.db, shop, { productId }) }).draft(0);
  return { ms: performance.now() - started, composed };
}

for (const modelMs of [0, MODEL_MS]) {
  // Every draft gets the same answer, so that each takes three calls whatever its shop knows.
  const reply = "Нам очень жаль. Вы можете оформить возврат в личном кабинете.";
  const complaint = { sentiment: "negative", owner: "seller", topics: ["defect"], alerts: [] };
  const answers = { classify: { text: JSON.stringify(complaint) }, reply: { reply } };
  models.script = ({ task }) => setTimeout(modelMs, answers[task]);
  const times = sites.map(() => []);
  for (const [n, message] of complaints.entries()) {
    for (const [index, site] of sites.entries()) times[index].push((await draft(site, message, `${n + modelMs}`)).ms);
  }
  const [plain] = times.map(median);
  console.log(`Models that take ${modelMs} ms (simulated), the median of ${DRAFTS} drafts:`);
  for (const [index, ms] of times.map(median).entries()) {
    const missed = modelMs > 0 && ms > 1.1 * plain;
    if (missed) process.exitCode = 1;
    console.log(
      `  ${sites[index].name}: ${ms.toFixed(1)} ms, +${(100 * (ms / plain - 1)).toFixed(1)}%${missed ? " MISSED" : ""}`,
    );
  }
}

models.script = () => undefined;
let found = 0;
for (const [n, message] of complaints.entries()) {
  const model = `M${(n * 1237) % ENTRIES}`;
  const { composed } = await draft(sites[2], { ...message, rating: 2, text: `У меня ${model}. ${message.text}` }, "1");
  found += Number(composed.entries.shown.some(({ answer }) => answer.startsWith(`Модель ${model}:`)));
}
console.log(`The entry for the buyer's own model is among those shown: ${found} of ${DRAFTS}`);

await runtime.close();
await models.close();
await rm(DATA_DIR, { recursive: true });
