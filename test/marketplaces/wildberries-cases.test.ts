import { range } from "es-toolkit";
import { afterAll, describe, expect, it } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { MarketplaceClock } from "../../src/marketplaces/clock.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { expectNoDepartures, specCheck } from "../sandbox/spec-check.ts";
import { daysAgo, openCases, rowsOf } from "../support/cases.ts";

const spec = await specCheck("wildberries");
const checked = await startWildberries({ onExchange: spec.onExchange });
/** For responses that are spoilt on purpose, and for requests that are. */
const unchecked = await startWildberries();
afterAll(() => Promise.all([checked.close(), unchecked.close()]));
expectNoDepartures(() => spec.problems.splice(0));

const open = (options = {}, server = checked) => openCases(server, "wildberries", options);
const callsTo = (shop, name) => shop.calls.filter(({ path }) => path.endsWith(`/${name}`));
const minutesAgo = (minutes) => daysAgo(minutes / 1440);

async function withChat(options = {}, server = checked) {
  const cases = await open(options, server);
  const chat = cases.shop.chats.open({ text: "Какой объём?" });
  await cases.poll();
  return { ...cases, chat };
}

async function withClaim(fields = {}, options = {}, server = checked) {
  const cases = await open(options, server);
  const opened = cases.shop.claims.open({ text: "Треснула ручка", ...fields });
  const [claim] = await cases.claims();
  return { ...cases, opened, claim };
}

describe.each([false, true])("the feed, with an inclusive `next`: %s", (nextIsInclusive) => {
  it.each(["works", "ignored", "refused"])("replays no old thread when a chosen start %s", async (chosenStart) => {
    const { shop, stored, poll, said, news } = await open({ nextIsInclusive, chosenStart, eventsPage: 3 });
    for (const n of range(7)) shop.chats.open({ text: "Давний вопрос", createdAt: daysAgo(330 - n) });
    const chats = range(7).map((n) => shop.chats.open({ text: `Вопрос ${n}`, createdAt: daysAgo(9 - n) }));
    await poll();
    expect([...stored.threads.keys()]).toEqual(chats.map(({ id }) => id));

    shop.calls.length = 0;
    shop.chats.write(chats[0], { text: "Вы тут?" });
    await poll();
    expect(said(chats[0])).toEqual(["buyer: Вопрос 0", "buyer: Вы тут?"]);
    expect(shop.calls.length).toBeLessThanOrEqual(7);
    shop.chats.write(chats[1], { text: "Уже не нужно" });
    expect(await news(chats[1])).toMatchObject([{ text: "Уже не нужно" }]);
  });

  it("loses no event when a page ends among events of one time", async () => {
    const { shop, stored, poll } = await open({ nextIsInclusive, eventsShareTimes: true, eventsPage: 3 });
    const times = [daysAgo(3), daysAgo(2), daysAgo(1)];
    for (const n of [0, 0, 1, 1, 1, 2, 2]) shop.chats.open({ text: "Вопрос", createdAt: times[n] });
    await poll();
    expect(stored.threads.size).toBe(7);
  });

  it("spends one call on 1,000 idle chats, and keeps its cursor over an empty page", async () => {
    const { shop, stored, poll } = await open({ nextIsInclusive }, unchecked);
    for (const _ of range(1000)) shop.chats.open({ text: "Вопрос", createdAt: daysAgo(1) });
    await poll();
    const { cursor } = stored;
    shop.calls.length = 0;
    await poll();
    expect([stored.threads.size, shop.calls.length, stored.cursor]).toEqual([1000, 1, cursor]);
  });
});

