import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { Forbidden } from "../../src/app/access/actor.ts";
import { removeFact } from "../../src/app/knowledge/facts/manage-facts.ts";
import { remember } from "../../src/app/knowledge/facts/remember.ts";
import { approve, beginEdit, edit } from "../../src/app/replies/decisions.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig();

const STEEL = "Внутри он стальной?";
const act = ({ id, revision }) => ({ replyId: id, revision });

async function kettleShop(mode = "auto") {
  const shop = await rig.openShop(mode);
  const kettle = shop.addProduct({ title: "Чайник", characteristics: { Мощность: "2200 Вт" } });
  return { shop, kettle, ask: (text, product = kettle) => shop.addQuestion({ productId: product.id, text }) };
}

/** The seller answers a question and has the answer remembered, without going through Telegram. */
async function teach(question, answer, scope = "product") {
  await edit(rig.app, rig.admin, act(await rig.reaches(question, "awaiting_facts")), answer);
  const reply = await rig.replyTo(question);
  await approve(rig.app, rig.admin, act(reply));
  expect(await remember(rig.app, rig.admin, act(reply), scope)).toEqual({});
  const [fact] = await rig.app.db.select().from(facts).where(eq(facts.replyId, reply.id));
  return fact;
}

async function openFact(shop) {
  rig.admin.send("/facts");
  const list = await rig.message("Записей: 1", shop.name);
  await rig.admin.tap(list, list.buttons[0][0].data);
  return rig.shows(list, "добавлено, Вера");
}

it("the seller is asked once, and the answer serves the waiting and the later questions", async () => {
  const { shop, ask } = await kettleShop();
  const [first, twin, other] = [STEEL, "Подскажите, а внутри сталь?", "Есть ли подсветка?"].map((text) => ask(text));
  const elsewhere = ask(STEEL, shop.addProduct({ title: "Термос" }));
  for (const item of [first, twin, other, elsewhere]) await rig.reaches(item, "awaiting_facts");

  await rig.admin.tap(await rig.message("Чайник", STEEL), "Ответить");
  rig.admin.send("Здравствуйте, Олег! Да, колба из нержавеющей стали.");
  const preview = await rig.message("Ваш текст", "нержавеющей");
  await rig.admin.tap(preview, "Опубликовать");
  const offer = await rig.shows(preview, "Запомнить этот ответ?");
  await rig.admin.tap(offer, "Запомнить для этого товара");
  expect((await rig.admin.tap(offer, "Запомнить для всего магазина")).text).toContain("уже запомнен");
  await rig.shows(preview, "Запомнено для этого товара");

  await rig.reaches(twin, "published");
  expect(twin.replies[0].text).toContain("колба из нержавеющей стали");
  expect(twin.replies[0].text).not.toContain("Олег");
  await expect.poll(() => rig.replyTo(other)).toMatchObject({ state: "awaiting_facts", revision: 1, version: 5 });
  expect(await rig.replyTo(elsewhere)).toMatchObject({ state: "awaiting_facts", version: 2 });

  await rig.reaches(ask("Какая мощность?"), "published");
  rig.admin.send("/gaps");
  const { text } = await rig.message("карточки товаров молчат");
  expect(text).toMatch(/^.*\n\n2× Чайник.*\n.*\n📌 Колба из нерж/);
  expect(text.match(/1× \S+/g).sort()).toEqual(["1× Термос", "1× Чайник"]);
});

it("a fact about the whole shop answers for every product, but for no other shop", async () => {
  const { shop, ask } = await kettleShop("review");
  await teach(ask("Есть подарочная упаковка?"), "Подарочной упаковки нет.", "shop");
  const here = ask("А подарочная упаковка есть?", shop.addProduct({ title: "Термос" }));
  expect((await rig.reaches(here, "awaiting_approval")).draft.text).toContain("Подарочной упаковки нет");
  await rig.reaches((await kettleShop()).ask("А подарочная упаковка есть?"), "awaiting_facts");
});

