import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { addDays } from "../../src/domain/days.ts";
import { moscowDay } from "../../src/marketplaces/sales-rounds.ts";
import { yandexMarketAccess } from "../../src/marketplaces/yandex-market/access.ts";
import { YandexMarket } from "../../src/marketplaces/yandex-market/adapter.ts";
import { SalesApi } from "../../src/marketplaces/yandex-market/sales/api.ts";
import { changedReturns } from "../../src/marketplaces/yandex-market/sales/returns.ts";
import { startYandexMarket } from "../../src/sandbox/marketplaces/yandex-market/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";

const spec = await specCheck("yandex_market");
const exchanges = [];
const market = await startYandexMarket({
  onExchange(exchange) {
    exchanges.push(exchange);
    spec.onExchange?.(exchange);
  },
});
afterAll(() => market.close());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  exchanges.length = 0;
});
expectNoDepartures(() => spec.problems.splice(0));

const HOUR = 3_600_000;
const hoursAgo = (hours) => new Date(Date.now() - hours * HOUR);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const textsOf = (thread) => thread.messages.map(({ text }) => text);
const refOf = ({ externalId, messages }) => ({ externalId, address: {}, last: messages.at(-1) });
const idsOf = (rows) => rows.map((row) => row.externalId ?? row.id ?? row);
const ORDER_ID = `${2n ** 53n + 1n}`;

function open(options = {}) {
  const shop = market.openShop(options);
  const connection = { origin: market.url, token: shop.token, accountId: shop.businessId, counters: createCounters() };
  const adapter = new YandexMarket(connection);
  const [chats, claims] = [adapter.chats(), adapter.claims()];
  const stored = { cursor: null, threads: new Map() };
  const unreadable = [];
  const onUnreadable = (row) => unreadable.push(row);
  const waits = ({ closed, messages }) => !closed && messages.at(-1).author === "buyer";
  return {
    shop,
    connection,
    adapter,
    chats,
    claims,
    stored,
    unreadable,
    async poll() {
      const waiting = [...stored.threads.values()].filter(waits).map(refOf);
      const given = [];
      for await (const page of chats.changes({
        cursor: stored.cursor,
        from: hoursAgo(240),
        open: waiting,
        onUnreadable,
      })) {
        stored.cursor = JSON.parse(JSON.stringify(page.cursor));
        for (const thread of page.threads) stored.threads.set(thread.externalId, thread);
        given.push(...page.threads);
      }
      return given;
    },
    async waiting(stages = new Map()) {
      const given = [];
      for await (const page of claims.waiting(stages, onUnreadable)) given.push(...page);
      return given;
    },
    decide: async (claim, decision) => (await claims.reserveDecision(claim))({ comment: "", ...decision }),
    callsTo: (ending) => shop.calls.filter(({ path }) => path.endsWith(ending)).length,
    sell(...titles) {
      const items = titles.map((title) => ({ productId: shop.addProduct({ title }).id, paid: 129_990 }));
      return shop.orders.deliver(shop.orders.add({ items }));
    },
    /** Changes what one method gives, and only within what the documents allow. */
    rewrite(ending, from, to) {
      shop.reshape = (json, path) => (path.endsWith(ending) ? json.replaceAll(from, to) : json);
    },
  };
}

