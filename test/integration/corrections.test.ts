import { expect, it } from "vitest";
import { shopFor } from "../../src/app/access/rights.ts";
import { voiceOf } from "../../src/app/knowledge/voice/voice.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";
import { rowsOf } from "../support/workbook.ts";

const rig = useRig();
const SENT = "Спасибо, что рассказали о чайнике так подробно!";
const DISCARDED = "Спасибо за отзыв, заходите к нам снова!";

/** A published reply in the seller's own words, and the card of a correction to it. */
async function correcting() {
  const { admin } = rig;
  const shop = await rig.openShop("review");
  const item = shop.addReview({ rating: 5, text: "Хороший чайник" });
  await admin.press(await rig.message(shop.name, "Хороший чайник"), "Изменить", "Напишите текст");
  const published = await admin.press(await admin.say(SENT, shop.name, SENT), "Опубликовать", "✅ Опубликован");
  await admin.press(published, "Исправить ответ", "Напишите текст");
  return { shop, item, card: await admin.say(DISCARDED, "Исправление ждёт") };
}

async function exported() {
  const { id } = await rig.admin.press(await rig.admin.say("/export", "период"), "7");
  const workbook = () => rig.admin.messages().find((message) => message.id > id && message.document);
  await expect.poll(workbook).toBeDefined();
  return JSON.stringify(await rowsOf(workbook().document.bytes));
}

it("a reply stays published while its correction waits, and is as it was once that is dropped", async () => {
  const { admin, app } = rig;
  const { shop, item, card } = await correcting();
  const { approvedAt } = await rig.replyTo(item);
  for (const text of [(await admin.say("/recent", "Опубликованные")).text, await exported()]) {
    expect(text).toContain(SENT);
    expect(text).toContain("готовится исправление");
    expect(text).not.toContain(DISCARDED);
  }

  const left = await admin.press(card, "Оставить как есть");
  expect(labels(left)).toEqual(["Исправить ответ", "История"]);
  for (const text of [left.text, (await admin.say("/recent", "Опубликованные")).text, await exported()]) {
    expect(text).toContain(SENT);
    expect(text).not.toMatch(new RegExp(`${DISCARDED}|исправление`));
  }
  expect(await rig.replyTo(item)).toMatchObject({ state: "published", approvedAt });
  const { examples } = await voiceOf(app.db, await shopFor(app.db, admin.personId, shop.id, "see"));
  expect(examples.map(({ text }) => text)).toEqual([SENT]);

  expect((await admin.tap(card, "Опубликовать")).text).toContain("устарела");
  expect(shop.writes.map(({ text }) => text)).toEqual([SENT]);
  await admin.press(left, "История", "исправление отменено · Вера");
  await admin.press(left, "Исправить ответ", "Напишите текст", SENT);
});

it("a correction that is dropped after a failed send is read back, and never offered for sending again", async () => {
  const { admin } = rig;
  const { shop, item, card } = await correcting();
  shop.fail({ on: "write", fault: "refuse" });
  await admin.tap(card, "Опубликовать");
  await rig.reaches(item, "needs_attention");
  const refused = await rig.message(shop.name, DISCARDED, "не приняла");

  shop.deleteReply(item, item.replies[0]);
  const left = await admin.press(refused, "Оставить как есть", SENT);
  expect(left.text).not.toContain(DISCARDED);
  expect((await admin.say("/recent", "Опубликованные")).text).toContain(SENT);
  await rig.age(item, 25 * 3600);
  expect((await rig.reaches(item, "needs_attention")).draft.text).toBe(SENT);
});
