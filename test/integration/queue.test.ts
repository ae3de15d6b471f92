import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { setTimeZone } from "../../src/app/access/manage-workspaces.ts";
import { publishDue } from "../../src/app/replies/publishing/publish-due.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";

// Nothing goes out until a test lets the time for undoing pass.
const rig = useRig({ env: { UNDO_SECONDS: "60" } });

const MINUTE = 60;
const HOUR = 3600;
const hoursAgo = (hours) => Date.now() - hours * HOUR * 1000;
const complaints = (shop, count, mark = "Скол") =>
  Array.from({ length: count }, (_, index) => shop.addReview({ rating: 2, text: `${mark} номер ${index + 1}.` }));
const allHeld = (items) =>
  Promise.all(items.map((item) => expect.poll(async () => (await rig.replyTo(item))?.state).toMatch(/^awaiting/)));

/** What the bot sends a person from now on. */
function watch(user) {
  const last = user.messages().at(-1)?.id ?? 0;
  return () => user.messages().filter(({ id, fromBot }) => id > last && fromBot);
}

/** A manager to whom only what is urgent comes unasked. */
async function quietManager(name) {
  const manager = await rig.hire("manager", { name });
  await manager.press(await manager.say("/notifications", "Уведомления"), "Карточки и сводки");
  return manager;
}

describe("/queue", () => {
  it("goes by risk and age, a new message an item, with photos, filters, undo and snooze", async () => {
    const olga = await quietManager("Ольга");
    const shop = await rig.openShop("review");
    const items = [
      shop.addReview({ rating: 5, text: "Прекрасная кружка", createdAt: hoursAgo(9) }),
      shop.addReview({ rating: 2, text: "Тускловата, новый", createdAt: hoursAgo(1) }),
      shop.addReview({ rating: 2, text: "Тускловата, старый", createdAt: hoursAgo(5), photos: 5 }),
      shop.addQuestion({ text: "Есть крышка?" }),
      shop.addReview({ rating: 1, text: "Обожгла руку, попала в больницу" }),
      ...Array.from({ length: 6 }, () => shop.addReview({ rating: 5 })),
    ];
    await allHeld(items);
    const pushed = await olga.message("🔴 Срочно", "больницу");

    const overview = await olga.say("/queue", "Ждут решения: 6");
    expect(overview.text).toContain("Оценок без текста: 6");
    await expect.poll(async () => (await olga.message("больницу")).id).toBeGreaterThan(pushed.id);
    const question = await olga.press(await olga.message("больницу"), "Пропустить", "Есть крышка?");
    await olga.press(question, "Позже");
    const old = await olga.press(question, "На час", "Тускловата, старый");
    await olga.shows(question, "Отложен до");
    expect(olga.messages().filter(({ photo, id }) => photo && id > question.id && id < old.id)).toHaveLength(3);

    // The second tap lands on the same card, not on the next one.
    const answers = await Promise.all([olga.tap(old, "Опубликовать"), olga.tap(old, "Опубликовать")]);
    expect(answers[1].text).toMatch(/Ничего не изменилось[\s\S]*Ольга/);
    const next = await olga.message("Тускловата, новый");
    expect(next.id).toBeGreaterThan(old.id);
    expect(labels(await olga.press(await olga.shows(old, "Одобрен"), "Отменить", "Ждёт вашего решения"))).toContain(
      "Опубликовать",
    );

    await olga.press(next, "Опубликовать", "Тускловата, старый");
    await olga.press(overview, "Чистые", "Тускловата, старый");
    const empty = await olga.press(overview, "Вопросы", "Здесь всё");
    expect(empty.text).toContain("Отложено: 1");

    await rig.pass(HOUR + 1);
    await olga.shows(next, "✅ Опубликован · Ольга");
    expect(shop.writes.map(({ itemId }) => itemId)).toEqual([items[1].id]);
    expect((await olga.tap(next, next.buttons[0][0].data.replace("publish", "undo"))).text).toContain("Поздно");
    await olga.press(overview, "Вопросы", "Есть крышка?");

    const history = await olga.press(next, "История", "История ответа");
    expect(history.text).toMatch(
      /черновик · yandex:aliceai-llm-flash[\s\S]*правила, сверка фактов[\s\S]*одобрен · Ольга[\s\S]*опубликован/,
    );
  });

  it("gives two managers different items, and keeps one out of what the other is typing", async () => {
    const [olga, petr] = [await quietManager("Ольга"), await quietManager("Пётр")];
    const shop = await rig.openShop("review");
    await allHeld(complaints(shop, 3));
    olga.send("/queue");
    petr.send("/queue");
    const [hers, his] = await Promise.all([olga.message("Скол номер"), petr.message("Скол номер")]);
    expect(hers.buttons[0][0].data).not.toBe(his.buttons[0][0].data);

    await olga.press(hers, "Изменить", "Напишите текст");
    expect((await petr.tap(his, hers.buttons[0][0].data)).text).toContain("правит Ольга");
    const seen = watch(petr);
    await olga.press(await olga.say("Нам жаль.", "Ваш текст"), "Опубликовать", "Скол номер");
    expect(seen().filter(({ text }) => text.includes("Ваш текст"))).toEqual([]);
  });

  it("approves in bulk just what the preview showed", async () => {
    const olga = await quietManager("Ольга");
    const shop = await rig.openShop("review");
    const praise = ["Красивая", "Удобная", "Крепкая"].map((word) =>
      shop.addReview({ rating: 5, text: `${word} кружка` }),
    );
    await allHeld([...praise, shop.addReview({ rating: 1, text: "Мошенники, обманули" })]);
    const preview = await olga.press(
      await olga.say("/queue", "Ждут решения: 4"),
      "Одобрить пачкой",
      "прошли все проверки",
    );
    for (const item of praise) expect(preview.text).toContain((await rig.replyTo(item)).draft.text);
    expect(preview.text).not.toContain("Мошенники");

    shop.editItem(praise[0].id, { text: "Очень красивая" });
    await expect.poll(async () => (await rig.replyTo(praise[0])).revision).toBe(2);
    await allHeld([shop.addReview({ rating: 5, text: "Пришла позже" })]);
    await olga.press(preview, "Опубликовать эти: 3", "Одобрено: 2", "изменились: 1");
    await olga.press(preview, "Отменить", "Вернул в очередь: 2");
    await olga.tap(preview, "Опубликовать эти: 3");
    await rig.pass(MINUTE);
    for (const item of praise.slice(1)) await rig.reaches(item, "published");
    expect(shop.writes).toHaveLength(2);
  });
});

