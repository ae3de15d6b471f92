import { Hono } from "hono";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { UserError } from "../../src/domain/user-error.ts";
import { ozonAccess } from "../../src/marketplaces/ozon/access.ts";
import { Ozon } from "../../src/marketplaces/ozon/adapter.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { startOzon } from "../../src/sandbox/marketplaces/ozon/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";
import { ROBE } from "../support/products.ts";

const spec = await specCheck("ozon");
const ozon = await startOzon({ onExchange: spec.onExchange });
afterAll(() => ozon.close());
afterEach(() => {
  vi.useRealTimers();
});
expectNoDepartures(() => spec.problems.splice(0));

const KINDS = ["review", "question"];
const EVERYTHING = { from: null, recentFrom: null, archivedRatings: false };
const CREATE_COMMENT = "/v1/review/comment/create";
const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);
const refOf = ({ kind, id, productId, createdAt }) => ({ kind, externalId: id, productId, writtenAt: createdAt });
const textsOf = (rows) => rows.map(({ text }) => text);

function connect(origin, { token, clientId }) {
  const onUnreadable = vi.fn();
  const connection = { token, origin, counters: createCounters() };
  const adapter = new Ozon({ ...connection, accountId: clientId });
  return {
    adapter,
    onUnreadable,
    access: (changes) => ozonAccess({ ...connection, clientId, ...changes }),
    look: async (item, likely = "answered") => (await adapter.look([refOf(item)], likely))[0][1],
    send: async (item, text = "Спасибо!", replaces) => (await adapter.reserveSend())(refOf(item), text, replaces),
    async waiting(kind, window) {
      const items = [];
      for await (const page of adapter.waiting(kind, { ...EVERYTHING, ...window }, onUnreadable)) items.push(...page);
      return items;
    },
  };
}

function open(options = {}) {
  const shop = ozon.openShop({ callsPerSecond: 1000, ...options });
  return {
    ...connect(ozon.url, shop),
    shop,
    add: (kind, fields) =>
      kind === "review"
        ? shop.addReview({ rating: 4, text: "Чайник шумноват", ...fields })
        : shop.addQuestion({ text: "Шнур длинный?", ...fields }),
    callsTo: (path) => shop.calls.filter((call) => call.path === path).length,
  };
}

/** For replies that the stand-in never gives. Each path has a status and a body, or a function that gives them. */
async function scripted(replies) {
  const app = new Hono().post("*", async (c) => {
    const reply = replies[c.req.path] ?? [500, {}];
    const [status, body, headers] = typeof reply === "function" ? reply(await c.req.json()) : reply;
    return c.body(typeof body === "string" ? body : JSON.stringify(body), status, headers);
  });
  const server = await listen(app);
  onTestFinished(server.close);
  return { ...connect(server.url, { token: "test-key", clientId: "7" }), close: server.close };
}
const REVIEW = { kind: "review", id: "r1", productId: "5", createdAt: new Date(0) };
const QUESTION = { ...REVIEW, kind: "question" };
const ROW = { id: "r1", sku: 5, text: "Течёт", rating: 2, published_at: "2026-03-01T10:00:00Z" };

