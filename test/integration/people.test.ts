import { expect, it } from "vitest";
import { addPerson } from "../../src/app/access/identities.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { approve, beginEdit, edit } from "../../src/app/replies/decisions.ts";
import { removals } from "../../src/db/schema/people.ts";
import { inChat, labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig();

let lastId = 9000;
const newcomer = (name, language) => inChat(rig.telegram.user({ id: ++lastId, name, language }));
const codeIn = ({ text }) => `/start ${/t\.me\/otklik_sandbox_bot\?start=([\w-]{20,64})$/.exec(text)[1]}`;
const menuOf = (user) => user.commands().map(({ command }) => command);

async function link(owner, ...taps) {
  let screen = await owner.say("/people", "Сотрудники");
  for (const label of taps.slice(0, -1)) screen = await owner.press(screen, label);
  // A notice that somebody has joined may come at the same time.
  screen = await owner.press(screen, taps.at(-1), "?start=");
  return codeIn(screen);
}

it("a manager joins by a one-use link, sees one shop, and is out at the next tap once removed", async () => {
  const [mine, other] = [await rig.openShop("review"), await rig.openShop("review")];
  const start = await link(rig.admin, "Пригласить менеджера", mine.name);
  await rig.admin.say(start, "Ссылка не потрачена");
  const olga = newcomer("Ольга");
  await olga.say(start, "Вы менеджер", "/help");
  await newcomer("Гость").say(start, "уже использована");
  await rig.message("вошёл новый человек: Ольга");
  await expect.poll(() => menuOf(olga)).toContain("queue");
  expect(menuOf(olga)).not.toContain("people");
  const help = await olga.say("/help", "Отчёты");
  expect(help.text.match(/(?<=^\/)\w+/gm).sort()).toEqual(menuOf(olga).sort());

  other.addReview({ rating: 2, text: "Чужой скол" });
  const item = mine.addReview({ rating: 2, text: "Свой скол" });
  const card = await olga.message("Свой скол");
  const foreign = await rig.message("Чужой скол");
  expect((await olga.tap(card, foreign.buttons[0][0].data)).text).toContain("нет доступа");
  expect((await olga.say("/status", mine.name)).text).not.toContain(other.name);

  const seat = await rig.admin.press(await rig.admin.say("/people", "Сотрудники"), "Ольга");
  await rig.admin.press(seat, other.name);
  await olga.message("Чужой скол");
  await olga.message("Ваш доступ изменён · Вера", `Менеджер · ${mine.name}, ${other.name}`);
  await rig.admin.press(seat, "Аналитик");
  await olga.message("Ваш доступ изменён · Вера", "Аналитик");
  expect((await olga.tap(card, "Опубликовать")).text).toContain("роль этого не позволяет");
  await expect.poll(() => menuOf(olga)).not.toContain("queue");

  await rig.admin.press(seat, "Менеджер");
  await rig.admin.press(seat, "Убрать", "Доступ закроется");
  await rig.admin.press(seat, "Убрать", "Сотрудники");
  expect((await olga.tap(card, "Опубликовать")).text).toContain("нет доступа");
  await expect.poll(() => menuOf(olga)).toEqual(["start"]);
  await olga.message("доступ к боту закрыт · Вера");

  await rig.delivered();
  const before = olga.messages();
  await rig.admin.tap(await rig.message("Свой скол"), "Опубликовать");
  await rig.reaches(item, "published");
  await rig.delivered();
  expect(olga.messages()).toEqual(before);
});

it("shops connected later are covered only by an owner's choice", async () => {
  const { admin } = rig;
  const first = await rig.openShop("review");
  const [olga, petr] = [newcomer("Ольга"), newcomer("Пётр")];
  await olga.say(await link(admin, "Пригласить менеджера"), "Вы менеджер");
  const unused = await link(admin, "Пригласить аналитика");
  const partner = await rig.hire("owner", { name: "Партнёр" });
  await admin.press(await admin.press(await admin.say("/people", "Сотрудники"), "Партнёр"), "Менеджер");

  const second = await rig.openShop("review");
  await petr.say(unused, "/help");
  for (const one of [olga, petr, partner]) {
    expect((await one.say("/status", first.name)).text).not.toContain(second.name);
  }

  const anna = newcomer("Анна");
  await anna.say(await link(admin, "Пригласить менеджера", "и будущие тоже"), "Вы менеджер");
  const third = await rig.openShop("review");
  await anna.say("/status", first.name, second.name, third.name);
});

it("a removed person who has blocked the bot is owed nothing more", async () => {
  const olga = await rig.hire("manager", { name: "Ольга" });
  olga.block();
  const seat = await rig.admin.press(await rig.admin.say("/people", "Сотрудники"), "Ольга");
  await rig.admin.press(await rig.admin.press(seat, "Убрать", "Доступ закроется"), "Убрать", "Сотрудники");
  await expect.poll(() => rig.app.db.$count(removals)).toBe(0);
});

it("a link dies with time, when revoked, and with its maker's rights", async () => {
  const old = await link(rig.admin, "Пригласить аналитика");
  await rig.pass(48 * 3600);
  await newcomer("Поздний").say(old, "устарела");

  const revoked = await link(rig.admin, "Пригласить аналитика");
  await rig.admin.press(await rig.admin.say("/people", "Сотрудники"), "Отозвать");
  await newcomer("Лишний").say(revoked, "отозвана");

  const partner = await rig.hire("owner", { name: "Партнёр" });
  const his = await link(partner, "Пригласить владельца");
  await rig.admin.press(await rig.admin.press(await rig.admin.say("/people", "Сотрудники"), "Партнёр"), "Менеджер");
  await newcomer("Друг").say(his, "устарела");
  expect(rig.log).not.toContain(his.split(" ")[1]);
});

it("an admin opens a workspace whose owner sees nothing of theirs", async () => {
  const shop = await rig.openShop("review");
  await rig.admin.press(
    await rig.admin.say("/workspaces", "своё пространство"),
    "Пригласить продавца",
    "Как называется",
  );
  const start = codeIn(await rig.admin.say("ИП Иванова", "ИП Иванова · Владелец"));
  const anna = newcomer("Anna", "en");
  expect(labels(await anna.say(start))).toContain("Русский");
  await anna.say("/workspaces", "Your role does not allow");

  shop.addReview({ rating: 1, text: "Подам в суд" });
  await rig.message("Подам в суд");
  await anna.say("/queue", "The queue is empty");
  expect((await anna.say("/people", "People")).text).not.toContain("Вера");
  await rig.delivered();
  expect(anna.messages().filter(({ text }) => text.includes(shop.name))).toEqual([]);
});

it("cards go to a topic, where each manager sees who decided, and come back when it is deleted", async () => {
  const shop = await rig.openShop("review");
  const [olga, petr] = [await rig.hire("manager", { name: "Ольга" }), await rig.hire("manager", { name: "Пётр" })];
  const group = rig.telegram.group("Магазин", { forum: true });
  const topic = group.topic("Отзывы");
  const inTopic = (text) =>
    rig.admin.messages(group).findLast((one) => one.threadId === topic.id && one.text.includes(text));
  rig.admin.send("/here", { group, topic });
  await expect.poll(() => inTopic("каких магазинов")).toBeDefined();
  await rig.admin.tap(inTopic("каких магазинов"), `▫️ ${shop.name}`);

  const item = shop.addReview({ rating: 2, text: "Скол на дне" });
  await expect.poll(() => inTopic("Скол на дне")).toBeDefined();
  const card = inTopic("Скол на дне");
  const answers = await Promise.all([olga.tap(card, "Опубликовать"), petr.tap(card, "Пропустить")]);
  expect(answers[1].text).toMatch(/Ничего не изменилось[\s\S]*Ольга/);
  await petr.shows(card, "Опубликован · Ольга");
  expect(item.replies).toHaveLength(1);

  topic.delete();
  shop.addReview({ rating: 2, text: "Трещина" });
  await rig.message(shop.name, "не могу писать в группу");
  await petr.message("Трещина");
});

it("a person with no Telegram account edits and publishes, and colleagues' cards follow", async () => {
  const shop = await rig.openShop("review");
  const member = { name: "Нина", role: "manager", workspaceId: await defaultWorkspaceId(rig.app.db), shopIds: null };
  const by = { personId: await addPerson(rig.app.db, member) };
  const item = shop.addReview({ rating: 5, text: "Тихий и быстрый чайник" });
  const { id: replyId } = await rig.reaches(item, "awaiting_approval");
  const card = await rig.message("Тихий и быстрый чайник");

  await beginEdit(rig.app, by, { replyId, revision: 1 });
  expect((await rig.admin.tap(card, "Опубликовать")).text).toContain("Нина");
  expect(await edit(rig.app, by, { replyId, revision: 1 }, "Спасибо, рады стараться!")).toEqual({});
  const edited = await rig.message("рады стараться");
  expect(await approve(rig.app, by, { replyId, revision: 2 })).toEqual({});
  await rig.shows(edited, "Опубликован");
  expect(shop.writes).toMatchObject([{ text: "Спасибо, рады стараться!" }]);
  await rig.delivered();
});
