import { Hono } from "hono";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { moscowDay } from "../../src/marketplaces/sales-rounds.ts";
import { YandexMarket } from "../../src/marketplaces/yandex-market/adapter.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { startYandexMarket } from "../../src/sandbox/marketplaces/yandex-market/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";
import { daysAgo, feedReader } from "../support/sales-feeds.ts";

const spec = await specCheck("yandex_market");
const market = await startYandexMarket({ onExchange: spec.onExchange });
afterAll(() => market.close());
expectNoDepartures(() => spec.problems.splice(0));

const KETTLE = { productId: "77", category: "Чайники", quantity: 3, paid: 115_010, price: 129_999 };

function open(options = {}, since = daysAgo(10)) {
  const shop = market.openShop(options);
  shop.addProduct({ id: "77", title: "Чайник стальной" });
  const counters = createCounters();
  const connect = () =>
    new YandexMarket({ token: shop.token, accountId: shop.businessId, origin: market.url, counters });
  const order = (fields = {}) => shop.orders.add({ items: [KETTLE], orderedAt: daysAgo(8), ...fields });
  const sell = (fields = {}) => shop.orders.deliver(order(fields), daysAgo(3));
  return { ...feedReader(connect, since), shop, book: shop.orders, connect, counters, order, sell };
}

describe("sales", () => {
  test("are dated by when the buyer took them, with line totals to the kopeck", async () => {
    const { sell, read, lines } = open({ pickupWaitDays: 2 });
    const { orderedAt, closedAt } = sell({ orderedAt: daysAgo(40) });
    await read("orders");
    expect(lines("sale")).toEqual([
      {
        kind: "sale",
        lineId: "9007199254740993/77",
        orderId: "9007199254740993",
        sku: "77",
        product: "Чайник стальной",
        category: "Чайники",
        customerId: null,
        quantity: 3,
        paid: 345_030,
        price: 389_997,
        payout: null,
        status: "sold",
        occurredAt: closedAt,
        orderedAt,
        source: "api",
      },
    ]);
  });

  test("all come over windows and pages, and cover nothing until the round ends", async () => {
    const since = daysAgo(70);
    const { order, read, lines } = open({}, since);
    for (let days = 0; days < 70; days++) order({ orderedAt: daysAgo(days) });
    for (let count = 0; count < 55; count++) order({ fulfilment: "seller" });
    const pages = await read("orders");
    expect(pages.flatMap((page) => page.lines)).toHaveLength(125);
    expect(lines("sale")).toHaveLength(125);
    expect(pages.flatMap(({ covered }) => covered?.from ?? [])).toEqual([since]);
    expect(pages.at(-1).covered.to < new Date()).toBe(true);
  });

  test("are read again only when they change, however old", async () => {
    const { book, order, read } = open({}, daysAgo(300));
    const [late, dropped] = [250, 90, 20].map((days) => order({ orderedAt: daysAgo(days) }));
    await read("orders");
    book.deliver(late);
    book.cancel(dropped);
    expect((await read("orders")).flatMap((page) => page.lines)).toMatchObject([
      { status: "sold", occurredAt: late.closedAt },
      { status: "cancelled", occurredAt: dropped.orderedAt },
    ]);
  });

  test("have no amounts in another currency", async () => {
    const { book, sell, read, lines } = open({ currency: "KZT" });
    book.takeBack(sell());
    await read("orders", "returns");
    const blank = { paid: null, price: null };
    expect([...lines("sale"), ...lines("return")]).toMatchObject([blank, blank]);
  });
});

describe("returns", () => {
  test("leave the sale whole, whether some or all of it came back", async () => {
    const { book, sell, read, lines } = open();
    const [some, all] = [sell({ fulfilment: "seller" }), sell({ orderedAt: daysAgo(45) })];
    const { returnedAt } = book.takeBack(some, { quantity: 2 });
    book.takeBack(all, { quantity: 3 });
    await read("orders", "returns");
    const whole = { status: "sold", quantity: 3, paid: 345_030 };
    expect(lines("sale")).toMatchObject([whole, whole]);
    expect(moscowDay(lines("sale")[0].occurredAt)).toBe(moscowDay(all.closedAt));
    expect(lines("return")).toMatchObject([
      { lineId: "9007199254740993/77", quantity: 2, paid: 230_020, price: 259_998, occurredAt: returnedAt },
      { orderId: "9007199254740994", quantity: 3, paid: 345_030, orderedAt: all.orderedAt },
    ]);
  });

  test("are not made of what was cancelled or not redeemed", async () => {
    const { shop, book, order, sell, read, lines } = open();
    book.cancel(order());
    shop.unredeemed.set(sell().items[0], 1);
    shop.unredeemed.set(sell().items[0], 3);
    await read("orders", "returns");
    expect(lines("return")).toEqual([]);
    expect(lines("sale")).toMatchObject([
      { status: "cancelled" },
      { status: "sold", quantity: 2, paid: 230_020 },
      { status: "cancelled" },
    ]);
  });

  test("count only once they are refunded", async () => {
    const { shop, book, sell, read, lines } = open();
    const order = sell();
    const [asked, refused] = [2, 1].map((quantity) => book.takeBack(order, { quantity }));
    shop.openReturns.set(asked, "requested").set(refused, "refused");
    await read("returns");
    expect(lines("return")).toEqual([]);
    shop.openReturns.delete(asked);
    await read("returns");
    expect(lines("return")).toMatchObject([{ quantity: 2 }]);
  });

  test("come from every campaign, over pages, even when a page fails", async () => {
    const { shop, book, sell, step, read, lines } = open();
    for (let count = 0; count < 102; count++) book.takeBack(sell({ fulfilment: "seller" }));
    book.takeBack(sell());
    expect((await step("returns")).lines).toHaveLength(100);
    shop.fail({ on: "read", fault: "error_before", times: 1 });
    await expect(step("returns")).rejects.toMatchObject({ problem: "unavailable" });
    expect((await read("returns")).map((page) => page.lines.length)).toEqual([2, 1]);
    expect(lines("return").filter(({ paid }) => paid === 115_010)).toHaveLength(103);
  });

  test("that a closed campaign hides are reported as unreadable", async () => {
    const { shop, book, sell, read, lines } = open();
    const hidden = sell();
    book.takeBack(sell({ fulfilment: "seller" }));
    shop.closedCampaigns.add(shop.campaigns.marketplace);
    const unreadable = async () => (await read("orders", "returns")).some((page) => page.unreadable.length > 0);
    expect(await unreadable()).toBe(false);
    book.takeBack(hidden);
    expect(await unreadable()).toBe(true);
    expect([lines("sale").length, lines("return").length]).toEqual([2, 1]);
  });
});

