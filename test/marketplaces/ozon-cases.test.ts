import { afterAll, describe, expect, test } from "vitest";
import { isSameWording } from "../../src/domain/replies/quotes.ts";
import { ozonAccess } from "../../src/marketplaces/ozon/access.ts";
import { Ozon } from "../../src/marketplaces/ozon/adapter.ts";
import { startOzon } from "../../src/sandbox/marketplaces/ozon/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";
import { daysAgo, feedReader, unpaced } from "../support/sales-feeds.ts";

const spec = await specCheck("ozon");
const exchanges = [];
let checked = true;
const ozon = await startOzon({
  onExchange(exchange) {
    exchanges.push(exchange);
    if (checked) spec.onExchange?.(exchange);
  },
});
afterAll(() => ozon.close());
expectNoDepartures(() => spec.problems.splice(0));

const HISTORY = "/v3/chat/history";
const LIST = "/v3/chat/list";

function open(options = {}) {
  // The document's examples depart from its own schemas.
  checked = options.chatFormat !== "examples";
  exchanges.length = 0;
  const shop = ozon.openShop({ callsPerSecond: 10_000, ...options });
  const connection = { token: shop.token, accountId: shop.clientId, origin: ozon.url, counters: unpaced() };
  const adapter = new Ozon(connection);
  const [chats, claims] = [adapter.chats(), adapter.claims()];
  const state = { cursor: null, threads: [], unreadable: [] };
  const onUnreadable = (row) => state.unreadable.push(row);

  async function poll(open = []) {
    state.threads = [];
    shop.calls.length = 0;
    for await (const page of chats.changes({ cursor: state.cursor, from: daysAgo(7), open, onUnreadable })) {
      state.threads.push(...page.threads);
      state.cursor = JSON.parse(JSON.stringify(page.cursor));
    }
    return state.threads;
  }
  async function waiting(stored = new Map()) {
    const found = [];
    for await (const page of claims.waiting(stored, onUnreadable)) found.push(...page);
    return found;
  }
  function reshape(path, change) {
    checked = false;
    shop.reshape = (json, at) => (at === path ? change(json) : json);
  }
  function idle(count) {
    for (let made = 0; made < count; made++) {
      const chat = shop.chats.open({ text: "Есть?", createdAt: daysAgo(30) });
      shop.chats.write(chat, { text: "Да", from: "cabinet", createdAt: daysAgo(30) });
    }
  }
  return {
    ...{ shop, connection, adapter, chats, claims, state, poll, waiting, reshape, idle },
    callsTo: (path) => shop.calls.filter((call) => call.path === path).length,
    send: async (thread, text) => (await chats.reserveSend(refOf(thread)))(text),
    decide: async (claim, decision) => (await claims.reserveDecision(claim))(decision),
  };
}

const refOf = ({ externalId, messages }) => ({ externalId, address: {}, last: messages.at(-1) });
const idsOf = (cases) => cases.map(({ externalId }) => externalId);
const textsOf = ({ messages }) => messages.map(({ text }) => text);

