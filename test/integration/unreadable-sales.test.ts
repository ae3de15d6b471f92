import { eq } from "drizzle-orm";
import { afterEach, describe, expect, it } from "vitest";
import { coverageOf } from "../../src/app/analytics/sales/holdings.ts";
import { salesLines } from "../../src/db/schema/sales.ts";
import { gapsIn } from "../../src/domain/days.ts";
import { moscowDay } from "../../src/marketplaces/sales-rounds.ts";
import { openAlerts, restarted } from "../support/feeds.ts";
import { useRig } from "../support/rig.ts";
import { daysAgo, unpaced } from "../support/sales-feeds.ts";
import { syncShop } from "../support/sales-sync.ts";

// The stand-ins leave their documents on purpose here.
const rig = useRig({ role: "bot", marketplaces: [] });
afterEach(() => rig.delivered());

const day = (days) => moscowDay(daysAgo(days));
const linesOf = (shop) => rig.app.db.select().from(salesLines).where(eq(salesLines.shopId, shop.id));
const uncovered = async (shop, kind) =>
  gapsIn({ from: day(40), to: day(3) }, (await coverageOf(rig.app.db, shop.id))[kind]);

async function open(marketplace, options) {
  const shop = await rig.openShop("review", { marketplace, ...options });
  const { id: productId } = shop.addProduct({ title: "Чайник" });
  const items = [{ productId, paid: 100_000, quantity: 1 }];
  const sell = (days) =>
    shop.orders.deliver(shop.orders.add({ orderedAt: daysAgo(days), items, fulfilment: "seller" }), daysAgo(days));
  return { shop, sell, app: { ...rig.app, counters: unpaced() } };
}

const OZON_RETURNS = ["returns", "rfbs_returns"];

