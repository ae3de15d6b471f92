import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { remember } from "../../src/app/knowledge/facts/remember.ts";
import { previewBrandSignature, setBrandTone } from "../../src/app/knowledge/voice/brands.ts";
import { approve, edit, requestRewrite } from "../../src/app/replies/decisions.ts";
import { namedShopRows } from "../../src/app/replies/drafting/shop-rows.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { products } from "../../src/db/schema/shops.ts";
import { labels } from "../support/chat.ts";
import { review } from "../support/messages.ts";
import { useRig } from "../support/rig.ts";

// Nothing that a person approves goes out until a test lets the time for undoing pass.
const rig = useRig({ marketplaces: ["wildberries", "ozon"], env: { UNDO_SECONDS: "60" } });

const SHOP = "Ваш «Тёплый дом»";
const MORNING = "Команда «Утро»";
const EVENING = "Мастерская «Вечер»";
const BRANDS = [
  { name: "Вечер", signature: "" },
  { name: "Утро", signature: MORNING, tone: "brief" },
];

const act = ({ id, revision }) => ({ replyId: id, revision });
const signatureOf = (text) => text?.split("\n")[1] ?? "";
const waiting = (item) => rig.reaches(item, "awaiting_approval");

/** Waits for a draft with this signature. The sweep takes seconds to queue again a row that it has only just queued. */
async function signedWith(item, signature, state = "awaiting_approval") {
  const look = async () => {
    const reply = await rig.replyTo(item);
    if (reply?.state === "received" && reply.revision > 0) rig.app.wake("draft", reply.id);
    return [reply?.state, signatureOf(reply?.draft?.text)];
  };
  await expect.poll(look).toEqual([state, signature]);
  return rig.replyTo(item);
}

/** A shop with a signature, and a function for each of its brands that adds a review. */
async function openShop(voice = {}, options = {}) {
  const shop = await rig.openShop("review", options);
  await rig.setVoice(shop, { signature: SHOP, ...voice });
  const [morning, evening, other] = ["УТРО", "Вечер", "Полдень"].map((brand) => {
    const product = shop.addProduct({ title: "Чайник", brand, category: "Чайники" });
    const add = (fields) => shop.addReview({ productId: product.id, rating: 5, text: "Отличный чайник", ...fields });
    return Object.assign(add, { product });
  });
  return { shop, morning, evening, other };
}

it("an owner gives a brand a signature, none or the shop's, and only its drafts change", async () => {
  const owner = await rig.hire("owner");
  const { morning, evening } = await openShop();
  const [ours, theirs] = [morning(), evening()];
  const [before, untouched] = [await signedWith(ours, SHOP), await signedWith(theirs, SHOP)];
  rig.models.calls.length = 0;

  const list = await owner.press(await owner.say("/voice", "Голос магазина"), "Бренды", "свои подпись и тон");
  expect(labels(list).slice(0, 2)).toEqual(["▫️ Вечер", "▫️ УТРО"]);
  await owner.press(await owner.press(list, "УТРО", `${SHOP} (как у магазина)`), "Своя подпись", "Напишите подпись");
  await owner.say("Пишите нам: +7 900 123-45-67", "Не сохранено");
  const preview = await owner.say(MORNING, "Ещё не сохранено", MORNING);
  expect((await rig.replyTo(ours)).version).toBe(before.version);
  const saved = await owner.press(preview, "Сохранить", "Сохранено", "с прежним текстом: 1");
  const { draft } = await signedWith(ours, MORNING);
  expect(draft.text).toBe(before.draft.text.replace(SHOP, MORNING));

  const stale = await owner.press(saved, "Вернуть подпись", "будет удалено");
  const again = await owner.press(await owner.say("/voice", "Бренды: УТРО"), "Бренды", "свои подпись и тон");
  const unsigned = await owner.press(
    await owner.press(again, "✅ УТРО", "Бренд «УТРО»"),
    "Без подписи",
    "Ещё не сохранено",
  );
  const none = await owner.press(unsigned, "Сохранить", "Подпись: нет");
  await signedWith(ours, "");
  await owner.tap(stale, "Да, сбросить");
  await owner.shows(stale, "Подпись: нет");

  await owner.press(await owner.press(none, "Вернуть подпись", "будет удалено"), "Да", "(как у магазина)");
  await signedWith(ours, SHOP);
  expect((await rig.replyTo(theirs)).version).toBe(untouched.version);
  expect(rig.models.calls).toEqual([]);
});

