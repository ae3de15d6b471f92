import { eq, sql } from "drizzle-orm";
import { afterEach, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { budgetOf } from "../../src/app/models/spending.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { members } from "../../src/db/schema/people.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { setups, setupTrials } from "../../src/db/schema/setups.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { SETUP_LIMITS } from "../../src/domain/setup/steps.ts";
import { pastReviews } from "../../src/sandbox/page/buyers.ts";
import { stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { inChat, labels } from "../support/chat.ts";
import { begin, MODE, toMode } from "../support/onboarding.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ marketplaces: ["wildberries", "ozon", "yandex_market"] });
afterEach(() => rig.app.db.delete(setupTrials));

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
const rows = (table) => rig.app.db.select().from(table);
const texts = (user, group) => user.messages(group).map(({ text }) => text);
const sandboxShop = (marketplace, options) =>
  rig.marketplaces[marketplace].openShop({ name: "Уютный угол", callsPerSecond: 1000, ...options });

function deferred() {
  const held = {};
  held.promise = new Promise((resolve) => Object.assign(held, { resolve }));
  return held;
}

/** Every row of every table, as text. */
async function dump() {
  const tables = await rig.app.db.execute(sql`select tablename from pg_tables where schemaname = 'public'`);
  const all = tables.map(({ tablename }) => `select '${tablename} ' || t::text as line from ${tablename} t`);
  return (await rig.app.db.execute(sql.raw(all.join(" union all ")))).map(({ line }) => line).join("\n");
}

async function expectNowhere(secret, user) {
  expect([texts(user).join("\n"), rig.log, await dump()].map((place) => place.includes(secret))).toEqual([
    false,
    false,
    false,
  ]);
}

const screenOf = async (user, shop) => user.press(await user.say("/shops", "Ваши магазины"), shop.name, "Режим:");

it("/start leads to a connected shop, and nothing is queued or published before the last choice", async () => {
  const owner = await rig.hire("owner");
  const shop = sandboxShop("wildberries");
  stockDemoShop(shop);
  const items = pastReviews().map((review) => shop.addReview(review));
  shop.addReview({ rating: 5, photos: 1, createdAt: daysAgo(10) });
  shop.addQuestion({ text: "Какой объём?", createdAt: daysAgo(10) });
  for (const item of items) item.purchase = { colour: "молочный" };

  await owner.press(await owner.say("/start", "На какой площадке"), "Wildberries", "Пришлите токен");
  const mode = await owner.say(`Bearer ${shop.token}`, MODE);
  await owner.message("Токен принят", "✅ Публиковать ответы", "Токен действует до");
  const trial = texts(owner).filter((text) => text.includes("↳"));
  expect(trial).toHaveLength(3);
  expect(rig.models.calls.find(({ task }) => task === "reply").prompt).toContain('"заказ":"цвет молочный"');
  expect(trial.join("\n").match(/^(✅ Чистый|✋ Ждал бы вас)/gm)).toHaveLength(10);
  expect(new Set(trial.join("\n").match(/[★☆]{5}/g)).size).toBe(5);
  expect(labels(mode)[0]).toContain("Всё через вас");
  await expectNowhere(shop.token, owner);

  const paid = rig.models.calls.length;
  const again = await owner.press(mode, "ещё раз", MODE);
  const backlog = await owner.press(again, "Все чистые", "Сейчас без ответа: 28");
  expect(backlog.text).toMatch(/с текстом: 14\n• вопросы: 1\n• оценки без текста: 13 \(бесплатно\)/);
  expect(backlog.text).toMatch(/Все: 28, примерно \d+\s₽\nЗа 7 дней: 8, примерно \d+\s₽\nОт месячного лимита/);
  expect([rig.models.calls.length, await rows(shops), await rows(replies), shop.writes]).toEqual([paid, [], [], []]);

  await Promise.all([1, 2].map(() => owner.tap(backlog, "За 7 дней · 8")));
  await owner.message("«Уютный угол» подключён", "Выключите автоответы");
  const recent = items.filter(({ createdAt }) => createdAt > daysAgo(7)).map(({ id }) => id);
  await expect.poll(() => shop.writes.length).toBeGreaterThan(0);
  expect((await rows(replies)).map(({ externalId }) => externalId).sort()).toEqual(recent.sort());
  expect([await rows(shops), await rows(setups)]).toMatchObject([[{ mode: "auto" }], []]);
  await expectNowhere(shop.token, owner);
});

it.each([
  ["ozon", "Только новые", 0],
  ["yandex_market", "Все · 1", 1],
])("connects %s, filling the trial with answered reviews", async (marketplace, choice, queued) => {
  const owner = await rig.hire("owner");
  const shop = sandboxShop(marketplace);
  shop.addReview({ rating: 1, text: "Подаю в суд, звоните +7 916 123-45-67", createdAt: daysAgo(2) });
  const answered = shop.addReview({ rating: 5, text: "Давно куплена и радует", createdAt: daysAgo(3) });
  shop.answerInCabinet(answered.id, "Спасибо!");
  shop.setStatus?.(answered, "PROCESSED");

  const mode = await toMode(owner, shop);
  const trial = await owner.message("отзывах: 2", "Кружка", "радует", "✅ Чистый", "✋ Ждал бы вас:\n• Угроза");
  expect(trial.text).not.toContain("123-45-67");
  const backlog = await owner.press(mode, "Всё через вас", "Сейчас без ответа: 1");
  await owner.press(backlog, choice, "«Уютный угол» подключён");
  await rig.reaches(shop.addReview({ rating: 2, text: "Скол на ручке" }), "awaiting_approval");
  expect((await rows(replies)).filter(({ state }) => state !== "answered_elsewhere")).toHaveLength(queued + 1);
  expect(shop.writes).toEqual([]);
  await expectNowhere(shop.token, owner);
});

it("an old choice of the backlog does not connect the shop in a mode that was chosen after it", async () => {
  const owner = await rig.hire("owner");
  const shop = sandboxShop("wildberries");
  shop.addReview({ rating: 5, createdAt: daysAgo(2) });
  const old = await owner.press(await toMode(owner, shop), "Всё через вас", "Сейчас без ответа: 1");
  await owner.press(await owner.press(old, "Назад", MODE), "Все чистые", "Сейчас без ответа: 1");
  expect((await owner.tap(old, "Все · 1")).text).toContain("устарело");
  expect([await rows(shops), shop.writes]).toEqual([[], []]);
});

it("a shop that is connected during /pause starts paused, and says so", async () => {
  await rig.openShop("review");
  const owner = await rig.hire("owner");
  await owner.say("/pause", "Публикация остановлена");
  const shop = sandboxShop("wildberries");
  const backlog = await owner.press(await toMode(owner, shop), "Похвала", "без ответа нет");
  await owner.press(backlog, "Подключить", "подключён", "Публикация остановлена");
  expect((await rows(shops)).map(({ pausedBy }) => pausedBy)).toEqual([owner.personId, owner.personId]);
});

it("deletes a wrong token and says what is wrong, until a right one comes", async () => {
  const taken = await rig.openShop("review");
  const owner = await rig.hire("owner", { workspaceId: await openWorkspace(rig.app, OPERATOR, "Другой продавец") });
  const [shop, revoked] = [sandboxShop("wildberries"), sandboxShop("wildberries")];
  revoked.revokeToken();
  await begin(owner, shop);
  for (const [token, cause] of [
    ["мой пароль от кабинета", "не похоже на токен"],
    ["not-a-token-of-any-marketplace", "токен этой площадки"],
    [sandboxShop("yandex_market").token, "токен для Яндекс Маркет"],
    [sandboxShop("wildberries", { categories: ["content"] }).token, "«Вопросы и отзывы»"],
    [revoked.token, "не принимает"],
    [taken.token, "уже подключён"],
  ]) {
    await owner.say(token, cause);
    await expectNowhere(token, owner);
  }
  expect(texts(owner).join()).not.toContain(taken.name);

  rig.telegram.fail({ method: "deleteMessage", fault: "error", times: 2 });
  const mode = await owner.say(shop.token, "Отзывов в магазине пока нет", MODE);
  await owner.message("Не получилось удалить");
  await owner.press(await owner.press(mode, "Похвала", "без ответа нет"), "Подключить", "подключён");
});

it("deletes a token that nobody asked for, and refuses one in a group", async () => {
  const [owner, manager] = [await rig.hire("owner"), await rig.hire("manager")];
  const outsider = inChat(rig.telegram.user({ id: 9001, name: "Курьер" }));
  const shop = sandboxShop("wildberries");
  await owner.say(`вот он: ${shop.token}`, "удалено", "не сохранил");
  await manager.say(sandboxShop("ozon").token, "удалено", "подключает владелец");

  await begin(owner, shop);
  const group = rig.telegram.group("Склад");
  const advice = () => texts(owner, group).filter((text) => text.includes("выпустите новый"));
  const kept = owner.send(shop.token, { group, mention: true });
  await expect.poll(advice).toEqual([expect.stringContaining("Не получилось удалить")]);
  group.promoteBot();
  for (const user of [owner, outsider]) user.send(shop.token, { group });
  await expect.poll(advice).toHaveLength(3);
  expect(owner.messages(group).filter(({ fromBot }) => !fromBot)).toMatchObject([{ id: kept.id }]);
  expect([await rows(setups), shop.calls]).toMatchObject([[{ step: "token", sealedToken: null }], []]);
  await expectNowhere(shop.token, manager);
});

it("explains a Base token in English, and makes do with its one call", async () => {
  const owner = await rig.hire("owner");
  const shop = sandboxShop("wildberries", { tokenKind: "base", callsPerSecond: undefined });
  shop.addReview({ rating: 5, text: "Хорошая кружка" });
  await owner.press(await owner.press(await owner.say("/start", "площадке"), "English"), "Wildberries", "Send the");
  const mode = await owner.say(shop.token, "I publish in no mode");
  await owner.message("❌ Publish replies", "5 calls an hour", "Personal token");
  await owner.message("Хорошая кружка", "Clean");
  await owner.press(mode, "You approve all", "Unanswered now: 1+", "could not count all the questions");
});

it("offers an Ozon seller with no plan a shop fed by files, which can get a token later", async () => {
  const owner = await rig.hire("owner");
  const shop = sandboxShop("ozon");
  shop.subscriptions = { review: false, question: false };
  await begin(owner, { ...shop, clientId: "1" });
  await owner.say(shop.token, "другого Client-Id");
  const added = await owner.press(await owner.say(shop.clientId, "без подписки"), "файлами", "«Ozon» добавлен");
  expect([await rows(shops), await rows(setups)]).toMatchObject([[{ sealedToken: null }], []]);

  shop.subscriptions.review = true;
  await owner.press(await owner.press(added, "Настройки", "без токена"), "по токену", "Пришлите Client-Id");
  const mode = await owner.say(`Client-Id: ${shop.clientId}\nApi-Key: ${shop.token}`, MODE);
  await owner.message("✅ Читать отзывы\n❌ Читать вопросы", "Premium Plus");
  await owner.press(await owner.press(mode, "Похвала", "без ответа нет"), "Подключить", "«Ozon» подключён");
  expect(await rows(shops)).toMatchObject([{ accountId: shop.clientId, mode: "praise" }]);
});

it("answers while the model is slow, and after a restart pays for nothing twice", async () => {
  const owner = await rig.hire("owner");
  const shop = sandboxShop("wildberries");
  shop.addReview({ rating: 5, text: "Отличная кружка" });
  const slow = deferred();
  rig.models.script = () => slow.promise;
  await begin(owner, shop);
  await owner.say(shop.token, "Токен принят");
  await expect.poll(() => rig.models.calls).toHaveLength(1);
  await owner.press(await owner.say("/start", "не закончено"), "Продолжить", "Пишу черновики");

  const restarted = rig.restart();
  await expect.poll(() => rig.app.stopping.aborted).toBe(true);
  slow.resolve();
  await restarted;
  await owner.message("Отличная кружка", "✅ Чистый");
  expect(rig.models.calls.map(({ task }) => task)).toEqual(["classify", "reply", "verify"]);

  // A count that has grown old is taken again, and a setup that is left for a week is dropped with its token.
  const mode = await owner.message(MODE);
  shop.addReview({ rating: 4, text: "Ещё один" });
  await rig.pass(2 * 3600);
  await owner.press(mode, "Всё через вас", "Сейчас без ответа: 2");
  await rig.pass((SETUP_LIMITS.keptDays + 1) * 86_400);
  await expect.poll(() => rows(setups)).toEqual([]);
  expect(await dump()).not.toContain("Отличная кружка");
});

it("keeps the token through an outage, and limits a day's trials however often the setup is cancelled", async () => {
  const owner = await rig.hire("owner");
  const { workspaceId } = owner;
  await rig.app.db.insert(setupTrials).values(Array(SETUP_LIMITS.trialsPerDay - 1).fill({ workspaceId }));
  const shop = sandboxShop("yandex_market");
  shop.addReview({ rating: 5, text: "Отличная кружка" });
  shop.fail({ on: "read", fault: "error_before", times: 3 });
  await begin(owner, shop);
  await owner.say(shop.token, "Проверяю");
  for (const tries of [1, 2]) {
    await expect.poll(() => rows(setups)).toMatchObject([{ tries }]);
    await rig.app.db.update(setups).set({ dueAt: new Date(0) });
    rig.app.wake("setup", (await rows(setups))[0].id);
  }
  const mode = await owner.press(await owner.message("Токен я сохранил"), "ещё раз", MODE);

  const other = await rig.hire("owner");
  const foreign = await other.say("/shops", "агазин");
  expect(await other.tap(foreign, mode.buttons[0][0].data)).toMatchObject({ showAlert: true });
  await owner.press(await owner.press(mode, "Отменить", "сотру"), "Да", "Отменено");
  expect(await rows(setups)).toEqual([]);

  const paid = rig.models.calls.length;
  const second = await toMode(owner, shop);
  expect(second.text).toContain("раз в сутки");
  await owner.press(second, "Всё через вас", "Все: 1, примерно 1");
  expect(rig.models.calls).toHaveLength(paid);
});

it("replaces a dead token from its alert, with one of the same account only", async () => {
  const shop = await rig.openShop("auto");
  shop.revokeToken();
  await rig.admin.press(await rig.message(shop.name, "не принимает токен"), "Заменить токен", "Пришлите токен");
  await rig.admin.say(sandboxShop("wildberries").token, "другого кабинета");
  await rig.admin.say(shop.renewToken(), "Токен заменён", "Токен действует до");
  await rig.reaches(shop.addReview({ rating: 5, text: "Отличная кружка" }), "published");
  await expectNowhere(shop.token, rig.admin);
});

it("renames a shop and changes its settings, which a manager only sees", async () => {
  const [shop, other] = [await rig.openShop("review"), await rig.openShop("review")];
  const [owner, manager] = [await rig.hire("owner"), await rig.hire("manager")];
  expect(labels(await screenOf(manager, shop))).toEqual(["← Магазины"]);
  let screen = await screenOf(owner, shop);
  screen = await owner.press(await owner.press(screen, "Срок ответа"), "24 ч", "в чате: 24 ч");
  screen = await owner.press(await owner.press(screen, "Оценки"), "Отвечать", "из архива: отвечаю");
  await owner.press(screen, "Переименовать", "Как назвать");
  await owner.say(other.name.toUpperCase(), "уже есть");
  await owner.say("я".repeat(61), "не длиннее 60");
  await owner.press(await owner.say("<b>Дом</b>", "<b>Дом</b>", "Режим:"), "Голос", "<b>Дом</b>");
  expect(await rig.app.db.select().from(shops).where(eq(shops.id, shop.id))).toMatchObject([
    { name: "<b>Дом</b>", deadlineHours: 24, archivedRatings: true },
  ]);
});

it("deletes a shop with all its data once its name is typed, and keeps what was spent", async () => {
  // The rig removes shops by a bare delete, which leaves their answers in the ledger.
  await rig.app.db.delete(modelCalls);
  const [shop, other] = [await rig.openShop("review"), await rig.openShop("review")];
  const [owner, manager] = [await rig.hire("owner"), await rig.hire("manager", { shops: [shop] })];
  shop.addProduct({ id: "77", title: "Самовар", description: "Медный самовар." });
  shop.addReview({ productId: "77", rating: 2, text: "Самовар течёт", buyerName: "Прасковья" });
  shop.addQuestion({ productId: "77", text: "Самовар на дровах?" });
  await manager.press(await manager.message("Самовар на дровах"), "Ответить", "Напишите");
  await manager.press(await manager.say("Да, самовар топят дровами.", "Ваш текст"), "Опубликовать");
  await rig.reaches(other.addReview({ rating: 2, text: "Скол на ручке" }), "awaiting_approval");
  await manager.message("Самовар течёт");

  // This answer comes back when its shop is gone.
  const slow = deferred();
  rig.models.script = ({ prompt }) => (prompt.includes("дымит") ? slow.promise : undefined);
  shop.addQuestion({ productId: "77", text: "Самовар дымит?" });
  await expect.poll(() => rig.models.calls.some(({ prompt }) => prompt.includes("дымит"))).toBe(true);
  const workspaceId = await defaultWorkspaceId(rig.app.db);
  const before = await budgetOf(rig.app.db, workspaceId);

  const screen = await screenOf(owner, shop);
  await Promise.all([1, 2].map(() => owner.tap(screen, "Удалить магазин")));
  await owner.say("да", "остался на месте");
  await owner.press(screen, "Удалить", "навсегда");
  await owner.say(shop.name.toLowerCase(), "удалён со всеми данными");
  slow.resolve({ text: JSON.stringify({ answer: "Самовар медный.", quote: "Медный самовар." }) });
  await expect.poll(() => rig.app.db.$count(modelCalls, eq(modelCalls.outcome, "started"))).toBe(0);
  await rig.delivered();

  expect(await dump()).not.toMatch(new RegExp(`самовар|Прасковья|${shop.name}\\b`, "i"));
  expect(await rig.app.db.$count(modelCalls, sql`reply_id is null and answer is not null`)).toBe(0);
  expect((await budgetOf(rig.app.db, workspaceId)).spent).toBeGreaterThan(before.spent);
  expect(await rig.app.db.select().from(members).where(eq(members.id, manager.personId))).toMatchObject([
    { shopIds: [] },
  ]);
  await manager.say("/shops", "Магазинов пока нет");
  expect(await rows(replies)).toMatchObject([{ shopId: other.id }]);
});