describe("unasked", () => {
  it("come each card of a short queue, then what is urgent, and a summary within the hour", async () => {
    const sent = watch(rig.admin);
    const shop = await rig.openShop("review");
    complaints(shop, 4);
    await expect.poll(sent).toHaveLength(4);
    await allHeld(complaints(shop, 5, "Трещина"));
    await rig.pass(MINUTE);
    await rig.message("Ждут решения: 9");

    const question = shop.addQuestion({ text: "Есть крышка?", createdAt: hoursAgo(9) });
    await allHeld([question, ...complaints(shop, 1, "Царапина")]);
    await rig.pass(20 * MINUTE);
    await rig.delivered();
    expect(sent()).toHaveLength(5);
    await rig.pass(20 * MINUTE);
    await rig.message("🔴 Срочно", "Есть крышка?");
    await rig.pass(16 * MINUTE);
    await rig.message("Ждут решения: 11");
    await rig.delivered();
    expect(sent()).toHaveLength(7);
  });

  it("comes only what is urgent in quiet hours, the rest after them, and then a reminder", async () => {
    const olga = await rig.hire("manager", { name: "Ольга" });
    // A zone in which it is daytime now, as reminders need.
    const ahead = (36 - new Date().getUTCHours()) % 24;
    await setTimeZone(rig.app, OPERATOR, `Etc/GMT${ahead > 12 ? `+${24 - ahead}` : `-${ahead}`}`);
    const screen = await olga.say("/notifications", "Уведомления");
    await olga.press(screen, "Тихие часы");
    await olga.press(screen, "11:00");
    expect(labels(await olga.press(screen, "10:00"))).toContain("🌙 Тихие часы: 11:00–10:00");

    const sent = watch(olga);
    const shop = await rig.openShop("review");
    await allHeld([...complaints(shop, 1), shop.addReview({ rating: 1, text: "Подам в суд" })]);
    await rig.pass(2 * HOUR);
    await rig.delivered();
    expect(sent()).toMatchObject([{ text: expect.stringContaining("Подам в суд") }]);

    await olga.press(screen, "Тихие часы");
    await olga.press(screen, "Без тихих часов");
    await olga.message("Скол номер 1");
    await rig.pass(4 * HOUR + 1);
    await olga.message("Всё ещё ждут решения: 2");
  });
});

it("/pause stops what is already approved, and only an owner ends an owner's pause", async () => {
  const olga = await rig.hire("manager", { name: "Ольга" });
  const shop = await rig.openShop("praise");
  const [tapped] = complaints(shop, 1);
  const card = await olga.message("Скол номер 1");
  await olga.tap(card, "Опубликовать");
  await rig.admin.say("/pause", "Публикация остановлена", "ждёт отправки: 1");
  await olga.message("Публикация остановлена · Вера");
  await rig.pass(MINUTE);
  const automatic = shop.addReview({ rating: 5 });
  await rig.reaches(automatic, "approved");
  const other = await rig.openShop("auto");
  await rig.reaches(other.addReview({ rating: 5 }), "approved");
  for (const { id } of [shop, other]) await publishDue(rig.app, id);
  expect([shop.writes, other.writes]).toEqual([[], []]);

  const hers = await olga.say("/resume", "Возобновить может владелец");
  const owners = await rig.message("ждёт отправки: 1");
  expect((await olga.tap(hers, owners.buttons[0][0].data)).text).toContain("только владелец");
  await rig.admin.press(
    await rig.admin.say("/resume", "ждёт отправки: 3"),
    "ждущие — в очередь",
    "вернулись в очередь",
  );
  await olga.shows(card, "Ждёт вашего решения");

  const again = await olga.say("/pause", "Публикация остановлена");
  await olga.tap(card, "Опубликовать");
  await olga.shows(card, "публикация остановлена");
  await olga.press(again, "Возобновить", "возобновлена");
  await rig.pass(MINUTE);
  await rig.reaches(tapped, "published");
  expect(shop.writes).toHaveLength(1);
});
