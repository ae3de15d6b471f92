import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { remember } from "../../src/app/knowledge/facts/remember.ts";
import { approve, edit } from "../../src/app/replies/decisions.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { products } from "../../src/db/schema/shops.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { REFUSED, REFUSED_AS_TOLD, ROBE } from "../support/products.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ marketplaces: MARKETPLACES });

const act = ({ id, revision }) => ({ replyId: id, revision });
const promptsFor = (task) => rig.models.calls.filter((call) => call.task === task).map(({ prompt }) => prompt);
const drafted = (item) => expect.poll(async () => (await rig.replyTo(item))?.revision).toBeGreaterThan(0);

it.each([
  ["wildberries", "размер XL, цвет синий, маломерит, покупатель отказался от товара"],
  ["ozon", "покупатель отказался от товара"],
  ["yandex_market", undefined],
])("on %s the model sees a card's sizes and a review's purchase", async (marketplace, order) => {
  const shop = await rig.openShop("review", { marketplace });
  const productId = shop.addProduct(ROBE).id;
  const question = shop.addQuestion({ productId, text: "Есть ли 52 размер?" });
  const review = shop.addReview({ productId, rating: 3, text: "Тесно в плечах", purchase: REFUSED });
  await drafted(question);
  await drafted(review);

  expect(promptsFor("question")[0]).toMatch(/Выпускаемые размеры: [^:]*48[^:]*50[^:]*52/);
  expect(promptsFor("question")[0]).toContain("Длина упаковки: 33");
  expect(JSON.parse(promptsFor("reply")[0]).заказ).toBe(order);
  expect((await rig.replyTo(review)).purchase).toEqual(REFUSED_AS_TOLD[marketplace] ?? null);
  const { text } = await rig.message(`${shop.name} ·`, "Тесно в плечах");
  expect(text.includes("отказ от товара")).toBe(order !== undefined);
});

it("a waiting review gains its purchase without being taken for edited, and a bare rating stays bare", async () => {
  const shop = await rig.openShop("review");
  const review = shop.addReview({ rating: 3, text: "Тесно в плечах" });
  const { fingerprint, revision, version } = await rig.reaches(review, "awaiting_approval");
  shop.editItem(review.id, { purchase: REFUSED });
  await expect.poll(async () => (await rig.replyTo(review)).purchase).toEqual(REFUSED);
  expect(await rig.replyTo(review)).toMatchObject({ fingerprint, revision, version });

  const bare = shop.addReview({ rating: 5, purchase: { size: "XL", fit: "true_to_size" } });
  await drafted(bare);
  expect(await rig.replyTo(bare)).toMatchObject({ text: "", draft: { source: "template" } });
});

describe("the facts about a product", () => {
  const TAUGHT = { "Линяет ли ткань?": "Нет, не линяет.", "Бывает ли размер побольше?": "Нет, не бывает." };

  /** A robe whose stored card has no sizes and no package yet, and two facts about it. */
  async function taughtRobe() {
    const shop = await rig.openShop("auto");
    const robe = shop.addProduct({ ...ROBE, sizes: [], parcel: undefined });
    for (const [text, answer] of Object.entries(TAUGHT)) {
      const question = shop.addQuestion({ productId: robe.id, text });
      await edit(rig.app, rig.admin, act(await rig.reaches(question, "awaiting_facts")), answer);
      const reply = await rig.replyTo(question);
      await approve(rig.app, rig.admin, act(reply));
      await remember(rig.app, rig.admin, act(reply), "product");
    }
    async function doubtedAfter(change) {
      Object.assign(robe, change);
      await drafted(shop.addQuestion({ productId: robe.id, text: "Есть ли капюшон?" }));
      const rows = await rig.app.db.select().from(facts).where(eq(facts.shopId, shop.id)).orderBy(facts.id);
      return rows.filter(({ doubtedAt }) => doubtedAt).map(({ question }) => question);
    }
    return { shop, doubtedAfter };
  }

  it("stay in use when the card gains details on other subjects, and not when a detail changes", async () => {
    const { shop, doubtedAfter } = await taughtRobe();
    expect(await doubtedAfter({ parcel: ROBE.parcel })).toEqual([]);
    const [{ card }] = await rig.app.db.select().from(products).where(eq(products.shopId, shop.id));
    expect(card).toContain("Длина упаковки: 33 см");

    expect(await doubtedAfter({ sizes: ROBE.sizes })).toEqual(["Бывает ли размер побольше?"]);
    expect(await doubtedAfter({ sizes: ROBE.sizes.toReversed() })).toHaveLength(1);
    expect(await doubtedAfter({ sizes: ROBE.sizes.slice(1) })).toEqual(Object.keys(TAUGHT));
  });

  it("are all doubted when the seller adds a characteristic, even together with new details", async () => {
    const { doubtedAfter } = await taughtRobe();
    const characteristics = { ...ROBE.characteristics, Уход: "стирать отдельно" };
    expect(await doubtedAfter({ characteristics, parcel: ROBE.parcel })).toEqual(Object.keys(TAUGHT));
  });
});

it.each(MARKETPLACES)(
  "on %s a draft is written again when the article that it recommends goes off sale",
  async (marketplace) => {
    const shop = await rig.openShop("review", { marketplace });
    const tray = shop.addProduct({ title: "Поднос" });
    const entry = { kind: "recommendation", question: "", answer: "К чайнику подойдёт наш поднос.", article: tray.id };
    await rig.app.db.insert(facts).values({ shopId: shop.id, ...entry });
    await expect.poll(() => rig.app.db.$count(products, eq(products.onSale, true))).toBe(1);
    const review = shop.addReview({ rating: 5, text: "Отличный чайник, теперь ищу поднос" });
    expect((await rig.reaches(review, "awaiting_approval")).draft.text).toContain("наш поднос");

    tray.availability = "archived";
    await rig.pass(5 * 3600);
    await expect.poll(async () => (await rig.replyTo(review)).revision).toBe(2);
    expect((await rig.replyTo(review)).draft.text).not.toContain("наш поднос");
  },
);
