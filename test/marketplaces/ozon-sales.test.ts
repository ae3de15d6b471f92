import { sumBy } from "es-toolkit";
import { Hono } from "hono";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { Ozon } from "../../src/marketplaces/ozon/adapter.ts";
import { moscowDay } from "../../src/marketplaces/sales-rounds.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { startOzon } from "../../src/sandbox/marketplaces/ozon/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";
import { daysAgo, feedReader, unpaced } from "../support/sales-feeds.ts";

const spec = await specCheck("ozon");
const ozon = await startOzon({ onExchange: spec.onExchange });
afterAll(() => ozon.close());
expectNoDepartures(() => spec.problems.splice(0));

const LISTS = ["fbo", "fbs", "returns", "rfbs_returns"];
const NO_FINANCE = { roles: ["product", "posting", "returns"] };
const SKU = "9007199254740993";
const KETTLE = { productId: SKU, category: "Чайник", quantity: 3, paid: 115_010, price: 129_999, payout: 100_001 };

function open(options = {}, since = daysAgo(6), counters = unpaced()) {
  const shop = ozon.openShop({ callsPerSecond: 1000, ...options });
  shop.addProduct({ id: SKU, title: "Чайник стальной" });
  const connect = () => new Ozon({ token: shop.token, accountId: shop.clientId, origin: ozon.url, counters });
  const order = (fields = {}) => shop.orders.add({ items: [KETTLE], orderedAt: daysAgo(5), ...fields });
  const sell = (fields = {}) => shop.orders.deliver(order(fields), daysAgo(3));
  return { ...feedReader(connect, since), shop, book: shop.orders, connect, order, sell };
}

describe("sales", () => {
  test.each([{}, { buyerPrice: "line" }, { bookedUnits: "apart" }])(
    "are dated by their accrual, with line totals to the kopeck, with %j",
    async (options) => {
      const { sell, read, lines } = open(options);
      const { orderedAt, closedAt } = sell();
      await read("fbo");
      expect(lines("sale")).toMatchObject([{ status: "ordered", paid: null, price: 389_997, source: "api" }]);
      await read("accruals");
      expect(lines("sale")).toEqual([
        {
          kind: "sale",
          lineId: `50000001-0001-1/${SKU}`,
          orderId: "50000001-0001",
          sku: SKU,
          product: "Чайник стальной",
          category: "Чайник",
          customerId: null,
          quantity: 3,
          paid: 345_030,
          price: 389_997,
          payout: 300_003,
          status: "sold",
          occurredAt: new Date(`${moscowDay(closedAt)}T12:00:00+03:00`),
          orderedAt,
          source: "finance",
        },
      ]);
    },
  );

  test("all come once over pages, even when a page fails", async () => {
    const { shop, sell, step, read, lines } = open({ bookedUnits: "apart" });
    for (let count = 0; count < 105; count++) sell({ fulfilment: "seller" });
    const first = await step("fbs");
    expect(first).toMatchObject({ caughtUp: false, lines: { length: 100 } });
    expect(first.covered).toBeUndefined();
    shop.fail({ on: "read", fault: "error_before", times: 1 });
    await expect(step("fbs")).rejects.toMatchObject({ problem: "unavailable" });
    expect(await step("fbs")).toMatchObject({
      caughtUp: true,
      lines: { length: 5 },
      covered: { to: expect.any(Date) },
    });
    await read("accruals");
    expect(sumBy(lines("sale"), (line) => (line.status === "sold" ? line.paid : 0))).toBe(105 * 345_030);
  });

  test("start a window again when the page's token may have died", async () => {
    const { order, step } = open();
    for (let count = 0; count < 101; count++) order();
    await step("fbo");
    expect((await step("fbo", daysAgo(-1))).lines).toHaveLength(100);
  });

  test("follow an old order until it closes, and no longer", async () => {
    const { book, order, read, lines } = open(NO_FINANCE, daysAgo(400));
    const late = order({ orderedAt: daysAgo(100) });
    const dropped = order({ orderedAt: daysAgo(70), fulfilment: "seller" });
    await read("fbo", "fbs");
    await read("fbo", "fbs");
    expect(lines("sale").map(({ status }) => status)).toEqual(["ordered", "ordered"]);
    book.deliver(late);
    book.cancel(dropped);
    await read("fbo", "fbs");
    expect(lines("sale").map(({ status }) => status)).toEqual(["sold", "cancelled"]);
    expect(await read("fbo")).toMatchObject([{ lines: [] }]);
  });

  test("include one that was ordered before the history starts", async () => {
    const { sell, read, lines } = open();
    const { orderedAt } = sell({ orderedAt: daysAgo(200) });
    await read("fbo", "accruals");
    expect(lines("sale")).toMatchObject([{ status: "sold", orderedAt, product: "Чайник стальной" }]);
  });

  test("keep their units, and no amounts, in another currency", async () => {
    const { book, sell, read, lines } = open({ currency: "KZT" });
    book.takeBack(sell({ fulfilment: "seller" }), { at: daysAgo(1) });
    const given = (await read(...LISTS, "accruals")).flatMap((page) => page.lines);
    expect(new Set(given.flatMap(({ paid, price, payout }) => [paid, price, payout]))).toEqual(new Set([null]));
    expect([...lines("sale"), ...lines("return")].map(({ quantity }) => quantity)).toEqual([3, 1]);
  });
});