it("a correction takes a tap, is kept in the history, and voids drafts that rest on the old fact", async () => {
  const { shop, ask } = await kettleShop("review");
  await teach(ask(STEEL), "Да, колба стальная.");
  const later = ask("А внутри сталь?");
  await rig.reaches(later, "awaiting_approval");

  const shown = await openFact(shop);
  await rig.admin.tap(shown, "Исправить");
  rig.admin.send("Нет, колба стеклянная.");
  const preview = await rig.message("ещё не сохранён", "стеклянная");
  expect((await rig.replyTo(later)).draft.text).toContain("стальная");
  expect((await rig.admin.tap(shown, "Удалить")).text).toContain("уже изменилась");

  await rig.admin.tap(preview, "Сохранить");
  const saved = await rig.shows(preview, "исправлено, Вера");
  expect(saved.text).toContain("добавлено, Вера: «Да, колба стальная.»");
  await expect.poll(async () => (await rig.replyTo(later)).draft.text).toContain("стеклянная");

  const question = await rig.admin.press(saved, "Удалить", "Удалить эту запись?", "стеклянная");
  expect((await rig.replyTo(later)).state).toBe("awaiting_approval");
  const removed = await rig.admin.press(question, "Да, удалить", "Удалено");
  await rig.reaches(later, "awaiting_facts");

  await rig.admin.press(removed, "Вернуть", "возвращено, Вера");
  expect((await rig.reaches(later, "awaiting_approval")).draft.text).toContain("стеклянная");
  expect((await rig.admin.tap(question, "Да, удалить")).text).toContain("уже изменилась");
});

it("correcting the published answer takes its fact out of use, and offers the new text in its place", async () => {
  const { shop, ask } = await kettleShop("review");
  const question = ask(STEEL);
  await teach(question, "Да, колба стальная.");
  const later = ask("А внутри сталь?");
  const stale = await rig.reaches(later, "awaiting_approval");
  await beginEdit(rig.app, rig.admin, act(stale));

  await edit(rig.app, rig.admin, act(await rig.reaches(question, "published")), "Нет, колба пластиковая.");
  await approve(rig.app, rig.admin, act(await rig.replyTo(question)));
  await rig.reaches(later, "awaiting_facts");
  await rig.admin.tap(await rig.message(shop.name, "ещё не сохранён", "пластиковая"), "Сохранить");
  await expect.poll(async () => (await rig.replyTo(later)).draft.text).toContain("пластиковая");
});

it("a fact about stock expires, and is used again once confirmed", async () => {
  const { shop, ask } = await kettleShop();
  const fact = await teach(ask("Красный цвет бывает?"), "Да, красный сейчас в наличии.");
  expect((fact.expiresAt - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  await rig.app.db.update(facts).set({ expiresAt: new Date(0) });

  const later = ask("Бывает красный цвет?");
  await rig.reaches(later, "awaiting_facts");
  const shown = await openFact(shop);
  expect(shown.text).toContain("Срок вышел");
  await rig.admin.tap(shown, "Подтвердить");
  await expect.poll(async () => (await rig.replyTo(later)).draft.text).toContain("красный");
});

it("a changed card takes its facts out of use until the seller confirms them", async () => {
  const { shop, kettle, ask } = await kettleShop();
  await teach(ask(STEEL), "Да, колба стальная.");
  kettle.description = "Обновлённая модель.";
  const later = ask("А внутри сталь?");
  await rig.reaches(later, "awaiting_facts");

  await rig.admin.tap(await rig.message(shop.name, "Карточка товара изменилась"), "Подтвердить");
  await rig.reaches(later, "published");
});

it("only the seller's own words become a fact, and only their people may touch it", async () => {
  const { shop, ask } = await kettleShop();
  const byModel = await rig.reaches(ask("Какая мощность?"), "published");
  expect(await remember(rig.app, rig.admin, act(byModel), "product")).toEqual({ refused: "stale" });

  const question = ask(STEEL);
  await rig.reaches(question, "awaiting_facts");
  shop.answerInCabinet(question.id, "Да, колба стальная.");
  const answered = act(await rig.reaches(question, "answered_elsewhere"));
  const stranger = { personId: 666 };
  await expect(remember(rig.app, stranger, answered, "product")).rejects.toThrow(Forbidden);
  expect(await remember(rig.app, rig.admin, answered, "product")).toEqual({});
  const [{ id }] = await rig.app.db.select().from(facts);
  await expect(removeFact(rig.app, stranger, { factId: id, version: 1 })).rejects.toThrow(Forbidden);

  const fromOthersFact = { parts: [{ question: "Стальной?", quote: STEEL }], answer: "Да, стальной." };
  rig.models.script = ({ task }) => (task === "question" ? { text: JSON.stringify(fromOthersFact) } : undefined);
  expect((await rig.reaches(ask("А снаружи стальной?"), "awaiting_facts")).reasons).toEqual(["no_data"]);
});
