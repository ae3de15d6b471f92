import { once } from "node:events";
import { get } from "node:http";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fitDecision } from "../../src/domain/claims/claim.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { startMarketplaces } from "../../src/sandbox/marketplaces/all.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { gatherCast } from "../../src/sandbox/page/chat-api.ts";
import { OUTCOMES } from "../../src/sandbox/page/claim-outcomes.ts";
import { addWaitingCases, CHAT_EXAMPLES, CLAIM_EXAMPLES } from "../../src/sandbox/page/demo-cases.ts";
import { addWaitingBuyers, KETTLE, LAMP, ROBE, stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { RUSSIAN } from "../../src/sandbox/page/public/russian.js";
import { startDemoPage } from "../../src/sandbox/page/server.ts";
import { imageType } from "../../src/sandbox/telegram/files.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { openCases } from "../support/cases.ts";

async function open(cast = null) {
  const wb = await startWildberries();
  onTestFinished(() => wb.close());
  return openPageOf(wb.openShop(), { cast, spare: [wb.openShop()] });
}

async function openPageOf(shop, { cast = null, spare = [] } = {}) {
  stockDemoShop(shop);
  addWaitingCases(shop);
  addWaitingBuyers(shop);
  const page = await startDemoPage({ cast, connected: [shop], spare, simulatedModel: true });
  onTestFinished(() => page.close());
  return {
    shop,
    url: page.url,
    question: { productId: shop.products()[0].id, text: "Какой объём?" },
    storefront: async () => (await (await fetch(`${page.url}/api/state`)).json()).shops[0],
    async post(path, body, headers = {}) {
      const init = { body: JSON.stringify(body), headers: { "content-type": "application/json", ...headers } };
      return (await fetch(`${page.url}/api/${path}`, { method: "POST", ...init })).status;
    },
  };
}

test("every example can be posted, and the newest comes first", async () => {
  const { post, storefront } = await open();
  const { examples } = await storefront();
  expect(examples).toHaveLength(12);
  for (const { review, question } of examples) {
    expect(await post(`shops/0/${review ? "reviews" : "questions"}`, review ?? question)).toBe(200);
  }
  expect((await storefront()).items[0].text).toBe(examples.at(-1).question.text);
});

test("buyers see a reply only once it is published", async () => {
  const { shop, storefront } = await open();
  const { id } = shop.items().at(-1);
  shop.moderation = "manual";
  shop.answerInCabinet(id, "Стальной.");
  expect((await storefront()).items[0].replies).toEqual([]);
  shop.moderate(id, "published");
  expect((await storefront()).items[0].replies).toEqual(["Стальной."]);
});

test("other sites can't drive the page", async () => {
  const { shop, url, post, question } = await open();
  const before = shop.items().length;
  expect(await post("shops/0/questions", question, { origin: "https://other.invalid" })).toBe(403);
  expect(await post("shops/0/questions", question, { "content-type": "text/plain" })).toBe(415);
  const [response] = await once(get(`${url}/api/state`, { headers: { host: "other.invalid" } }), "response");
  expect(response.resume().statusCode).toBe(403);
  expect(shop.items()).toHaveLength(before);
});

test("bad input is refused", async () => {
  const { post, question } = await open();
  expect(await post("shops/0/reviews", { ...question, rating: 6 })).toBe(400);
  expect(await post("shops/0/questions", { ...question, productId: "1" })).toBe(404);
  expect(await post("shops/2/questions", question)).toBe(404);
  expect(await post("chat/messages", { text: "Привет" })).toBe(404);
});

test("only a shop that is left to connect shows its token", async () => {
  const { shop, url } = await open();
  const state = await (await fetch(`${url}/api/state`)).text();
  expect(state).not.toContain(shop.token);
  expect(JSON.parse(state).shops[1].keys).toEqual({ Token: expect.stringMatching(/^eyJ/) });
});

test("a busy hour is mostly bare ratings, and the feed keeps to its length", async () => {
  const { shop, post, storefront } = await open();
  for (let hour = 0; hour < 3; hour++) await post("shops/0/busy-hour", {});
  const { items, older } = await storefront();
  expect([items.length, older]).toEqual([150, shop.items().length - 150]);
  expect(items.filter(({ text }) => text === "").length / items.length).toBeCloseTo(0.8, 1);
});

test("the labels that the server gives have their Russian", async () => {
  const { troubles, examples, items, chats, claims } = await (await open()).storefront();
  const labels = [
    ...troubles,
    ...Object.values(OUTCOMES),
    ...[...examples, ...CHAT_EXAMPLES, ...CLAIM_EXAMPLES].map(({ label }) => label),
    ...[...items, ...chats, ...claims].flatMap(({ events }) => events),
  ];
  expect(labels.filter((label) => !RUSSIAN[label])).toEqual([]);
});

test("a file goes from the chosen person, and comes back only as a download", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const cast = gatherCast(telegram);
  const { url, post } = await open(cast);
  const file = { person: cast.people[1].id, inGroup: true, name: "a.html", base64: btoa("<b>") };
  expect(await post("chat/files", { ...file, person: 7 })).toBe(404);
  expect(await post("chat/files", { ...file, base64: "" })).toBe(400);
  expect(await post("chat/files", file)).toBe(200);
  const { messages } = (await (await fetch(`${url}/api/state`)).json()).telegram.group;
  expect(messages).toMatchObject([{ sender: { name: "Олег" }, document: { name: "a.html", size: 3 } }]);
  const download = await fetch(url + messages[0].document.url);
  expect([download.headers.get("content-type"), await download.text()]).toEqual(["application/octet-stream", "<b>"]);
});