describe("returns", () => {
  test("leave the sale whole, and carry its prices, buyer and order time", async () => {
    const { book, sell, read, lines } = open();
    const order = sell({ fulfilment: "seller", customerId: "9007199254740995" });
    const backs = [1, 2].map((quantity) => book.takeBack(order, { quantity, at: daysAgo(1) }));
    await read(...LISTS);
    const same = { sku: SKU, orderId: "50000001-0001", customerId: order.customerId, orderedAt: order.orderedAt };
    expect(lines("return")).toMatchObject([
      {
        ...same,
        lineId: "9007199254740993",
        quantity: 1,
        paid: 115_010,
        payout: null,
        occurredAt: backs[0].returnedAt,
      },
      { ...same, lineId: "9007199254740994", quantity: 2, paid: 230_020, price: 259_998 },
    ]);
    await read("accruals");
    expect(lines("return").map(({ payout }) => payout)).toEqual([100_001, 200_002]);
    expect(lines("sale")).toMatchObject([{ ...same, quantity: 3, status: "sold" }]);
  });

  test("are not made of what was cancelled or turned down at the door", async () => {
    const { shop, book, order, sell, read, lines } = open();
    book.cancel(order(), daysAgo(2));
    shop.unredeemed.set(sell().items[0], 1);
    shop.unredeemed.set(sell().items[0], 3);
    for (const feeds of [LISTS, ["accruals"]]) {
      await read(...feeds);
      expect(lines("return")).toEqual([]);
      expect(lines("sale")).toMatchObject([
        { status: "cancelled" },
        { quantity: 2, price: 259_998 },
        { status: "cancelled" },
      ]);
    }
  });

  test.each([false, true])("count only once they are granted, with rFBS %s", async (rfbs) => {
    const { shop, book, sell, read, lines } = open({ rfbs });
    const order = sell({ fulfilment: "seller" });
    const [asked, refused] = [2, 1].map((quantity) => book.takeBack(order, { quantity, at: daysAgo(1) }));
    shop.openReturns.set(asked, "requested").set(refused, "refused");
    await read(...LISTS);
    expect(lines("return")).toEqual([]);
    shop.openReturns.delete(asked);
    await read(...LISTS);
    expect(sumBy(lines("return"), ({ paid }) => paid)).toBe(230_020);
  });

  test.each([false, true])("all come over pages, with rFBS %s", async (rfbs) => {
    const { book, sell, read, lines } = open({ rfbs });
    const order = sell({ fulfilment: "seller", items: [{ ...KETTLE, quantity: 110 }] });
    for (let count = 0; count < 103; count++) book.takeBack(order, { at: daysAgo(1) });
    await read("returns", "rfbs_returns");
    expect(lines("return")).toHaveLength(103);
  });
});

