import { Hono } from "hono";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { UserError } from "../../src/domain/user-error.ts";
import { plainText } from "../../src/marketplaces/fields.ts";
import { yandexMarketAccess } from "../../src/marketplaces/yandex-market/access.ts";
import { YandexMarket } from "../../src/marketplaces/yandex-market/adapter.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { startYandexMarket } from "../../src/sandbox/marketplaces/yandex-market/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";
import { ROBE } from "../support/products.ts";

const spec = await specCheck("yandex_market");
const market = await startYandexMarket({ onExchange: spec.onExchange });
afterAll(() => market.close());
afterEach(() => {
  vi.useRealTimers();
});
expectNoDepartures(() => spec.problems.splice(0));

const DAY = 86_400_000;
const daysAgo = (days) => new Date(Date.now() - days * DAY);
const refOf = (item) => ({
  kind: item.kind,
  externalId: item.id,
  productId: item.productId,
  writtenAt: item.createdAt,
});
const idsOf = (items) => items.map((item) => item.externalId ?? item.id).sort();
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function connect(origin, token, accountId) {
  const connection = { origin, token, accountId, counters: createCounters() };
  const unreadable = [];
  const adapter = new YandexMarket(connection);
  return {
    connection,
    adapter,
    unreadable,
    async poll(kind, window = {}) {
      const items = [];
      const pages = adapter.waiting(kind, { from: null, recentFrom: null, archivedRatings: false, ...window }, (row) =>
        unreadable.push(row),
      );
      for await (const page of pages) items.push(...page);
      return items;
    },
    see: async (item, likely = "answered") => (await adapter.look([refOf(item)], likely))[0][1],
    send: async (item, text, replaces) => (await adapter.reserveSend(item.kind))(refOf(item), text, replaces),
  };
}

function open(options = {}) {
  const shop = market.openShop(options);
  return {
    shop,
    ...connect(market.url, shop.token, shop.businessId),
    add: (kind, more = {}) =>
      kind === "review"
        ? shop.addReview({ rating: 4, text: "Греет быстро", ...more })
        : shop.addQuestion({ text: "Шнур длинный?", ...more }),
    callsTo: (ending) => shop.calls.filter(({ path }) => path.endsWith(ending)).length,
  };
}

/** For answers that the stand-in, which keeps to the documents, never gives. */
async function scripted(answer) {
  const server = await listen(new Hono().all("*", (c) => answer(c.req.path)));
  onTestFinished(() => server.close());
  return connect(server.url, "key", "1");
}
const ok = (result) => Response.json({ status: "OK", result });
const REVIEW = { kind: "review", id: "7", productId: null, createdAt: new Date() };
const ROW = { feedbackId: 7, createdAt: REVIEW.createdAt, statistics: { rating: 3 } };

