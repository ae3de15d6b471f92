import { pick, range } from "es-toolkit";
import { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { LARGEST_ATTACHMENT_BYTES } from "../../src/domain/cases/case.ts";
import { fitDecision } from "../../src/domain/claims/claim.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { expectNoDepartures } from "../sandbox/spec-check.ts";
import { daysAgo, openCases, rowsOf } from "../support/cases.ts";
import { startCheckedMarketplaces } from "../support/marketplaces.ts";
import { unpaced } from "../support/sales-feeds.ts";

const WITH_CASES = [
  // One a line.
  "wildberries",
  "yandex_market",
  "ozon",
];

let servers;
beforeAll(async () => {
  servers = await startCheckedMarketplaces(WITH_CASES);
});
afterAll(() => servers.close());
expectNoDepartures(() => servers.takeSpecProblems());

const NO_RIGHT = { problem: expect.stringMatching(/^(token|plan)$/) };

/** A fault, the outcome that it must be given, and how many writes reach the shop and take effect there. */
const WRITE_FAULTS = [
  ["throttle", "not_sent", 0, 0],
  ["refuse", "refused", 0, 0],
  ["error_before", "unknown", 0, 0],
  ["error_after", "unknown", 1, 1],
  ["disconnect_after", "unknown", 1, 1],
  ["false_success", "accepted", 1, 0],
];

const termsOf = (claim) => pick(claim, ["waits", "stage", "text", "reason", "price", "actions", "cabinetOnly"]);

/** A valid decision for the first action whose effect has this word. */
function decisionTo(effect, { actions }) {
  const action = actions.find((one) => one.effect.includes(effect));
  const comment = action.comment ? "На фото нет следов брака." : "";
  return fitDecision(actions, {
    action: action.id,
    comment,
    reason: action.reasons[0]?.id,
    amount: action.amount?.min,
  });
}

async function serve(handler) {
  const requests = [];
  const server = await listen(
    new Hono().all("*", (c) => {
      requests.push(c.req.path);
      return handler(c);
    }),
  );
  onTestFinished(() => server.close());
  return { url: server.url, requests };
}

describe.each(WITH_CASES)("the %s adapter", (name) => {
  const open = (options) => openCases(servers[name], name, options);

  async function withChat(fields = {}) {
    const cases = await open();
    const chat = cases.shop.chats.open({ text: "Какой объём?", ...fields });
    await cases.poll();
    return { ...cases, chat };
  }

  async function withClaim(fields = {}) {
    const cases = await open();
    const opened = cases.shop.claims.open({ text: "Треснула ручка", ...fields });
    const [claim] = await cases.claims();
    return { ...cases, opened, claim };
  }

  describe("polling chats", () => {
    it("gives a page even when there are no chats, and then finds the first one", async () => {
      const { shop, poll, said } = await open();
      expect(await poll({ pages: 1 })).toBe(false);
      const chat = shop.chats.open({ text: "Здравствуйте" });
      await poll();
      await poll();
      expect(said(chat)).toEqual(["buyer: Здравствуйте"]);
    });

    it("starts from the threads that wait, each with its history, and leaves out one that is too old", async () => {
      const { shop, stored, poll, thread, said, waitingThreads } = await open();
      const stale = shop.chats.open({ text: "Давний вопрос", createdAt: daysAgo(12) });
      const waiting = shop.chats.open({ text: "Какой объём?", createdAt: daysAgo(11) });
      shop.chats.write(waiting, { text: "300 мл", from: "cabinet", createdAt: daysAgo(11) });
      const answered = shop.chats.open({ text: "Есть синяя?", createdAt: daysAgo(2) });
      shop.chats.write(answered, { text: "Есть", from: "cabinet", createdAt: daysAgo(2) });
      const last = shop.chats.write(waiting, { text: "А высота?", createdAt: daysAgo(1) });

      await poll();
      expect(stored.partial).toBe(false);
      expect(waitingThreads()).toMatchObject([{ externalId: waiting.id, type: "buyer" }]);
      expect(said(waiting)).toEqual(["buyer: Какой объём?", "seller: 300 мл", "buyer: А высота?"]);
      expect(Math.abs(thread(waiting).messages.at(-1).sentAt - last.createdAt)).toBeLessThan(1000);
      expect(thread(stale)).toBeUndefined();
    });

    it("gives a burst whole and in order, and nothing twice", async () => {
      const { shop, chat, poll, said } = await withChat();
      const burst = ["И ещё", "И ещё", "Можно мыть в машине?"];
      for (const text of burst) shop.chats.write(chat, { text });
      await poll();
      await poll();
      expect(said(chat)).toEqual(["Какой объём?", ...burst].map((text) => `buyer: ${text}`));
    });

    it("reports a colleague's reply, and the buyer's return after it", async () => {
      const { shop, chat, poll, said, waitingThreads } = await withChat();
      shop.chats.write(chat, { text: "300 мл", from: "cabinet" });
      await poll();
      await poll();
      expect(waitingThreads()).toEqual([]);
      shop.chats.write(chat, { text: "А высота?" });
      await poll();
      await poll();
      expect(said(chat)).toEqual(["buyer: Какой объём?", "seller: 300 мл", "buyer: А высота?"]);
    });

    it("gives its history to a thread that was answered before the first poll and comes back to life", async () => {
      const { shop, poll, said } = await open();
      const chat = shop.chats.open({ text: "Какой объём?", createdAt: daysAgo(3) });
      shop.chats.write(chat, { text: "300 мл", from: "cabinet", createdAt: daysAgo(3) });
      await poll();
      shop.chats.write(chat, { text: "А высота?" });
      await poll();
      await poll();
      expect(said(chat)).toEqual(["buyer: Какой объём?", "seller: 300 мл", "buyer: А высота?"]);
    });

    it("takes the marketplace's word for neither the buyer's nor the seller's", async () => {
      const { shop, chat, news } = await withChat();
      shop.chats.write(chat, { text: "Заказ доставлен", from: "marketplace" });
      expect(await news(chat)).toMatchObject([{ author: "marketplace", text: "Заказ доставлен" }]);
    });

    it("never gives a chat with support or a notification, nor a dispute as a buyer's chat", async () => {
      const { shop, stored, poll } = await open();
      shop.chats.open({ type: "support", text: "Чем помочь?", from: "marketplace" });
      shop.chats.open({ type: "notification", text: "Новые тарифы", from: "marketplace" });
      const dispute = shop.chats.open({ type: "dispute", text: "Не согласен" });
      await poll();
      await poll();
      const others = [...stored.threads.values()].filter(
        (one) => one.externalId !== dispute.id || one.type !== "dispute",
      );
      expect(others).toEqual([]);
    });

    it("loses nothing to a fault in the middle of a poll", async () => {
      const { shop, chat, poll, said } = await withChat();
      const other = shop.chats.open({ text: "Есть синяя?" });
      shop.chats.write(chat, { text: "А высота?" });
      shop.reshape = (json) => {
        shop.fail({ on: "read", fault: "error_before", times: 100 });
        return json;
      };
      await expect(poll()).rejects.toMatchObject({ problem: "unavailable" });
      shop.reshape = undefined;
      shop.clearFaults();
      await poll();
      await poll();
      expect([said(chat), said(other)]).toEqual([["buyer: Какой объём?", "buyer: А высота?"], ["buyer: Есть синяя?"]]);
    });

    it("gets through a big shop's first poll even if each try stores one page", async () => {
      const { shop, stored, connect, poll, waitingThreads } = await open();
      const adapter = connect({ counters: unpaced() });
      for (const n of range(110)) shop.chats.open({ text: `Вопрос ${n}` });
      for (let tries = 0; tries < 120 && waitingThreads().length < 110; tries++) await poll({ pages: 1, adapter });
      expect(waitingThreads()).toHaveLength(110);
      await poll();
      expect(stored.partial).toBe(false);
      expect(waitingThreads().flatMap(({ messages }) => messages)).toHaveLength(110);
    });
  });

  describe("answering a chat", () => {
    it("sends once, and reads back the very words", async () => {
      const { shop, chat, news, reserveSend } = await withChat();
      const text = 'Объём — 300 мл (±5%), модель "Утро_2".\nРазмер 8*9 см & вес < 1 кг!';
      expect(await news(chat)).toEqual([]);
      expect(await (await reserveSend(chat))(text)).toMatchObject({ outcome: "accepted" });
      expect(shop.chats.writes).toEqual([{ chatId: chat.id, text }]);
      const [message, ...more] = await news(chat);
      expect([message, more]).toMatchObject([{ author: "seller", text }, []]);
      expect(message.fromCabinet).toBeFalsy();
    });

    it("sees what the buyer and a colleague wrote since the last poll, in that thread alone", async () => {
      const { shop, chat, news } = await withChat();
      shop.chats.write(chat, { text: "Уже не нужно" });
      shop.chats.open({ text: "Другой покупатель" });
      shop.chats.write(chat, { text: "Хорошо", from: "cabinet" });
      expect(await news(chat)).toMatchObject([
        { author: "buyer", text: "Уже не нужно" },
        { author: "seller", text: "Хорошо" },
      ]);
    });

    it("finds a message that shows up after a later one was stored", async () => {
      const { shop, chat, poll, said, news, reserveSend } = await withChat();
      shop.readLagMs = 60_000;
      await (await reserveSend(chat))("300 мл");
      shop.chats.write(chat, { text: "Вы тут?" });
      await poll();
      await poll();
      expect(said(chat)).toEqual(["buyer: Какой объём?", "buyer: Вы тут?"]);
      expect(await news(chat)).toEqual([]);
      shop.readLagMs = 0;
      expect(await news(chat)).toMatchObject([{ author: "seller", text: "300 мл" }]);
    });

    it("does not take a look that failed for a thread with no news", async () => {
      const { shop, chat, news } = await withChat();
      shop.fail({ on: "read", fault: "error_before", times: 100 });
      expect(await news(chat).catch(() => undefined)).toBeUndefined();
    });

    it.each(WRITE_FAULTS)("calls a send that meets %s %s", async (fault, outcome, writes, shown) => {
      const { shop, chat, news, reserveSend } = await withChat();
      const send = await reserveSend(chat);
      shop.fail({ on: "write", fault });
      shop.calls.length = 0;
      expect(await send("300 мл")).toMatchObject({ outcome });
      expect(shop.calls).toHaveLength(1);
      expect(shop.chats.writes).toHaveLength(writes);
      expect(await news(chat)).toHaveLength(shown);
    });

    it("is refused by a chat that has been closed", async () => {
      const { chat, reserveSend } = await withChat();
      const send = await reserveSend(chat);
      chat.closed = true;
      expect(await send("300 мл")).toMatchObject({ outcome: "refused" });
      expect(chat.messages).toHaveLength(1);
    });
  });

  describe("claims", () => {
    it("lists a claim with its words, price and product, and reads it alone with the same terms", async () => {
      const { shop, connect, claims, lookAtClaim } = await open();
      const product = shop.addProduct({ title: "Чайник" });
      shop.addReview({ rating: 1, text: "Течёт", productId: product.id });
      const window = { from: null, recentFrom: null, archivedRatings: false };
      const [review] = await rowsOf(connect().waiting("review", window));
      const createdAt = daysAgo(0.5);
      // Ozon gives this price in whole roubles.
      const amount = name === "ozon" ? 149_900 : 149_990;
      shop.claims.open({ text: "Треснула ручка", productId: product.id, price: amount / 100, createdAt });

      const [claim, ...others] = await claims();
      expect(others).toEqual([]);
      expect(claim).toMatchObject({
        waits: true,
        cabinetOnly: false,
        text: "Треснула ручка",
        price: { amount, currency: "RUB" },
        productId: review.productId,
      });
      expect(Math.abs(claim.createdAt - createdAt)).toBeLessThan(1000);
      expect(termsOf((await lookAtClaim(claim)).claim)).toEqual(termsOf(claim));

      const [again] = await claims(new Map([[claim.externalId, claim.stage]]));
      expect(again.externalId ?? again).toBe(claim.externalId);
    });

    it.each([
      ["refund", "refuse"],
      ["refuse", "refund"],
    ])("decides to %s once, and tells that from a decision to %s when it shows", async (effect, opposite) => {
      const { shop, opened, claim, connect, lookAtClaim, reserveDecision } = await withClaim();
      const decision = decisionTo(effect, claim);
      shop.readLagMs = 60_000;
      expect(await (await reserveDecision(claim))(decision)).toMatchObject({ outcome: "accepted" });
      expect(shop.claims.writes).toMatchObject([
        { claimId: opened.id, action: decision.action, comment: decision.comment },
      ]);
      expect((await lookAtClaim(claim)).claim).toMatchObject({ waits: true, stage: claim.stage });

      shop.readLagMs = 0;
      const decided = (await lookAtClaim(claim)).claim;
      expect(decided.stage).not.toBe(claim.stage);
      expect(connect().claims().bearsOut(decided, decision)).toBe(true);
      expect(connect().claims().bearsOut(decided, decisionTo(opposite, claim))).toBe(false);
    });

    it("sees a decision made in the cabinet, and does not take it for another", async () => {
      const { shop, opened, claim, connect, claims, lookAtClaim } = await withClaim();
      shop.claims.decideInCabinet(opened, decisionTo("refuse", claim).action);
      expect(await claims(new Map([[claim.externalId, claim.stage]]))).toEqual([]);
      const decided = (await lookAtClaim(claim)).claim;
      expect(decided.waits).toBe(false);
      expect(connect().claims().bearsOut(decided, decisionTo("refund", claim))).toBe(false);
    });

    it("stops waiting for a claim that the buyer has taken back", async () => {
      const { opened, claim, claims, lookAtClaim } = await withClaim();
      opened.withdrawn = true;
      expect(await claims()).toEqual([]);
      const sighting = await lookAtClaim(claim);
      expect(sighting.seen === "gone" || sighting.claim.waits === false).toBe(true);
    });

    it("does not take a claim that it failed to read for gone", async () => {
      const { shop, claim, claims, lookAtClaim } = await withClaim();
      shop.fail({ on: "read", fault: "error_before", times: 100 });
      await expect(claims()).rejects.toMatchObject({ problem: "unavailable" });
      expect(await lookAtClaim(claim).catch(() => ({ seen: "unreadable" }))).toEqual({ seen: "unreadable" });
    });

    it.each(WRITE_FAULTS)("calls a decision that meets %s %s", async (fault, outcome, writes, shown) => {
      const { shop, claim, lookAtClaim, reserveDecision } = await withClaim();
      const decide = await reserveDecision(claim);
      shop.fail({ on: "write", fault });
      shop.calls.length = 0;
      expect(await decide(decisionTo("refuse", claim))).toMatchObject({ outcome });
      expect(shop.calls).toHaveLength(1);
      expect(shop.claims.writes).toHaveLength(writes);
      expect((await lookAtClaim(claim)).claim.waits).toBe(shown === 0);
    });

    it("names an order as its chat does", async () => {
      const { shop, chat, thread, claims } = await withChat({ orderId: "70000123" });
      shop.claims.open({ text: "Этот заказ", orderId: "70000123" });
      shop.claims.open({ text: "Другой заказ", orderId: "70000124" });
      const sameOrder = (await claims()).filter(({ orderId }) => orderId === thread(chat).order.id);
      expect(sameOrder).toMatchObject([{ text: "Этот заказ" }]);
    });
  });

  describe("rights", () => {
    it("says that a right is missing, and goes on with reviews", async () => {
      const { shop, connect, poll, claims } = await open();
      shop.chats.open({ text: "Какой объём?" });
      shop.claims.open({ text: "Треснула ручка" });
      shop.addReview({ rating: 5, text: "Хорошая вещь" });
      shop.chats.allowed = false;
      shop.claims.allowed = false;
      const adapter = connect();
      await expect(poll({ adapter })).rejects.toMatchObject(NO_RIGHT);
      await expect(claims()).rejects.toMatchObject(NO_RIGHT);
      const window = { from: null, recentFrom: null, archivedRatings: false };
      expect(await rowsOf(adapter.waiting("review", window))).toHaveLength(1);
    });

    it("calls a message or a decision that it may not write not sent", async () => {
      const { shop, chat, claims, reserveSend, reserveDecision } = await withChat();
      shop.claims.open({ text: "Треснула ручка" });
      const [claim] = await claims();
      shop.chats.writable = false;
      shop.claims.writable = false;
      const notSent = { outcome: "not_sent", error: NO_RIGHT };
      expect(await (await reserveSend(chat))("300 мл")).toMatchObject(notSent);
      expect(await (await reserveDecision(claim))(decisionTo("refuse", claim))).toMatchObject(notSent);
      expect([shop.chats.writes, shop.claims.writes]).toEqual([[], []]);
    });
  });

  describe.each(["chats", "claims"])("the attachments of %s", (kind) => {
    async function withPhotos() {
      const { connect, thread, chat, claim } = await (kind === "chats" ? withChat : withClaim)({ photos: 2 });
      const attachments = claim?.attachments ?? thread(chat).messages.flatMap((message) => message.attachments);
      const [photo] = attachments;
      /** Asks for the photo with a server of the test's own in the marketplace's place. */
      const fromServer = ({ url }) => {
        const ref = photo.ref.replace(new URL(servers[name].url).host, new URL(url).host);
        const source = connect({ origin: url })[kind]();
        return source.download({ ...photo, ref });
      };
      return { source: connect()[kind](), attachments, fromServer };
    }

    it("come as images", async () => {
      const { source, attachments } = await withPhotos();
      expect(attachments).toMatchObject([{ kind: "image" }, { kind: "image" }]);
      const { bytes, type } = await source.download(attachments[1]);
      expect(type).toMatch(/^image\//);
      expect(bytes.length).toBeGreaterThan(0);
    });

    it("are never fetched from another host, by a link or by a redirect", async () => {
      const { source, fromServer } = await withPhotos();
      const foreign = await serve((c) => c.text("not a photo"));
      for (const ref of [`${foreign.url}/1.png`, `${foreign.url.replace("http:", "")}/v2/chat/file/1.png`]) {
        expect(await source.download({ kind: "image", ref })).toEqual({ missing: expect.any(String) });
      }
      const redirecting = await serve((c) => c.redirect(`${foreign.url}/1.png`));
      await expect(fromServer(redirecting)).rejects.toMatchObject({ problem: "unavailable" });
      expect([redirecting.requests.length, foreign.requests]).toEqual([1, []]);
    });

    it("are dropped beyond the size limit, even if no size is declared", async () => {
      const { fromServer } = await withPhotos();
      const megabyte = new Uint8Array(1024 * 1024);
      const chunks = range(LARGEST_ATTACHMENT_BYTES / megabyte.length + 1).map(() => megabyte);
      const server = await serve((c) => c.body(ReadableStream.from(chunks), 200, { "transfer-encoding": "chunked" }));
      expect(await fromServer(server)).toEqual({ missing: "too_large" });
    });
  });
});
