import { stringify } from "lossless-json";
import { afterAll, describe, expect, test } from "vitest";
import { parseExactJson } from "../../src/sandbox/connection.ts";
import { startYandexMarket } from "../../src/sandbox/marketplaces/yandex-market/server.ts";
import { expectNoDepartures, specCheck } from "./spec-check.ts";

const spec = await specCheck("yandex_market", { requests: false });
const market = await startYandexMarket({ onExchange: spec.onExchange });
afterAll(() => market.close());
expectNoDepartures(() => spec.problems.splice(0));

const REVIEWS = "/v2/businesses/{}/goods-feedback";
const QUESTIONS = "/v1/businesses/{}/goods-questions";
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

function open(options = {}) {
  const shop = market.openShop(options);
  async function call(path, body = {}, init = {}) {
    const response = await fetch(market.url + path.replace("{}", shop.businessId), {
      method: "POST",
      body: stringify(body),
      headers: { "api-key": shop.token, "content-type": "application/json" },
      ...init,
    });
    return { headers: response.headers, ...parseExactJson(await response.text()) };
  }
  return {
    shop,
    call,
    headers: async (path) => (await call(path)).headers,
    async status(...request) {
      const { status, errors } = await call(...request);
      return errors?.[0].code ?? status;
    },
    read: async (...request) => (await call(...request)).result,
    reply: (id, init) =>
      call(`${REVIEWS}/comments/update`, { feedbackId: BigInt(id), comment: { text: "Спасибо!" } }, init),
  };
}

describe("keys", () => {
  test("work within their own business and scopes, until they are revoked", async () => {
    const { shop, status } = open({ scopes: ["COMMUNICATION"] });
    expect(await status(REVIEWS)).toBe("OK");
    expect(await status(REVIEWS.replace("{}", open().shop.businessId))).toBe("FORBIDDEN");
    expect(await status("/v2/businesses/{}/offer-cards")).toBe("FORBIDDEN");
    shop.revokeToken();
    expect(await status(REVIEWS)).toBe("UNAUTHORIZED");
    shop.renewToken();
    expect(await status(REVIEWS)).toBe("OK");
  });

  test("write nothing when read-only", async () => {
    const { shop, reply } = open({ readOnly: true });
    expect((await reply(shop.addReview({ rating: 5 }).id)).errors[0].code).toBe("FORBIDDEN");
    expect(shop.writes).toEqual([]);
  });
});

describe("lists", () => {
  test.each([
    [`${REVIEWS}?limit=51`, {}],
    [`${REVIEWS}?pageToken=next`, {}],
    [REVIEWS, { feedbackIds: ["1"] }],
    [REVIEWS, { feedbackIds: [1, 1] }],
    [REVIEWS, { feedbackIds: [1], reactionStatus: "ALL" }],
    [REVIEWS, { dateTimeFrom: "2026-01-10T00:00:00Z", dateTimeTo: "2026-07-10T00:00:01Z" }],
    [`${REVIEWS}/comments`, {}],
    [`${REVIEWS}/comments`, { feedbackId: 1, commentIds: [2] }],
    [QUESTIONS, { dateFrom: "2026-02-10", dateTo: "2026-03-11" }],
    [QUESTIONS, { dateFrom: "2026-02-10T00:00:00Z" }],
    ["/v2/businesses/{}/offer-mappings?limit=10", { offerIds: ["1"] }],
  ])("refuse %s with %j", async (path, body) => {
    expect(await open().status(path, body)).toBe("BAD_REQUEST");
  });

  test("take paging from the query string only, and don't shift as reviews arrive", async () => {
    const { shop, read } = open();
    for (let index = 0; index < 30; index++) shop.addReview({ rating: 5, createdAt: daysAgo(1) });
    const { nextPageToken } = (await read(REVIEWS)).paging;
    shop.addReview({ rating: 5 });
    expect((await read(REVIEWS, { pageToken: nextPageToken, limit: 50 })).feedbacks).toHaveLength(25);
    const last = await read(`${REVIEWS}?page_token=${nextPageToken}`);
    expect([last.feedbacks.length, last.paging]).toEqual([5, {}]);
  });

  test("call a review in need of a reaction only while it is unread", async () => {
    const { shop, call, read, reply } = open();
    const { id } = shop.addReview({ rating: 2 });
    const unread = async () => (await read(REVIEWS, { reactionStatus: "NEED_REACTION" })).feedbacks;
    expect(await unread()).toMatchObject([{ feedbackId: BigInt(id) }]);
    await call(`${REVIEWS}/skip-reaction`, { feedbackIds: [BigInt(id)] });
    expect(await unread()).toEqual([]);
    shop.editItem(id, { rating: 1 });
    expect(await unread()).toHaveLength(1);
    await reply(id);
    expect(await unread()).toEqual([]);
  });
});