describe("the feed", () => {
  it("marks a replay as partial until its end, where a thread turns out to be answered", async () => {
    const { shop, stored, poll, waitingThreads } = await open({ eventsPage: 2 });
    const [chat] = range(3).map(() => shop.chats.open({ text: "Вопрос", createdAt: daysAgo(2) }));
    shop.chats.write(chat, { text: "Ответ", from: "cabinet", createdAt: daysAgo(1) });
    await poll({ pages: 1 });
    expect(stored.partial).toBe(true);
    await poll();
    expect(stored.partial).toBe(false);
    expect(waitingThreads().map(({ externalId }) => externalId)).not.toContain(chat.id);
  });

  it("finds a late event behind the place where a poll was cut short", async () => {
    const { shop, chat, poll, said, reserveSend } = await withChat({ eventsPage: 2 });
    shop.readLagMs = 60_000;
    await (await reserveSend(chat))("300 мл");
    for (const _ of range(5)) shop.chats.open({ text: "Вопрос" });
    await poll({ pages: 1 });
    shop.readLagMs = 0;
    await poll();
    await poll();
    expect(said(chat)).toEqual(["buyer: Какой объём?", "seller: 300 мл"]);
  });

  it("judges what is too recent to pass by Wildberries' clock, not by one that runs ahead", async () => {
    const { shop, stored, connect, poll } = await open();
    shop.clockLagMs = 3_600_000;
    const { messages } = shop.chats.open({ text: "Вопрос", createdAt: minutesAgo(61) });
    await poll({ adapter: connect({ clock: new MarketplaceClock() }) });
    expect(stored.cursor.settled ?? 0).toBeLessThan(+messages[0].createdAt);
  });

  it("does not move its cursor back when the feed starts again from its beginning", async () => {
    const { shop, stored, poll } = await open({ chosenStart: "ignored", eventsPage: 2 });
    for (const n of range(5)) shop.chats.open({ text: "Вопрос", createdAt: daysAgo(9 - n) });
    const settled = +daysAgo(1);
    stored.cursor = { settled };
    await poll();
    expect(stored.cursor).toEqual({ settled });
  });

  it("does not take a 200 with errors for an empty page", async () => {
    const { shop, poll } = await withChat({}, unchecked);
    shop.reshape = () => JSON.stringify({ result: { next: 0, totalEvents: 0, events: [] }, errors: ["timeout"] });
    await expect(poll()).rejects.toMatchObject({ problem: "unavailable" });
  });

  it("reports an unreadable event, vouches for no look at its thread, and reads it once it can", async () => {
    const { shop, unreadable, poll, said, news } = await open({}, unchecked);
    const [chat, other] = range(2).map(() => shop.chats.open({ text: "Вопрос", createdAt: minutesAgo(90) }));
    await poll();
    shop.chats.write(chat, { text: "Вы тут?", createdAt: minutesAgo(60) });
    shop.reshape = (json) => json.replaceAll('"text":"Вы тут?"', '"body":"Вы тут?"');
    await poll();
    expect(unreadable[0]).toMatchObject({ id: expect.any(String), field: "message.text" });
    expect([await news(chat), await news(other)]).toEqual([undefined, []]);
    shop.reshape = undefined;
    await poll();
    expect(said(chat)).toEqual(["buyer: Вопрос", "buyer: Вы тут?"]);
  });

  it("tells a reply typed in the cabinet, and takes a seller's empty event for no reply", async () => {
    const { shop, chat, news } = await withChat();
    shop.chats.write(chat, { from: "cabinet" });
    shop.chats.write(chat, { text: "300 мл", from: "cabinet" });
    expect(await news(chat)).toMatchObject([{ text: "300 мл", fromCabinet: true }]);
  });

  it("reads the order's size and price, and the buyer's name", async () => {
    const { shop, poll, thread } = await open();
    const chat = shop.chats.open({ text: "Вопрос", productId: "123", orderId: "a1.0.0", buyerName: "Алёна" });
    shop.reshape = (json) => json.replaceAll('"size":"0"', '"size":"48","price":500,"priceCurrency":"RUB"');
    await poll();
    const order = { id: "a1.0.0", size: "48", price: { amount: 50_000, currency: "RUB" } };
    expect(thread(chat)).toMatchObject({ productId: "123", buyerName: "Алёна", order });
  });
});