describe("trouble with the whole shop", () => {
  test.each(KINDS)("a lapsed %s subscription is never an empty list, and spares the other kind", async (kind) => {
    const { shop, add, waiting, look, send } = open();
    const [other] = KINDS.filter((one) => one !== kind);
    const item = add(kind);
    add(other);
    shop.subscriptions[kind] = false;
    await expect(waiting(kind)).rejects.toMatchObject({ problem: "plan", message: expect.stringContaining(kind) });
    await expect(look(item)).rejects.toMatchObject({ problem: "plan" });
    expect(await send(item)).toMatchObject({ outcome: "not_sent", error: { problem: "plan" } });
    expect(await waiting(other)).toHaveLength(1);
  });

  test.each([400, 401, 403, 404])("a dead key under status %i is no refusal and no removed item", async (status) => {
    const { shop, add, look, send } = open({ deadKeyStatus: status });
    const question = add("question");
    shop.revokeToken();
    await expect(look(question)).rejects.toMatchObject({ problem: "token" });
    const { outcome, error } = await send(question);
    expect([outcome, error.problem]).toEqual(["not_sent", "token"]);
    expect(error.message).not.toContain(shop.token);
  });

  test("a retired method says so", async () => {
    const { waiting } = await scripted({ "/v2/review/list": [410, { code: 12, message: "gone" }] });
    await expect(waiting("review")).rejects.toMatchObject({ problem: "retired" });
  });

  test("Retry-After is obeyed", async () => {
    const { send, waiting } = await scripted({ [CREATE_COMMENT]: [429, {}, { "retry-after": "40" }] });
    expect(await send(REVIEW)).toMatchObject({ outcome: "not_sent", error: { problem: "throttled", waitSeconds: 40 } });
    await expect(waiting("review")).rejects.toMatchObject({ problem: "throttled" });
  });

  test.each([403, 503])("a method blocked under status %i is left alone for minutes", async (blockedStatus) => {
    const { shop, waiting } = open({ blockedStatus });
    shop.blockedMethods.add("/v2/review/list");
    const error = await waiting("review").catch((thrown) => thrown);
    expect(error.problem).toBe("throttled");
    expect(error.waitSeconds).toBeGreaterThan(60);
    expect(shop.calls).toHaveLength(1);
  });

  test.each([
    [403, "not_sent"],
    [503, "unknown"],
  ])("a write blocked under status %i is %s", async (blockedStatus, outcome) => {
    const { shop, add, send } = open({ blockedStatus });
    shop.blockedMethods.add(CREATE_COMMENT);
    expect(await send(add("review"))).toMatchObject({ outcome });
  });
});

describe("waiting", () => {
  test.each(KINDS)("has new and viewed %ss, and says which have comments", async (kind) => {
    const { shop, add, waiting } = open();
    add(kind, { text: "новый", createdAt: hoursAgo(1) });
    const viewed = add(kind, { text: "просмотрен", createdAt: hoursAgo(2) });
    shop.setStatus(viewed, "VIEWED");
    shop.commentAsBuyer(viewed.id, "У меня так же");
    shop.setStatus(add(kind), "PROCESSED");
    expect(await waiting(kind)).toMatchObject([
      { text: "новый", commented: false, buyerName: "" },
      { text: "просмотрен", commented: true },
    ]);
  });

  test("reviews without text cost nothing, and do not end the paging", async () => {
    const { shop, add, waiting } = open();
    const bare = Array.from({ length: 120 }, () => add("review", { text: " ", photos: 1 }));
    add("review", { text: "С текстом", createdAt: hoursAgo(5) });
    expect(textsOf(await waiting("review"))).toEqual(["С текстом"]);
    expect(shop.calls.map(({ path }) => path)).toEqual(Array(3).fill("/v2/review/list"));
    expect(bare.every((review) => shop.statusOf(review) === "NEW")).toBe(true);
  });

  test.each(KINDS)("misses no %s while earlier pages are being answered", async (kind) => {
    const { shop, add, adapter } = open();
    const createdAt = hoursAgo(1);
    for (let count = 0; count < 230; count++) add(kind, { createdAt });
    const seen = new Set();
    for await (const page of adapter.waiting(kind, EVERYTHING)) {
      for (const { externalId } of page) {
        seen.add(externalId);
        shop.setStatus(shop.findItem(externalId), "PROCESSED");
      }
    }
    expect(seen.size).toBe(230);
  });

  test.each(KINDS)("keeps to the window, edge included, for %ss", async (kind) => {
    const { add, waiting } = open();
    const items = Array.from({ length: 250 }, (_, hours) => add(kind, { createdAt: hoursAgo(hours) }));
    expect(await waiting(kind, { from: items[149].createdAt })).toHaveLength(150);
    expect(await waiting(kind, { recentFrom: items[120].createdAt })).toHaveLength(200);
  });

  test("a malformed row is reported, and odd but readable ones pass", async () => {
    const questions = [
      { ...ROW, id: "bad", published_at: "вчера" },
      { ...ROW, sku: "5", answers_count: "0", author_name: "Глафира", novelty: {} },
      { ...ROW, id: "uncounted" },
    ];
    const { waiting, onUnreadable } = await scripted({ "/v1/question/list": [200, { questions }] });
    expect(await waiting("question")).toMatchObject([
      { productId: "5", buyerName: "Глафира", commented: false },
      { externalId: "uncounted", commented: true },
    ]);
    expect(onUnreadable.mock.calls).toMatchObject([[{ field: expect.any(String) }]]);
  });

  test.each([{}, { reviews: [ROW], has_next: true, last_id: "same" }])("fails on the list %j", async (body) => {
    const { waiting } = await scripted({ "/v2/review/list": [200, body] });
    await expect(waiting("review")).rejects.toMatchObject({ problem: "unavailable" });
  });
});

