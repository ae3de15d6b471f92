import { eq } from "drizzle-orm";
import { afterEach, beforeAll, describe, expect, it } from "vitest";
import { feedsAreReadable } from "../../src/app/replies/polling/unreadable-items.ts";
import { products } from "../../src/db/schema/shops.ts";
import { MARKETPLACES, MESSAGE_KINDS } from "../../src/domain/marketplace.ts";
import { examine } from "../../src/service/doctor/examine.ts";
import { addItem, hoursAgo, openAlerts, pollNow, restarted } from "../support/feeds.ts";
import { useRig } from "../support/rig.ts";

// The stand-ins leave their documents on purpose here.
const rig = useRig({ role: "bot", marketplaces: [] });
beforeAll(() => {
  rig.app.wake = () => {};
});
afterEach(() => rig.delivered());

const DAY = 86_400;
const TIME_FIELDS = { wildberries: "createdDate", ozon: "published_at", yandex_market: "createdAt" };
const told = (shop) => rig.admin.messages().filter(({ text }) => text.includes(`${shop.name}\n`));
const stored = async (items) => (await Promise.all(items.map((item) => rig.replyTo(item)))).map(Boolean);

describe.each(MARKETPLACES)("on %s", (marketplace) => {
  describe.each(MESSAGE_KINDS)("a %s", (kind) => {
    async function open() {
      const shop = await rig.openShop("review", { marketplace });
      await pollNow(rig.app, shop, kind);
      return shop;
    }

    it("that can't be read is told of once, and is read after an upgrade, long after polls have passed it", async () => {
      const shop = await open();
      // As if the trouble began 40 days ago, with more than a page of items since.
      await rig.pass(40 * DAY);
      const items = [1, 2, 3].map((hours) => addItem(shop, kind, { createdAt: hoursAgo(40 * 24 + hours) }));
      if (marketplace === "wildberries") for (const item of items) item.createdAt = hoursAgo(29 * 24);
      for (const { id } of items.slice(1)) shop.malformed.add(id);
      await pollNow(rig.app, shop, kind);
      expect(await stored(items)).toEqual([true, false, false]);
      const { text } = await rig.message(`⚠️ ${shop.name}\n`, "Не прочитано: 2.", `Поле: ${TIME_FIELDS[marketplace]}`);
      expect(text).not.toContain("Ручка");

      for (let count = 0; count < 110; count++) addItem(shop, kind, { createdAt: hoursAgo(20 * 24) });
      for (const app of [rig.app, restarted(rig.app), rig.app]) await pollNow(app, shop, kind);
      await rig.delivered();
      expect([told(shop).length, await feedsAreReadable(rig.app.db)]).toEqual([1, false]);

      shop.malformed.clear();
      await pollNow(restarted(rig.app), shop, kind);
      expect([await stored(items), await feedsAreReadable(rig.app.db)]).toEqual([[true, true, true], true]);
      await rig.message(`✅ ${shop.name}\n`);
    });

    it("whose very id can't be read is counted once, and read within the hour of its mending", async () => {
      const shop = await open();
      const items = [addItem(shop, kind), addItem(shop, kind)];
      shop.reshape = (json) => json.replace(/"(id|feedbackId)":/g, '"key":');
      for (const _ of [1, 2]) await pollNow(rig.app, shop, kind);
      expect(await openAlerts(rig.app, shop)).toEqual([
        { topic: `${kind}_unreadable`, detail: { count: 2, fields: [expect.stringMatching(/id$/i)] } },
      ]);
      shop.reshape = undefined;
      await rig.pass(3601);
      await pollNow(rig.app, shop, kind);
      expect([await stored(items), await openAlerts(rig.app, shop)]).toEqual([[true, true], []]);
    });

    it("list that has changed its shape is not taken for an empty one", async () => {
      const shop = await open();
      const item = addItem(shop, kind);
      shop.reshape = (json) => json.replace(/"(feedbacks|reviews|questions)":/, '"rows":');
      await pollNow(rig.app, shop, kind);
      await rig.pass(3600);
      await pollNow(rig.app, shop, kind);
      expect(await openAlerts(rig.app, shop)).toEqual([
        { topic: "list_unreadable", detail: { fields: [expect.stringMatching(/(feedbacks|reviews|questions)$/)] } },
      ]);
      expect(await feedsAreReadable(rig.app.db)).toBe(false);
      shop.reshape = undefined;
      await pollNow(rig.app, shop, kind);
      expect([await stored([item]), await openAlerts(rig.app, shop)]).toEqual([[true], []]);
    });
  });

  it.each([
    ["row", /"(title|name)":"Чайник"/g, '"$1":{}'],
    ["page", /"(cards|result|offerMappings)":\[/, '"rows":['],
  ])("a card whose %s can't be read is not taken for a deleted one", async (_, from, to) => {
    const shop = await rig.openShop("review", { marketplace });
    const { id: productId } = shop.addProduct({ title: "Чайник", description: "Тихий." });
    async function ask(fields) {
      addItem(shop, "question", fields);
      await pollNow(rig.app, shop, "question");
      return (await rig.app.db.select().from(products).where(eq(products.shopId, shop.id))).find(
        (product) => product.productId === productId,
      );
    }
    const { card, version } = await ask({ productId });
    shop.reshape = (json, path) => (/cards|attributes|mappings/.test(path) ? json.replace(from, to) : json);
    expect(await ask({ productId })).toMatchObject({ card, version });
    expect(await openAlerts(rig.app, shop)).toMatchObject([{ topic: "cards_unreadable" }]);
    shop.reshape = undefined;
    await ask();
    expect(await openAlerts(rig.app, shop)).toEqual([]);
  });
});

it("a review that Wildberries archived while it could not be read is fetched by its id", async () => {
  const shop = await rig.openShop("review");
  const items = [1, 2, 3].map(() => addItem(shop, "review"));
  for (const { id } of items) shop.malformed.add(id);
  await pollNow(rig.app, shop);
  const [archived, answered, deleted] = items;
  archived.createdAt = hoursAgo(31 * 24);
  shop.answerInCabinet(answered.id, "Спасибо!");
  shop.deleteItem(deleted.id);
  await pollNow(restarted(rig.app), shop);
  expect(await openAlerts(rig.app, shop)).toEqual([]);

  shop.malformed.clear();
  await pollNow(restarted(rig.app), shop);
  expect(await stored(items)).toEqual([true, false, false]);
});

it("doctor fails a shop whose reviews can't be read, with their count and field", async () => {
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  shop.malformed.add(addItem(shop, "review").id);
  await pollNow(rig.app, shop);
  const findings = [];
  for await (const finding of examine(rig.env, 60)) if (finding.check === "shop") findings.push(finding);
  expect(findings).toMatchObject([
    { status: "broken", detail: expect.stringContaining("Not read: 1. Field: published_at") },
  ]);
});