it("drafts, rewrites, typed texts, facts and corrections have the product's signature and no other", async () => {
  const { shop, morning, evening, other } = await openShop({ brands: BRANDS });
  const [ours, plain] = [morning(), evening()];
  await signedWith(other(), SHOP);
  await requestRewrite(rig.app, rig.admin, act(await signedWith(ours, MORNING)), "Короче");
  await expect.poll(async () => (await rig.replyTo(ours)).revision).toBe(2);

  await edit(rig.app, rig.admin, act(await signedWith(ours, MORNING)), `Спасибо за отзыв!\n${SHOP}`);
  await edit(rig.app, rig.admin, act(await signedWith(plain, "")), `Рады, что понравился!\n${MORNING}`);
  const question = shop.addQuestion({ productId: morning.product.id, text: "Есть ли свисток?" });
  await edit(rig.app, rig.admin, act(await rig.reaches(question, "awaiting_facts")), "Свистка нет.");
  for (const item of [ours, plain, question]) await approve(rig.app, rig.admin, act(await waiting(item)));
  await remember(rig.app, rig.admin, act(await rig.replyTo(question)), "product");
  expect(await rig.app.db.select().from(facts)).toMatchObject([{ answer: "Свистка нет." }]);
  await rig.pass(61);
  for (const item of [ours, plain, question]) await rig.reaches(item, "published");
  expect([ours, plain, question].map(({ replies }) => replies[0].text)).toEqual([
    `Спасибо за отзыв!\n${MORNING}`,
    "Рады, что понравился!",
    `Свистка нет.\n${MORNING}`,
  ]);

  await rig.setVoice(shop, { brands: [{ name: "Утро", signature: EVENING }] });
  await edit(rig.app, rig.admin, act(await rig.replyTo(ours)), `Большое спасибо!\n${MORNING}`);
  expect((await rig.replyTo(ours)).draft.text).toBe(`Большое спасибо!\n${EVENING}`);
  await rig.setVoice(shop, { brands: BRANDS });
  expect(await rig.replyTo(ours)).toMatchObject({ draft: { text: `Большое спасибо!\n${MORNING}` } });
});

it("a brand's tone and examples reach only its own prompts, and a trial shows the tone", async () => {
  const owner = await rig.hire("owner");
  const { shop, morning, other } = await openShop();
  const EXAMPLE = "Как приятно это читать, заглядывайте на чай!";
  const typed = morning();
  await edit(rig.app, rig.admin, act(await waiting(typed)), EXAMPLE);
  await approve(rig.app, rig.admin, act(await waiting(typed)));
  const list = await owner.press(await owner.say("/voice", "Голос магазина"), "Бренды", "свои подпись и тон");
  const screen = await owner.press(await owner.press(list, "УТРО", "Тон: Обычный"), "Краткий", "Тон: Краткий");

  async function promptFor(add, text) {
    await signedWith(add({ text }), SHOP);
    const calls = rig.models.calls.filter(({ task, prompt }) => task !== "classify" && prompt.includes(text));
    return JSON.stringify(calls[0]);
  }
  const [own, others] = [await promptFor(morning, "Красивый, спасибо"), await promptFor(other, "Удобный, спасибо")];
  for (const part of [EXAMPLE, "как можно короче"])
    expect([own.includes(part), others.includes(part)], part).toEqual([true, false]);

  await owner.tap(screen, "🔍 Попробовать на отзывах");
  await owner.message("Пробные ответы", "Бренд «УТРО»");
  expect(await setBrandTone(rig.app, rig.admin, shop.id, "Ночь", "warm")).toEqual({ refused: "unknown_brand" });
  await rig.setVoice(shop, { brands: Array.from({ length: 20 }, (_, at) => ({ name: `${at}`, tone: "warm" })) });
  expect(await previewBrandSignature(rig.app, rig.admin, shop.id, "Утро", MORNING)).toEqual({ refused: "many_brands" });
});

