// Search among 1,000,000 items against 10,000, and the index's cost to a reply, on a private Postgres: `npm run bench:search`.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sql } from "drizzle-orm";
import { median, range } from "es-toolkit";
import { OPERATOR } from "../src/app/access/actor.ts";
import { indexBatch } from "../src/app/replies/search/indexing.ts";
import { countItems, searchItems } from "../src/app/replies/search/search.ts";
import { NOW } from "../src/db/database.ts";
import { applyEvent } from "../src/db/queries/apply-event.ts";
import { replies } from "../src/db/schema/replies.ts";
import { createLogger } from "../src/service/logger.ts";
import { openRuntime } from "../src/service/runtime.ts";
import { parseSettings } from "../src/service/settings.ts";
import { fileShop } from "../test/support/sales.ts";
import { addEntries, addItems, makeSentences } from "./support/searched-items.ts";

const { values } = parseArgs({ options: { items: { type: "string", default: "1000000" } } });
const [FEW, MANY, SMALL_SHOP] = [10_000, Number(values.items), 500];
const ROUNDS = 7;
const PAGE = 20;
/** A page tries 4,200 of a shop's newest entries, and reads its own items. Any other row that it reads must match. */
const SPARE_ROWS = 5000;

const DATA_DIR = await mkdtemp(join(tmpdir(), "otklik-bench-"));
const env = { DATA_DIR, DATABASE_URL: process.env.TEST_DATABASE_URL, REDIS_URL: process.env.TEST_REDIS_URL };
const runtime = await openRuntime(parseSettings(env), createLogger("warn"));
const { app } = runtime;
const { db } = app;
const [large, small] = [await fileShop(app), await fileShop(app)];
const number = (value) => Math.round(value).toLocaleString("en");

const SEARCHES = {
  "A rare word": { words: "линяет" },
  "A word in 1% of items": { words: "шов" },
  "A common word": { words: "качество" },
  "A word in every reply": { words: "спасибо" },
  "An absent word": { words: "бегемот" },
  "Three words": { words: "качество размер шов" },
  "A phrase": { words: "«плохое качество»" },
  "Common words that never meet": { words: "зимний летний" },
  "The replies' word, among buyers'": { words: "спасибо", side: "buyer" },
  "Common, with stars and kind": { words: "качество", stars: [1, 2], kind: "review" },
  "Common, in one product": { words: "качество", product: "sku7" },
  "Common, in an old month": { words: "качество", period: "2025-03" },
  "Rare, in an old month": { words: "линяет", period: "2025-03" },
  "Common, in a small shop": { words: "качество", shop: small },
  "Rare, in a small shop": { words: "линяет спасибо", shop: small },
};

async function timed(work) {
  const started = performance.now();
  return { result: await work(), ms: performance.now() - started };
}

/** The scans and rows of the large tables that `work` takes, by Postgres's own counts. */
function readsOf(work) {
  return db.transaction(async (tx) => {
    const counts = async () =>
      (
        await tx.execute(sql`
          select sum(seq_scan)::int as scans, sum(seq_tup_read + idx_tup_fetch)::int as rows
          from pg_stat_xact_user_tables where relname in ('search_entries', 'replies')`)
      )[0];
    const before = await counts();
    const result = await work(tx);
    const after = await counts();
    return { result, scans: after.scans - before.scans, rows: after.rows - before.rows };
  });
}

async function measure() {
  await db.execute(sql`vacuum analyze`);
  const measured = {};
  for (const [name, { shop = large, ...filters }] of Object.entries(SEARCHES)) {
    const request = { ...filters, shopIds: [shop.id] };
    const page = (db) => searchItems({ ...app, db }, OPERATOR, request, { limit: PAGE });
    const counted = await timed(() => readsOf((tx) => countItems(tx, [shop], request)));
    const { count } = counted.result.result;
    const { result, scans, rows } = await readsOf(page);
    if (result.items.length !== Math.min(count, PAGE))
      throw new Error(`${name}: the page does not fit ${count} matches`);
    const times = [];
    for (const _ of range(ROUNDS)) times.push((await timed(() => page(db))).ms);
    // The index finds a phrase's words anywhere in a text, and at any date.
    const candidates = await countItems(db, [shop], {
      ...filters,
      words: filters.words.replace(/[«»]/g, ""),
      period: "all",
    });
    const scanned = scans + counted.result.scans > 0 || rows > candidates.count + SPARE_ROWS;
    measured[name] = { count, rows, scanned, ms: median(times), countMs: counted.ms };
  }
  return measured;
}

