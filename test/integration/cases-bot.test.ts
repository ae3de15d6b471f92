import { eq } from "drizzle-orm";
import { range } from "es-toolkit";
import { afterEach, expect, it } from "vitest";
import { editChat } from "../../src/app/chats/decisions.ts";
import { skipCase } from "../../src/app/inbox/case-decisions.ts";
import { listInbox } from "../../src/app/inbox/items.ts";
import { changeChat } from "../../src/bot/store/chats.ts";
import { applyCaseEvent } from "../../src/db/queries/apply-case-event.ts";
import { changeCase } from "../../src/db/queries/cases.ts";
import { cases } from "../../src/db/schema/cases.ts";
import { claims } from "../../src/db/schema/claims.ts";
import { shops, workspaces } from "../../src/db/schema/shops.ts";
import { HOUR } from "../../src/domain/time.ts";
import { CASES, caseOf, caseReaches } from "../support/case-rows.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({
  env: { ...CASES, WEB_URL: "https://otklik.example" },
  marketplaces: ["wildberries", "ozon"],
});

afterEach(async () => {
  await changeChat(rig.app, rig.admin.id, { language: "ru", pushes: true, quietFrom: null, quietUntil: null });
  await rig.app.db.update(workspaces).set({ linksOnly: false });
});

const hoursAgo = (hours) => new Date(Date.now() - hours * HOUR * 1000);
/** Written long enough ago for its draft not to wait for more. */
const said = (text, more) => ({ text, createdAt: new Date(Date.now() - 10_000), ...more });
const successes = (message) => message.buttons.flat().flatMap(({ text, style }) => (style === "success" ? text : []));
const dataOf = (message, label) => message.buttons.flat().find(({ text }) => text.includes(label)).data;

/** Returns a reader of the bot's messages from now on: by default, cases' cards and summaries. */
function watch(which = /💬 Чат|📦 Заявка|дут решения/) {
  const last = rig.admin.messages().at(-1)?.id ?? 0;
  return () => rig.admin.messages().filter(({ id, fromBot, text }) => id > last && fromBot && which.test(text));
}

async function beQuiet() {
  const hour = (new Date().getUTCHours() + 3) % 24;
  await changeChat(rig.app, rig.admin.id, { quietFrom: (hour + 23) % 24, quietUntil: (hour + 3) % 24 });
}

async function sumUp(entry, set) {
  await expect.poll(() => rig.app.db.select({ due: claims.summaryDueAt }).from(claims)).toEqual([{ due: null }]);
  await changeCase(rig.app.db, entry.id, async (tx, found) => {
    await tx.update(claims).set(set).where(eq(claims.caseId, entry.id));
    await applyCaseEvent(tx, found.entry, { type: "summed_up" });
  });
}

it("a chat's card sends the text that it shows once, and stays its record when the buyer writes again", async () => {
  const shop = await rig.openShop("review");
  const chat = shop.chats.open(said("Подскажите, какой объём?", { photos: 2 }));
  const first = await rig.message("💬 Чат", "какой объём?");
  const { id } = await caseOf(rig, shop, chat);
  expect(first.text).toContain("Вложения из чата (2) сюда не присылаю");
  expect(first.text).toContain(`https://otklik.example/?item=c${id}`);

  await rig.admin.press(first, labels(first).includes("Ответить") ? "Ответить" : "Изменить", "Напишите сообщение");
  const card = await rig.admin.say("Здравствуйте! Полтора литра.", "Ваш текст", "Полтора литра");
  expect(labels(card)).toEqual(["Отправить", "Изменить", "Переписать", "Пропустить", "⏰ Позже", "История"]);
  expect(successes(card)).toEqual(["Отправить"]);
  expect(shop.chats.writes).toEqual([]);

  const taps = await Promise.all([rig.admin.tap(card, "Отправить"), rig.admin.tap(card, "Отправить")]);
  expect(taps.map(({ showAlert }) => showAlert)).toEqual([false, true]);
  await rig.shows(card, "✅ Отправлено · Вера");
  expect(shop.chats.writes.map(({ text }) => text)).toEqual(["Здравствуйте! Полтора литра."]);
  await rig.admin.press(card, "История", "Текст изменён · Вера", "Видно на площадке");

  shop.chats.write(chat, { text: "А какого он цвета?" });
  await rig.message("какого он цвета?", "Полтора литра");
  await rig.delivered();
  expect((await rig.shows(card, "✅ Отправлено")).text).not.toContain("цвета");
  expect(rig.admin.messages().some(({ photo }) => photo)).toBe(false);
});