describe("a chat's signature", () => {
  async function revived(options) {
    const cases = await open(options);
    const chat = cases.shop.chats.open({ text: "Давний вопрос", productId: "123", createdAt: daysAgo(300) });
    await cases.poll();
    cases.shop.chats.write(chat, { text: "Снова я" });
    await cases.poll();
    return { ...cases, chat };
  }

  it("comes from a new chat's event, so an empty chat list stops nothing", async () => {
    const { shop, chat, reserveSend } = await withChat({ chatList: "empty" });
    expect(await (await reserveSend(chat))("300 мл")).toMatchObject({ outcome: "accepted" });
    expect(callsTo(shop, "chats")).toEqual([]);
  });

  it("comes from the list, with the product, when the chat's first event is long past", async () => {
    const { shop, chat, thread, poll, reserveSend } = await revived();
    await poll();
    expect(thread(chat).productId).toBe("123");
    expect(await (await reserveSend(chat))("Слушаем")).toMatchObject({ outcome: "accepted" });
    expect(callsTo(shop, "chats")).toHaveLength(1);
  });

  it("may be nowhere, and then the thread is shown but no send is tried", async () => {
    const { shop, chat, said, reserveSend } = await revived({ chatList: "empty" });
    expect(said(chat)).toEqual(["buyer: Снова я"]);
    expect(await (await reserveSend(chat))("Слушаем")).toMatchObject({ outcome: "refused" });
    expect(callsTo(shop, "message")).toEqual([]);
  });

  it.each([
    ["whole", "accepted", 1],
    ["empty", "refused", 0],
  ])(
    "once expired, is reloaded by the next attempt: from a list that is %s, it is %s",
    async (chatList, outcome, sent) => {
      const { shop, chat, connect, reserveSend } = await withChat({ signsExpire: true, chatList });
      shop.chats.write(chat, { text: "Вы тут?" });
      const counters = createCounters();
      const attempt = async () => (await reserveSend(chat, connect({ counters })))("300 мл");
      expect(await attempt()).toMatchObject({ outcome: "not_sent", error: { needsOwner: false } });
      expect(callsTo(shop, "message")).toHaveLength(1);
      expect(await attempt()).toMatchObject({ outcome });
      expect([callsTo(shop, "message").length, shop.chats.writes.length]).toEqual([2, sent]);
    },
  );
});

describe("a send", () => {
  it("is in doubt after a 200 with errors", async () => {
    const { shop, chat, reserveSend } = await withChat();
    shop.reshape = (json) => json.replace('"errors":[]', '"errors":["failed"]');
    expect(await (await reserveSend(chat))("300 мл")).toEqual({ outcome: "unknown" });
  });

  it("takes 1,000 characters and no more", async () => {
    const { chat, reserveSend } = await withChat({}, unchecked);
    expect(await (await reserveSend(chat))("я".repeat(1001))).toMatchObject({ outcome: "refused" });
    expect(await (await reserveSend(chat))("я".repeat(1000))).toMatchObject({ outcome: "accepted" });
  });

  it.runIf(spec.enabled)("has its form checked against the document", async () => {
    const { chat, reserveSend } = await withChat();
    await (await reserveSend(chat))("я".repeat(1001));
    expect(spec.problems.splice(0)).toEqual([expect.stringContaining("message must NOT have more than 1000")]);
  });

  it("is refused by the stand-in unless it is multipart", async () => {
    const { shop, chat, thread } = await withChat({}, unchecked);
    const response = await fetch(`${unchecked.url}/api/v1/seller/message`, {
      method: "POST",
      headers: { authorization: shop.token, "content-type": "application/json" },
      body: JSON.stringify({ ...thread(chat).address, message: "300 мл" }),
    });
    expect([response.status, shop.chats.writes]).toEqual([400, []]);
  });
});