describe("polling", () => {
  test("finds a review that was opened in the cabinet, and an old one that is unread", async () => {
    const { shop, add, poll } = open();
    const opened = Object.assign(add("review"), { viewed: true });
    const unread = add("review", { createdAt: daysAgo(100) });
    const commented = add("review");
    shop.commentAsBuyer(commented.id, "У меня такой же");
    shop.answerInCabinet(add("review", { createdAt: daysAgo(50) }).id, "Спасибо!");

    const items = await poll("review", { recentFrom: daysAgo(1) });
    expect(idsOf(items)).toEqual(idsOf([opened, unread, commented]));
    expect(idsOf(items.filter((item) => item.commented))).toEqual([commented.id]);
  });

  test("a quiet poll costs three calls", async () => {
    const { shop, poll } = open();
    for (const kind of ["review", "question"]) await poll(kind, { recentFrom: daysAgo(1) });
    expect(shop.calls).toHaveLength(3);
  });

  test.each(["review", "question"])("reads every page of %ss past a malformed one, ids intact", async (kind) => {
    const { shop, add, poll, see, unreadable } = open();
    const [broken, ...rest] = many(120, () => add(kind));
    shop.malformed.add(broken.id);
    expect(idsOf(await poll(kind))).toEqual(idsOf(rest));
    expect(unreadable[0]).toEqual({ key: broken.id, id: broken.id, field: "createdAt" });
    expect(await see(broken)).toEqual({ seen: "unreadable" });
  });

  test.each(["review", "question"])("takes a %s from the window's very start, and none before", async (kind) => {
    const { add, poll } = open();
    const first = add(kind, { createdAt: daysAgo(40) });
    add(kind, { createdAt: daysAgo(40.01) });
    expect(idsOf(await poll(kind, { from: first.createdAt }))).toEqual([first.id]);
  });

  test.each([
    ["2027-03-01T22:30:00Z", "exclusive", 0],
    ["2027-03-31T21:30:00Z", "exclusive", 3],
    ["2027-03-05T00:10:00Z", "exclusive", 10],
    ["2027-08-31T12:00:00Z", "inclusive", 3],
  ])(
    "leaves no gap between months of questions at %s, dates %s, UTC+%i",
    async (now, questionDates, utcOffsetHours) => {
      vi.useFakeTimers({ toFake: ["Date"], now: new Date(now) });
      const { add, poll } = open({ questionDates, utcOffsetHours });
      const questions = many(360, (index) => add("question", { createdAt: daysAgo(index / 2) }));
      expect(idsOf(await poll("question"))).toEqual(idsOf(questions));
      expect(idsOf(await poll("question", { from: daysAgo(50) }))).toEqual(idsOf(questions.slice(0, 101)));
      expect(await poll("review")).toEqual([]);
    },
  );

  test("catches up on questions after more than a month away", async () => {
    const { add, poll } = open();
    const question = add("question", { createdAt: daysAgo(45) });
    expect(idsOf(await poll("question", { recentFrom: daysAgo(46) }))).toEqual([question.id]);
  });

  test("takes a review with nothing but its id, time and rating", async () => {
    const { poll } = await scripted(() => ok({ feedbacks: [{ ...ROW, novelty: 1 }] }));
    expect(await poll("review")).toMatchObject([{ externalId: "7", productId: null, text: "", commented: true }]);
  });

  test.each([
    ["a body without its list", {}],
    ["pages that go round in a circle", { feedbacks: [], paging: { nextPageToken: "again" } }],
  ])("does not mistake %s for no reviews", async (_, result) => {
    const { poll } = await scripted(() => ok(result));
    await expect(poll("review")).rejects.toMatchObject({ problem: "unavailable" });
  });
});