it("a long thread gives way to the whole draft, and an overtaken card sends nothing", async () => {
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  const chat = shop.chats.open(said("Первое сообщение"));
  for (const index of range(6)) shop.chats.write(chat, said(`${"очень ".repeat(150)}длинно ${index}`));
  const draft = "Спасибо! ".repeat(110).trim();
  const entry = await caseReaches(rig, shop, chat, "awaiting_approval");
  await editChat(rig.app, rig.admin, entry, draft);
  const card = await rig.message(draft, "длинно 5", "Показано не всё", "Ответьте до");
  expect(card.text).not.toContain("Первое сообщение");

  shop.chats.write(chat, said("Уже не нужно"));
  const overtaken = await rig.shows(card, "В чате новое сообщение");
  expect(successes(overtaken)).toEqual([]);
  expect(await rig.admin.tap(card, "Отправить")).toMatchObject({ text: expect.stringContaining("новое сообщение") });
  expect(shop.chats.writes).toEqual([]);
});

it("a text typed for a thread that has since changed is turned down, and the new card follows", async () => {
  const shop = await rig.openShop("review");
  const chat = shop.chats.open(said("Чайник сломался"));
  const card = await rig.message("💬 Чат", "Чайник сломался");
  await rig.admin.press(card, "Изменить", "Напишите сообщение");
  const first = await caseOf(rig, shop, chat);
  shop.chats.write(chat, said("Уже работает"));
  await caseReaches(rig, shop, chat, "awaiting_approval", first);
  await rig.admin.say("Нам очень жаль.", "ваш текст не сохранён");
  await rig.message("💬 Чат", "Уже работает");
  expect(shop.chats.writes).toEqual([]);
});

it("a talkative buyer brings two cards, and the newest draft on a tap", async () => {
  const shop = await rig.openShop("review");
  const got = watch();
  const chat = shop.chats.open(said("Вопрос номер 0"));
  let entry;
  for (const index of range(4)) {
    if (index > 0) shop.chats.write(chat, said(`Вопрос номер ${index}`));
    entry = await caseReaches(rig, shop, chat, "awaiting_approval", entry);
    await rig.delivered();
  }
  expect(got()).toHaveLength(2);
  await rig.admin.press(got()[1], "Показать новую карточку", "Вопрос номер 3");
});

it("a claim is decided only on a confirmation of the action, its cost and the comment", async () => {
  const shop = await rig.openShop("review");
  const claim = shop.claims.open({ text: "Крышка треснула", photos: 2, actions: ["autorefund1", "rejectcustom"] });
  const entry = await caseReaches(rig, shop, claim, "awaiting_approval");
  const pushed = await rig.message("Заявка на возврат", "Крышка треснула", "Срок площадка не сообщает");
  await sumUp(entry, { summary: "Трещина на крышке.", suggestedComment: "На фото трещины не видно." });
  const card = await rig.shows(pushed, "Сводка от модели (может ошибаться)\nТрещина на крышке.");
  expect(card.text).toMatch(/1\. Вернуть 1\s500\s₽; товар остаётся у покупателя\n2\. Отказать/);
  expect(card.text).toContain("Заявок на этот товар");

  const got = watch(/Фото покупателя/);
  await rig.admin.tap(card, "📷 Фото");
  await expect.poll(() => got().filter(({ photo }) => photo?.bytes)).toHaveLength(2);

  const refund = await rig.admin.press(card, "1. ", "Отправить это решение?", "Без комментария");
  await rig.admin.press(card, "2. ", "от 10 до 1000 знаков");
  await rig.admin.say("Звоните +7 916 123-45-67", "Отправить это решение?", "В комментарии есть телефон");
  const asked = await rig.admin.press(card, "2. ", "от 10 до 1000 знаков", "трещины не видно");
  expect(labels(asked)).toEqual(["Взять вариант модели", "Отмена"]);
  await rig.admin.say("Нет", "Нужно от 10 до 1000");
  const refusal = await rig.admin.say("Это след от удара <b>.", "Отправить это решение?", "Это след от удара <b>.");
  expect([card, asked].flatMap(successes)).toEqual([]);
  expect(successes(refusal)).toEqual(["Да, отправить"]);
  // The confirming button is in the bottom row, where no earlier message has a way forward.
  expect(refusal.buttons).toHaveLength(1);
  for (const { buttons } of [card, asked]) expect(JSON.stringify(buttons.at(-1))).not.toMatch(/claim(Act|Step)/);

  expect(await rig.admin.tap(refund, "Да, отправить")).toMatchObject({ showAlert: true });
  expect((await caseOf(rig, shop, claim)).state).toBe("awaiting_approval");
  const taps = await Promise.all([rig.admin.tap(refusal, "Да, отправить"), rig.admin.tap(refusal, "Да, отправить")]);
  expect(taps.map(({ showAlert }) => showAlert)).toEqual([false, true]);
  expect((await rig.shows(card, "✅ Решение принято площадкой · Вера")).text).toContain("Это след от удара <b>.");
  expect((await rig.admin.tap(refund, "Да, отправить")).text).toContain("Отказать и объяснить почему");
  expect(shop.claims.writes).toMatchObject([{ action: "rejectcustom", comment: "Это след от удара <b>." }]);
});