describe("replies", () => {
  test.each([
    ["posted", 2],
    ["ignored", 1],
  ])("sent twice are logged twice, the second being %s", async (duplicateReply, count) => {
    const { shop, reply } = open({ duplicateReply });
    const review = shop.addReview({ rating: 5 });
    await reply(review.id);
    await reply(review.id);
    expect([shop.writes.length, review.replies.length]).toEqual([2, count]);
  });

  test("lag, go through moderation, and can be deleted", async () => {
    const { shop, call, read, reply } = open();
    Object.assign(shop, { moderation: "manual", readLagMs: 60_000 });
    const review = shop.addReview({ rating: 5 });
    const { id } = (await reply(review.id)).result;
    const statuses = async () =>
      (await read(`${REVIEWS}/comments`, { commentIds: [id] })).comments.map(({ status }) => status);
    expect(await statuses()).toEqual([]);
    shop.readLagMs = 0;
    expect(await statuses()).toEqual(["UNMODERATED"]);
    shop.moderate(review.id, "rejected");
    expect(await statuses()).toEqual(["BANNED"]);
    await call(`${REVIEWS}/comments/delete`, { id });
    expect(await statuses()).toEqual([]);
  });

  test.each([
    ["throttle", 420, 0],
    ["refuse", 400, 0],
    ["error_before", 500, 0],
    ["error_after", 500, 1],
    ["disconnect_after", 0, 1],
    ["false_success", 200, 0],
  ])("under the fault %s get status %i, and %i is saved", async (fault, status, saved) => {
    const { shop, reply } = open();
    const review = shop.addReview({ rating: 5 });
    shop.fail({ on: "write", fault });
    await reply(review.id).catch(() => {});
    expect([shop.calls[0].status, review.replies.length]).toEqual([status, saved]);
  });
});

describe("status 420", () => {
  test("comes when a method's quota is spent, which a server error does not do", async () => {
    const { shop, headers, status } = open({ quota: { calls: 1, seconds: 60 } });
    shop.fail({ on: "read", fault: "error_before" });
    expect(await status(REVIEWS)).toBe("INTERNAL_ERROR");
    expect((await headers(REVIEWS)).get("x-ratelimit-resource-remaining")).toBe("0");
    expect(Date.parse((await headers(REVIEWS)).get("x-ratelimit-resource-until"))).toBeGreaterThan(Date.now());
    expect([await status(REVIEWS), await status(QUESTIONS)]).toEqual(["LIMIT_EXCEEDED", "OK"]);
  });

  test("comes for a third request at once, until a caller hangs up", async () => {
    const { shop, call, status } = open();
    shop.fail({ on: "read", fault: "hang", times: 2 });
    const caller = new AbortController();
    const hanging = Promise.allSettled([REVIEWS, QUESTIONS].map((path) => call(path, {}, { signal: caller.signal })));
    await expect.poll(() => shop.calls).toHaveLength(2);
    expect(await status(REVIEWS)).toBe("LIMIT_EXCEEDED");
    caller.abort();
    await hanging;
    await expect.poll(() => status(REVIEWS)).toBe("OK");
  });
});