describe("look", () => {
  test.each(KINDS)("believes a %s's zero count only before a send", async (kind) => {
    const { shop, add, look } = open();
    const item = add(kind);
    expect(await look(item, "unanswered")).toMatchObject({ seen: "present", replies: [] });
    expect(shop.calls).toHaveLength(1);
    shop.moderation = "manual";
    shop.answerInCabinet(item.id, "Проверим");
    expect((await look(item)).replies).toMatchObject([{ status: "moderation" }]);
    shop.moderate(item.id, "rejected");
    expect((await look(item)).replies).toMatchObject([{ status: "rejected" }]);
  });

  test("finds the seller's comment behind pages of buyers'", async () => {
    const { shop, add, look } = open();
    const review = add("review", { photos: 1 });
    for (let count = 0; count < 215; count++) shop.commentAsBuyer(review.id, "Согласен").createdAt = hoursAgo(1);
    const { id } = shop.answerInCabinet(review.id, "Разберёмся");
    const { item, replies } = await look(review, "unanswered");
    expect(replies).toEqual([{ id, text: "Разберёмся", status: "published", editable: true }]);
    expect(item.photos).toHaveLength(1);
  });

  test("reads every page of answers, and knows the seller's by name, asked for once", async () => {
    const { shop, add, look, callsTo } = open({ answersPerPage: 1 });
    const question = add("question");
    shop.commentAsBuyer(question.id, "Около метра").createdAt = hoursAgo(1);
    shop.answerInCabinet(question.id, "80 см");
    await look(question);
    const { replies } = await look(question, "unanswered");
    expect(replies.map((reply) => [reply.text, reply.authorUnknown])).toEqual([
      ["Около метра", true],
      ["80 см", undefined],
    ]);
    expect(callsTo("/v1/seller/info")).toBe(1);
  });

  test.each([{ answersSignedAs: "Бренд" }, { roles: ["question"] }])("names no author with %j", async (options) => {
    const { shop, add, look } = open(options);
    const question = add("question");
    shop.answerInCabinet(question.id, "80 см");
    expect((await look(question)).replies).toMatchObject([{ authorUnknown: true }]);
  });

  test("a duplicate answer is a rejected one", async () => {
    const { shop, add, look, send } = open({ repeatedAnswer: "duplicate" });
    const question = add("question");
    shop.answerInCabinet(question.id, "80 см");
    const { postedId } = await send(question, "80 см");
    expect((await look(question)).replies.find(({ id }) => id === postedId).status).toBe("rejected");
  });

  test.each(KINDS)("a removed %s is gone, and one that fails to load is not", async (kind) => {
    const { shop, add, look } = open();
    const item = add(kind);
    shop.fail({ on: "read", fault: "error_before", times: 1 });
    expect(await look(item)).toEqual({ seen: "unreadable" });
    shop.deleteItem(item.id);
    expect(await look(item)).toEqual({ seen: "gone" });
  });

  test("reads comments even if Ozon refuses an empty filter", async () => {
    const comments = [{ id: "c", text: "Заменим", is_owner: true, is_published: true }];
    const { look } = await scripted({
      "/v2/review/info": [200, ROW],
      "/v1/review/comment/list": ({ filter }) => (filter ? [400, { code: 3 }] : [200, { comments }]),
    });
    expect((await look(REVIEW)).replies).toMatchObject([{ id: "c" }]);
  });

  const notFound = [404, { code: 5, message: "Not Found" }];
  test.each([
    ["a bare 404", REVIEW, { "/v2/review/info": notFound }],
    ["another review", REVIEW, { "/v2/review/info": [200, { ...ROW, id: "r2", comments_amount: 0 }] }],
    ["failing comments", REVIEW, { "/v2/review/info": [200, ROW] }],
    [
      "a comment of no known owner",
      REVIEW,
      { "/v2/review/info": [200, ROW], "/v1/review/comment/list": [200, { comments: [{ id: "c", text: "Да" }] }] },
    ],
    ["a proxy's 404", QUESTION, { "/v1/question/info": [404, "<h1>404</h1>"] }],
    [
      "a 404 for a listed question",
      QUESTION,
      { "/v1/question/info": notFound, "/v1/question/list": [200, { questions: [ROW] }] },
    ],
    [
      "answers while the seller's name fails to load",
      QUESTION,
      { "/v1/question/info": [200, ROW], "/v1/question/answer/list": [200, { answers: [{ id: "a", text: "Да" }] }] },
    ],
  ])("%s proves nothing", async (_, item, replies) => {
    const { look } = await scripted(replies);
    expect(await look(item, "unanswered")).toEqual({ seen: "unreadable" });
  });
});