describe("a token", () => {
  it.each([{ categories: ["feedbacks"] }, { tokenKind: "base" }, { tokenKind: "test" }])(
    "of %o connects, and is refused for chats and claims without a call",
    async (options) => {
      const { shop, poll, claims } = await open(options);
      await expect(poll()).rejects.toMatchObject({ problem: "token" });
      await expect(claims()).rejects.toMatchObject({ problem: "token" });
      expect(shop.calls).toEqual([]);
    },
  );

  it.each([
    ["chats", "poll", "claims"],
    ["returns", "claims", "poll"],
  ])("with the category %s alone reads only that", async (category, allowed, refused) => {
    const cases = await open({ categories: ["feedbacks", category] });
    await expect(cases[refused]()).rejects.toMatchObject({ problem: "token" });
    await expect(cases[allowed]()).resolves.toBeDefined();
  });

  it("that is read-only reads both, and tries no write", async () => {
    const { shop, chat, claims, reserveSend, reserveDecision } = await withChat({ readOnly: true });
    shop.claims.open({ text: "Треснула ручка" });
    const [claim] = await claims();
    const notSent = { outcome: "not_sent", error: { problem: "token" } };
    expect(await (await reserveSend(chat))("300 мл")).toMatchObject(notSent);
    expect(await (await reserveDecision(claim))({ action: "reject1", comment: "" })).toMatchObject(notSent);
    expect(shop.calls.filter(({ method }) => method !== "GET")).toEqual([]);
  });

  it("that is throttled on chats and claims still reads reviews at once", async () => {
    const { shop, chat, connect, claims, reserveSend } = await withChat();
    shop.claims.open({ text: "Треснула ручка" });
    const [claim] = await claims();
    const counters = createCounters();
    const adapter = connect({ counters });
    shop.fail({ on: "write", fault: "throttle", times: 2 });
    await (await reserveSend(chat, adapter))("300 мл");
    await (await adapter.claims().reserveDecision(claim))({ action: "reject1", comment: "" });

    const waits = [];
    const get = async (key) => {
      const found = await counters.get(key);
      if (found.count > 0) waits.push(key);
      return found;
    };
    const window = { from: null, recentFrom: null, archivedRatings: false };
    const watched = { get, add: counters.add.bind(counters), clear: counters.clear.bind(counters) };
    await rowsOf(connect({ counters: watched }).waiting("review", window));
    expect([shop.calls.slice(-3).map(({ status }) => status), waits]).toEqual([[429, 429, 200], []]);
  });
});

describe("attachments", () => {
  it.each([
    ["in_moderation", "moderation"],
    ["refused", "refused"],
  ])("of a chat that are %s are missing for %s", async (chatFiles, missing) => {
    const { shop, chat, connect, news } = await withChat({ chatFiles });
    shop.chats.write(chat, { photos: 1 });
    const [{ attachments }] = await news(chat);
    expect(await connect().chats().download(attachments[0])).toEqual({ missing });
  });

  it("have ids that cannot name another method", async () => {
    const { shop, connect } = await open({}, unchecked);
    for (const ref of ["id:..", "id:../chats"]) {
      expect(await connect().chats().download({ kind: "file", ref })).toEqual({ missing: expect.any(String) });
    }
    expect(shop.calls.map(({ path }) => path)).toEqual(["/api/v1/seller/download/..%2Fchats"]);
  });
});