describe("reading chats", () => {
  test.each(["schema", "examples"])("keeps ids, authors, types and pages, written as in the %s", async (chatFormat) => {
    const { shop, poll, chats, idle } = open({ chatFormat });
    idle(101);
    const createdAt = new Date();
    const chat = shop.chats.open({ text: "0", createdAt, orderId: "50000001-0001", productId: "9007199254740993" });
    shop.chats.write(chat, { text: "1", from: "cabinet", createdAt });
    shop.chats.write(chat, { text: "2", from: "marketplace", createdAt });
    shop.chats.write(chat, { text: "3", createdAt });

    const [thread, ...others] = await poll();
    expect(others).toEqual([]);
    expect(thread).toMatchObject({ closed: false, productId: "9007199254740993", order: { id: "50000001-0001" } });
    expect(thread.messages.map(({ author }) => author)).toEqual(["buyer", "seller", "marketplace", "buyer"]);
    const ids = thread.messages.map(({ externalId }) => BigInt(externalId));
    expect(ids.map((id) => id - ids[0])).toEqual([0n, 1n, 2n, 3n]);
    expect(ids[0]).toBeGreaterThan(2n ** 53n);

    // As a double, the next id equals the last.
    shop.chats.write(chat, { text: "4", createdAt });
    expect(textsOf((await poll())[0]).at(-1)).toBe("4");

    for (let count = 5; count < 130; count++) shop.chats.write(chat, { text: `${count}`, createdAt });
    const [whole] = await chats.look([refOf(thread)], null);
    expect(textsOf(whole)).toEqual(Array.from({ length: 130 }, (_, count) => `${count}`));
    expect(exchanges.at(-1).requestBody.from_message_id).toBe(ids[0] + 30n);

    chat.closed = true;
    expect(await poll([refOf(whole)])).toMatchObject([{ externalId: chat.id, closed: true }]);
  });

  test("reads no chat but a buyer's, and takes an unknown author for the marketplace", async () => {
    const { shop, poll, reshape, callsTo, state } = open();
    const [, , select] = ["support", "notification", "buyer", "buyer"].map((type) =>
      shop.chats.open({ type, text: "?" }),
    );
    reshape(LIST, (json) =>
      json.replace('"BUYER_SELLER"', '"Buyer_Seller_Select"').replace('"BUYER_SELLER"', '"BUYER_NEW"'),
    );
    expect(idsOf(await poll())).toEqual([select.id]);
    expect([callsTo(HISTORY), state.unreadable]).toEqual([1, []]);

    shop.chats.write(select, { text: "!", from: "marketplace" });
    reshape(HISTORY, (json) => json.replace('"Support"', '"ChatBot"'));
    expect((await poll()).find(({ externalId }) => externalId === select.id).messages[1].author).toBe("marketplace");
  });

  test("sees a message in a chat that somebody has opened in the cabinet", async () => {
    const { shop, poll, idle } = open();
    idle(3);
    expect(await poll()).toEqual([]);
    const [chat] = shop.chats.all();
    shop.chats.write(chat, { text: "А синие?" });
    shop.openedChats.set(chat.id, chat.messages.length);
    expect((await poll()).map(textsOf)).toEqual([["Есть?", "Да", "А синие?"]]);
  });

  describe.each([
    { messageIds: "rising", chatOrder: "latest_first" },
    { messageIds: "unordered", chatOrder: "oldest_first" },
  ])("with %j", (options) => {
    test("finds what waits among idle chats with one small call each, and news does not wait for that", async () => {
      const { shop, poll, idle, state, callsTo } = open(options);
      checked = false;
      const [opened, unread] = [40, 41].map((days) => shop.chats.open({ text: "0", createdAt: daysAgo(days) }));
      for (let count = 1; count < 15; count++) shop.chats.write(opened, { text: `${count}` });
      shop.openedChats.set(opened.id, opened.messages.length);
      shop.chats.write(unread, { text: "?" });
      const revived = shop.chats.open({ text: "Есть?", from: "cabinet", createdAt: daysAgo(42) });
      shop.chats.open({ text: "?" }).closed = true;
      idle(320);

      expect([idsOf(await poll()), callsTo(HISTORY)]).toEqual([[unread.id], 300]);
      expect(exchanges.at(-1).requestBody.limit).toBe(10);
      const fresh = shop.chats.open({ text: "?" });
      shop.chats.write(revived, { text: "А синие?" });
      for (const chat of [fresh, revived]) shop.openedChats.set(chat.id, chat.messages.length);
      const threads = await poll();
      expect(idsOf(threads.slice(0, 2)).sort()).toEqual([fresh.id, revived.id].sort());
      expect(threads.slice(2)).toMatchObject([{ externalId: opened.id, messages: { length: 15 } }]);
      expect(callsTo(HISTORY)).toBe(2 + 21 + 2);

      const { cursor } = state;
      expect([await poll(), state.cursor, shop.calls.length, callsTo(LIST)]).toEqual([[], cursor, 4, 4]);
      expect(JSON.stringify(cursor).length).toBeLessThan(325 * 15 + 100);

      const written = shop.chats.all().slice(4, 34);
      for (const chat of written) shop.chats.write(chat, { text: "А синие?" });
      expect(idsOf(await poll()).sort()).toEqual(written.map(({ id }) => id).sort());
    });

    test("bounds the calls of a shop whose list takes several polls", async () => {
      const { shop, poll, idle, callsTo } = open(options);
      checked = false;
      idle(6200);
      for (const chat of shop.chats.all()) chat.closed = true;
      await poll();
      const [unread, opened] = [shop.chats.all()[6100], shop.chats.all()[50]];
      for (const chat of [unread, opened])
        shop.chats.write(Object.assign(chat, { closed: false }), { text: "А синие?" });
      shop.openedChats.set(opened.id, opened.messages.length);

      const seen = idsOf(await poll());
      expect(seen).toContain(unread.id);
      expect(callsTo(LIST)).toBeLessThanOrEqual(32);
      seen.push(...idsOf(await poll()));
      expect(seen.sort()).toEqual([unread.id, opened.id].sort());
    });
  });

  test("forgets a chat that is no longer listed, and reads it again if it comes back", async () => {
    const { shop, poll, idle, reshape, state, callsTo } = open({ chatFormat: "examples" });
    idle(3);
    await poll();
    const remembered = () => state.cursor.chats.split(" ").length;
    reshape(LIST, () => '{"chats":[],"has_next":false}');
    await poll();
    expect(remembered()).toBe(3);
    reshape(LIST, (json) => JSON.stringify({ chats: JSON.parse(json).chats.slice(1) }));
    await poll();
    expect(remembered()).toBe(2);

    shop.reshape = undefined;
    shop.chats.write(shop.chats.all()[0], { text: "А синие?" });
    expect([(await poll()).map(textsOf), callsTo(HISTORY)]).toEqual([[["Есть?", "Да", "А синие?"]], 1]);
  });

  test("goes on from the chat at which it was throttled, and holds up no other call", async () => {
    const { shop, poll, state, callsTo, connection, adapter, waiting } = open();
    for (let count = 0; count < 5; count++) shop.chats.open({ text: "?" });
    shop.reshape = (json) => {
      if (callsTo(HISTORY) === 2) shop.blockedMethods.add(HISTORY);
      return json;
    };
    await expect(poll()).rejects.toMatchObject({ problem: "throttled" });
    const first = idsOf(state.threads);
    shop.reshape = undefined;
    expect([await adapter.answeredReviews(), await waiting()]).toEqual([[], []]);
    shop.blockedMethods.clear();
    connection.counters = unpaced();
    expect(first).toHaveLength(2);
    expect([...first, ...idsOf(await poll())].sort()).toEqual(
      shop.chats
        .all()
        .map(({ id }) => id)
        .sort(),
    );
  });

  test.each([1, 2])("gets past a cursor that is refused %i times", async (times) => {
    const { shop, poll, idle } = open();
    idle(150);
    const chat = shop.chats.open({ text: "?" });
    shop.refusedCursors = times;
    expect(idsOf(await poll())).toEqual([chat.id]);
  });

  test("says that every cursor is refused, and still gives the unread chats", async () => {
    const { shop, poll, idle, state } = open();
    idle(150);
    const chat = shop.chats.open({ text: "?" });
    shop.refusedCursors = Infinity;
    await expect(poll()).rejects.toMatchObject({ problem: "unavailable" });
    expect(idsOf(state.threads)).toEqual([chat.id]);
  });

  test("reads a chat again until its history is readable and has caught up with the list", async () => {
    const { shop, poll, reshape, state, chats } = open();
    const chat = shop.chats.open({ text: "Раз" });
    const [thread] = await poll();
    shop.chats.write(chat, { text: "Два" });

    reshape(HISTORY, (json) => json.replace('"data"', '"content"'));
    await poll();
    expect(state.unreadable).toMatchObject([{ field: "data" }]);
    expect(await chats.look([refOf(thread)], null)).toEqual([]);
    reshape(HISTORY, (json) => json.replace(/\{"message_id".*?\}\},/, ""));
    expect((await poll()).map(textsOf)).toEqual([["Раз"]]);
    shop.reshape = undefined;
    expect((await poll()).map(textsOf)).toEqual([["Раз", "Два"]]);
    expect(await poll()).toEqual([]);
  });

  test("gets past a chat that keeps failing", async () => {
    const { shop, poll, state } = open();
    await poll();
    const [broken, other] = ["Раз", "Два"].map((text) => shop.chats.open({ text, createdAt: daysAgo(-0.01) }));
    shop.reshape = (json, path) => {
      if (path === LIST) shop.fail({ on: "read", fault: "error_before" });
      return json;
    };
    await expect(poll()).rejects.toMatchObject({ problem: "unavailable" });
    expect([idsOf(await poll()), state.unreadable]).toMatchObject([[other.id], [{ id: broken.id }]]);
    shop.reshape = undefined;
    expect(idsOf(await poll())).toEqual([broken.id]);
  });

  test("reads a waiting thread that the list does not show, and closes one that is no more", async () => {
    const { shop, poll, reshape } = open();
    const chat = shop.chats.open({ text: "?" });
    const stored = refOf((await poll())[0]);
    shop.chats.write(chat, { text: "Да", from: "cabinet" });
    reshape(LIST, () => '{"chats":[],"has_next":false}');
    expect(await poll([stored, { ...stored, externalId: "removed" }])).toMatchObject([
      { externalId: chat.id, messages: [{}, { author: "seller" }] },
      { externalId: "removed", closed: true },
    ]);
  });
});