describe("send", () => {
  test("one call comments on a review and takes it off the list", async () => {
    const { shop, add, send } = open();
    const review = add("review");
    expect(await send(review)).toEqual({ outcome: "accepted", postedId: review.replies[0].id });
    expect(shop.statusOf(review)).toBe("PROCESSED");
    expect(shop.calls).toHaveLength(1);
  });

  test("answered questions are taken off the list in batches", async () => {
    const { add, adapter, waiting, callsTo } = open();
    const items = [add("review"), ...Array.from({ length: 101 }, () => add("question"))];
    await adapter.markAnswered(items.map(refOf));
    expect(await waiting("question")).toEqual([]);
    expect(callsTo("/v1/question/change-status")).toBe(2);
  });

  test("a review in moderation is too early, and an empty one is refused", async () => {
    const { shop, add, send } = open();
    const review = add("review");
    shop.delayedReviews.add(review.id);
    expect(await send(review)).toEqual({ outcome: "too_early" });
    expect(await send(add("review", { text: "" }))).toMatchObject({
      outcome: "refused",
      detail: expect.stringContaining("empty"),
    });
  });

  test("an answer with no SKU is refused without a call", async () => {
    const { shop, add, send } = open();
    expect(await send({ ...add("question"), productId: null })).toMatchObject({ outcome: "refused" });
    expect(shop.calls).toEqual([]);
  });

  test("a 200 that cannot be read is accepted without an id", async () => {
    const { send } = await scripted({ [CREATE_COMMENT]: [200, "{"] });
    expect(await send(REVIEW)).toEqual({ outcome: "accepted", postedId: null });
  });

  test.each(["9007199254740993", "9007199254740994"])("the SKU %s makes every trip intact", async (sku) => {
    const { shop, add, adapter, waiting, look, send } = open();
    shop.addProduct({ id: sku, title: "Чайник" });
    const question = add("question", { productId: sku });
    expect(await waiting("question")).toMatchObject([{ productId: sku }]);
    await send(question, "80 см");
    await send(question, "90 см", (await look(question)).replies[0]);
    expect(textsOf(question.replies)).toEqual(["90 см"]);
    expect(await adapter.productCards([sku])).toMatchObject([{ productId: sku }]);
  });
});