describe("claims", () => {
  it("have Moscow's time with no zone, links with no scheme, and no deadline", async () => {
    const { shop, claims } = await open();
    shop.claims.open({ photos: 1 });
    shop.reshape = (json) => json.replace(/"dt":"[^"]+"/, '"dt":"2027-01-02T01:30:00.245611"');
    expect(await claims()).toMatchObject([
      {
        createdAt: new Date("2027-01-01T22:30:00.245Z"),
        deadline: null,
        attachments: [{ kind: "image", ref: expect.stringMatching(/^\/\//) }],
      },
    ]);
  });

  it.each([
    ["933", { amount: 150_000, currency: "BYN" }],
    ["051", { amount: 150_000, currency: "AMD" }],
    ["999", null],
  ])("in currency %s are not priced in roubles", async (code, price) => {
    const { shop, claims } = await withClaim();
    shop.reshape = (json) => json.replace('"currency_code":"643"', `"currency_code":"${code}"`);
    expect(await claims()).toMatchObject([{ price }]);
  });

  it("are read past one page", async () => {
    const { shop, claims } = await open({}, unchecked);
    for (const _ of range(201)) shop.claims.open({});
    expect(new Set((await claims()).map(({ externalId }) => externalId)).size).toBe(201);
  });

  it("offer only their own actions, and claim no effect for one that is not known", async () => {
    const { claim } = await withClaim({ actions: ["rejectcustom", "swap1", "autorefund1"] });
    expect(claim.actions).toMatchObject([
      { id: "autorefund1", effect: "refund_buyer_keeps" },
      { id: "rejectcustom", effect: "refuse", comment: { required: true, min: 10, max: 1000 } },
      { id: "swap1", effect: "unknown", name: "swap1" },
    ]);
    expect((await withClaim({ actions: [] })).claim).toMatchObject({ waits: true, cabinetOnly: true });
  });

  it("tell each kind of refund from the others, and our refusal's words from a colleague's", async () => {
    const decisions = [
      ...["approve1", "approve2", "autorefund1"].map((action) => ({ action, comment: "" })),
      ...["На фото нет брака.", "Срок возврата истёк."].map((comment) => ({ action: "rejectcustom", comment })),
    ];
    for (const decision of decisions) {
      const { claim, connect, lookAtClaim, reserveDecision } = await withClaim();
      await (await reserveDecision(claim))(decision);
      const decided = (await lookAtClaim(claim)).claim;
      expect(decided.waits).toBe(false);
      expect(decisions.filter((one) => connect().claims().bearsOut(decided, one))).toEqual([decision]);
    }
  });

  it.each([
    ["refused", "refused"],
    ["ignored", "accepted"],
  ])("keep the cabinet's decision when a second is %s", async (repeatedDecision, outcome) => {
    const { shop, opened, claim, connect, lookAtClaim, reserveDecision } = await withClaim({}, { repeatedDecision });
    shop.claims.decideInCabinet(opened, "approve2");
    const decision = { action: "autorefund1", comment: "" };
    expect(await (await reserveDecision(claim))(decision)).toMatchObject({ outcome });
    const decided = (await lookAtClaim(claim)).claim;
    expect(connect().claims().bearsOut(decided, decision)).toBe(false);
  });

  it.each(["archived", "waiting"])("for a shop take two steps, and are %s in between", async (awaitingReceipt) => {
    const cases = await withClaim({ actions: ["approvecc1", "rejectcustom"] }, { awaitingReceipt });
    const { claim, connect, claims, lookAtClaim, reserveDecision } = cases;
    const { bearsOut } = connect().claims();
    const approval = { action: "approvecc1", comment: "Ждём вас с 10 до 19." };
    const receipt = { action: "confirmreturngoodcc1", comment: "" };

    await (await reserveDecision(claim))(approval);
    const approved = (await lookAtClaim(claim)).claim;
    expect(approved).toMatchObject({ waits: true, actions: [{ effect: "confirm_receipt" }] });
    expect(approved.stage).not.toBe(claim.stage);
    expect([bearsOut(approved, approval), bearsOut(approved, receipt)]).toEqual([true, false]);
    expect(await claims(new Map([[claim.externalId, approved.stage]]))).toEqual([approved]);

    await (await reserveDecision(approved))(receipt);
    const received = (await lookAtClaim(claim)).claim;
    expect([received.waits, bearsOut(received, receipt)]).toEqual([false, true]);
  });

  it("that pass 14 days are not taken for withdrawn", async () => {
    const { opened, claim, claims, lookAtClaim } = await withClaim({ createdAt: daysAgo(13.9) });
    opened.createdAt = daysAgo(14.1);
    expect([await claims(), await lookAtClaim(claim)]).toEqual([[], { seen: "gone" }]);
  });

  it("with an unknown status are reported, and are neither decided nor gone", async () => {
    const { shop, claim, unreadable, claims, lookAtClaim } = await withClaim();
    shop.reshape = (json) => json.replace('"status":0', '"status":7');
    expect([await claims(), await lookAtClaim(claim)]).toEqual([[], { seen: "unreadable" }]);
    expect(unreadable).toMatchObject([{ id: claim.externalId, field: "status" }]);
  });
});