describe("Markdown", () => {
  test.each([
    ["**Срочно**, _где_ заказ\\?", "Срочно, где заказ?"],
    ["Для [ модели ](https://shop.invalid/1)?", "Для модели (https://shop.invalid/1)?"],
    ["Коробка 10*20*30, код a_b_c", "Коробка 10*20*30, код a_b_c"],
    ["3. *Крышка*\n- ручка\n> 5 см\n\n<b>", "3. Крышка\n- ручка\n> 5 см\n\n<b>"],
  ])("%j is read as %j", async (text, read) => {
    const { shop, poll } = open();
    shop.chats.open({ text });
    expect((await poll()).map(textsOf)).toEqual([[read]]);
  });

  test.each(["escaped", "as_sent"])("a sent text that comes back %s has the same words", async (sentMarkdown) => {
    const { shop, poll, send, chats } = open({ sentMarkdown });
    shop.chats.open({ text: "Как собрать?" });
    const [thread] = await poll();
    const text =
      "Здравствуйте!\n\n1. Возьмите полку 10*20*30 (арт. A_1_B).\n2. Нажмите *до щелчка* <Пуск> & [OK].\n# 3";
    expect(await send(thread, text)).toEqual({ outcome: "accepted", postedId: null });
    const [{ messages }] = await chats.look([refOf(thread)], null);
    expect(messages[1].author).toBe("seller");
    expect(isSameWording(messages[1].text, text)).toBe(true);
  });

  test("an image is fetched with the key, once moderators have passed it", async () => {
    const { shop, poll, chats } = open();
    const [message] = shop.chats.open({ text: "Скол", photos: 1 }).messages;
    shop.heldImages.set(message, "MODERATION");
    const [{ text, attachments }] = (await poll())[0].messages;
    expect([text, attachments]).toMatchObject(["Скол", [{ kind: "image" }]]);
    expect(await chats.download(attachments[0])).toEqual({ missing: "moderation" });
    shop.heldImages.set(message, "FAILED");
    expect(await chats.download(attachments[0])).toEqual({ missing: "refused" });
    shop.heldImages.clear();
    expect(await chats.download(attachments[0])).toMatchObject({ type: expect.stringMatching(/^image\//) });
    expect(exchanges.at(-1).headers["api-key"]).toBe(shop.token);
  });

  test("a buyer's link to any other origin or path is no attachment, and is never fetched", async () => {
    const elsewhere = await startOzon({ onExchange: (exchange) => exchanges.push(exchange) });
    const { shop, poll, chats, claims } = open();
    const links = [
      `${elsewhere.url}/v2/chat/file/a.jpg`,
      `${ozon.url.replace("//", "//user@")}/v2/chat/file/a.jpg`,
      ...["/v1/roles", "/v2/chat/files/a", "/v2/chat/file/../../../v1/roles", "/v2/chat/file/..%2F..%2Fread"].map(
        (path) => ozon.url + path,
      ),
    ];
    shop.chats.open({ text: links.map((link) => `![](${link})`).join(" ") });
    expect((await poll())[0].messages).toMatchObject([{ text: links.join(" "), attachments: [] }]);
    exchanges.length = 0;
    for (const ref of links) expect(await chats.download({ kind: "image", ref })).toEqual({ missing: "refused" });
    expect(await claims.download({ kind: "image", ref: links[0] })).toEqual({ missing: "refused" });
    await elsewhere.close();
    expect(exchanges).toEqual([]);
  });
});

describe("sending to a chat", () => {
  test.each([400, 403])("after 48 hours is refused with %i, which is no dead key", async (closedWindowStatus) => {
    const { shop, poll, send } = open({ closedWindowStatus });
    shop.chats.open({ text: "?", createdAt: daysAgo(3) });
    expect(await send((await poll())[0], "Да")).toMatchObject({ outcome: "refused", windowClosed: true });
  });

  test("is not sent on a plan that only reads, and a cheaper one cannot read", async () => {
    const { shop, poll, send } = open();
    shop.chats.open({ text: "?" });
    shop.chats.writable = false;
    const error = { problem: "plan", message: expect.stringContaining("Premium Plus or Premium Pro") };
    expect(await send((await poll())[0], "Да")).toMatchObject({ outcome: "not_sent", error });
    shop.chats.allowed = false;
    await expect(poll()).rejects.toMatchObject(error);
    expect(shop.chats.writes).toEqual([]);
  });

  test("is in doubt unless Ozon says success", async () => {
    const { shop, poll, send, reshape } = open();
    shop.chats.open({ text: "?" });
    reshape("/v1/chat/send/message", () => "{}");
    expect(await send((await poll())[0], "Да")).toEqual({ outcome: "unknown" });
  });

  test("takes a role that a shop connects without", async () => {
    const { shop, poll, connection } = open({
      roles: ["review", "question", "product", "posting", "returns", "finance"],
    });
    await expect(poll()).rejects.toMatchObject({ problem: "token" });
    expect(await ozonAccess({ ...connection, clientId: shop.clientId })).toMatchObject({
      canPublish: true,
      warnings: [],
    });
  });
});

describe("claims", () => {
  test("on FBO and FBS orders are decided only in the cabinet, within a reported 24 hours", async () => {
    const { shop, waiting, claims, decide } = open();
    const opened = shop.claims.open({ cabinetOnly: true, price: 1499.9, orderId: "50000001-0001" });
    const [claim] = await waiting();
    expect(claim).toMatchObject({
      ...{ waits: true, cabinetOnly: true, actions: [], orderId: "50000001-0001", reason: "Товар с браком" },
      price: { amount: 149_990, currency: "RUB" },
      deadline: { hours: 24, source: "reported" },
    });
    expect(await claims.look(claim)).toEqual({ seen: "present", claim });
    expect(await decide(claim, { action: "1001", comment: "" })).toMatchObject({ outcome: "refused" });
    expect(exchanges.filter(({ path }) => path.includes("action"))).toEqual([]);

    shop.claims.decideInCabinet(opened, "-1");
    expect([await waiting(), (await claims.look(claim)).claim.waits]).toEqual([[], false]);
  });

  test("of the two kinds stay apart under one number, and several units have no price", async () => {
    const { shop, waiting, reshape } = open();
    const [cabinet, rfbs] = [shop.claims.open({ cabinetOnly: true }), shop.claims.open({})];
    reshape("/v1/returns/list", (json) => json.replace(cabinet.id, rfbs.id).replace('"quantity":1', '"quantity":2'));
    const found = await waiting();
    expect(idsOf(found)).toEqual([`cabinet-${rfbs.id}`, rfbs.id]);
    expect(found[0].price).toBeNull();
  });

  test.each([{}, { rfbsGroups: "capitalised", rfbsPaging: "followed" }])(
    "on rFBS orders are decided stage by stage, with %j",
    async (options) => {
      const { shop, waiting, claims, decide, callsTo } = open(options);
      shop.claims.open({ text: "Скол", photos: 1 });
      const [claim] = await waiting();
      expect(claim).toMatchObject({ text: "Скол", cabinetOnly: false, deadline: null });
      expect(claim.actions).toMatchObject([
        { id: "1001", effect: "unknown", name: "Вернуть деньги без возврата товара" },
        { id: "1002", effect: "unknown" },
        { id: "1020", effect: "partial_refund", amount: { min: 100, max: 150_000 } },
        { id: "-1", effect: "refuse", comment: { required: true }, reasons: [{ id: "1" }, { id: "2" }] },
      ]);
      expect(await waiting(new Map([[claim.externalId, claim.stage]]))).toEqual([claim.externalId]);
      expect(callsTo("/v2/returns/rfbs/get")).toBe(1);

      const approval = { action: "1002", comment: "" };
      expect(await decide(claim, approval)).toMatchObject({ outcome: "accepted" });
      const [second] = await waiting(new Map([[claim.externalId, claim.stage]]));
      expect(second.actions.map(({ id }) => id)).toEqual(["1003", "-10"]);
      expect(claims.bearsOut(second, approval)).toBe(true);
      expect(await decide(claim, approval)).toMatchObject({ outcome: "refused" });

      const refusal = { action: "-10", comment: "Брака нет", reason: "1" };
      await decide(second, refusal);
      expect(shop.claims.writes.at(-1)).toMatchObject(refusal);
      const { claim: last } = await claims.look(claim);
      expect([last.waits, claims.bearsOut(last, refusal), claims.bearsOut(last, approval)]).toEqual([
        false,
        true,
        false,
      ]);
    },
  );

  test("are compensated in roubles, and neither a refund nor a withdrawal is taken for another decision", async () => {
    const { shop, waiting, claims, decide } = open();
    const [, refunded, withdrawn] = [{}, {}, {}].map((input) => shop.claims.open(input));
    const found = await waiting();
    const part = { action: "1020", comment: "", amount: 49_990 };
    await decide(found[0], part);
    expect(shop.claims.writes).toMatchObject([{ amount: 499.9 }]);
    shop.claims.decideInCabinet(refunded, "1001");
    withdrawn.withdrawn = true;

    const borneOut = [];
    for (const one of found) {
      const { claim } = await claims.look(one);
      borneOut.push(["1020", "1001", "-1"].filter((action) => claims.bearsOut(claim, { action, comment: "" })));
    }
    expect(borneOut).toEqual([["1020"], ["1001"], []]);
  });

  test("are the same as one object or in an array, and with wrapped or reordered actions", async () => {
    const { shop, waiting, claims, reshape } = open();
    shop.claims.open({});
    const [claim] = await waiting();
    reshape("/v2/returns/rfbs/list", (json) => JSON.stringify({ returns: JSON.parse(json).returns[0] }));
    expect(await waiting()).toEqual([claim]);
    reshape("/v2/returns/rfbs/get", (json) => {
      const { returns } = JSON.parse(json);
      const available_actions = returns.available_actions.reverse().map((action) => ({ action }));
      return JSON.stringify({ returns: [{ ...returns, available_actions }] });
    });
    expect(await claims.look(claim)).toEqual({ seen: "present", claim });
  });

  test("are unreadable, and not decided or gone, while the list and the claim disagree", async () => {
    const { shop, waiting, claims, reshape } = open();
    shop.claims.open({});
    const [claim] = await waiting();
    reshape("/v2/returns/rfbs/get", (json) => json.replace(/"state":\{.*?\}/, '"state":{"state":"Rejected"}'));
    expect(await claims.look(claim)).toEqual({ seen: "unreadable" });
    reshape("/v2/returns/rfbs/list", () => '{"returns":[]}');
    expect(await claims.look(claim)).toEqual({ seen: "unreadable" });
    expect(await claims.look({ ...claim, externalId: "404" })).toEqual({ seen: "gone" });
  });

  test("come from whichever list the key may read", async () => {
    const { shop, waiting } = open();
    for (const cabinetOnly of [true, false]) shop.claims.open({ cabinetOnly });
    shop.deniedMethods.add("/v1/returns/list");
    expect(await waiting()).toMatchObject([{ cabinetOnly: false }]);
    shop.deniedMethods.add("/v2/returns/rfbs/list");
    await expect(waiting()).rejects.toMatchObject({ problem: "token" });
    shop.deniedMethods.delete("/v1/returns/list");
    expect(await waiting()).toMatchObject([{ cabinetOnly: true }]);
  });

  test("are no returns in the sales while they wait", async () => {
    const { shop, adapter } = open();
    const opened = [true, false].map((cabinetOnly) => shop.claims.open({ cabinetOnly, createdAt: daysAgo(2) }));
    async function returns() {
      const { read, lines } = feedReader(() => adapter, daysAgo(6));
      for (const feed of ["returns", "rfbs_returns"]) await read(feed);
      return lines("return").map(({ orderId }) => orderId);
    }
    expect(await returns()).toEqual([]);
    for (const claim of opened) shop.claims.decideInCabinet(claim, "1001");
    expect(await returns()).toEqual(opened.map(({ orderId }) => orderId));
  });
});