describe.each(KINDS)("replacing the reply to a %s", (kind) => {
  async function answered(status = "published") {
    const opened = open();
    const item = opened.add(kind);
    opened.shop.answerInCabinet(item.id, "Прежний");
    opened.shop.moderate(item.id, status);
    const [earlier] = (await opened.look(item)).replies;
    return { shop: opened.shop, item, replace: () => opened.send(item, "Новый", earlier) };
  }

  test.each(["published", "rejected"])("leaves only the new one in place of a %s one", async (status) => {
    const { item, replace } = await answered(status);
    expect(await replace()).toMatchObject({ outcome: "accepted" });
    expect(textsOf(item.replies)).toEqual(["Новый"]);
  });

  test.each([
    ...["throttle", "refuse", "error_before", "error_after", "disconnect_after", "false_success"].map((fault) => [
      "write",
      fault,
    ]),
    ["read", "error_before"],
    ["read", "disconnect_after"],
  ])("creates nothing when a %s of the deletion meets %s", async (on, fault) => {
    const { shop, replace } = await answered();
    shop.fail({ on, fault, times: 1 });
    expect(await replace()).toMatchObject({ outcome: on === "write" && fault === "refuse" ? "refused" : "not_sent" });
    expect(shop.writes).toEqual([]);
  });

  test("goes on when a rejected one cannot be deleted", async () => {
    const { shop, item, replace } = await answered("rejected");
    shop.fail({ on: "write", fault: "refuse", times: 1 });
    expect(await replace()).toMatchObject({ outcome: "accepted" });
    expect(textsOf(item.replies)).toEqual(["Прежний", "Новый"]);
  });
});

describe("product cards", () => {
  test.each([true, false])("are plain named text, descriptionAttribute: %s", async (descriptionAttribute) => {
    const { shop, adapter } = open({ descriptionAttribute });
    const { id } = shop.addProduct({
      title: "Чайник",
      description: "<p>Корпус&nbsp;из <b>стали</b></p><ul><li>Фильтр</li></ul>",
      characteristics: { "Объём, л": "1.7", Подсветка: "false" },
    });
    expect(await adapter.productCards([id, "404", "не число"])).toEqual([
      {
        productId: id,
        title: "Чайник",
        text: "Корпус из стали\nФильтр\nОбъём, л: 1.7\nПодсветка: нет",
        details: [],
        brand: "",
        category: "",
        onSale: true,
      },
    ]);
  });

  test("include archived products", async () => {
    const { shop, adapter } = open();
    const { id } = shop.addProduct({ title: "Самовар", availability: "archived" });
    expect(await adapter.productCards([id])).toMatchObject([{ productId: id, title: "Самовар", onSale: false }]);
  });

  test("find a garment's sizes past the catalogue's first page, which is read once an hour", async () => {
    const { shop, adapter, callsTo } = open();
    for (let n = 0; n < 499; n++) shop.addProduct({ title: "Ложка" });
    const { id } = shop.addProduct(ROBE);
    const callsOfRead = async () => {
      shop.calls.length = 0;
      expect((await adapter.productCards([id]))[0].text).toContain("48, 50, 52 (российский размер)");
      return callsTo("/v4/product/info/attributes");
    };
    expect([await callsOfRead(), await callsOfRead()]).toEqual([4, 2]);
    vi.useFakeTimers({ toFake: ["Date"], now: hoursAgo(-2) });
    expect(await callsOfRead()).toBe(4);
  });

  test("name nested attributes, and leave out odd fields and measures in an unknown unit", async () => {
    const nested = (id, value) => ({ id, complex_id: 1, values: [{ value }] });
    const product = {
      ...{ sku: 5, description_category_id: 6, type_id: 7, model_info: "нет", attributes: [7] },
      ...{ depth: 10, dimension_unit: "ft", weight: "50", weight_unit: "g", pdf_list: [{ name: "Паспорт" }, 1] },
      complex_attributes: [nested(2, "Intel"), nested(2, "AMD"), nested(3, "без названия"), null],
    };
    const names = Object.entries({ 1: "Процессор", 2: "Производитель" }).map(([id, name]) => ({ id, name }));
    const { adapter } = await scripted({
      "/v4/product/info/attributes": [200, { result: [product] }],
      "/v1/description-category/attribute": [200, { result: names }],
    });
    const text = "Производитель (процессор): Intel, AMD\nВес с упаковкой: 50 г\nДокументы в карточке: Паспорт";
    expect(await adapter.productCards(["5"])).toMatchObject([{ text }]);
  });

  test.each([
    [{ id: 31, values: [{ value: " Утро\nплюс " }] }, "Утро плюс"],
    [{ id: 85, values: [{ value: "Нет бренда" }] }, ""],
    [{ id: 85, values: [{ value: {} }] }, ""],
  ])("take the attribute %j for the brand «%s»", async (attribute, brand) => {
    const product = { sku: 5, attributes: [attribute, { id: 8229, values: null }] };
    const { adapter } = await scripted({ "/v4/product/info/attributes": [200, { result: [product] }] });
    expect(await adapter.productCards(["5"])).toMatchObject([{ brand, category: "" }]);
  });

  test("share attribute names between adapters, for some hours", async () => {
    const { shop, callsTo } = open();
    const card = { title: "Плед", description: "Тёплый", characteristics: { Плетение: "саржа" } };
    const ids = [shop.addProduct(card).id, shop.addProduct(card).id];
    const read = () => connect(ozon.url, shop).adapter.productCards(ids);
    await read();
    await read();
    expect(shop.calls).toHaveLength(3);
    vi.useFakeTimers({ toFake: ["Date"], now: hoursAgo(-7) });
    await read();
    expect(callsTo("/v1/description-category/attribute")).toBe(2);
  });
});