describe("chats", () => {
  test("go by exact ids in the query string, 20 to a page", async () => {
    const { shop, chats, poll, callsTo } = open();
    const opened = many(41, (index) => shop.chats.open({ text: `Вопрос ${index}` }));
    const threads = await poll();
    expect(idsOf(threads)).toEqual(idsOf(opened));
    expect(new Set(threads.map(({ messages }) => messages[0].externalId)).size).toBe(41);
    expect(callsTo("/chats")).toBe(3);

    for (const thread of threads.slice(0, 2)) await (await chats.reserveSend(refOf(thread)))("Да");
    expect(shop.chats.writes).toEqual(opened.slice(0, 2).map(({ id }) => ({ chatId: id, text: "Да" })));
    expect(exchanges.at(-1)).toMatchObject({ query: { chatId: opened[1].id }, requestBody: { message: "Да" } });
  });

  test("that are idle, too old or unchanged cost no call of their own", async () => {
    const { shop, poll } = open();
    many(1000, () => shop.chats.write(shop.chats.open({ text: "Есть синий?" }), { from: "cabinet", text: "Да" }));
    shop.chats.open({ text: "Спасибо", createdAt: hoursAgo(300) });
    const chat = shop.chats.open({ text: "Где заказ?", createdAt: hoursAgo(1) });
    expect(idsOf(await poll())).toEqual([chat.id]);
    expect(shop.calls.splice(0)).toHaveLength(2);
    expect(await poll()).toEqual([]);
    expect(shop.calls).toHaveLength(1);
  });

  test("show a second message that did not move the chat's time", async () => {
    const { shop, poll } = open();
    const createdAt = new Date();
    const chat = shop.chats.open({ text: "Раз", createdAt });
    shop.chats.write(chat, { text: "Два", createdAt });
    await poll();
    shop.chats.write(chat, { text: "Три", createdAt });
    expect((await poll()).map(textsOf)).toEqual([["Раз", "Два", "Три"]]);
  });

  test("that have left the list are reported as answered or closed", async () => {
    const { shop, poll } = open();
    const [answered, closed] = many(2, () => shop.chats.open({ text: "Где заказ?", createdAt: hoursAgo(1) }));
    await poll();
    shop.chats.write(answered, { from: "cabinet", text: "В пути" });
    closed.closed = true;
    expect(await poll()).toMatchObject([
      { closed: false, messages: [{ author: "buyer" }, { author: "seller" }] },
      { externalId: closed.id, closed: true },
    ]);
  });

  test("that stay open outside the list take turns, to spare the quota", async () => {
    const { shop, poll, callsTo } = open();
    const disputes = many(20, () => shop.chats.open({ type: "dispute", text: "Не согласен", createdAt: hoursAgo(1) }));
    expect((await poll())[0].type).toBe("dispute");
    for (const chat of disputes) shop.escalatedChats.set(chat, "WAITING_FOR_ARBITER");
    await poll();
    shop.calls.length = 0;
    expect(await poll()).toEqual([]);
    expect([callsTo("/chat"), callsTo("/history")]).toEqual([10, 0]);
    for (const chat of disputes) chat.closed = true;
    expect([...(await poll()), ...(await poll())].filter(({ closed }) => closed)).toHaveLength(20);
  });

  test.each([
    ["oldest_first", "inclusive"],
    ["newest_first", "exclusive"],
  ])("come in order and whole when history is %s and %s", async (historyOrder, historyFrom) => {
    const { shop, chats, poll } = open({ historyOrder, historyFrom });
    const chat = shop.chats.open({ text: "0" });
    many(129, (index) => shop.chats.write(chat, { text: `${index + 1}` }));
    const [first] = await poll();
    expect(textsOf(first)).toEqual(many(100, (index) => `${index + 30}`));

    many(120, (index) => shop.chats.write(chat, { text: `${index + 130}` }));
    expect(textsOf((await chats.look([refOf(first)], null))[0])).toEqual(many(220, (index) => `${index + 30}`));
  });

  test("show a sent message that appears after a later one was stored", async () => {
    const { shop, chats, poll } = open();
    const chat = shop.chats.open({ text: "Где заказ?" });
    shop.readLagMs = HOUR;
    await (await chats.reserveSend(refOf((await poll())[0])))("В пути");
    shop.chats.write(chat, { text: "Алло" });
    const [thread] = await poll();
    shop.readLagMs = 0;
    expect((await chats.look([refOf(thread)], null)).map(textsOf)).toEqual([["Где заказ?", "В пути", "Алло"]]);
  });

  test("get through a first poll that the quota cuts short, and reviews go on", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const { shop, adapter, connection, poll, stored } = open({ quota: { calls: 4, seconds: 60 } });
    many(7, () => shop.chats.open({ text: "Где заказ?" }));
    await expect(poll()).rejects.toMatchObject({ problem: "throttled" });
    expect(stored.threads.size).toBe(4);
    shop.addReview({ rating: 5, text: "Отлично" });
    const window = { from: hoursAgo(1), recentFrom: null, archivedRatings: false };
    expect((await adapter.waiting("review", window)[Symbol.asyncIterator]().next()).value).toHaveLength(1);

    vi.setSystemTime(Date.now() + 62_000);
    connection.counters = createCounters();
    await expect(poll()).rejects.toMatchObject({ problem: "throttled" });
    expect(stored.threads.size).toBe(7);
  });

  test("get their product from the order, where the key reads it and it has only one", async () => {
    const { shop, poll, sell } = open();
    const { product } = sell("Чайник").items[0];
    sell("Плед", "Лампа");
    const second = `${BigInt(ORDER_ID) + 1n}`;
    for (const orderId of [ORDER_ID, second, undefined]) shop.chats.open({ text: "Здравствуйте", orderId });
    expect((await poll()).map(({ productId, order }) => [productId, order])).toEqual([
      [product.id, { id: ORDER_ID, price: { amount: 129_990, currency: "RUB" } }],
      [undefined, { id: second }],
      [undefined, undefined],
    ]);

    const limited = open({ scopes: ["COMMUNICATION"] });
    limited.sell("Чайник");
    limited.shop.chats.open({ text: "Здравствуйте", orderId: ORDER_ID });
    expect((await limited.poll()).map(({ productId, order }) => [productId, order])).toEqual([
      [undefined, { id: ORDER_ID }],
    ]);
  });

  test("with a message that can't be read are never taken for answered", async () => {
    const { shop, chats, poll, unreadable } = open();
    const chat = shop.chats.open({ text: "Где заказ?" });
    const [thread] = await poll();
    shop.chats.write(chat, { from: "cabinet", text: "В пути" });
    const id = `${2n ** 53n + BigInt(shop.chats.write(chat, { text: "Когда?" }).number)}`;
    shop.malformed.add(id);
    expect(await poll()).toEqual([]);
    expect(unreadable).toEqual([{ key: id, id, field: "createdAt" }]);
    expect(await chats.look([refOf(thread)], null)).toEqual([]);
    shop.malformed.clear();
    expect((await poll()).map(textsOf)).toEqual([["Где заказ?", "В пути", "Когда?"]]);
  });

  test.each(["keyed", "public"])("give an attachment whose link is %s", async (attachmentLinks) => {
    const { shop, chats, poll } = open({ attachmentLinks });
    shop.chats.open({ photos: 1 });
    const [{ text, attachments }] = (await poll())[0].messages;
    expect([text, attachments[0].kind]).toEqual(["", "image"]);
    expect(await chats.download(attachments[0])).toMatchObject({ type: "image/png" });
  });

  test("send the key only to the API, and fetch only from Market's hosts", async () => {
    const fetched = [];
    vi.stubGlobal("fetch", async (url, { headers }) => {
      fetched.push([url.host, headers["api-key"]]);
      return new Response("bytes");
    });
    const chats = new YandexMarket({ token: "key", accountId: "1", counters: createCounters() }).chats();
    const hosts = ["api.partner.market.yandex.ru", "files.yandex.net", "yandex.net.example", "key@files.yandex.net"];
    const results = [];
    for (const host of hosts) results.push(await chats.download({ kind: "image", ref: `https://${host}/1.png` }));
    expect(fetched).toEqual([
      [hosts[0], "key"],
      [hosts[1], undefined],
    ]);
    expect(results.slice(2)).toEqual([{ missing: "refused" }, { missing: "refused" }]);
  });
});