describe("as the live service gives them,", () => {
  const units = (lines) => sumBy(lines, ({ quantity }) => quantity);

  test.each([
    ["WriteOff", false, 1],
    ["PotentiallyLost", false, 1],
    ["Utilization", true, 1],
    ["Delivering", true, 0],
    ["Arbitration", true, 0],
  ])("a return in %s, with rFBS %s, is %i units", async (status, rfbs, returned) => {
    const { shop, book, sell, read, lines } = open({ rfbs });
    shop.returnStatuses.set(book.takeBack(sell({ fulfilment: "seller" }), { at: daysAgo(1) }), status);
    const pages = await read("returns", "rfbs_returns");
    expect([units(lines("return")), pages.flatMap((page) => page.unreadable)]).toEqual([returned, []]);
  });

  test.each([
    { rfbsPaging: "ignored", rfbsPageRows: 100 },
    { rfbsPaging: "followed", rfbsPageRows: 30, rfbsGroups: "capitalised" },
  ])("rFBS returns each come once with %j", async (options) => {
    const { book, sell, read } = open({ rfbs: true, ...options });
    const order = sell({ fulfilment: "seller", items: [{ ...KETTLE, quantity: 300 }] });
    for (let count = 0; count < 250; count++) book.takeBack(order, { at: daysAgo(1 + count / 200) });
    const pages = await read("rfbs_returns");
    expect(pages).toMatchObject([{ lines: { length: 250 }, unreadable: [], covered: { to: expect.any(Date) } }]);
  });

  test("a full page of rFBS returns that no dates can part is reported, and not taken for all", async () => {
    const { book, sell, read } = open({ rfbs: true });
    const order = sell({ fulfilment: "seller", items: [{ ...KETTLE, quantity: 1200 }] });
    const at = daysAgo(1);
    for (const quantity of [600, 600]) book.takeBack(order, { quantity, at });
    const [{ unreadable }] = await read("rfbs_returns");
    expect(unreadable.some(({ field, span }) => field === "last_id" && span.from <= at && at < span.to)).toBe(true);
  });

  test.each([false, true])("another platform's order is no sale and has no return, with rFBS %s", async (rfbs) => {
    const { shop, book, sell, read, lines } = open({ rfbs });
    for (const fulfilment of ["seller", "marketplace"]) {
      const order = sell({ fulfilment });
      shop.externalOrders.add(order);
      book.takeBack(order, { at: daysAgo(1) });
    }
    sell();
    await read(...LISTS, "accruals");
    expect([lines("sale"), lines("return")]).toMatchObject([[{ orderId: "50000003-0001" }], []]);
  });

  test.each([400, 410])("a retired method that answers %i is told from a bad request", async (retiredStatus) => {
    const { shop, step } = open({ retiredStatus });
    shop.retiredMethods.add("/v1/returns/list");
    await expect(step("returns")).rejects.toMatchObject({ problem: "retired" });
  });
});

