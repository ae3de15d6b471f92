import { describe, expect, it } from "vitest";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig();

/** A held review, and its card. */
async function held(review = {}, mode = "review") {
  const shop = await rig.openShop(mode);
  const item = shop.addReview({ rating: 2, buyerName: "Игорь Петров", text: "Ручка сломалась", ...review });
  return { shop, item, card: await rig.message(`${shop.name} ·`, "Ждёт вашего решения") };
}

describe("a card", () => {
  it("shows the review, the draft and the offending phrase, and then what happened", async () => {
    const draft = "Нам жаль. Оформите возврат в личном кабинете. Мы проверим партию.";
    rig.models.script = ({ task }) => (task === "reply" || task === "rewrite" ? { reply: draft } : undefined);
    const { item, card } = await held({ text: "Ручка сломалась, звоните +7 912 345-67-89" }, "auto");

    for (const part of ["Кружка керамическая", "★★☆☆☆ · Игорь", "Ручка сломалась", draft]) {
      expect(card.text).toContain(part);
    }
    expect(card.text).toMatch(/Обещано действие.*«.*проверим партию.*»/);
    expect(card.text).not.toMatch(/Петров|345-67/);
    expect(card.buttons.flat().filter(({ style }) => style === "success")).toMatchObject([{ text: "Опубликовать" }]);

    await rig.admin.tap(card, "Опубликовать");
    expect(labels(await rig.shows(card, "✅ Опубликован · Вера"))).toEqual(["Исправить ответ", "История"]);
    expect(item.replies.map(({ text }) => text)).toEqual([draft]);
  });

  it("shows a buyer's markup and 10,000 characters as text", async () => {
    const text = `<b>жирно</b> & <a href="x">*так*</a> ${"очень длинно 😀 ".repeat(700)}`.slice(0, 10_000);
    const { card } = await held({ text, cons: "Скол на дне" });
    expect(card.text).toContain('<b>жирно</b> & <a href="x">*так*</a>');
    expect(card.text).toContain("Недостатки: Скол на дне");
    expect(card.text).toContain("Текст сокращён");
    const bold = card.entities.filter(({ type }) => type === "bold");
    expect(bold.map(({ offset, length }) => card.text.slice(offset, offset + length)).join()).not.toContain("жирно");
  });

  it("comes in English for those who choose it", async () => {
    rig.admin.send("/language");
    await rig.admin.tap(await rig.message("Choose a language"), "English");
    const shop = await rig.openShop("review");
    shop.addReview({ rating: 5, text: "Хорошая кружка" });
    expect(labels(await rig.message(shop.name, "Waiting for your decision"))).toEqual([
      "Publish",
      "Edit",
      "Rewrite",
      "Skip",
      "⏰ Later",
      "History",
    ]);

    rig.admin.send("/language");
    await rig.admin.tap(await rig.message("Choose a language"), "Русский");
    rig.admin.send("/status");
    expect((await rig.message(shop.name, "В работе")).text).toContain("Ждут решения: 1");
  });
});

describe("taps", () => {
  it("two at once make one write, and the second is told why", async () => {
    const { shop, item, card } = await held();
    const answers = await Promise.all([rig.admin.tap(card, "Опубликовать"), rig.admin.tap(card, "Опубликовать")]);
    expect(answers.map(({ text }) => text)).toEqual([
      "Одобрено, отправляю",
      expect.stringContaining("Ничего не изменилось"),
    ]);
    await rig.reaches(item, "published");
    expect(shop.writes).toHaveLength(1);
  });

  it("a stranger's changes nothing, and neither does made-up data", async () => {
    const { item, card } = await held();
    const stranger = rig.telegram.user({ id: 666, name: "Гость" });
    for (const label of labels(card)) expect((await stranger.tap(card, label)).text).toContain("нет доступа");
    for (const data of ["publish:999999:1", "publish:1:99999999999999", "publish", "skip:-1:1"]) {
      expect((await rig.admin.tap(card, data)).showAlert).toBe(true);
    }
    expect(await rig.replyTo(item)).toMatchObject({ state: "awaiting_approval", revision: 1 });

    stranger.send("/status");
    stranger.send("/start");
    await expect
      .poll(() => stranger.messages().filter(({ fromBot }) => fromBot))
      .toMatchObject([{ text: expect.stringContaining("666") }]);
  });

  it("skip publishes nothing, and can be taken back", async () => {
    const { shop, card } = await held();
    await rig.admin.tap(card, "Пропустить");
    const skipped = await rig.shows(card, "Пропущен");
    expect((await rig.admin.tap(card, "Опубликовать")).text).toContain("Пропущен");
    await rig.admin.tap(skipped, "Вернуть в работу");
    expect((await rig.message(`${shop.name} ·`, "Ждёт вашего решения")).id).toBeGreaterThan(card.id);
    expect(shop.writes).toEqual([]);
  });
});

