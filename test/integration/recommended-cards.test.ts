import { eq } from "drizzle-orm";
import { beforeAll, expect, it } from "vitest";
import { facts } from "../../src/db/schema/facts.ts";
import { feeds, products } from "../../src/db/schema/shops.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { addItem, openAlerts, pollNow } from "../support/feeds.ts";
import { useRig } from "../support/rig.ts";

// With no workers, a shop is polled only when a test says so. Some responses leave the documents on purpose.
const rig = useRig({ role: "bot", marketplaces: [], env: { POLL_INTERVAL_SECONDS: "120" } });
beforeAll(() => {
  rig.app.wake = () => {};
});

const HOUR = 3600;
const CARDS = /cards\/list|info\/attributes|offer-mappings/;
const cardCalls = (shop) => shop.calls.filter(({ path }) => CARDS.test(path)).length;
const stored = (shop) =>
  rig.app.db.select().from(products).where(eq(products.shopId, shop.id)).orderBy(products.productId);

function recommend(shop, articles, more = {}) {
  const entry = { shopId: shop.id, kind: "recommendation", question: "", answer: "К нему подойдёт поднос.", ...more };
  return rig.app.db
    .insert(facts)
    .values(articles.map((article) => ({ ...entry, article })))
    .returning();
}

it.each(MARKETPLACES)("on %s a recommended card is fetched at once, then every few hours", async (marketplace) => {
  const shop = await rig.openShop("review", { marketplace });
  const tray = shop.addProduct({ title: "Поднос", brand: "Утро", category: "Подносы" });
  await recommend(shop, [tray.id, tray.id, "999"]);
  await recommend(shop, [shop.addProduct({ title: "Ложка" }).id], { removedAt: new Date() });
  await pollNow(rig.app, shop, "question");
  expect(await stored(shop)).toEqual([]);
  await pollNow(rig.app, shop);
  const named = { productId: tray.id, title: "Поднос", brand: "Утро", category: "Подносы" };
  const foreign = { productId: "999", brand: "", onSale: false };
  expect(await stored(shop)).toMatchObject([{ ...named, onSale: true }, foreign]);

  tray.availability = "archived";
  const calls = cardCalls(shop);
  await rig.pass(3 * HOUR);
  await pollNow(rig.app, shop);
  expect(cardCalls(shop)).toBe(calls);
  await rig.pass(2 * HOUR);
  await pollNow(rig.app, shop);
  expect(await stored(shop)).toMatchObject([{ ...named, onSale: false }, foreign]);

  // A seller who puts it back on sale and recommends it need not wait for hours.
  tray.availability = "on_sale";
  await recommend(shop, [tray.id]);
  await pollNow(rig.app, shop);
  expect(await stored(shop)).toMatchObject([{ onSale: true }, foreign]);
});

it("a poll fetches a bounded number, new ones first, and stops for a poll that is due", async () => {
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  const spoons = (length) => Array.from({ length }, () => shop.addProduct({ title: "Ложка", description: "Сталь" }).id);
  await recommend(shop, spoons(230));
  await pollNow(rig.app, shop);
  expect(await stored(shop)).toHaveLength(200);

  await rig.pass(5 * HOUR);
  await recommend(shop, spoons(10));
  const { db } = rig.app;
  let hinted;
  shop.reshape = (json, path) => {
    if (CARDS.test(path))
      hinted ??= db
        .update(feeds)
        .set({ dueAt: new Date(0) })
        .where(eq(feeds.shopId, shop.id))
        .execute();
    return json;
  };
  await pollNow(rig.app, shop);
  await hinted;
  const cards = await stored(shop);
  expect(cards).toHaveLength(240);
  expect(cards.filter(({ fetchedAt }) => Date.now() - fetchedAt < HOUR * 1000)).toHaveLength(50);
});

it("cards that fail neither fail the poll nor are asked for with every one", async () => {
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  await recommend(shop, [shop.addProduct({ title: "Поднос" }).id]);
  shop.retiredMethods.add("/v4/product/info/attributes");
  await pollNow(rig.app, shop);
  await pollNow(rig.app, shop);
  expect(cardCalls(shop)).toBe(1);
  expect(await openAlerts(rig.app, shop)).toMatchObject([{ topic: "retired" }]);
  expect(await rig.app.db.$count(feeds, eq(feeds.failing, true))).toBe(0);
  const review = addItem(shop, "review");
  await pollNow(rig.app, shop);
  expect(await rig.replyTo(review)).toBeDefined();
});

it("an unreadable card is tried again only now and then, and holds up no other", async () => {
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  await recommend(shop, [shop.addProduct({ title: "Поднос" }).id]);
  shop.reshape = (json) => json.replace('"name":"Поднос"', '"name":{}');
  for (let polls = 0; polls < 2; polls++) await pollNow(rig.app, shop);
  const calls = cardCalls(shop);
  await recommend(shop, [shop.addProduct({ title: "Ложка" }).id]);
  await pollNow(rig.app, shop);
  expect(await stored(shop)).toMatchObject([{ title: "Ложка", onSale: true }]);
  expect(cardCalls(shop)).toBe(calls + 1);
});