/** An item from its arrival to its published reply, as the workers store it. */
async function replyPath(tx, externalId) {
  const text = "Здравствуйте! Спасибо за отзыв, рады, что футболка понравилась.";
  const item = { product: "Футболка", rating: 5, buyerName: "Ольга", text: "Мягкая ткань", pros: "", cons: "" };
  let [reply] = await tx
    .insert(replies)
    .values({
      ...item,
      shopId: large.id,
      kind: "review",
      externalId,
      tags: [],
      photos: [],
      fingerprint: "",
      writtenAt: NOW,
    })
    .returning();
  for (const [event, details] of [
    [{ type: "drafting_started" }],
    [{ type: "drafted", next: "approved" }, { revision: { text, flags: [], source: "model", model: null, basis: {} } }],
    [{ type: "send_started", revision: 1 }],
    [{ type: "send_accepted" }],
    [{ type: "confirmed" }, { set: { postedText: text } }],
  ])
    reply = await applyEvent(tx, reply, event, details);
  if (reply.state !== "published") throw new Error("The reply was not published");
}

/** With and without the triggers in turn, so that both meet the same noise. */
async function costToReplies() {
  const times = { enable: [], disable: [] };
  for (const round of range(20)) {
    const how = round % 2 === 0 ? "disable" : "enable";
    await db.execute(
      sql.raw(`alter table replies ${how} trigger replies_search_new, ${how} trigger replies_search_changed`),
    );
    for (const at of range(50)) times[how].push((await timed(() => replyPath(db, `new ${round} ${at}`))).ms);
  }
  const [on, off] = [median(times.enable), median(times.disable)];
  console.log(
    `A reply's six writes: ${on.toFixed(2)} ms against ${off.toFixed(2)} ms with no search, ${(on / off).toFixed(2)}×`,
  );
  const { ms } = await timed(indexAll);
  console.log(`Indexing those replies afterwards: ${(ms / times.enable.length).toFixed(2)} ms each`);
}

async function indexAll() {
  for (const { id } of [large, small]) while (await indexBatch(db, id));
}

try {
  await makeSentences(db);
  await addItems(db, small.id, 0, SMALL_SHOP);
  await addItems(db, large.id, SMALL_SHOP, FEW);
  const backlog = sql`insert into search_backlog (reply_id, shop_id) select id, shop_id from replies where expired_at is null`;
  await db.execute(backlog);
  await db.execute(sql`analyze`);
  console.log(`A worker indexes ${number((1000 * FEW) / (await timed(indexAll)).ms)} items a second`);
  const few = await measure();

  const loading = await timed(async () => {
    await addItems(db, large.id, FEW, MANY);
    await addEntries(db, large.id, FEW, MANY);
  });
  const [{ size }] = await db.execute(sql`select pg_size_pretty(pg_total_relation_size('search_entries')) as size`);
  console.log(
    `${number(MANY)} items were made in ${number(loading.ms / 1000)} s. Their entries and indexes take ${size}`,
  );
  const many = await measure();
  for (const [name, { count, rows, scanned, ms, countMs }] of Object.entries(many)) {
    console.log(
      `${scanned ? "SCANS" : "ok   "} ${name}: ${number(ms)} ms against ${number(few[name].ms)} ms among ${number(FEW)}; ` +
        `${number(rows)} rows read; ${number(count)} matches, counted in ${number(countMs)} ms`,
    );
    if (scanned) process.exitCode = 1;
  }
  await costToReplies();
  console.log(
    `The migration's list of ${number(MANY)} items: ${number((await timed(() => db.execute(backlog))).ms / 1000)} s`,
  );
} finally {
  await runtime.close();
  await rm(DATA_DIR, { recursive: true });
}