it("asks for an amount and a reason, and a confirmation lapses when it is cancelled or the claim changes", async () => {
  await changeChat(rig.app, rig.admin.id, { language: "en" });
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  const claim = shop.claims.open({ text: "Царапина сбоку" });
  const card = await rig.message("Return claim", "Царапина сбоку");

  const reasons = await rig.admin.press(card, "Refuse", "Choose the reason");
  await rig.admin.press(reasons, "2", "comment for the buyer");
  const cancelled = await rig.admin.say("Царапина появилась позже.", "Send this decision?");
  await rig.admin.press(cancelled, "Cancel", "nothing was sent");
  expect(await rig.admin.tap(cancelled, "Yes, send it")).toMatchObject({ showAlert: true });

  await rig.admin.press(card, "Refund a part", "How much");
  for (const bad of ["1,500", "99999", "0", "half"]) await rig.admin.say(bad, "within those bounds");
  const overtaken = await rig.admin.say("499,9 ₽", "Send this decision?", "499.90");
  claim.text = "Царапина сбоку и вмятина";
  await rig.app.db.update(claims).set({ stage: "earlier" });
  const changed = await rig.message("и вмятина");
  expect(await rig.admin.tap(overtaken, "Yes, send it")).toMatchObject({
    text: expect.stringContaining("has changed"),
  });
  expect(shop.claims.writes).toEqual([]);

  await rig.admin.press(changed, "Refund a part", "How much");
  await rig.admin.tap(await rig.admin.say("300", "Send this decision?"), "Yes, send it");
  await expect.poll(() => shop.claims.writes).toMatchObject([{ amount: 300 }]);
});

it("a manager is told who decides claims, until an owner gives them the right", async () => {
  const manager = await rig.hire("manager", { name: "Олег" });
  const shop = await rig.openShop("review");
  shop.claims.open({ text: "Не включается", actions: ["autorefund1"] });
  const card = await manager.message("Не включается", "Кто решает заявки: Вера");
  const refund = dataOf(card, "1. ");
  expect(await manager.tap(card, refund)).toMatchObject({ text: expect.stringContaining("Вера"), showAlert: true });
  await manager.say("/queue", "Здесь всё", "Возвраты: 1", "Кто решает заявки: Вера");

  const own = await rig.admin.press(await rig.message("Не включается"), "1. ", "Отправить это решение?");
  const member = await rig.admin.press(await rig.admin.say("/people", "Олег"), "Олег", "Без этого права");
  await rig.admin.press(member, "Решает заявки", "· решает заявки на возврат");
  expect(await manager.tap(card, dataOf(own, "Да"))).toMatchObject({ text: expect.stringContaining("не ваше") });
  await manager.tap(await manager.press(card, "1. ", "Отправить это решение?"), "Да, отправить");
  await expect.poll(() => shop.claims.writes).toHaveLength(1);
});