it.each([
  ["ozon", {}, OZON_RETURNS, /ArrivedAtReturnPlace/, "Teleported", "visual.status.sys_name=Teleported"],
  ["ozon", {}, OZON_RETURNS, /ClientReturn/, "Teleported", "type=Teleported"],
  ["ozon", { rfbs: true }, OZON_RETURNS, /approved/, "teleported", "state.group_state=teleported"],
  ["yandex_market", {}, undefined, /REFUNDED/, "TELEPORTED", "refundStatus=TELEPORTED"],
  ["wildberries", { categories: ["feedbacks", "statistics"] }, ["sales"], /"saleID":"R/, '"saleID":"T', "saleID"],
])("on %s with %j, a return of an unknown kind costs only its own day", async (marketplace, options, ...rest) => {
  const [feeds, known, unknown, field] = rest;
  const { shop, sell, app } = await open(marketplace, options);
  shop.orders.takeBack(sell(20), { at: daysAgo(10) });
  shop.reshape = (json) => json.replace(known, unknown);
  await syncShop(app, shop, feeds);
  expect(await uncovered(shop, "return")).toEqual([{ from: day(10), to: day(10) }]);
  await rig.message(`⚠️ ${shop.name}\n`, "Не прочитано: 1.", `Поле: ${field}`);

  shop.reshape = undefined;
  await syncShop(restarted(app), shop, feeds);
  expect([await uncovered(shop, "return"), await openAlerts(app, shop)]).toEqual([[], []]);
  expect((await linesOf(shop)).filter(({ kind }) => kind === "return")).toHaveLength(1);
});

it("takes back a covered day whose order turns to an unknown status, until the status is known again", async () => {
  const { shop, sell, app } = await open("yandex_market");
  await syncShop(app, shop);
  expect(await uncovered(shop, "sale")).toEqual([]);

  const order = sell(10);
  order.closedAt = new Date();
  shop.reshape = (json) => json.replace('"status":"DELIVERED"', '"status":"TELEPORTED"');
  await syncShop(app, shop);
  expect(await uncovered(shop, "sale")).toEqual([{ from: day(10), to: day(3) }]);

  shop.reshape = undefined;
  await syncShop(app, shop);
  expect([await uncovered(shop, "sale"), await openAlerts(app, shop)]).toEqual([[], []]);
  expect(await linesOf(shop)).toMatchObject([{ status: "sold" }]);
});

it("keeps only so many unreadable rows, and still covers none of their days", async () => {
  const { shop, sell, app } = await open("wildberries");
  for (let count = 0; count < 1100; count++) sell(count < 1050 ? 20 : 10);
  shop.reshape = (json) => json.replaceAll('"nmId"', '"article"');
  await syncShop(app, shop, ["sales"]);
  expect(await uncovered(shop, "return")).toEqual([{ from: day(20), to: day(10) }]);
  await rig.message(`⚠️ ${shop.name}\n`, "Не прочитано: не меньше 1001.", "Поле: nmId");
});

it("tells of a list of sales that has changed its shape", async () => {
  const { shop, app } = await open("ozon");
  shop.reshape = (json) => json.replace('"returns":', '"rows":');
  await syncShop(app, shop, ["returns"]);
  expect(await openAlerts(app, shop)).toEqual([{ topic: "sales_unreadable", detail: { fields: ["returns"] } }]);
  shop.reshape = undefined;
  await syncShop(app, shop, ["returns"]);
  expect(await openAlerts(app, shop)).toEqual([]);
});

it("removes the stored lines of an order that proves to be another platform's", async () => {
  const { shop, sell, app } = await open("ozon");
  const [foreign] = [sell(1), sell(1)];
  await syncShop(app, shop, ["fbs"]);
  expect(await linesOf(shop)).toHaveLength(2);
  shop.externalOrders.add(foreign);
  await syncShop(app, shop, ["fbs"]);
  expect(await linesOf(shop)).toMatchObject([{ orderId: "50000002-0001" }]);
});

describe("in Wildberries' finance report", () => {
  /** Adds rows that repeat the last one called `like`, under other names. */
  const adding =
    (like, ...names) =>
    (json) => {
      const rows = JSON.parse(json);
      const row = rows.findLast(({ sellerOperName }) => sellerOperName === like);
      const { rrdId } = rows.at(-1);
      return JSON.stringify([
        ...rows,
        ...names.map((sellerOperName, at) => ({ ...row, sellerOperName, rrdId: rrdId + at + 1 })),
      ]);
    };

  it.each([
    [["Сторно продаж"], "cancelled"],
    [["Сторно продаж", "Продажа"], "sold"],
    [["Сторно продаж", "Корректная продажа"], "sold"],
    [["Корректная продажа", "Сторно продаж"], "sold"],
    [["Сторно продаж", "Корректная продажа", "Сторно продаж"], "cancelled"],
  ])("a sale followed by %j is %s", async (names, status) => {
    const { shop, sell, app } = await open("wildberries");
    sell(30);
    shop.reshape = adding("Продажа", ...names);
    await syncShop(app, shop, ["finance"]);
    expect([await linesOf(shop), await openAlerts(app, shop)]).toMatchObject([[{ status }], []]);
  });

  it("a reversed return leaves its days uncovered until it is corrected", async () => {
    const { shop, sell, app } = await open("wildberries");
    shop.orders.takeBack(sell(32), { at: daysAgo(30) });
    shop.reshape = adding("Возврат", "Сторно возвратов");
    await syncShop(app, shop, ["finance"]);
    expect((await uncovered(shop, "return"))[0]).toEqual({ from: day(32), to: day(30) });
    await rig.message(`⚠️ ${shop.name}\n`, "Поле: sellerOperName");

    shop.reshape = adding("Возврат", "Сторно возвратов", "Корректный возврат");
    await syncShop(app, shop, ["finance"]);
    expect(await uncovered(shop, "return")).toHaveLength(1);
    expect(await openAlerts(app, shop)).toEqual([]);
  });
});