test("a bad chat or claim is refused, and leaves nothing behind", async () => {
  const { shop, post, storefront } = await open();
  const before = await storefront();
  const [chat] = before.chats;
  const refused = [
    [400, "chats", { productId: KETTLE, text: " " }],
    [400, "chats", { productId: KETTLE, photos: 11 }],
    [404, "chats", { productId: "1", text: "Где заказ?" }],
    [400, `chats/${chat.id}/messages`, { text: "я".repeat(10_001) }],
    [404, "chats/none/messages", { text: "Где заказ?" }],
    [404, `chats/${chat.id}/events`, { label: "constructor" }],
    [400, "claims", { productId: KETTLE, reason: "whim" }],
    [400, "claims", { productId: KETTLE, cabinetOnly: true }],
    [400, "claims", { productId: KETTLE, chatId: chat.id }],
    [404, "claims", { productId: KETTLE, chatId: "none" }],
    [404, "claims/none/events", { label: "Buyer withdraws" }],
  ];
  for (const [status, path, body] of refused)
    expect([path, await post(`shops/0/${path}`, body)]).toEqual([path, status]);
  expect(await storefront()).toEqual(before);
  expect(shop.orders.all()).toHaveLength(1);
});

describe.each(MARKETPLACES)("buyers on %s", (name) => {
  let servers;
  beforeAll(async () => {
    servers = await startMarketplaces();
  });
  afterAll(() => servers.close());

  /** The page, and the adapter that sees what its buyers do. */
  async function openBoth() {
    const cases = await openCases(servers[name], name, name === "yandex_market" ? { ids: "small" } : {});
    return { cases, ...(await openPageOf(cases.shop)) };
  }

  test("every example arrives with its product, and its photos are ones that Telegram takes", async () => {
    const { cases, post, storefront } = await openBoth();
    const { chatExamples, claimExamples } = await storefront();
    expect(claimExamples.some(({ claim }) => claim.cabinetOnly)).toBe(name === "ozon");
    for (const { messages, ...about } of chatExamples) await post("shops/0/chats", { ...about, ...messages[0] });
    for (const { claim } of claimExamples) await post("shops/0/claims", claim);

    await cases.poll();
    const [threads, claims] = [cases.waitingThreads(), await cases.claims()];
    const products = (rows) => rows.map(({ productId }) => productId).sort();
    expect(products(threads)).toEqual(products([{ productId: ROBE }, ...chatExamples]));
    expect(products(claims)).toEqual(products([{ productId: ROBE }, ...claimExamples.map(({ claim }) => claim)]));

    const sources = { chats: threads.flatMap(({ messages }) => messages), claims };
    for (const [kind, rows] of Object.entries(sources)) {
      const [photo] = rows.flatMap(({ attachments }) => attachments);
      const { bytes } = await cases.connect()[kind]().download(photo);
      expect(imageType(Buffer.from(bytes))).toBe("image/png");
    }
  });

  test("a chat shows everybody's messages, and counts a write that was not saved", async () => {
    const { cases, post, storefront } = await openBoth();
    const [chat] = (await storefront()).chats;
    await cases.poll();
    await (await cases.reserveSend(chat))("Сейчас посмотрим.");
    await post(`shops/0/chats/${chat.id}/messages`, { text: "<b>Жду</b>" });
    await post("shops/0/trouble", { label: "Reports success and saves nothing" });
    await (await cases.reserveSend(chat))("Это пропадёт.");
    await post(`shops/0/chats/${chat.id}/events`, { label: "A colleague answers in the cabinet" });
    expect((await storefront()).chats).toMatchObject([
      {
        writes: 2,
        messages: [
          { from: "buyer" },
          { from: "api", text: "Сейчас посмотрим." },
          { from: "buyer", text: "<b>Жду</b>" },
          { from: "cabinet" },
        ],
      },
    ]);
  });

  test("a claim can share a chat's order, and the buyer is told each decision in words", async () => {
    const { cases, post, storefront } = await openBoth();
    await post("shops/0/chats", { productId: LAMP, text: "Не горит" });
    const [chat] = (await storefront()).chats;
    const [{ actions }] = await cases.claims();
    for (const action of actions) {
      await post("shops/0/claims", { productId: LAMP, chatId: chat.id });
      const [{ id }] = (await storefront()).claims;
      const claim = (await cases.claims()).find(({ externalId }) => externalId === id);
      await cases.poll();
      expect(claim.orderId).toBe(cases.thread(chat).order.id);

      const comment = action.comment ? "На фото нет следов брака." : "";
      const terms = { action: action.id, comment, reason: action.reasons[0]?.id, amount: action.amount?.min };
      await (await cases.reserveDecision(claim))(fitDecision(claim.actions, terms));
      const [{ decisions, writes }] = (await storefront()).claims;
      expect([writes, decisions]).toMatchObject([1, [{ comment, refused: action.effect.startsWith("refuse") }]]);
      expect(decisions[0].label).not.toBe(OUTCOMES.other);
      if (action.effect === "refund_buyer_keeps") expect(decisions[0].label).toBe(OUTCOMES.keeps);
    }
  });

  test.each(["Buyer withdraws", "Approve in the cabinet", "Reject in the cabinet"])(
    "%s ends a claim",
    async (label) => {
      const { cases, post, storefront } = await openBoth();
      await post("shops/0/claims", { productId: LAMP, cabinetOnly: name === "ozon" });
      for (const { id } of (await storefront()).claims) {
        expect(await post(`shops/0/claims/${id}/events`, { label })).toBe(200);
        expect(await post(`shops/0/claims/${id}/events`, { label })).toBe(404);
      }
      expect(await cases.claims()).toEqual([]);
      expect((await storefront()).claims).toMatchObject(Array(2).fill({ waits: false, writes: 0, events: [] }));
    },
  );
});
