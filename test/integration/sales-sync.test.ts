import { asc, eq, sql } from "drizzle-orm";
import { expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { syncSales } from "../../src/app/analytics/sales/sync.ts";
import { feedStates } from "../../src/app/analytics/sales/sync-feeds.ts";
import { deleteShop, eraseWork } from "../../src/app/onboarding/delete-shop.ts";
import { replaceToken } from "../../src/app/onboarding/manage-shops.ts";
import { shopNamed } from "../../src/app/shops/find-shop.ts";
import { salesCoverage, salesLines, salesProducts } from "../../src/db/schema/sales.ts";
import { salesFeeds } from "../../src/db/schema/sales-feeds.ts";
import { alerts, products, shops } from "../../src/db/schema/shops.ts";
import { addDays, dayIn } from "../../src/domain/days.ts";
import { useRig } from "../support/rig.ts";
import { stepFeed, syncShop } from "../support/sales-sync.ts";

// No poll takes a fault that is meant for a feed.
const rig = useRig({ telegram: false, env: { POLL_INTERVAL_SECONDS: "3600" } });

const HOUR = 3600;
const START = Math.floor(Date.now() / 1000) * 1000;
const ago = (days) => new Date(START - days * 86_400_000);
const dayAgo = (days) => dayIn("Europe/Moscow", ago(days));
const secondsUntil = ({ dueAt }) => (dueAt - Date.now()) / 1000;
const rowsOf = (table, shop) => rig.app.db.select().from(table).where(eq(table.shopId, shop.id));
const linesOf = (shop) => rowsOf(salesLines, shop).orderBy(asc(salesLines.lineId), asc(salesLines.occurredAt));
const coverageOf = (shop) => rowsOf(salesCoverage, shop).orderBy(asc(salesCoverage.kind), asc(salesCoverage.from));
const statesOf = async (shop, app = { ...rig.app, options: { salesSync: true } }) =>
  (await feedStates(app, [shop.id])).map(({ feed, state }) => `${feed} ${state}`);
const salesCalls = (shop) => shop.calls.filter(({ path }) => /supplier|finance/.test(path));

/** A call that failed leaves its minute's allowance spent, by the real clock. */
async function passMinute(shop, rate) {
  const { accountId } = await shopNamed(rig.app, OPERATOR, shop.name);
  await rig.app.counters.clear(`calls:Wildberries:${accountId}:${rate}`);
}

async function open(options = {}) {
  const shop = await rig.openShop("review", options);
  const { id: productId } = shop.addProduct({ title: "Чайник" });
  const order = (days, item = {}) =>
    shop.orders.add({ orderedAt: ago(days), items: [{ productId, paid: 99_999, price: 120_000, ...item }] });
  const sell = (days, item = {}) => shop.orders.deliver(order(days + 3, item), ago(days));
  await expect.poll(async () => (await listedFeeds(shop)).every(({ polled_at }) => polled_at)).toBe(true);
  return Object.assign(shop, { productId, order, sell });
}
const listedFeeds = (shop) => rig.app.db.execute(sql`select polled_at from feeds where shop_id = ${shop.id}`);

it("loads two years page by page, each unit once, and then only what changed", async () => {
  const shop = await open({ salesPageRows: 3, pricesLagHours: 24 });
  shop.orders.takeBack(shop.sell(700, { quantity: 2 }), { at: ago(690) });
  shop.orders.takeBack(shop.sell(30), { at: ago(2) });
  shop.orders.cancel(shop.order(10), ago(9));
  const underWay = shop.order(5);
  shop.sell(0.5);
  shop.sell(740);
  await syncShop(rig.app, shop);

  const amounts = { paid: 99_999, price: 120_000, payout: 96_000, quantity: 1, sku: shop.productId, customerId: null };
  const sold = { ...amounts, kind: "sale", status: "sold" };
  const back = { ...amounts, kind: "return", status: "sold" };
  expect(await linesOf(shop)).toMatchObject([
    { ...sold, lineId: "1.0.0", orderId: "1.0.0", occurredAt: ago(700), orderedAt: ago(703) },
    { ...back, lineId: "1.0.0", occurredAt: ago(690), orderedAt: ago(703) },
    { ...sold, lineId: "1.0.1" },
    { ...sold, lineId: "2.0.0", occurredAt: ago(30), orderedAt: ago(33) },
    { ...back, lineId: "2.0.0", occurredAt: ago(2), orderedAt: ago(33) },
    { lineId: "3.0.0", status: "cancelled", occurredAt: ago(10) },
    { lineId: "4.0.0", status: "ordered", payout: null },
    { ...sold, lineId: "5.0.0", payout: null },
  ]);
  expect(await rowsOf(salesProducts, shop)).toMatchObject([{ title: "Чайник", category: "Посуда" }]);
  const coverage = await coverageOf(shop);
  expect(coverage.map(({ kind }) => kind)).toEqual(["return", "sale"]);
  for (const { from, to } of coverage)
    expect([from <= dayAgo(730), to >= dayAgo(2), to < dayAgo(-0.01)]).not.toContain(false);
  expect(await statesOf(shop)).toEqual(["orders ok", "sales ok", "finance ok"]);
  expect(await statesOf(shop, rig.app)).toEqual(["orders off", "sales off", "finance off"]);

  const firstLoad = salesCalls(shop).length;
  shop.orders.deliver(underWay);
  await syncShop(rig.app, shop);
  expect((await linesOf(shop)).map(({ status }) => status).join()).toBe("sold,sold,sold,sold,sold,cancelled,sold,sold");
  expect(salesCalls(shop).length - firstLoad).toBeLessThanOrEqual(5);
});

it("covers a kind only when every feed that it needs has, and no further back than statistics are whole", async () => {
  const shop = await open({ categories: ["feedbacks", "statistics"] });
  shop.sell(80);
  await rig.app.db.insert(products).values({ shopId: shop.id, productId: shop.productId, title: "Чайник", card: "" });
  await stepFeed(rig.app, shop, "sales");
  expect(await coverageOf(shop)).toEqual([]);
  await stepFeed(rig.app, shop, "sales");
  expect(await coverageOf(shop)).toMatchObject([{ kind: "return" }]);
  expect(await statesOf(shop)).toEqual(["orders loading", "sales ok", "finance loading"]);

  await syncShop(rig.app, shop);
  const [, { kind, from }] = await coverageOf(shop);
  expect(kind).toBe("sale");
  expect([dayAgo(44), addDays(dayAgo(44), 1)]).toContain(from);
  expect(await rowsOf(salesProducts, shop)).toMatchObject([{ title: "Чайник" }]);
});

it("records a missing category or a refusal quietly, waits a day, and tries again with a new token", async () => {
  const shop = await open({ categories: ["feedbacks", "content", "statistics"] });
  const finance = await stepFeed(rig.app, shop, "finance");
  expect(salesCalls(shop)).toEqual([]);
  shop.revokeToken();
  const orders = await stepFeed(rig.app, shop, "orders");
  for (const row of [finance, orders]) expect(secondsUntil(row)).toBeGreaterThan(23 * HOUR);
  expect(await statesOf(shop)).toEqual(["orders no_access", "sales loading", "finance no_access"]);
  expect(await rowsOf(alerts, shop)).toEqual([]);

  await passMinute(shop, "orders");
  await rig.renewToken(shop);
  for (const row of await rowsOf(salesFeeds, shop)) expect(secondsUntil(row)).toBeCloseTo(55, -1.3);
  await syncShop(rig.app, shop);
  expect(await statesOf(shop)).toEqual(["orders ok", "sales ok", "finance no_access"]);

  const { token } = rig.marketplaces.wildberries.openShop();
  await expect(replaceToken(rig.app, OPERATOR, shop.name, { token })).rejects.toMatchObject({
    refusal: "other_account",
  });
});

it("keeps its place through a failed call and a failed write, and backs off", async () => {
  const shop = await open({ salesPageRows: 2 });
  for (const days of [300, 200, 100]) shop.sell(days);
  const { cursor } = await stepFeed(rig.app, shop, "finance");

  shop.fail({ on: "read", fault: "disconnect_after", times: 1 });
  expect(secondsUntil(await stepFeed(rig.app, shop, "finance"))).toBeCloseTo(55, -1.3);
  await passMinute(shop, "finance");
  await rig.app.db.execute(sql`alter table sales_lines add constraint full_disk check (false) not valid`);
  const failed = await stepFeed(rig.app, shop, "finance");
  await rig.app.db.execute(sql`alter table sales_lines drop constraint full_disk`);
  expect(failed).toMatchObject({ cursor, trouble: "failing" });
  expect(secondsUntil(failed)).toBeCloseTo(115, -1.3);
  expect(await coverageOf(shop)).toEqual([]);

  await syncShop(rig.app, shop, ["finance"]);
  expect((await linesOf(shop)).map(({ lineId }) => lineId)).toEqual(["1.0.0", "2.0.0", "3.0.0"]);
  expect(await statesOf(shop)).toContain("finance ok");
});

it("covers all but the day of a row that it can't read, and that too once it has read the feed anew", async () => {
  const shop = await open();
  const [item] = shop.sell(100).items;
  shop.sell(90);
  item.paid = Number.NaN;
  await syncShop(rig.app, shop, ["finance"]);
  expect(await linesOf(shop)).toMatchObject([{ lineId: "2.0.0" }]);
  expect((await coverageOf(shop)).slice(2)).toMatchObject([{ to: dayAgo(101) }, { from: dayAgo(99) }]);
  expect(await statesOf(shop)).toContain("finance failing");

  item.paid = 100;
  await rig.renewToken(shop);
  await syncShop(rig.app, shop, ["finance"]);
  expect([await linesOf(shop), await coverageOf(shop)]).toMatchObject([
    [{ paid: 100 }, {}],
    [{}, {}],
  ]);
});

it("turns a Base token's limits into due times, and makes one call when run twice", async () => {
  const shop = await rig.openShop("review", { tokenKind: "base", callsPerSecond: undefined });
  const productId = shop.addProduct({ title: "Чайник" }).id;
  shop.orders.deliver(shop.orders.add({ orderedAt: ago(31), items: [{ productId, paid: 100 }] }), ago(30));
  await rig.app.db.update(salesFeeds).set({ dueAt: ago(1) });
  await Promise.all(
    (await rowsOf(salesFeeds, shop)).flatMap(({ id }) => [syncSales(rig.app, id), syncSales(rig.app, id)]),
  );
  const rows = await rowsOf(salesFeeds, shop).orderBy(asc(salesFeeds.id));
  expect(rows.map((row) => Math.round(secondsUntil(row) / HOUR))).toEqual([3, 2, 12]);

  const early = await stepFeed(rig.app, shop, "finance");
  expect([early.trouble, Math.round(secondsUntil(early) / HOUR)]).toEqual([null, 12]);
  expect(salesCalls(shop).map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(await statesOf(shop)).toEqual(["orders ok", "sales ok", "finance loading"]);
});

it("erases a deleted shop's lines a batch at a time, and no other shop's", async () => {
  const [shop, other] = [await open(), await open()];
  await rig.app.db.execute(sql`
    insert into sales_lines (shop_id, kind, line_id, order_id, sku, quantity, status, occurred_at, source)
    select case when n = 0 then ${other.id}::int else ${shop.id}::int end, (array['sale', 'return'])[n % 2 + 1], n, n, 1, 1, 'sold', now(), 1
    from generate_series(0, 5001) as n`);
  // Whatever is left for the last transaction's cascade now fails it.
  await rig.app.db.execute(
    sql`alter table sales_lines add constraint no_cascade foreign key (shop_id) references shops`,
  );
  await rig.app.db.execute(sql`alter table sales_lines drop constraint sales_lines_shop_id_shops_id_fk`);
  try {
    await deleteShop(rig.app, await rig.hire("owner"), shop.id);
    expect(await rowsOf(salesFeeds, shop)).toEqual([]);
    await eraseWork(rig.app).run(shop.id);
    expect(await rig.app.db.$count(shops)).toBe(1);
    expect(await rig.app.db.$count(salesLines)).toBe(1);
  } finally {
    await rig.app.db.execute(sql`
      alter table sales_lines drop constraint no_cascade,
        add constraint sales_lines_shop_id_shops_id_fk foreign key (shop_id) references shops on delete cascade`);
  }
});

it("starts by itself a minute after a shop is connected", async () => {
  const shop = await open();
  shop.sell(5);
  for (const row of await rowsOf(salesFeeds, shop)) expect(secondsUntil(row)).toBeCloseTo(55, -1.3);
  await rig.pass(60);
  await rig.restart({ SALES_SYNC: "on" });
  await expect.poll(() => linesOf(shop)).toMatchObject([{ status: "sold", payout: 96_000 }]);
});