describe("looking", () => {
  test("asks for 50 at a time, and reads no comments under unread reviews that have none", async () => {
    const { shop, add, adapter } = open();
    const reviews = many(70, () => add("review"));
    shop.deleteItem(reviews[3].id);
    const sightings = await adapter.look(reviews.map(refOf), "unanswered");
    expect(sightings.map(([, { seen }]) => seen)).toEqual(many(70, (index) => (index === 3 ? "gone" : "present")));
    expect(shop.calls).toHaveLength(2);
  });

  test("sees a reply from the cabinet that is in moderation and not yet counted", async () => {
    const { shop, add, see } = open({ countedReplies: "published" });
    shop.moderation = "manual";
    const review = add("review");
    shop.answerInCabinet(review.id, "Спасибо!");
    expect((await see(review, "unanswered")).replies).toMatchObject([{ status: "moderation" }]);
  });

  test.each(["review", "question"])("finds the seller's reply to a %s behind a page of buyers' own", async (kind) => {
    const { shop, add, see } = open();
    const item = add(kind);
    many(55, () => shop.commentAsBuyer(item.id, "Согласен"));
    const { id } = shop.answerInCabinet(item.id, "Полтора метра.");
    expect((await see(item, "unanswered")).replies).toEqual([
      { id, text: "Полтора метра.", status: "published", editable: true },
    ]);
  });

  test.each(["any_age", "period"])("tells an old item from a deleted one when ids reach %s", async (idsReach) => {
    const { shop, add, see } = open({ idsReach });
    for (const kind of ["review", "question"]) {
      const item = add(kind, { createdAt: daysAgo(200) });
      expect((await see(item)).seen).toBe("present");
      shop.deleteItem(item.id);
      expect((await see(item)).seen).toBe("gone");
    }
  });

  test("keeps direct replies that may be the seller's, whatever their status is called", async () => {
    const author = { type: "BUSINESS" };
    const comments = [
      { id: 1, text: "удалён", status: "DELETED", author },
      { id: 2, text: "в ветке", status: "PUBLISHED", author, parentId: 9 },
      { id: 3, text: "от бренда", status: "PUBLISHED", author: { type: "BRAND" } },
      { id: 4, text: "новый статус", status: "ESCALATED", author },
      { id: 5, text: "без автора", status: "BANNED" },
    ];
    const { see } = await scripted(() => ok({ feedbacks: [ROW], comments }));
    expect((await see(REVIEW)).replies).toEqual([
      { id: "4", text: "новый статус", status: "moderation", editable: false },
      { id: "5", text: "без автора", status: "rejected", editable: false, authorUnknown: true },
    ]);
  });

  test.each([
    [
      "its comments fail",
      (path) => (path.endsWith("comments") ? new Response("", { status: 500 }) : ok({ feedbacks: [ROW] })),
    ],
    ["a comment is malformed", () => ok({ feedbacks: [ROW], comments: [{ id: 1, text: {} }] })],
    ["a row has no id", () => ok({ feedbacks: [{}] })],
  ])("calls a review unreadable when %s", async (_, answer) => {
    expect(await (await scripted(answer)).see(REVIEW)).toEqual({ seen: "unreadable" });
  });

  test("never sends an id that is not Market's", async () => {
    const { shop, see, send } = open();
    expect(await see({ ...REVIEW, id: "row-12" })).toEqual({ seen: "gone" });
    expect((await send({ ...REVIEW, id: "row-12" }, "Спасибо!")).outcome).toBe("refused");
    expect(shop.calls).toEqual([]);
  });
});

describe.each(["review", "question"])("replying to a %s", (kind) => {
  test("reaches that very item, and a correction edits the reply in place", async () => {
    const { shop, add, see, send } = open();
    for (const item of many(2, () => add(kind))) {
      const { postedId } = await send(item, "Первый");
      expect(await send(item, "Второй", (await see(item)).replies[0])).toEqual({ outcome: "accepted", postedId });
      expect(item.replies).toMatchObject([{ id: postedId, text: "Второй" }]);
    }
    expect(shop.writes.map(({ edit }) => edit)).toEqual([false, true, false, true]);
  });

  test("follows a banned reply with a new one", async () => {
    const { shop, add, see, send } = open();
    const item = add(kind);
    await send(item, "Первый");
    shop.moderate(item.id, "rejected");
    await send(item, "Второй", (await see(item)).replies[0]);
    expect((await see(item)).replies.map(({ status }) => status)).toEqual(["rejected", "published"]);
  });

  test("adds nothing beside a reply that can't be edited", async () => {
    const { add, see, send } = open({ editableReplies: false });
    const item = add(kind);
    await send(item, "Первый");
    expect((await send(item, "Второй", (await see(item)).replies[0])).outcome).toBe("refused");
    expect(item.replies).toHaveLength(1);
  });
});

