import { afterAll, describe, expect, test } from "vitest";
import { startOzon } from "../../src/sandbox/marketplaces/ozon/server.ts";
import { expectNoDepartures, specCheck } from "./spec-check.ts";

const spec = await specCheck("ozon", { requests: false });
const ozon = await startOzon({ onExchange: spec.onExchange });
afterAll(() => ozon.close());
expectNoDepartures(() => spec.problems.splice(0));

function open(options = {}) {
  const shop = ozon.openShop({ callsPerSecond: 1000, ...options });
  const review = shop.addReview({ id: "r", rating: 3, text: "Крышка тугая" });
  const question = shop.addQuestion({ id: "q", text: "Есть ли фильтр?" });
  const sku = Number(review.productId);
  async function call(path, body, headers) {
    const response = await fetch(ozon.url + path, {
      method: "POST",
      body: body && JSON.stringify(body),
      headers: { "client-id": shop.clientId, "api-key": shop.token, "content-type": "application/json", ...headers },
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
  }
  return {
    shop,
    review,
    question,
    sku,
    call,
    status: async (...request) => (await call(...request)).status,
    comment: (text = "Спасибо!") => call("/v1/review/comment/create", { review_id: "r", text }),
    comments: async () => (await call("/v1/review/comment/list", { review_id: "r", limit: 20 })).body.comments,
    answer: () => call("/v1/question/answer/create", { question_id: "q", sku, text: "Да, есть" }),
  };
}

describe("the gateway", () => {
  test("wants both headers, of the same shop", async () => {
    const { status } = open();
    expect(await status("/v1/roles")).toBe(200);
    expect(await status("/v1/roles", undefined, { "client-id": "" })).toBe(401);
    expect(await status("/v1/roles", undefined, { "client-id": open().shop.clientId })).toBe(403);
  });

  test("takes a renewed key in place of an expired one", async () => {
    const { shop, status } = open({ expiresAt: new Date(0) });
    expect(await status("/v1/roles")).toBe(403);
    shop.renewToken();
    expect(await status("/v1/roles")).toBe(200);
  });

  test("lets a read-only key read and nothing more", async () => {
    const { shop, comment, comments } = open({ readOnly: true });
    expect((await comment()).status).toBe(403);
    expect(await comments()).toEqual([]);
    expect(shop.writes).toEqual([]);
  });

  test("lists methods that the subscription does not open", async () => {
    const { shop, call } = open();
    shop.subscriptions.review = false;
    expect((await call("/v1/roles")).body.roles[0].methods).toContain("/v2/review/count");
    expect(await call("/v2/review/count")).toMatchObject({ status: 403, body: { code: 7 } });
    expect((await call("/v1/question/count")).body).toMatchObject({ all: 1, unprocessed: 1 });
  });

  test("counts all methods against one limit", async () => {
    const { call } = open({ callsPerSecond: 0.01 });
    expect((await call("/v2/review/count")).headers.get("ratelimit-remaining")).toBe("0");
    const { status, headers } = await call("/v1/question/count");
    expect(status).toBe(429);
    expect(Number(headers.get("retry-after"))).toBeGreaterThan(60);
  });

  test("can retire a method", async () => {
    const { shop, status } = open();
    shop.retiredMethods.add("/v1/question/count");
    expect(await status("/v1/question/count")).toBe(400);
  });
});

test.each([
  ["/v2/review/list", () => ({})],
  ["/v2/review/list", () => ({ limit: 19 })],
  ["/v2/review/list", () => ({ limit: 101 })],
  ["/v2/review/list", () => ({ limit: 20, filter: { status: "NEW" } })],
  ["/v2/review/list", () => ({ limit: 20, filters: { status: "UNPROCESSED" } })],
  ["/v2/review/list", () => ({ limit: 20, last_id: "made up" })],
  ["/v2/review/comment/delete", () => ({ comment_id: "c" })],
  ["/v1/review/comment/list", () => ({ limit: 20 })],
  ["/v1/review/comment/list", () => ({ review_id: "r", limit: 10 })],
  ["/v1/review/comment/create", () => ({ review_id: "r", text: "я".repeat(1001) })],
  ["/v1/question/list", () => ({ filters: {} })],
  ["/v1/question/answer/list", () => ({ question_id: "q" })],
  ["/v1/question/answer/create", () => ({ question_id: "q", text: "Да" })],
  ["/v1/question/answer/create", (sku) => ({ question_id: "q", sku: sku + 1, text: "Да" })],
  ["/v1/question/answer/create", (sku) => ({ question_id: "q", sku, text: "я" })],
  ["/v1/question/answer/create", (sku) => ({ question_id: "q", sku, text: "я".repeat(3001) })],
  ["/v1/product/info/description", (sku) => ({ sku })],
])("%s refuses bad request %#", async (path, body) => {
  const { shop, call, sku } = open();
  expect(await call(path, body(sku))).toMatchObject({ status: 400, body: { code: 3 } });
  expect(shop.writes).toEqual([]);
});

describe("replies", () => {
  test("a resend is a second public comment, and neither changes the status unasked", async () => {
    const { shop, review, comment, comments } = open();
    await comment();
    await comment();
    expect(await comments()).toMatchObject(Array(2).fill({ is_owner: true, is_published: true }));
    expect(shop.writes).toHaveLength(2);
    expect(shop.statusOf(review)).toBe("NEW");
  });

  test.each([
    ["listed", 1],
    ["absent", 0],
  ])("a pending comment may be %s", async (pendingComments, count) => {
    const { shop, comment, comments } = open({ pendingComments });
    shop.moderation = "manual";
    await comment();
    expect(await comments()).toHaveLength(count);
    shop.moderate("r", "rejected");
    expect(await comments()).toMatchObject([{ is_published: false, is_rejected: true }]);
  });

  test.each([
    ["unchanged", "NEW"],
    ["processed", "PROCESSED"],
  ])("an answered question may be %s", async (answeredQuestion, status) => {
    const { call, answer } = open({ answeredQuestion });
    await answer();
    expect((await call("/v1/question/info", { question_id: "q" })).body).toMatchObject({ status, answers_count: 1 });
  });

  test("a lagging read lacks the comment", async () => {
    const { shop, comment, comments } = open();
    shop.readLagMs = 60_000;
    await comment();
    expect(await comments()).toEqual([]);
    shop.readLagMs = 0;
    expect(await comments()).toHaveLength(1);
  });

  test.each([
    ["error_before", 500, 0],
    ["error_after", 500, 1],
    ["false_success", 200, 0],
  ])("the fault %s gives %i and saves %i", async (fault, status, saved) => {
    const { shop, question, answer } = open();
    shop.fail({ on: "write", fault, times: 1 });
    expect((await answer()).status).toBe(status);
    expect(question.replies).toHaveLength(saved);
  });

  test("only the seller's own comment can be deleted, and only under its SKU", async () => {
    const { shop, review, sku, status, comment } = open();
    const remove = (id, under) => status("/v2/review/comment/delete", { comment_id: id, sku: under });
    const own = (await comment()).body.comment_id;
    expect(await remove(shop.commentAsBuyer("r", "И у меня").id, sku)).toBe(404);
    expect(await remove(own, sku + 1)).toBe(404);
    expect(await remove(own, sku)).toBe(200);
    expect(review.replies).toEqual([]);
  });

  test("a review can be marked processed with no reply", async () => {
    const { call } = open();
    await call("/v2/review/change-status", { review_ids: ["r"], status: "PROCESSED" });
    expect((await call("/v2/review/count")).body).toEqual({ total: 1, new: 0, viewed: 0, processed: 1 });
  });
});
