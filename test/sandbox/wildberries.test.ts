import { afterAll, describe, expect, test } from "vitest";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { expectNoDepartures, specCheck } from "./spec-check.ts";

const spec = await specCheck("wildberries", { requests: false });
const wb = await startWildberries({ onExchange: spec.onExchange });
afterAll(() => wb.close());
expectNoDepartures(() => spec.problems.splice(0));

const OPEN_REVIEWS = "/api/v1/feedbacks?isAnswered=false&take=100&skip=0";
const ANSWER = "/api/v1/feedbacks/answer";
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

function open(options = {}) {
  const shop = wb.openShop({ callsPerSecond: 1000, ...options });
  async function call(method, path, body, init = {}) {
    const response = await fetch(wb.url + path, {
      method,
      body: body && JSON.stringify(body),
      ...init,
      headers: { authorization: shop.token, "content-type": "application/json", ...init.headers },
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
  }
  return {
    shop,
    call,
    status: async (...request) => (await call(...request)).status,
    read: async (path) => (await call("GET", path)).body.data,
    reply: (id, text = "Спасибо!", init = {}) => call("POST", ANSWER, { id, text }, init),
    answer: (id, text, state = "wbRu") => call("PATCH", "/api/v1/questions", { id, answer: { text }, state }),
  };
}

describe("tokens", () => {
  test("carry their rights in the claims", async () => {
    const { shop, call } = open({ tokenKind: "base", readOnly: true, categories: ["feedbacks"] });
    const claims = JSON.parse(Buffer.from(shop.token.split(".")[1], "base64url").toString());
    expect(claims).toMatchObject({ acc: 1, t: false, s: 2 ** 7 + 2 ** 30 });
    expect((await call("GET", "/api/v1/seller-info")).body.sid).toBe(claims.sid);
  });

  test("are refused outside their categories, and for writes when read-only", async () => {
    const { shop, status, reply } = open({ readOnly: true, categories: ["feedbacks"] });
    expect(await status("GET", OPEN_REVIEWS)).toBe(200);
    expect(await status("POST", "/content/v2/get/cards/list", {})).toBe(403);
    expect((await reply(shop.addReview({ rating: 5 }).id)).status).toBe(403);
    expect(shop.writes).toEqual([]);
  });

  test("stop working when expired or revoked", async () => {
    const { shop, status } = open({ expiresAt: daysAgo(1) });
    await status("GET", "/ping");
    shop.renewToken();
    await status("GET", "/ping");
    shop.revokeToken();
    await status("GET", "/ping");
    expect(shop.calls.map((call) => call.status)).toEqual([401, 200, 401]);
  });

  test("of the Base kind allow one call in twelve minutes", async () => {
    const { call } = open({ tokenKind: "base", callsPerSecond: undefined });
    expect((await call("GET", OPEN_REVIEWS)).headers.get("x-ratelimit-remaining")).toBe("0");
    const { status, headers } = await call("GET", "/api/v1/questions/count-unanswered");
    expect(status).toBe(429);
    expect(Number(headers.get("x-ratelimit-retry"))).toBeGreaterThan(700);
    expect(headers.get("x-ratelimit-limit")).toBe("1");
    expect(headers.has("x-ratelimit-remaining")).toBe(false);
  });
});

describe("lists", () => {
  test.each([
    ["feedbacks?take=1&skip=0", 400],
    ["feedbacks?isAnswered=false&limit=1&offset=0", 400],
    ["feedbacks?isAnswered=false&take=5001&skip=0", 400],
    ["feedbacks?isAnswered=false&take=1&skip=199991", 400],
    ["feedbacks?isAnswered=false&take=1&skip=0&dateFrom=1790000000000", 400],
    ["feedbacks/count", 400],
    ["questions?isAnswered=false&take=5000&skip=5001", 400],
    ["feedback?id=missing", 422],
    ["question?id=missing", 422],
  ])("%s gives %i", async (path, status) => {
    expect(await open().call("GET", `/api/v1/${path}`)).toMatchObject({ status, body: { error: true } });
  });

  test("filter by date, and shift as reviews are answered", async () => {
    const { shop, read, reply } = open();
    const [a, b, c] = [3, 2, 1].map((days) => shop.addReview({ rating: 5, createdAt: daysAgo(days), photos: 1 }).id);
    const ids = async (query) => (await read(`/api/v1/feedbacks?isAnswered=false&${query}`)).feedbacks.map((r) => r.id);
    expect(await ids(`take=9&skip=0&dateFrom=${Math.floor(+daysAgo(2.5) / 1000)}`)).toEqual([c, b]);
    expect(await ids("take=1&skip=1&order=dateAsc")).toEqual([b]);
    await reply(a);
    expect(await ids("take=1&skip=1&order=dateAsc")).toEqual([c]);
  });

  test("count archived reviews as answered although they have no reply", async () => {
    const { shop, read } = open();
    shop.addReview({ rating: 5, archived: true });
    shop.addReview({ rating: 4, text: "Давно купила", createdAt: daysAgo(31) });
    expect((await read(OPEN_REVIEWS)).feedbacks).toEqual([]);
    const { feedbacks } = await read("/api/v1/feedbacks?isAnswered=true&take=9&skip=0");
    expect(feedbacks.map((review) => review.answer)).toEqual([null, null]);
  });

  test("of cards match vendor codes too, and continue from a cursor", async () => {
    const { shop, call } = open();
    shop.addProduct({ id: 501, title: "Чайник", characteristics: { Цвет: "белый", Мощность: "2200" } });
    shop.addProduct({ id: 502, title: "Плед", vendorCode: "501" });
    shop.addProduct({ id: 503, title: "Лампа" });
    const list = (cursor) =>
      call("POST", "/content/v2/get/cards/list", { settings: { filter: { textSearch: "501" }, cursor } });
    const first = (await list({ limit: 1 })).body;
    const second = (await list({ ...first.cursor, limit: 2 })).body;
    expect([...first.cards, ...second.cards].map((card) => card.nmID)).toEqual([502, 501]);
    expect((await list({ limit: 101 })).status).toBe(400);
  });
});

describe("review replies", () => {
  test("need JSON and 2 to 5000 characters", async () => {
    const { shop, reply } = open();
    const { id } = shop.addReview({ rating: 5 });
    await reply(id, "а");
    await reply(id, "а".repeat(5001));
    await reply(id, "Спасибо!", { headers: { "content-type": "text/plain" } });
    expect(shop.calls.map((call) => call.status)).toEqual([400, 400, 400]);
  });

  test("to a wrong id look successful", async () => {
    expect((await open().reply("missing")).status).toBe(204);
  });

  test.each([
    ["ignored", 204, "Первый"],
    ["overwritten", 204, "Второй"],
    ["refused", 400, "Первый"],
  ])("sent twice are both logged when the second is %s", async (duplicateReply, status, text) => {
    const { shop, reply } = open({ duplicateReply });
    const review = shop.addReview({ rating: 5 });
    await reply(review.id, "Первый");
    expect((await reply(review.id, "Второй")).status).toBe(status);
    expect(review.replies).toMatchObject([{ text }]);
    expect(shop.writes).toHaveLength(2);
  });

  test("can be edited once", async () => {
    const { shop, call, read, reply } = open();
    const { id } = shop.addReview({ rating: 5 });
    await reply(id);
    for (const text of ["Правка", "Ещё правка"]) await call("PATCH", ANSWER, { id, text });
    expect((await read(`/api/v1/feedback?id=${id}`)).answer).toEqual({
      text: "Правка",
      state: "wbRu",
      editable: false,
    });
  });

  test("show late to lagging reads, then pass through moderation", async () => {
    const { shop, read, reply } = open();
    Object.assign(shop, { readLagMs: Infinity, moderation: "manual" });
    const { id } = shop.addReview({ rating: 5 });
    const state = async () => (await read(`/api/v1/feedback?id=${id}`)).answer?.state;
    await reply(id);
    expect(await state()).toBeUndefined();
    shop.readLagMs = 0;
    expect(await state()).toBe("reviewRequired");
    shop.moderate(id, "rejected");
    expect(await state()).toBe("rejected");
  });
});

describe("question answers", () => {
  test("in a flat body look successful and save nothing", async () => {
    const { shop, call } = open();
    const question = shop.addQuestion({ text: "Какой объём?" });
    const response = await call("PATCH", "/api/v1/questions", { id: question.id, text: "Литр", state: "wbRu" });
    expect(response).toMatchObject({ status: 200, body: { error: false } });
    expect(question.replies).toEqual([]);
  });

  test("with state none hide the question", async () => {
    const { shop, read, answer } = open();
    const { id } = shop.addQuestion({ text: "Какой объём?" });
    await answer(id, "Литр", "none");
    expect(await read(`/api/v1/question?id=${id}`)).toMatchObject({ state: "none", answer: null });
  });

  test("are absent in moderation, and a resend spends the edit", async () => {
    const { shop, read, answer } = open();
    shop.moderation = "manual";
    const { id } = shop.addQuestion({ text: "Какой объём?" });
    await answer(id, "Литр");
    expect((await read("/api/v1/questions?isAnswered=false&take=9&skip=0")).questions).toMatchObject([
      { answer: null },
    ]);
    await answer(id, "Литр");
    shop.moderate(id, "published");
    expect((await read(`/api/v1/question?id=${id}`)).answer).toMatchObject({ text: "Литр", editable: false });
    expect((await answer(id, "Два литра")).status).toBe(422);
  });
});

describe("faults", () => {
  test.each([
    ["throttle", 429, 0],
    ["refuse", 400, 0],
    ["error_before", 502, 0],
    ["error_after", 502, 1],
    ["false_success", 204, 0],
    ["disconnect_after", 0, 1],
  ])("%s gives %i, saves %i and strikes once", async (fault, status, saved) => {
    const { shop, read, reply } = open();
    const review = shop.addReview({ rating: 5 });
    shop.fail({ on: "write", fault });
    await read(OPEN_REVIEWS);
    expect((await reply(review.id).catch(() => ({ status: 0 }))).status).toBe(status);
    expect(review.replies).toHaveLength(saved);
    await reply(review.id);
    expect(shop.calls.map((call) => call.status)).toEqual([200, status, 204]);
  });

  test("hang holds the call until the caller gives up", async () => {
    const { shop, reply } = open();
    const caller = new AbortController();
    shop.fail({ on: "any", fault: "hang", times: Infinity });
    const sent = reply(shop.addReview({ rating: 5 }).id, "Спасибо!", { signal: caller.signal });
    await expect.poll(() => shop.calls).toHaveLength(1);
    caller.abort();
    await expect(sent).rejects.toThrow();
    expect(shop.writes).toEqual([]);
  });
});

test("sales reports keep to their categories, their dates and their own limits", async () => {
  const [sales, report] = ["/api/v1/supplier/sales?dateFrom=", "/api/finance/v1/sales-reports/detailed"];
  const period = { dateFrom: "2024-02-01", dateTo: "2099-01-01", fields: ["rrdId"] };
  const closed = open({ categories: ["feedbacks"] });
  expect([await closed.status("GET", `${sales}2024-02-01`), await closed.status("POST", report, period)]).toEqual([
    403, 403,
  ]);

  const { shop, call, status } = open();
  const items = [{ productId: shop.addProduct({ title: "Чайник" }).id, paid: 100 }];
  for (const days of [91, 89]) shop.orders.deliver(shop.orders.add({ items, orderedAt: daysAgo(days) }), daysAgo(80));
  expect((await call("GET", `${sales}2024-02-01`)).body).toMatchObject([{ srid: "2.0.0" }]);
  expect(await status("GET", `${sales}2024-02-01T00:00:00Z`)).toBe(400);
  expect(await status("POST", report, { ...period, fields: ["rrd_id"] })).toBe(400);
  const { body } = await call("POST", report, period);
  expect(await status("POST", report, { ...period, ...body.at(-1) })).toBe(204);

  const slow = open({ callsPerSecond: undefined });
  expect([await slow.status("POST", report, period), await slow.status("POST", report, period)]).toEqual([204, 429]);
  expect(await slow.status("GET", OPEN_REVIEWS)).toBe(200);
});

test.skipIf(!spec.enabled)("the document check notices bad requests and responses, and passes good ones", async () => {
  const { onExchange, problems } = await specCheck("wildberries");
  const query = { isAnswered: "false", take: "1", skip: "0" };
  const good = { method: "GET", path: "/api/v1/feedbacks", query, headers: {}, status: 200, responseBody: {} };
  const write = { ...good, method: "POST", path: ANSWER, query: {}, status: 204, responseBody: undefined };
  write.headers = { "content-type": "application/json" };
  onExchange(good);
  onExchange({ ...write, requestBody: { id: "a", text: "Спасибо!" } });
  expect(problems).toEqual([]);
  onExchange({ ...good, query: { ...query, take: "many" } });
  onExchange({ ...good, responseBody: { data: { feedbacks: [{ productValuation: "5" }] } } });
  onExchange({ ...write, requestBody: { id: "a" } });
  expect(problems).toHaveLength(3);
});