describe("a write's outcome", () => {
  test("gives Market's own reason for refusing a bare rating", async () => {
    const { shop, send } = open({ bareRatingReply: "refused" });
    expect(await send(shop.addReview({ rating: 5 }), "Спасибо!")).toEqual({
      outcome: "refused",
      detail: "a review without text takes no comments",
    });
  });

  test.each([
    [200, "<html>", { outcome: "accepted", postedId: null }],
    [200, '{"status":"ERROR"}', { outcome: "unknown" }],
    [403, "", { outcome: "not_sent", error: { problem: "token" } }],
    [410, "", { outcome: "not_sent", error: { problem: "retired" } }],
    [420, "", { outcome: "not_sent", error: { problem: "throttled", waitSeconds: 1 } }],
    [423, "", { outcome: "not_sent", error: { problem: "unavailable" } }],
    [500, "", { outcome: "unknown" }],
  ])("for %i %s", async (status, body, expected) => {
    const { send } = await scripted(() => new Response(body, { status }));
    expect(await send(REVIEW, "Спасибо!")).toMatchObject(expected);
  });
});

describe("limits", () => {
  test("a spent quota holds its own method until the time given, and no other", async () => {
    const { add, poll, send, callsTo } = open({ quota: { calls: 1, seconds: 600 } });
    const window = { recentFrom: daysAgo(1) };
    await poll("question", window);
    for (let again = 0; again < 2; again++) {
      await expect(poll("question", window)).rejects.toMatchObject({
        problem: "throttled",
        waitSeconds: expect.closeTo(600, -1),
      });
    }
    expect(callsTo("goods-questions")).toBe(2);
    expect((await send(add("question"), "Да.")).outcome).toBe("accepted");
  });

  test("too many calls at once is a short wait, though the quota's end is far", async () => {
    const headers = {
      "X-RateLimit-Resource-Remaining": "900",
      "X-RateLimit-Resource-Until": daysAgo(-0.04).toUTCString(),
    };
    const { send } = await scripted(() => new Response("", { status: 420, headers }));
    expect((await send(REVIEW, "Спасибо!")).error.waitSeconds).toBe(1);
  });

  test("the hour's 500 answers are counted, unless Market shows more room", async () => {
    const { adapter, add, send } = open({ callsPerSecond: 10 });
    for (let turn = 0; turn < 499; turn++) await adapter.reserveSend("question");
    await send(add("question"), "Да.");
    for (let turn = 0; turn < 500; turn++) await adapter.reserveSend("question");
    await expect(adapter.reserveSend("question")).rejects.toMatchObject({ problem: "throttled" });
  });

  test("workers keep to two requests at once, and a send that is never made holds no place", async () => {
    const { shop, add, adapter, connection } = open({ latencyMs: 30 });
    await Promise.all(many(3, () => adapter.reserveSend("review")));
    await Promise.all(many(8, () => new YandexMarket(connection).look([refOf(add("review"))], "answered")));
    expect(shop.calls.map(({ status }) => status)).toEqual(many(16, () => 200));
  });

  test("a write that gets no place soon is not sent at all", async () => {
    const { shop, add, see, send } = open({ latencyMs: 4000 });
    const review = add("review");
    const reads = Promise.all(many(2, () => see(review, "unanswered")));
    await expect.poll(() => shop.calls).toHaveLength(2);
    expect(await send(review, "Спасибо!")).toMatchObject({ outcome: "not_sent", error: { problem: "throttled" } });
    await reads;
    expect(shop.calls).toHaveLength(2);
  });
});

