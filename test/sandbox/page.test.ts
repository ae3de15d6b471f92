import { once } from "node:events";
import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { startDemoPage } from "../../src/sandbox/page/server.ts";

async function open() {
  const wb = await startWildberries();
  const shop = wb.openShop();
  stockDemoShop(shop);
  const page = await startDemoPage({ chat: null, shops: [shop], simulatedModel: true });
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
  expect(examples).toHaveLength(7);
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
  expect(await post("shops/1/questions", question)).toBe(404);
  expect(await post("chat/messages", { text: "Привет" })).toBe(404);
});
