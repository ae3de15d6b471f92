import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { findMember } from "../../src/app/access/rights.ts";
import { changeMode } from "../../src/app/knowledge/voice/settings.ts";
import { retentionDays } from "../../src/app/replies/history/expiry.ts";
import { invitations } from "../../src/db/schema/people.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { shopGroups } from "../../src/db/schema/telegram.ts";
import { productModes } from "../../src/db/schema/voice.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig();
const DAY = 24 * 3600;

const stored = async ({ id }) => (await rig.app.db.select().from(shops).where(eq(shops.id, id)))[0];

/** Sends a command, and walks through these buttons. */
async function open(command, title, ...path) {
  let screen = await rig.admin.say(command, title);
  for (const label of path) screen = await rig.admin.press(screen, label);
  return screen;
}
const voice = (...path) => open("/voice", "Голос магазина", ...path);

/** Taps a button as the message had it, and expects to be told that it was out of date. */
async function refused(old, label) {
  const button = old.buttons.flat().find(({ text }) => text.includes(label));
  expect(button, `«${label}» among ${labels(old)}`).toBeDefined();
  expect(await rig.admin.tap(old, button.data)).toMatchObject({
    showAlert: true,
    text: expect.stringContaining("устарело"),
  });
}

it("Resume ends only the pause that its message showed, and then offers the present one", async () => {
  const { admin } = rig;
  const shop = await rig.openShop("auto");
  const old = await admin.say("/pause", "остановлена");
  await admin.press(await admin.say("/resume", "остановлена"), "Возобновить", "возобновлена");
  await admin.say("/pause", "остановлена");
  const item = shop.addReview({ rating: 5 });
  await rig.reaches(item, "approved");

  await refused(old, "Возобновить");
  expect((await stored(shop)).pausedBy).toBe(admin.personId);
  await admin.press(await admin.shows(old, "ждёт отправки: 1"), "Возобновить", "возобновлена");
  await rig.reaches(item, "published");
});

it.each([
  ["signature", ["Подпись"], { signature: "Ваш Дом" }, { signature: "Ваш Сад" }],
  ["stop words", ["Стоп-слова"], { stopWords: ["брак"] }, { stopWords: ["брак", "суд"] }],
  ["template", ["Шаблоны", "5★"], { templates: { 5: ["Спасибо!"] } }, { templates: { 5: ["Благодарим!"] } }],
])("a reset does not delete a newer %s", async (_, path, before, after) => {
  const shop = await rig.openShop("review");
  await rig.setVoice(shop, before);
  const [old, asked] = [await voice(...path), await voice(...path, "Сбросить")];
  await rig.setVoice(shop, after);
  await refused(asked, "Да");
  await refused(await rig.admin.press(old, "Сбросить"), "Да");
  expect((await stored(shop)).voice).toMatchObject(after);
});

it("a preview does not replace a wording that was saved after it", async () => {
  const shop = await rig.openShop("review");
  await voice("Подпись", "Написать");
  const preview = await rig.admin.say("Ваш Дом", "Ещё не сохранено");
  await rig.setVoice(shop, { signature: "Ваш Сад" });
  await refused(preview, "Сохранить");
  expect((await rig.admin.shows(preview, "Ваш Сад")).text).not.toContain("Сохранено");
});

it("a mode or a rule is not changed from a screen that showed another", async () => {
  const shop = await rig.openShop("praise");
  await rig.setVoice(shop, { ratingModes: { 1: "review" } });
  const rule = (productId) =>
    rig.app.db.insert(productModes).values({ shopId: shop.id, productId, title: "Плед", mode: "review" });
  await rule("1");
  const modes = await voice("Режим");
  const confirmation = await rig.admin.press(modes, labels(modes)[2]);
  const rating = await voice("Режим", "По оценкам", "1★");
  const product = await voice("Режим", "По товарам", "1");
  const reset = await voice("Режим", "По товарам", "Сбросить");

  await changeMode(rig.app, OPERATOR, shop.id, "review");
  await rule("2");
  await refused(confirmation, "Да");
  for (const old of [rating, product]) await refused(old, labels(old)[0]);
  await refused(reset, "Да");
  expect(await stored(shop)).toMatchObject({ mode: "review", voice: { ratingModes: { 1: "review" } } });
  expect(await rig.app.db.$count(productModes)).toBe(2);
});

it("a colleague's old screen neither gives back a shop, nor changes or removes a newer seat", async () => {
  const [first, second] = [await rig.openShop("review"), await rig.openShop("review")];
  const olga = await rig.hire("manager", { name: "Ольга", shops: [first, second] });
  const seat = (...path) => open("/people", "Сотрудники", "Ольга", ...path);
  const [old, removal] = [await seat(), await seat("Убрать")];
  await seat(second.name);

  await refused(old, second.name);
  await refused(old, "Владелец");
  await refused(removal, "Убрать");
  expect(await findMember(rig.app.db, olga.personId)).toMatchObject({ role: "manager", shopIds: [first.id] });
});

it("Revoke spares a link that was made after its message", async () => {
  const invite = () => open("/people", "Сотрудники", "Пригласить аналитика");
  await invite();
  const old = await open("/people", "Сотрудники");
  await invite();
  await refused(old, "Отозвать");
  expect(await rig.app.db.$count(invitations)).toBe(2);
});

it("a shorter retention deletes no more texts than its message counted", async () => {
  const shop = await rig.openShop("auto");
  const items = [shop.addReview({ rating: 5 }), shop.addReview({ rating: 5 })];
  for (const item of items) await rig.reaches(item, "published");
  await rig.age(items[0], 40 * DAY);
  const old = await open("/retention", "дн", "30");
  await rig.age(items[1], 40 * DAY);
  await refused(old, "Удалить");
  expect(await retentionDays(rig.app, (await stored(shop)).workspaceId)).toBe(rig.app.options.keepTextsDays);
});

it("a group's old screen does not take the cards from the group that has them now", async () => {
  const shop = await rig.openShop("review");
  async function bringTo(group) {
    const choice = (mark) => rig.admin.messages(group).find((one) => labels(one).includes(`${mark} ${shop.name}`));
    rig.admin.send("/here", { group });
    await expect.poll(() => choice("▫️")).toBeDefined();
    await rig.admin.tap(choice("▫️"), `▫️ ${shop.name}`);
    await expect.poll(() => choice("✅")).toBeDefined();
    return choice("✅");
  }
  const old = await bringTo(rig.telegram.group("Старая"));
  const { chatId } = await bringTo(rig.telegram.group("Новая"));
  await refused(old, shop.name);
  expect(await rig.app.db.select().from(shopGroups)).toMatchObject([{ shopId: shop.id, chatId }]);
});