describe("claims", () => {
  test("are listed in every campaign and both waiting statuses, and stored ones cost no call", async () => {
    const { shop, waiting, sell } = open({ sellerModel: "DBS" });
    const { product } = sell("Чайник").items[0];
    const own = shop.claims.open({ text: "Скол" });
    const fby = shop.claims.open({ orderId: ORDER_ID, productId: product.id, price: 1299.9, reason: "wrong_item" });
    const claims = await waiting();
    expect(claims).toMatchObject([
      { externalId: own.id, stage: "WAITING_FOR_DECISION", text: "Скол", reason: "Брак: царапины или сколы" },
      {
        externalId: fby.id,
        stage: "PREMODERATION_DECISION_WAITING",
        orderId: ORDER_ID,
        productId: product.id,
        product: "Чайник",
        price: { amount: 129_990, currency: "RUB" },
        reason: "Привезли не то: другой цвет",
        deadline: { hours: 48, source: "stated" },
      },
    ]);
    shop.calls.length = 0;
    expect(await waiting(new Map(claims.map(({ externalId, stage }) => [externalId, stage])))).toEqual([
      own.id,
      fby.id,
    ]);
    expect(shop.calls.filter(({ path }) => !/\/(campaigns|returns)$/.test(path))).toEqual([]);
  });

  test("in a campaign that is switched off are not gone, and hold up no others", async () => {
    const { shop, claims, waiting, sell } = open();
    sell("Чайник");
    shop.claims.open({});
    const other = shop.claims.open({ orderId: ORDER_ID });
    const [claim] = await waiting();
    shop.closedCampaigns.add(shop.campaigns.seller);
    expect(idsOf(await waiting())).toEqual([other.id]);
    expect(await claims.look(claim)).toEqual({ seen: "unreadable" });
  });

  test("come from the other campaigns before one campaign's error ends the poll", async () => {
    const { shop, claims, sell } = open();
    sell("Чайник");
    const { id } = shop.claims.open({ orderId: ORDER_ID });
    shop.reshape = (json, path) => {
      if (path === "/v2/campaigns") shop.fail({ on: "read", fault: "error_before" });
      return json;
    };
    const pages = claims.waiting(new Map());
    expect(idsOf((await pages.next()).value)).toEqual([id]);
    await expect(pages.next()).rejects.toMatchObject({ problem: "unavailable" });
  });

  test("are gone only when the order's list agrees, and not decided in a status that we don't know", async () => {
    const { shop, claims, waiting, rewrite } = open();
    shop.claims.open({});
    const [claim] = await waiting();
    expect(await claims.look({ ...claim, externalId: "1" })).toEqual({ seen: "gone" });
    const elsewhere = { ...claim, address: { ...claim.address, orderId: "1" } };
    rewrite(
      "/returns",
      '"returns":[]',
      `"returns":[{"id":${claim.externalId},"orderId":1,"items":[],"returnType":"RETURN"}]`,
    );
    expect(await claims.look(elsewhere)).toEqual({ seen: "unreadable" });
    rewrite(claim.externalId, claim.stage, "UNKNOWN");
    expect(await claims.look(claim)).toEqual({ seen: "unreadable" });
  });

  test("offer each decision with what it needs, and a refusal carries its reason", async () => {
    const { shop, waiting, decide } = open();
    const commented = ["REFUND_MONEY_INCLUDING_SHIPMENT", "REPAIR", "REPLACE", "SEND_TO_EXAMINATION", "OTHER_DECISION"];
    const { id } = shop.claims.open({ actions: ["DECLINE_REFUND", ...commented, "REFUND_MONEY", "FAST_REFUND_MONEY"] });
    const [claim] = await waiting();
    expect(claim.actions.map(({ effect, comment }) => [effect, comment?.required])).toEqual([
      ["refund_buyer_keeps", undefined],
      ["refund_after_return", undefined],
      ...["refund_with_postage", "repair", "replace", "examine", "propose", "refuse"].map((effect) => [effect, true]),
    ]);
    expect(claim.actions.at(-1).reasons).toContainEqual({ id: "MECHANICAL_DAMAGE", name: "Механические повреждения" });

    const decision = { action: "DECLINE_REFUND", reason: "MECHANICAL_DAMAGE", comment: "Следы удара" };
    expect(await decide(claim, { ...decision, comment: "" })).toMatchObject({ outcome: "refused" });
    expect(await decide(claim, decision)).toMatchObject({ outcome: "accepted" });
    expect(shop.claims.writes).toEqual([{ claimId: id, ...decision }]);
  });

  test("are refunded in part to the kopeck, within every bound", async () => {
    const { shop, claims, waiting, decide, rewrite } = open();
    shop.claims.open({ price: 28.56, actions: ["PARTIAL_MONEY_REFUND"] });
    const [claim] = await waiting();
    const boundsNow = async () => (await claims.look(claim)).claim.actions[0].amount;
    // Neither 19.99 nor 1.1 times 100 is a whole number in floating point.
    expect(claim.actions[0].amount).toEqual({ min: 100, max: 1999 });
    rewrite("/decisions", '"value":1,', '"value":1.1,');
    expect(await boundsNow()).toEqual({ min: 110, max: 1999 });
    rewrite("/decisions", /"value":(1|19.99),/g, '"value":10.005,');
    expect((await claims.look(claim)).claim).toMatchObject({ actions: [], cabinetOnly: true });
    rewrite("/decisions", '"maxPercent":70', '"maxPercent":10');
    expect(await boundsNow()).toEqual({ min: 100, max: 285 });

    expect(await decide(claim, { action: "PARTIAL_MONEY_REFUND", amount: 2000 })).toMatchObject({ outcome: "refused" });
    await decide(claim, { action: "PARTIAL_MONEY_REFUND", amount: 1999 });
    expect(exchanges.at(-1).requestBody.returnItemDecisions[0].compensation).toEqual({
      value: 19.99,
      currencyId: "RUR",
    });
    expect(shop.claims.writes).toMatchObject([{ amount: 19.99 }]);
  });

  test("in another currency keep it, and offer no partial refund", async () => {
    const { shop, waiting } = open({ currency: "KZT" });
    shop.claims.open({ actions: ["REFUND_MONEY", "PARTIAL_MONEY_REFUND"] });
    expect(await waiting()).toMatchObject([{ price: { currency: "KZT" }, actions: [{ id: "REFUND_MONEY" }] }]);
  });

  test("for several items show them all, offer no sum for each, and are decided item by item", async () => {
    const { shop, claims, waiting, decide, sell, rewrite } = open();
    const [blanket, lamp] = sell("Плед", "Лампа").items.map(({ product }) => product.id);
    const actions = ["REFUND_MONEY", "REFUND_MONEY_INCLUDING_SHIPMENT", "PARTIAL_MONEY_REFUND"];
    shop.claimItems.set(shop.claims.open({ orderId: ORDER_ID, actions }), [
      { productId: blanket, count: 2, price: 1000.1 },
      { productId: lamp, count: 1, price: 500 },
    ]);
    const [claim] = await waiting();
    expect(claim).toMatchObject({
      productId: null,
      product: "Плед × 2; Лампа",
      price: { amount: 250_020 },
      actions: [{ id: "REFUND_MONEY" }],
    });

    rewrite(claim.externalId, '"count":2,"reasonType"', '"count":2,"decisionType":"DECLINE_REFUND","reasonType"');
    expect((await claims.look(claim)).claim).toMatchObject({ waits: true, actions: [], cabinetOnly: true });

    expect(await decide(claim, { action: "REFUND_MONEY" })).toMatchObject({ outcome: "accepted" });
    expect(exchanges.at(-1).path).toMatch(/\/decision\/submit$/);
    expect(exchanges.at(-1).requestBody.returnItemDecisions).toHaveLength(2);
  });

  test.each([
    ["stay", "refused", "PREMODERATION_DECISION_MADE", "refused"],
    ["move_on", "ignored", "REFUNDED", "accepted"],
  ])("that %s once decided bear out only that decision", async (decidedClaims, repeatedDecision, stage, outcome) => {
    const { shop, claims, waiting, decide } = open({ decidedClaims, repeatedDecision });
    shop.claims.open({});
    const [claim] = await waiting();
    const [first, second] = [{ action: "FAST_REFUND_MONEY" }, { action: "REFUND_MONEY" }];
    await decide(claim, first);
    expect(await decide(claim, second)).toMatchObject({ outcome });
    const { claim: after } = await claims.look(claim);
    expect(after).toMatchObject({ waits: false, stage });
    expect([claims.bearsOut(after, first), claims.bearsOut(after, second)]).toEqual([true, false]);
  });

  test("are read with their photos by a read-only key, which cannot decide", async () => {
    const { shop, claims, waiting, decide } = open({
      scopes: ["COMMUNICATION", "INVENTORY_AND_ORDER_PROCESSING_READ_ONLY"],
    });
    shop.claims.open({ photos: 2 });
    const [claim] = await waiting();
    expect(await claims.download(claim.attachments[1])).toMatchObject({ type: "image/png" });
    expect(await decide(claim, { action: "REFUND_MONEY" })).toMatchObject({
      outcome: "not_sent",
      error: { problem: "token" },
    });
    expect(shop.claims.writes).toEqual([]);
  });

  test("are closed to a key for reviews alone, which still connects", async () => {
    const { connection, waiting } = open({ scopes: ["COMMUNICATION"] });
    await expect(waiting()).rejects.toMatchObject({ problem: "token" });
    expect(await yandexMarketAccess(connection)).toMatchObject({ canPublish: true });
  });

  test("become returns in the sales only once they are refunded", async () => {
    const { shop, connection, sell } = open({ decidedClaims: "move_on" });
    const claim = shop.claims.open({ productId: sell("Чайник").items[0].product.id, orderId: ORDER_ID });
    const today = moscowDay(new Date());
    const page = { campaigns: [`${shop.campaigns.marketplace}`] };
    const returns = () => changedReturns(new SalesApi(connection), { from: addDays(today, -1), to: today }, page);
    expect(await returns()).toMatchObject({ lines: [], unreadable: [], undecided: [{ key: claim.id }] });
    shop.claims.decideInCabinet(claim, "REFUND_MONEY");
    expect((await returns()).lines).toMatchObject([{ kind: "return", orderId: ORDER_ID, quantity: 1 }]);
  });
});
