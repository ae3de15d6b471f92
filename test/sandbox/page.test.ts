import { once } from "node:events";
import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { gatherCast } from "../../src/sandbox/page/chat-api.ts";
import { addWaitingBuyers, stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { RUSSIAN } from "../../src/sandbox/page/public/russian.js";
import { startDemoPage } from "../../src/sandbox/page/server.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";

async function open(cast = null) {
  const wb = await startWildberries();
  const shop = wb.openShop();
  stockDemoShop(shop);
  addWaitingBuyers(shop);
  const page = await startDemoPage({ cast, connected: [shop], spare: [wb.openShop()], simulatedModel: true });
  onTestFinished(() => Promise.all([page.close(), wb.close()]));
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
  const { troubles, examples, items } = await (await open()).storefront();
  const labels = [...troubles, ...examples.map(({ label }) => label), ...items.flatMap(({ events }) => events)];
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
