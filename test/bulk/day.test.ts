import { count, inArray } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { expect, it } from "vitest";
import { replies } from "../../src/db/schema/replies.ts";
import { inChat } from "../support/chat.ts";
import { toMode } from "../support/onboarding.ts";
import { useRig } from "../support/rig.ts";
import { BAIT, dayOfReviews, products } from "./day-of-reviews.ts";

// People act through Telegram alone, and buyers through the marketplaces. The database is read only to know when a
// step's work is done. Telegram's flood limits are on, with its clock and the bot's pacing both four times faster.
const rig = useRig({ floodLimits: true, speed: 4, marketplaces: [], env: { UNDO_SECONDS: "5" } });

/** Two steps make 57 minutes, so an item that just misses a summary is seen to wait the longest that it can. */
const STEP_MINUTES = 28.5;
/** 47 steps, which end just before the digest is due. */
const REVIEWS_A_STEP = 32;
const SITTINGS_AFTER = [15, 31, 46];
const SHOPS = [
  { marketplace: "wildberries", name: "Дом на WB", products: 1200, share: 3 },
  { marketplace: "ozon", name: "Дом на Ozon", products: 400, share: 1 },
  { marketplace: "yandex_market", name: "Дом на Маркете", products: 400, share: 1 },
];

const linkIn = ({ text }) => `/start ${/start=([\w-]+)/.exec(text)[1]}`;
const newcomer = (id, name) => inChat(rig.telegram.user({ id, name }));
const publishButton = ({ buttons }) => buttons.flat().find(({ style }) => style === "success");

/** How many replies a review is due. Ozon takes none to a bare rating. */
const due = ({ shop, review }) => (shop.marketplace === "ozon" && !review.text ? 0 : 1);

async function connect(owner, { marketplace, name, products: size }) {
  const shop = rig.marketplaces[marketplace].openShop({ name, callsPerSecond: 1000 });
  for (const product of products(size)) shop.addProduct(product);
  const backlog = await owner.press(await toMode(owner, shop), "Все чистые", "без ответа");
  await owner.press(backlog, "Подключить", `«${name}» подключён`);
  return shop;
}

async function invite(owner, id, name) {
  const choice = await owner.press(await owner.say("/people", "Сотрудники"), "Пригласить менеджера");
  const manager = newcomer(id, name);
  await manager.say(linkIn(await owner.press(choice, "Все магазины")), "Вы менеджер");
  return manager;
}

async function moveCardsTo(group, owner) {
  const choice = () => owner.messages(group).findLast(({ text }) => text.includes("каких магазинов"));
  owner.send("/here", { group });
  await expect.poll(choice).toBeDefined();
  for (const { data } of choice().buttons.flat()) await owner.tap(choice(), data);
}

async function askForDigestAtThisHour(owner) {
  const hour = Number(new Date().toLocaleString("en-GB", { hour: "numeric", timeZone: "Europe/Moscow" }));
  const settings = await owner.press(await owner.say("/digest", "Итоги дня"), "Рассылка");
  await owner.tap(settings, settings.buttons.flat().find(({ data }) => data.endsWith(`:${hour}`)).data);
}

/** Publishes each card that the queue brings, until it says that there are no more. Returns the cards. */
async function clearQueue(manager) {
  const cards = [];
  let seen = manager.send("/queue").id;
  const next = () =>
    manager.messages().find((one) => one.id > seen && (publishButton(one) || /пуста|Здесь всё/.test(one.text)));
  for (;;) {
    await expect.poll(next, { interval: 20 }).toBeDefined();
    const card = next();
    if (!publishButton(card)) return cards;
    expect(await manager.tap(card, publishButton(card).data)).not.toMatchObject({ showAlert: true });
    cards.push(card);
    seen = card.id;
  }
}

async function drafted(total, unfinished = ["received", "drafting"]) {
  const rows = (where) => rig.app.db.select({ count: count() }).from(replies).where(where);
  await expect.poll(rows).toEqual([{ count: total }]);
  await expect.poll(() => rows(inArray(replies.state, unfinished))).toEqual([{ count: 0 }]);
}

