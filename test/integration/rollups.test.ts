import { and, eq, sql } from "drizzle-orm";
import { range, sumBy } from "es-toolkit";
import { afterAll, beforeAll, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { defaultOwner } from "../../src/app/access/default-owner.ts";
import { productOverview } from "../../src/app/analytics/products/product.ts";
import { costOfReplies } from "../../src/app/analytics/reports/figures.ts";
import { ownCosts } from "../../src/app/models/costs.ts";
import { backup } from "../../src/cli/commands/backups.ts";
import { checkBackup } from "../../src/db/backup/load.ts";
import { undoMigrations } from "../../src/db/backup/migrations.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { callRollups, ratingRollups } from "../../src/db/schema/rollups.ts";
import { products, shops, workspaces } from "../../src/db/schema/shops.ts";
import { restoreBackup } from "../../src/service/backups.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { seededChance } from "../../src/world/chance.ts";
import { FIXTURE_KEY } from "../fixtures/stores/key.ts";
import { FIXTURES, newPath, saidBy } from "../support/backups.ts";
import { fileShop } from "../support/sales.ts";
import { freshStore, onServers } from "../support/store.ts";

const ZONES = ["Europe/Moscow", "Asia/Kamchatka", "Asia/Kathmandu", "America/Los_Angeles", "UTC"];
const { between, oneOf, happens } = seededChance("rollups");

let settings;
let runtime;
let db;
beforeAll(async () => {
  settings = parseSettings({ ...(await freshStore()), ENCRYPTION_KEY: FIXTURE_KEY });
  runtime = await openRuntime(settings, createLogger("silent"));
  db = runtime.app.db;
});
afterAll(() => runtime.close());

const rowsOf = async (query) => [...(await db.execute(query))];

async function restore(path) {
  await undoMigrations(db);
  await restoreBackup(db, await checkBackup(path), { move: true });
}

/** On a quarter of an hour near the start of a month, where the calendars differ. */
function someTime() {
  const now = new Date();
  const time = Date.UTC(
    now.getUTCFullYear(),
    now.getUTCMonth() - oneOf([0, 0, 1, 23, 24]),
    1,
    0,
    15 * between(-60, 120),
  );
  return new Date(Math.min(time, now.getTime()));
}

let written = 0;
const review = (shop) => ({
  ...{ shopId: shop.id, externalId: `${++written}`, kind: happens(0.9) ? "review" : "question", state: "dismissed" },
  ...{ product: "", buyerName: "", text: "", pros: "", cons: "", tags: [], photos: [], fingerprint: "" },
  ...{ productId: oneOf(["a", "a", "b", null]), rating: oneOf([1, 4, 5, null]), writtenAt: someTime() },
});
const call = (shop) => ({
  ...(happens(0.9)
    ? { workspaceId: shop.workspaceId, shopId: oneOf([shop.id, shop.id, null]), purpose: oneOf(["replies", "studies"]) }
    : { purpose: "probes" }),
  ...{ task: oneOf(["write", "check"]), model: oneOf(["one", "two"]), promptHash: "", createdAt: someTime() },
});
const ending = () => ({
  ...{ outcome: oneOf(["ok", "ok", "timeout"]), costNanoroubles: between(0, 1e10) },
  ...{ estimated: happens(0.3), simulated: happens(0.3) },
});

const STANDING = sql`kind = 'review' and state <> 'withdrawn' and deleted_at is null and rating is not null`;

async function expectRollupsToMatch() {
  expect(
    await rowsOf(sql`select shop_id, product_id, month, stars, sum(reviews) as reviews from rating_rollups
      group by 1, 2, 3, 4 order by 1, 2, 3, 4`),
  ).toEqual(
    await rowsOf(sql`select shop_id, product_id, date_trunc('month', written_at, 'UTC') as month, rating as stars, count(*) as reviews
      from replies where ${STANDING} and product_id is not null group by 1, 2, 3, 4 order by 1, 2, 3, 4`),
  );
  expect(
    await rowsOf(sql`select nullif(workspace_id, 0) as workspace_id, day, nullif(shop_id, 0) as shop_id, purpose, task, model,
        array[sum(calls), sum(cost_nanoroubles), sum(unbilled), sum(estimated), sum(simulated)]::text as sums
      from call_rollups group by 1, 2, 3, 4, 5, 6 order by 1, 2, 3, 4, 5, 6`),
  ).toEqual(
    await rowsOf(sql`select workspace_id, date_trunc('day', created_at, 'UTC') as day, shop_id, purpose, task, model,
        array[count(*), sum(cost_nanoroubles), count(*) filter (where outcome in ('timeout', 'started')),
          count(*) filter (where estimated), count(*) filter (where simulated)]::text as sums
      from model_calls group by 1, 2, 3, 4, 5, 6 order by 1, 2, 3, 4, 5, 6`),
  );
}

async function expectFiguresToMatch(owner, shop, timeZone) {
  await db.update(shops).set({ timeZone });
  await db.update(workspaces).set({ timeZone });
  const { ratings } = await productOverview(runtime.app, owner, shop.id, "a");
  const rated = await rowsOf(sql`select to_char(written_at at time zone ${timeZone}, 'YYYY-MM') as month, rating
    from replies where shop_id = ${shop.id} and product_id = 'a' and ${STANDING}`);
  const meanOf = (some) => ({ rated: some.length, mean: sumBy(some, ({ rating }) => rating) / some.length || null });
  expect(ratings).toMatchObject(meanOf(rated));
  for (const { month, ...shown } of ratings.months)
    expect(shown).toEqual(meanOf(rated.filter((one) => one.month === month)));

  const calls = await db.select().from(modelCalls).where(eq(modelCalls.workspaceId, shop.workspaceId));
  const costOf = (some) => sumBy(some, (one) => one.costNanoroubles);
  const monthOf = (time) => time.toLocaleDateString("en", { timeZone, year: "numeric", month: "numeric" });
  const thisMonth = calls.filter(({ createdAt }) => monthOf(createdAt) === monthOf(new Date()));
  expect(await ownCosts(runtime.app, owner)).toMatchObject({ calls: thisMonth.length, cost: costOf(thisMonth) });

  const [from, to] = [someTime(), someTime()].sort((a, b) => a - b);
  const inSpan = calls.filter(({ purpose, createdAt }) => purpose === "replies" && createdAt >= from && createdAt < to);
  expect(await costOfReplies(db, shop.workspaceId, { from, to })).toBe(costOf(inSpan));
  expect(await costOfReplies(db, shop.workspaceId, { from, to }, shop.id)).toBe(
    costOf(inSpan.filter(({ shopId }) => shopId === shop.id)),
  );
}

it("the rollups equal a direct count after an upgrade, a mix of writes and a restore, in any time zone", async () => {
  await restore(FIXTURES[0].path);
  expect([await db.$count(ratingRollups), await db.$count(callRollups)]).not.toContain(0);
  await expectRollupsToMatch();

  const owner = await defaultOwner(runtime.app, OPERATOR);
  const [kept, doomed] = [await fileShop(runtime.app), await fileShop(runtime.app)];
  await db.insert(products).values({ shopId: kept.id, productId: "a", title: "", card: "" });
  const some = (table, shop) => and(eq(table.shopId, shop.id), sql`id % 11 = ${between(0, 10)}`);
  const change = (values) => (shop) => db.update(replies).set(values()).where(some(replies, shop));
  const add = (table, row) => (shop) => db.insert(table).values(range(between(1, 40)).map(() => row(shop)));
  const writes = [
    add(replies, review),
    add(modelCalls, call),
    add(modelCalls, (shop) => ({ ...call(shop), ...ending() })),
    (shop) =>
      db
        .insert(replies)
        .values([review(shop), { ...review(shop), externalId: "again" }])
        .onConflictDoUpdate({
          target: [replies.shopId, replies.kind, replies.externalId],
          set: { rating: between(1, 5) },
        }),
    change(() => ({ rating: oneOf([1, 2, 5, null]) })),
    change(() => ({ state: oneOf(["withdrawn", "dismissed"]) })),
    change(() => ({ deletedAt: oneOf([new Date(), null]) })),
    change(() => ({ productId: oneOf(["a", "b", null]) })),
    change(() => ({ writtenAt: someTime() })),
    change(() => ({ expiredAt: new Date() })),
    (shop) => db.delete(replies).where(some(replies, shop)),
    (shop) => db.update(modelCalls).set(ending()).where(some(modelCalls, shop)),
    (shop) =>
      db.execute(sql`update model_calls set reply_id = (select max(id) from replies where shop_id = ${shop.id})
      where ${some(modelCalls, shop)}`),
    (shop) => db.delete(modelCalls).where(some(modelCalls, shop)),
  ];
  for (const timeZone of ZONES) {
    for (const _ of range(40)) await oneOf(writes)(oneOf([kept, doomed]));
    await expectRollupsToMatch();
    await expectFiguresToMatch(owner, kept, timeZone);
  }

  const path = newPath();
  await saidBy(() => backup(path, {}, settings));
  await restore(path);
  for (const write of writes) await write(kept);
  await db.delete(shops).where(eq(shops.id, doomed.id));
  await expectRollupsToMatch();
  for (const timeZone of ZONES) await expectFiguresToMatch(owner, kept, timeZone);
});

it.runIf(onServers)("a write does not wait for an open transaction that changed the same sums", async () => {
  const shop = await fileShop(runtime.app);
  const item = { ...review(shop), kind: "review", productId: "a", rating: 5 };
  const paid = { ...call(shop), workspaceId: shop.workspaceId, shopId: shop.id };
  async function write(tx) {
    await tx.insert(replies).values({ ...item, externalId: `${++written}` });
    await tx.insert(modelCalls).values(paid);
  }
  await write(db);
  await db.transaction(async (tx) => {
    await write(tx);
    await write(db);
  });
  await expectRollupsToMatch();

  await write(db);
  expect(await db.select().from(ratingRollups).where(eq(ratingRollups.shopId, shop.id))).toMatchObject([
    { reviews: 4 },
  ]);
  expect(await db.select().from(callRollups).where(eq(callRollups.shopId, shop.id))).toMatchObject([{ calls: 4 }]);
});