describe("access", () => {
  test("a full key has its expiry and no warnings", async () => {
    const expiresAt = hoursAgo(-48);
    const { shop, access } = open({ expiresAt });
    expect(await access()).toEqual({ accountId: shop.clientId, expiresAt, canPublish: true, warnings: [] });
  });

  test.each([
    [{}, { clientId: undefined }, "client_id"],
    [{}, { clientId: "shop-1" }, "client_id"],
    [{}, { clientId: "1" }, "wrong_pair"],
    [{}, { token: "ключ" }, "malformed"],
    [{ expiresAt: new Date(0) }, {}, "deactivated"],
    [{ roles: ["product"] }, {}, "no_rights"],
  ])("refuses %j %j", async (options, changes, refusal) => {
    const refused = open(options).access(changes);
    await expect(refused).rejects.toThrow(UserError);
    await expect(refused).rejects.toMatchObject({ refusal });
  });

  test.each([
    ["Offer not signed", "contract"],
    ["Api-Key may not be used from this IP", "address"],
  ])("explains «%s»", async (message, refusal) => {
    const { access } = await scripted({ "/v1/roles": [403, { code: 7, message }] });
    await expect(access()).rejects.toMatchObject({ refusal });
  });

  test.each(["review", "question"])("warns of a missing %s subscription although the roles allow it", async (kind) => {
    const { shop, access } = open();
    shop.subscriptions[kind] = false;
    expect(await access()).toMatchObject({ canPublish: true, warnings: [`${kind}_plan`] });
  });

  test("warns of missing rights", async () => {
    const { canPublish, warnings } = await open({ readOnly: true, roles: ["review"] }).access();
    expect(canPublish).toBe(false);
    expect(warnings).toEqual(["question_role", "read_only", "no_cards", "no_sales"]);
  });

  test("accepts a key with a warning while Ozon is down", async () => {
    const { access, close } = await scripted({});
    const accepted = { canPublish: true, warnings: ["unchecked", "review_unchecked", "question_unchecked"] };
    expect(await access()).toMatchObject(accepted);
    await close();
    expect(await access()).toMatchObject(accepted);
  });
});