describe("typed text", () => {
  it("survives a restart, is previewed with a warning, and needs a tap on the new card", async () => {
    const { shop, item, card } = await held();
    await rig.admin.tap(card, "Изменить");
    const prompt = await rig.message("Напишите текст ответа");
    await rig.restart();

    const text = "Простите! Оформите возврат в личном кабинете, а мы подарим вам скидку.";
    rig.admin.send(text, { replyTo: prompt.id });
    const preview = await rig.message("Ваш текст", text);
    expect(preview.text).toMatch(/Обратите внимание[\s\S]*скидку/);
    expect((await rig.shows(card, "Карточка устарела")).buttons).toEqual([]);
    expect((await rig.admin.tap(card, "Опубликовать")).text).toContain("устарела");
    expect(shop.writes).toEqual([]);

    await rig.admin.tap(preview, "Опубликовать");
    await rig.reaches(item, "published");
    expect(shop.writes.map((write) => write.text)).toEqual([text]);
  });

  it("answers a question that the card can't, but never with the marker or past the length limit", async () => {
    const shop = await rig.openShop("auto");
    const item = shop.addQuestion({ text: "Можно греть в микроволновке?" });
    const card = await rig.message(`${shop.name} ·`, "В карточке товара нет ответа");
    expect(labels(card)).toEqual(["Ответить", "Пропустить", "⏰ Позже", "История"]);
    expect((await rig.admin.tap(card, card.buttons[0][0].data.replace("edit", "publish"))).text).toContain(
      "Черновика нет",
    );

    await rig.admin.tap(card, "Ответить");
    rig.admin.send("недостаточно_данных");
    await rig.message("служебная пометка");
    rig.admin.send("да ".repeat(400));
    await rig.message("от 2 до 1000 знаков");
    rig.admin.send("Да, можно, до 800 Вт.");
    const preview = await rig.message("Ваш текст", "800 Вт");
    expect(preview.text).not.toContain("Обратите внимание");
    await rig.admin.tap(preview, "Опубликовать");
    await rig.reaches(item, "published");
    expect(item.replies.map(({ text }) => text)).toEqual(["Да, можно, до 800 Вт."]);
  });

  it("after Rewrite is a wish for the model, and the result waits for a tap even in auto mode", async () => {
    const { shop, item, card } = await held({ text: "Ручка сломалась, пойду в суд" }, "auto");
    const before = (await rig.replyTo(item)).draft.text;
    await rig.admin.tap(card, "Переписать");
    rig.admin.send("короче");
    await rig.shows(card, "Карточка устарела");

    const after = await rig.replyTo(item);
    expect(after).toMatchObject({ state: "awaiting_approval", reasons: ["legal"] });
    expect(after.draft.text.length).toBeLessThan(before.length);
    await rig.message(`${shop.name} ·`, after.draft.text, "Угроза судом");
    expect(shop.writes).toEqual([]);
  });

  it("keeps the draft when no model can rewrite it", async () => {
    const { shop, item, card } = await held();
    const before = (await rig.replyTo(item)).draft.text;
    rig.models.script = () => ({ text: "" });
    await rig.admin.tap(card, "Переписать");
    rig.admin.send("теплее");
    await rig.message(`${shop.name} ·`, before, "Переписать не удалось");
  });

  it("goes to the last prompt only, unless it replies to an earlier one", async () => {
    const [first, second] = [await held(), await held()];
    await rig.admin.tap(first.card, "Изменить");
    await expect.poll(() => rig.admin.messages().at(-1).replyTo).toBe(first.card.id);
    const firstPrompt = rig.admin.messages().at(-1);
    await rig.admin.tap(second.card, "Изменить");
    for (const text of ["Второму", "Второму, без опечатки"]) rig.admin.send(text);
    rig.admin.send("Первому", { replyTo: firstPrompt.id });
    await rig.message("Ваш текст", "Первому");
    expect((await rig.replyTo(first.item)).draft).toMatchObject({ number: 2, text: "Первому" });
    expect((await rig.replyTo(second.item)).draft.text).toBe("Второму");
  });

  it("stays at hand when the buyer edits the review, and the new draft waits even in auto mode", async () => {
    const { shop, item, card } = await held({ text: "Подам в суд" }, "auto");
    await rig.admin.tap(card, "Изменить");
    rig.admin.send("Мой собственный ответ");
    const preview = await rig.message("Ваш текст", "Мой собственный");
    shop.editItem(item.id, { rating: 5, text: "Всё отлично" });
    await rig.message("Всё отлично", "Покупатель изменил текст");
    expect((await rig.shows(preview, "Карточка устарела")).text).toContain("Мой собственный ответ");
  });

  it("goes to no buyer after /cancel", async () => {
    const { item, card } = await held();
    await rig.admin.tap(card, "Изменить");
    rig.admin.send("/cancel");
    const { id } = rig.admin.send("Спасибо за отзыв", { replyTo: card.id });
    await expect.poll(async () => (await rig.message("никуда не отправлен")).id).toBeGreaterThan(id);
    expect((await rig.replyTo(item)).revision).toBe(1);
  });
});