it("a template is approved with every signature, and a brand's new one ends that for the brand alone", async () => {
  const manager = await rig.hire("manager");
  const { shop, morning, evening, other } = await openShop({ brands: BRANDS });
  const [ours, plain, theirs] = [morning, evening, other].map((add) => add({ text: "" }));
  for (const item of [ours, plain, theirs]) await waiting(item);
  await manager.say("/queue", "Ждут решения");
  const shown = await manager.press(await manager.message("★★★★★"), "Шаблон для всех", SHOP, MORNING, "Вечер: нет");
  await manager.press(shown, "Одобрить", "Шаблон одобрен");
  await signedWith(ours, MORNING, "approved");
  await signedWith(plain, "", "approved");

  await rig.setVoice(shop, { brands: [BRANDS[0], { name: "Утро", signature: EVENING }] });
  await signedWith(ours, EVENING);
  await signedWith(theirs, SHOP, "approved");
  await signedWith(plain, "", "approved");
  // Going back to the old words does not revive their approval.
  await rig.setVoice(shop, { brands: BRANDS });
  await signedWith(ours, MORNING);
  await signedWith(theirs, SHOP, "approved");
  await signedWith(plain, "", "approved");
  await rig.pass(61);
  for (const item of [plain, theirs]) await rig.reaches(item, "published");
  expect(shop.writes.map(({ text }) => signatureOf(text)).sort()).toEqual(["", SHOP]);
});

it("a brand's first signature reaches its unsigned drafts, but not a text with a person's own", async () => {
  const { shop, morning, other } = await openShop({ signature: "" });
  const [drafted, typed, own, theirs] = [morning(), morning(), morning(), other()];
  await edit(rig.app, rig.admin, act(await waiting(typed)), "Спасибо за отзыв!");
  await edit(rig.app, rig.admin, act(await waiting(own)), "Спасибо!\nС уважением, Ольга");
  for (const item of [drafted, theirs]) await waiting(item);
  expect(await rig.setVoice(shop, { brands: BRANDS })).toMatchObject({ redrafted: 1 });
  await signedWith(drafted, MORNING);
  expect((await signedWith(typed, MORNING)).reasons).toContain("signature_changed");
  expect((await rig.replyTo(own)).draft.text).toBe("Спасибо!\nС уважением, Ольга");
  expect(await signedWith(theirs, "")).toMatchObject({ revision: 1 });
});

it("a reply is unsigned while its card is not known, and follows the brand on the card", async () => {
  const { shop, morning } = await openShop({ brands: BRANDS }, { marketplace: "ozon" });
  shop.retiredMethods.add("/v4/product/info/attributes");
  const early = morning();
  await signedWith(early, "");
  shop.retiredMethods.clear();
  await signedWith(morning({ text: "Быстро закипает" }), MORNING);
  await signedWith(early, MORNING);

  morning.product.brand = "Полдень";
  await rig.app.db
    .update(products)
    .set({ fetchedAt: new Date(0) })
    .where(eq(products.shopId, shop.id));
  await signedWith(morning({ text: "Не шумит" }), SHOP);
  await signedWith(early, SHOP);
});

it("a file's row has the voice of the brand that its product's card or the row itself names", async () => {
  const { shop, morning, other } = await openShop({ brands: BRANDS });
  for (const item of [morning(), other()]) await waiting(item);
  const { inShop } = await namedShopRows(rig.app, OPERATOR, shop.name);
  const abouts = [{ sku: morning.product.id }, { sku: other.product.id }, { brand: "утро" }, { sku: "404" }];
  const rows = await Promise.all(abouts.map((about) => inShop({ about, message: review() })));
  expect(rows.map(({ voice }) => voice.signature)).toEqual([MORNING, SHOP, MORNING, ""]);
});