describe("a key", () => {
  test("without the roles is refused by every feed, and still reads reviews", async () => {
    const { connect, step } = open({ roles: ["review"] });
    for (const { name } of connect().salesFeeds()) await expect(step(name)).rejects.toMatchObject({ problem: "token" });
    expect(await connect().answeredReviews()).toEqual([]);
  });

  test("without finance or products gives sales dated by their order, with no category", async () => {
    const { sell, read, lines } = open({ roles: ["posting", "returns"] });
    const { orderedAt } = sell();
    await read("fbo");
    expect(lines("sale")).toMatchObject([{ status: "sold", occurredAt: orderedAt, category: "", source: "orders" }]);
  });

  test("has the replies' allowance whole after sales were read", async () => {
    const counters = createCounters();
    const { shop, read } = open({ callsPerSecond: 50 }, daysAgo(1), counters);
    await read("fbo");
    const spent = async (rate) => (await counters.get(`calls:Ozon:${shop.clientId}:${rate}`)).count;
    expect([await spent("sales"), await spent("seller")]).toEqual([1, 0]);
  });
});

describe("odd replies", () => {
  async function scripted(replies) {
    const empty = { postings: [], returns: [], result: [] };
    const server = await listen(new Hono().post("*", (c) => c.json(replies[c.req.path] ?? empty)));
    onTestFinished(server.close);
    const connection = { token: "test-key", accountId: "7", origin: server.url, counters: unpaced() };
    return feedReader(() => new Ozon(connection), daysAgo(2));
  }
  const at = daysAgo(1).toISOString();
  const rub = (amount) => ({ amount, currency: "RUB" });
  const back = (id, sys_name) => ({
    id,
    type: "ClientReturn",
    posting_number: "1-1-1",
    product: { sku: "5", quantity: 1 },
    visual: { status: { sys_name }, change_moment: at },
  });
  const booked = (commission) => ({ unit_number: "1-1-1", posting: { products: [{ sku: 5, commission }] } });

  test("a status that is not known is unreadable, and a return with no posting has no amounts", async () => {
    const returns = [back("1", "Teleported"), back("2", "PartialCompensationReturned"), back("3", "MoneyReturned")];
    const { step } = await scripted({ "/v1/returns/list": { returns } });
    expect(await step("returns")).toMatchObject({
      unreadable: [{ key: "1", field: "visual.status.sys_name=Teleported" }],
      lines: [{ lineId: "3", orderId: "1-1", price: null }],
    });
  });

  test("an accrual's figures are used only where they add up", async () => {
    const accruals = [
      { unit_number: "", posting: null },
      booked({ sale_amount: rub("250"), seller_price: rub("100") }),
      booked({ sale_amount: rub("200"), seller_price: rub("100"), sale_price: rub("70") }),
    ];
    const { step, read } = await scripted({ "/v1/finance/accrual/by-day": { accruals } });
    await step("accruals");
    const [page] = await read("accruals");
    expect(page).toMatchObject({
      unreadable: [{ field: "seller_price" }],
      lines: [{ quantity: 2, price: 20_000, paid: null, payout: null }],
    });
  });

  test("a sale that was booked and then called off is cancelled", async () => {
    const posting = { posting_number: "1-1-1", order_number: "1-1", status: "cancelled", created_at: at };
    const { step } = await scripted({
      "/v1/finance/accrual/by-day": { accruals: [booked({ sale_amount: rub("-100"), seller_price: rub("-100") })] },
      "/v3/posting/fbo/list": { postings: [{ ...posting, products: [{ sku: 5, quantity: 1 }] }] },
    });
    expect((await step("accruals")).lines).toMatchObject([{ kind: "sale", status: "cancelled", source: "finance" }]);
  });

  test("a full page without the flag for more is not the last", async () => {
    const posting = { order_number: "1-1", created_at: at, products: [] };
    const postings = Array.from({ length: 100 }, (_, n) => ({ ...posting, posting_number: `1-1-${n}` }));
    const { step } = await scripted({ "/v3/posting/fbo/list": { postings, cursor: "next" } });
    expect(await step("fbo")).toMatchObject({ caughtUp: false });
  });

  test.each([{}, { postings: [], has_next: true }])("%j is not the end of a list", async (body) => {
    const { step } = await scripted({ "/v3/posting/fbo/list": body });
    await expect(step("fbo")).rejects.toMatchObject({ problem: "unavailable" });
  });
});