it("the queue hands out reviews, chats and claims in the inbox's order, each to one person", async () => {
  const manager = await rig.hire("manager");
  for (const { id } of [rig.admin, manager]) await changeChat(rig.app, id, { pushes: false });
  const shop = await rig.openShop("review");
  await rig.reaches(shop.addReview({ rating: 5, text: "Отличный чайник" }), "awaiting_approval");
  const chat = await caseReaches(rig, shop, shop.chats.open(said("Есть ли синий?")), "awaiting_approval");
  await caseReaches(rig, shop, shop.claims.open({ text: "Течёт дно" }), "awaiting_approval");
  const { items } = await listInbox(rig.app, rig.admin, { filter: "all", limit: 5 });
  expect(items.map(({ kind }) => kind)).toEqual(["claim", "chat", "review"]);

  const overview = await rig.admin.say("/queue", "Ждут решения: 3", "Чаты: 1 · Возвраты: 1");
  expect(labels(overview).join()).not.toContain("пачкой");
  const claim = await rig.message("Течёт дно");
  const theirs = await manager.say("/queue", "Есть ли синий?");
  await rig.admin.tap(claim, "Решу в кабинете");
  await rig.message("Отличный чайник");

  await skipCase(rig.app, rig.admin, chat);
  await manager.shows(theirs, "Пропущен · Вера");
  await manager.message("Здесь всё");
});

it("a backlog of urgent cases brings three cards and one summary, and holds up no claim for the cabinet", async () => {
  await beQuiet();
  const got = watch();
  const stock = (shop) => {
    for (const index of range(6)) {
      shop.chats.open({ text: `Старый вопрос ${index}`, createdAt: hoursAgo(42) });
      shop.claims.open({ text: `Старая заявка ${index}`, createdAt: hoursAgo(100) });
    }
  };
  const shop = await rig.openShop("review", { marketplace: "ozon", stock });
  await expect.poll(() => rig.app.db.$count(cases, eq(cases.state, "awaiting_approval"))).toBe(12);
  await rig.message("Ждут решения: 12", "Срочные: 12", "карточки пришли не на все");
  await rig.pass(20 * 60);
  await rig.delivered();
  expect(got()).toHaveLength(4);

  shop.claims.open({ text: "Привезли не то", cabinetOnly: true });
  const card = await rig.message("🔴 Срочно", "Откройте кабинет Ozon");
  expect(labels(card)).toEqual(["Решу в кабинете", "⏰ Позже", "История"]);
});

it("a case comes again as it turns urgent and at the last call, through quiet hours and a snooze", async () => {
  await beQuiet();
  const got = watch();
  const shop = await rig.openShop("review", { marketplace: "ozon" });
  const entry = await caseReaches(rig, shop, shop.claims.open({ text: "Сломана ручка" }), "awaiting_approval");
  await rig.app.db
    .update(cases)
    .set({ deadline: hoursAgo(-8), deadlineSource: "stated" })
    .where(eq(cases.id, entry.id));
  await rig.delivered();
  expect(got()).toEqual([]);

  await rig.pass(4 * HOUR + 300);
  const card = await rig.message("🔴 Срочно", "Сломана ручка", "Решите до");
  await rig.admin.press(await rig.admin.press(card, "Позже"), "На 4 часа", "Отложен до");
  await rig.pass(HOUR);
  await expect.poll(got).toHaveLength(2);
  await rig.delivered();
  expect(got()).toHaveLength(2);
});

it("a links-only workspace gets a link in place of a case's card, old cards included", async () => {
  const shop = await rig.openShop("review");
  const claim = shop.claims.open({ text: "Пахнет пластиком" });
  const card = await rig.message("Пахнет пластиком");
  await rig.app.db.update(workspaces).set({ linksOnly: true });
  const link = await rig.shows(card, `https://otklik.example/?item=c${(await caseOf(rig, shop, claim)).id}`);
  expect(link.text).not.toContain("пластиком");
  expect(link.buttons).toEqual([]);

  const got = watch(/./);
  await rig.admin.tap(card, dataOf(card, "1. "));
  await expect.poll(got).toMatchObject([{ text: expect.stringContaining("https://otklik.example/"), buttons: [] }]);
});

it("an owner sets the limit of automatic answers in chats", async () => {
  const shop = await rig.openShop("auto");
  const mode = await rig.admin.press(await rig.admin.say("/voice", shop.name), "Режим");
  const limits = await rig.admin.press(mode, "Автоответы в чатах: нет", "Сколько таких ответов");
  expect(labels(await rig.admin.press(limits, "До 2 подряд"))).toContain("✅ До 2 подряд");
  expect(await rig.app.db.select({ limit: shops.chatAutoLimit }).from(shops)).toEqual([{ limit: 2 }]);
});