it("a seller's day, from /start to the digest", { timeout: 600_000 }, async () => {
  rig.models.script = ({ task, prompt }) =>
    ["reply", "rewrite"].includes(task) && prompt.includes(BAIT)
      ? { reply: "Здравствуйте! Нам очень жаль. Мы вернём вам деньги за покупку." }
      : undefined;

  const owner = rig.admin;
  await owner.say("/start", "На какой площадке");
  const shops = [];
  for (const plan of SHOPS) shops.push(...Array(plan.share).fill(await connect(owner, plan)));
  const managers = [await invite(owner, 9002, "Ольга"), await invite(owner, 9003, "Пётр")];
  const group = rig.telegram.group("Отзывы");
  await moveCardsTo(group, owner);
  await askForDigestAtThisHour(owner);
  await rig.delivered();

  // Whatever the bot sends outside a sitting is unasked, and so is all that it sends to the group and to the owner.
  const chats = [() => owner.messages(group), ...[owner, ...managers].map((user) => () => user.messages())];
  const read = chats.map((chat) => chat().at(-1).id);
  const unasked = [];
  let minute = 0;
  function readChats({ sitting = false } = {}) {
    for (const [index, chat] of chats.entries()) {
      const fresh = chat().filter(({ id, fromBot }) => fromBot && id > read[index]);
      read[index] = fresh.at(-1)?.id ?? read[index];
      if (!sitting || index < 2) unasked.push(...fresh.map(({ text }) => ({ text, minute, order: unasked.length })));
    }
  }

  const day = dayOfReviews();
  const tapped = [];
  let written = 0;
  for (const [step, batch] of chunk(day, REVIEWS_A_STEP).entries()) {
    for (const entry of batch) {
      const shop = shops[written++ % shops.length];
      const productId = shop.products()[(written * 7) % shop.products().length].id;
      const item = shop.addReview({ ...entry.review, productId });
      Object.assign(entry, { shop, item, minute, after: unasked.length });
    }
    await drafted(day.slice(0, written).filter(due).length);
    await rig.delivered();
    readChats();

    if (SITTINGS_AFTER.includes(step)) {
      const cleared = await Promise.all(managers.map(clearQueue));
      expect(Math.min(...cleared.map(({ length }) => length))).toBeGreaterThan(5);
      tapped.push(...cleared.flat().map(({ text }) => ({ text, minute })));
      await rig.delivered();
      readChats({ sitting: true });
    }
    await rig.pass(STEP_MINUTES * 60);
    minute += STEP_MINUTES;
    await rig.delivered();
    readChats();
  }

  const held = day.filter((entry) => entry.held);
  const tapsOn = ({ review }) => tapped.filter(({ text }) => text.includes(review.text));
  expect(tapped).toHaveLength(150);
  expect(held.map((entry) => tapsOn(entry).length)).toEqual(held.map(() => 1));

  const waits = held.map((entry) => {
    const { review, urgent, after } = entry;
    const told = unasked
      .slice(after)
      .find(({ text }) => text.includes(review.text) || (!urgent && /ждут решения/i.test(text)));
    return {
      urgent,
      minutes: Math.min(told?.minute ?? Infinity, urgent ? Infinity : tapsOn(entry)[0].minute) - entry.minute,
    };
  });
  const longestWait = Math.max(...waits.map(({ minutes }) => minutes));
  expect(waits.filter(({ urgent, minutes }) => urgent && minutes > 0)).toEqual([]);
  expect(longestWait).toBeLessThanOrEqual(60);

  await expect.poll(() => day.filter((entry) => entry.item.replies.length !== due(entry)).length).toBe(0);
  expect([...new Set(shops)].flatMap(({ writes }) => writes)).toHaveLength(day.filter(due).length);

  await drafted(day.filter(due).length, ["received", "drafting", "approved", "sending"]);
  await rig.pass((24 * 60 - minute) * 60);
  const digest = await owner.message("Итоги дня", `${day.filter(due).length}`.replace(/\d{3}$/, "\u00a0$&"));
  console.log(digest.text);
  for (const { name } of SHOPS) expect(digest.text).toContain(name);
  await rig.delivered();
  readChats();

  const calm = unasked.filter(({ text }) => !text.includes("Срочно ·"));
  expect(calm.length).toBeLessThanOrEqual(40);
  expect(rig.telegram.calls.filter(({ status }) => status === 429)).toEqual([]);
  console.log(`Simulated day: ${calm.length} unasked messages, urgent apart; longest unannounced ${longestWait} min`);
});