describe("a key", () => {
  test.each(["orders", "returns"])("without the scope is refused %s", async (name) => {
    await expect(open({ scopes: ["COMMUNICATION"] }).step(name)).rejects.toMatchObject({ problem: "token" });
  });

  test("that can't read cards gives no categories", async () => {
    const { sell, read, lines } = open({ scopes: ["INVENTORY_AND_ORDER_PROCESSING_READ_ONLY"] });
    sell();
    await read("orders");
    expect(lines("sale")).toMatchObject([{ category: "" }]);
  });

  test("reads sales one call at a time, and within its share of the cards' quota", async () => {
    const { shop, counters, sell, read } = open({ concurrency: 1, latencyMs: 20 });
    sell();
    await Promise.all([read("orders"), read("returns")]);
    expect(shop.calls.filter(({ status }) => status !== 200)).toEqual([]);
    const spent = async (rate) => (await counters.get(`calls:Yandex Market:${shop.businessId}:${rate}`)).count;
    expect([await spent("sales-offers"), await spent("offers")]).toEqual([1, 0]);
  });
});

describe("odd rows", () => {
  const at = daysAgo(1).toISOString();
  const item = (count, value, rest = {}) => ({
    offerId: "A/1",
    count,
    prices: { payment: { value, currencyId: "RUR" } },
    ...rest,
  });
  const order = (orderId, rest = {}) => ({
    orderId,
    campaignId: 1,
    status: "DELIVERED",
    creationDate: at,
    items: [item(4, 400)],
    ...rest,
  });

  async function scripted(orders, returns = [], statistics = []) {
    const app = new Hono()
      .post("/v1/businesses/7/orders", (c) => c.json({ orders }))
      .all("*", (c) => c.json({ result: { campaigns: [{ id: 1 }], offerMappings: [], orders: statistics, returns } }));
    const server = await listen(app);
    onTestFinished(server.close);
    const connection = { token: "test-key", accountId: "7", origin: server.url, counters: createCounters() };
    return feedReader(() => new YandexMarket(connection), daysAgo(2));
  }

  test("only buyers' orders are lines, one for each offer", async () => {
    const removed = {
      itemStatuses: [
        { status: "CANCELLED", count: 1 },
        { status: "DELIVERED_TO_BUYER", count: 2 },
      ],
    };
    const { step } = await scripted(
      [
        order(1, { fake: true }),
        order(2, { programType: "LAAS" }),
        order(3, { status: "PLACING" }),
        order(4, { creationDate: "yesterday" }),
        order(5, { items: [item(1, 19.99), item(2, 50, removed), item(3, 30, removed)] }),
      ],
      [],
      [{ id: 5, status: "DELIVERED", statusUpdateDate: "2099-01-01T01:00:00" }],
    );
    expect(await step("orders")).toMatchObject({
      unreadable: [{ key: "4", field: "creationDate" }],
      lines: [{ lineId: "5/A/1", quantity: 5, paid: 8999, occurredAt: new Date("2098-12-31T22:00:00Z") }],
    });
  });

  test("only units whose price was given back are returns", async () => {
    const decisions = ["REFUND_MONEY", "DECLINE_REFUND", "PARTIAL_MONEY_REFUND"].map((decisionType) => ({
      count: 1,
      decisionType,
    }));
    const back = (id, orderId, returnType = "RETURN") => ({
      id,
      orderId,
      returnType,
      refundStatus: "REFUNDED",
      creationDate: at,
      items: [{ shopSku: "A/1", count: 3, decisions }],
    });
    const orders = [order(1), order(2, { status: "CANCELLED" }), order(3, { fake: true })];
    const { step } = await scripted(orders, [back(1, 1), back(2, 2), back(3, 3), back(4, 1, "UNREDEEMED"), back(5, 9)]);
    expect((await step("returns")).lines).toMatchObject([
      { orderId: "1", quantity: 1, paid: 10_000 },
      { orderId: "9", quantity: 1, paid: null },
    ]);
  });
});