describe("product cards", () => {
  test("name their values and units, from a category that is read once in a while", async () => {
    const { shop, connection, callsTo } = open();
    const { id } = shop.addProduct({
      title: "Чайник",
      description: "<p>Сталь &amp; стекло</p><ul><li>Тихий</li></ul>",
      characteristics: { Объём: "1.7 л", Подсветка: "да", Цвет: "серый" },
    });
    const read = () => new YandexMarket(connection).productCards([id, "404", "\n"]);
    const text = `Сталь & стекло\nТихий\nБренд: ${shop.name}\nОбъём: 1.7 л\nПодсветка: да\nЦвет: серый\nАртикул производителя: ART-${id}`;
    expect(await read()).toMatchObject([{ productId: id, title: "Чайник", text }]);
    await read();
    expect(callsTo("parameters")).toBe(1);
    vi.useFakeTimers({ toFake: ["Date"], now: daysAgo(-1) });
    await read();
    expect(callsTo("parameters")).toBe(2);
  });

  test("find a garment's sizes past its category's first page, which is not read again", async () => {
    const { shop, adapter, callsTo } = open();
    const { id } = many(35, () => shop.addProduct(ROBE))[0];
    for (const calls of [3, 4]) {
      expect((await adapter.productCards([id]))[0].text).toContain("48, 50, 52 (российский размер)");
      expect(callsTo("offer-mappings")).toBe(calls);
    }
  });

  test("are on sale if any of the seller's stores has them ready, and bear odd values", async () => {
    const { shop, adapter } = open();
    const { id } = shop.addProduct({ title: "Ложка" });
    const read = async (campaigns) => {
      const offer = { offerId: id, vendor: {}, archived: null, campaigns };
      const result = { offerMappings: [{ offer, mapping: { marketCategoryName: [] } }] };
      shop.reshape = (json, path) => (path.endsWith("offer-mappings") ? JSON.stringify({ result }) : json);
      const [card] = await adapter.productCards([id]);
      // The response leaves the documents on purpose.
      spec.problems.length = 0;
      return card;
    };
    const stores = [{ status: "NO_STOCKS" }, 7, { status: "PUBLISHED" }];
    expect(await read(stores)).toMatchObject({ brand: "", category: "", onSale: true });
    for (const odd of [null, "да", [{ status: "SOON" }]]) expect(await read(odd)).toMatchObject({ onSale: false });
  });

  test("come a hundred at a time", async () => {
    const { shop, adapter } = open();
    const products = many(130, (index) => shop.addProduct({ title: `Ложка ${index}` }));
    expect(await adapter.productCards(idsOf(products))).toHaveLength(130);
    expect(shop.calls).toHaveLength(4);
  });

  test("keep comparisons that look like tags", () => {
    expect(plainText("вес <5 кг, длина >2 м<br/>до 60&#176;&nbsp;C &lt;b&gt;")).toBe(
      "вес <5 кг, длина >2 м\nдо 60° C <b>",
    );
  });
});

describe("a key's access", () => {
  test("names the business, not the shop", async () => {
    const { shop, connection } = open();
    expect(await yandexMarketAccess(connection)).toEqual({
      accountId: shop.businessId,
      expiresAt: null,
      canPublish: true,
      warnings: [],
    });
  });

  test.each([
    [{ readOnly: true }, false, "read_only"],
    [{ scopes: ["COMMUNICATION", "INVENTORY_AND_ORDER_PROCESSING"] }, true, "no_cards"],
    [{ apiAvailability: "DISABLED_BY_INACTIVITY" }, true, "api_inactive"],
  ])("warns about %j", async (options, canPublish, warning) => {
    expect(await yandexMarketAccess(open(options).connection)).toMatchObject({
      canPublish,
      warnings: [warning],
    });
  });

  test("does without the scope check", async () => {
    const campaigns = [{ business: { id: 5 } }];
    const { connection } = await scripted((path) =>
      Response.json({ campaigns }, { status: path.endsWith("token") ? 500 : 200 }),
    );
    expect(await yandexMarketAccess(connection)).toMatchObject({ accountId: "5", canPublish: true });
  });

  test("is refused with a reason that a seller can act on", async () => {
    const revoked = open();
    revoked.shop.revokeToken();
    for (const [{ connection }, reason] of [
      [revoked, "rejected"],
      [open({ scopes: ["PRICING"] }), "no_rights"],
      [await scripted(() => Response.json({ campaigns: [] })), "no_shops"],
      [await scripted(() => new Response("", { status: 500 })), "unreachable"],
    ]) {
      const error = await yandexMarketAccess(connection).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UserError);
      expect(error.refusal).toBe(reason);
    }
  });
});
