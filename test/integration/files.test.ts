import { eq, sql } from "drizzle-orm";
import { range } from "es-toolkit";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { figuresOf } from "../../src/app/analytics/reports/figures.ts";
import { removeFact } from "../../src/app/knowledge/facts/manage-facts.ts";
import { remember } from "../../src/app/knowledge/facts/remember.ts";
import { budgetOf } from "../../src/app/models/spending.ts";
import { approve, edit, reopen, skip } from "../../src/app/replies/decisions.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { fileJobs } from "../../src/db/schema/files.ts";
import { budgets } from "../../src/db/schema/models.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { feeds, shops, workspaces } from "../../src/db/schema/shops.ts";
import { DAY, HOUR } from "../../src/domain/time.ts";
import { SAMPLE_EXPORTS } from "../../src/sandbox/page/sample-exports.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";
import { rowsOf } from "../support/workbook.ts";

const rig = useRig();

const PLANTED = "лиловый бегемот";
const OZON = "Артикул;Название товара;Номер заказа;Текст отзыва;Дата публикации;Оценка;Количество ответов на отзыв";
const praise = (count) =>
  `text;rating\n${range(count)
    .map((n) => `Отличный чайник номер ${n}, ${PLANTED};5\n`)
    .join("")}`;
const act = ({ id, revision }) => ({ replyId: id, revision });
const dataOf = (message, label) => message.buttons.flat().find(({ text }) => text.includes(label)).data;

async function tablesWith(text) {
  const { db } = rig.app;
  const found = [];
  for (const { name } of await db.execute(sql`select tablename as name from pg_tables where schemaname = 'public'`)) {
    const rows = await db.execute(
      sql`select 1 from ${sql.identifier(name)} t where t::text like ${`%${text}%`} limit 1`,
    );
    if (rows.length > 0) found.push(name);
  }
  return found.sort();
}

function upload(user, bytes, name, ...texts) {
  user.sendDocument({ name, bytes });
  return user.message(name, ...texts);
}

async function workbookAfter(user, { id }, count = 1) {
  const sent = () => user.messages().filter((message) => message.id > id && message.fromBot && message.document);
  await expect.poll(sent).toHaveLength(count);
  const { text, document } = sent().at(-1);
  return { caption: text, name: document.name, rows: await rowsOf(document.bytes) };
}

/** Keeps the matching model calls waiting until `release`. */
function holdCalls(matches) {
  const held = { count: 0 };
  const released = new Promise((resolve) => Object.assign(held, { release: resolve }));
  rig.models.script = (call) => (matches(call) && ++held.count ? released : undefined);
  return held;
}

/** The sweep takes a job that it queued a moment ago to be still in line, so it is woken too. */
async function passForFile(seconds) {
  const [job] = await rig.app.db.select().from(fileJobs);
  await rig.pass(seconds);
  rig.app.wake("file", job.id);
}

async function otherSeller() {
  const [{ id }] = await rig.app.db.insert(workspaces).values({ name: "Соседи" }).returning();
  return rig.hire("owner", { workspaceId: id });
}

describe("a file sent to the bot", () => {
  it("skips the reviews that a connected shop has, or receives before the start, and pays for none", async () => {
    const shop = await rig.openShop("review");
    const [manager, stranger] = [await rig.hire("manager"), await otherSeller()];
    const early = shop.addReview({ rating: 5 });
    const stored = await rig.reaches(early, "awaiting_approval");
    const file = Buffer.from(`id;text;rating\n${early.id};Отличный чайник;5\nlate;Хороший чайник;4\nbare;;3\n;;5`);
    const offer = await upload(manager, file, "свои.csv", "Уже есть в Otklik, пропущу: 1", "модель: 1");
    // As if a poll had brought these rows' reviews meanwhile. The last row's number must not be taken for an id.
    for (const externalId of ["late", "bare", "4"])
      await rig.app.db.insert(replies).values({ ...stored, id: undefined, externalId, state: "dismissed" });
    await manager.press(offer, "Начать");

    const skipped = { Решение: "Уже есть в Otklik", Почему: expect.stringContaining("уже есть в Otklik") };
    const { caption, rows } = await workbookAfter(manager, offer);
    expect(rows).toMatchObject([skipped, skipped, skipped, { Решение: "Можно публиковать" }]);
    expect(caption).toContain("Уже есть в Otklik: 3");
    expect(rig.models.calls).toEqual([]);

    const foreign = await upload(stranger, file, "чужие.csv", "модель: 2");
    expect(foreign.text).not.toContain("Уже есть в Otklik");
  });

  it("has its unknown column of prose named, and those rows left to a person", async () => {
    const manager = await rig.hire("manager", { shops: [await rig.openShop("review")] });
    const file = "Оценка;Мнение;Текст ответа\n5;Получила ожог;\n5;;\n5;Хороший плед;Спасибо!";
    const offer = await upload(manager, Buffer.from(file), "свои.csv", '"Мнение"', "оставлю вам: 1", "пропущу: 1");
    await manager.press(offer, "Начать");
    expect((await workbookAfter(manager, offer)).rows).toMatchObject([
      {
        "Текст из других столбцов": "Мнение: Получила ожог",
        Решение: "Проверьте сами",
        Почему: expect.stringContaining("«Мнение»"),
      },
      { Решение: "Можно публиковать" },
      { Решение: "Уже есть ответ" },
    ]);
    expect(rig.models.calls).toEqual([]);
  });

  it("is counted, confirmed and drafted in the shop's voice, and leaves nothing behind", async () => {
    const [shop, foreign] = [await rig.openShop("review"), await rig.openShop("review")];
    await rig.app.db
      .update(shops)
      .set({ voice: { signature: "Ваш Тёплый дом" } })
      .where(eq(shops.id, shop.id));
    const [manager, stranger] = [await rig.hire("manager", { shops: [shop] }), await otherSeller()];
    const file = [
      OZON,
      `K-1;Чайник;401-1;=1+1 Отличный чайник, ${PLANTED};2026-08-31T17:06:30Z;5;0`,
      "K-1;Чайник;402-1;;31.08.2026;5;0",
      "K-2;Термос;403-1;Обожгла руку, была у врача;31.08.2026;1;0",
      "K-2;Термос;404-1;Хороший термос;31.08.2026;5;1",
    ].join("\r\n");
    const offer = await upload(
      manager,
      iconv.encode(file, "win1251"),
      "отзывы май.csv",
      "Ozon · строк: 4",
      "модель: 2",
      "примерно",
    );
    expect(labels(offer)).toEqual([`▫️ ${shop.name}`, "✅ Нейтрально, без подписи", "Начать", "Отменить"]);
    expect(await tablesWith(PLANTED)).toEqual(["file_rows"]);

    const own = await stranger.say("/files", "20 МБ");
    for (const label of ["Начать", "Отменить", "Нейтрально"]) {
      expect(await stranger.tap(own, dataOf(offer, label))).toMatchObject({ showAlert: true });
    }
    const forged = dataOf(offer, shop.name).replace(/\d+$/, foreign.id);
    expect(await manager.tap(offer, forged)).toMatchObject({ showAlert: true });
    expect(rig.models.calls).toEqual([]);

    await manager.press(offer, shop.name);
    await Promise.all([manager.tap(offer, "Начать"), manager.tap(offer, "Начать")]);
    await manager.shows(offer, "у себя удалил");
    const { caption, name, rows } = await workbookAfter(manager, offer);
    expect(name).toBe("отзывы_май-черновики.xlsx");
    expect(caption).toMatch(/готовы.*Можно публиковать: 1.*Проверьте сами: 1.*Потрачено: 0,\d\d/s);
    expect(rows).toMatchObject([
      {
        "№": 1,
        Дата: "2026-08-31 17:06:30Z",
        Артикул: "K-1",
        "Номер заказа": "401-1",
        "Текст отзыва": `=1+1 Отличный чайник, ${PLANTED}`,
        "Черновик ответа": expect.stringMatching(/Ваш Тёплый дом$/),
        Решение: "Можно публиковать",
      },
      { "Номер заказа": "402-1", Решение: "Ответить нельзя" },
      { "Номер заказа": "403-1", Решение: "Проверьте сами", Почему: expect.stringContaining("здоровье") },
      { "Номер заказа": "404-1", Решение: "Уже есть ответ" },
    ]);
    expect(rig.models.calls.filter(({ prompt }) => prompt.includes("Хороший термос"))).toEqual([]);
    expect(await tablesWith(PLANTED)).toEqual([]);
    expect(rig.log).not.toContain(PLANTED);
  });

  it("leaves room for live replies, pays nothing twice over a restart, and delivers what is done when stopped", async () => {
    const shop = await rig.openShop("auto");
    const manager = await rig.hire("manager");
    const offer = await upload(manager, praise(30), "many.csv", "модель: 30");
    let held = holdCalls(({ task, prompt }) => task === "classify" && prompt.includes(PLANTED));
    const progress = await manager.press(offer, "Начать", "0 из 30");
    await expect.poll(() => held.count).toBe(2);
    await rig.reaches(shop.addReview({ rating: 5, text: "Прекрасный термос" }), "published");
    expect(held.count).toBe(2);
    manager.sendDocument({ name: "next.csv", bytes: praise(1) });
    await manager.message("ещё работаю над «many.csv»");

    const { stopping } = rig.app;
    const restarted = rig.restart();
    await expect.poll(() => stopping.aborted).toBe(true);
    const first = held;
    held = holdCalls(({ task, prompt }) => task === "reply" && prompt.includes(PLANTED));
    first.release();
    await restarted;
    await expect.poll(() => held.count).toBe(2);
    await manager.tap(progress, dataOf(progress, "Остановить"));
    rig.telegram.fail({ method: "sendDocument", fault: "error", times: 1 });
    held.release();

    const { caption, rows } = await workbookAfter(manager, offer);
    expect(caption).toContain("Остановлено");
    expect(rows.map((row) => row.Решение)).toEqual(
      range(30).map((n) => (n < 2 ? "Можно публиковать" : "Не обработано")),
    );
    const paid = rig.models.calls.filter(({ prompt }) => prompt.includes(PLANTED));
    expect(paid.map(({ task }) => task)).toEqual(["classify", "classify", "reply", "reply", "verify", "verify"]);
  });

  it("stops short of the cap, and still gives bare ratings their templates", async () => {
    await rig.openShop("auto");
    const { db } = rig.app;
    const { spent } = await budgetOf(db, (await rig.hire("analyst")).workspaceId);
    await db.update(budgets).set({ spent: spent + 9e9, ownCap: spent + 10e9 });
    const offer = await upload(rig.admin, `${praise(2)};4\n`, "capped.csv", "лимита на файлы осталось 0");
    await rig.admin.tap(offer, "Начать");
    const { caption, rows } = await workbookAfter(rig.admin, offer);
    await db.update(budgets).set({ ownCap: null });
    expect(caption).toContain("исчерпана");
    expect(rows.map((row) => row.Решение)).toEqual(["Не обработано", "Не обработано", "Можно публиковать"]);
    expect(rig.models.calls).toEqual([]);
  });

  it("is refused with the row and the cause, in the person's language", async () => {
    const [manager, analyst] = [await rig.hire("manager"), await rig.hire("analyst")];
    const ambiguous = "Оценка;Отзыв\n5;Хорошо\n\n4,5;Неплохо";
    await upload(manager, ambiguous, "ru.csv", "(строка 4)", 'оценка "4,5"');
    await upload(manager, "x", "photo.JPG", "это не таблица");
    await upload(manager, "x", "reviews.rar", "это архив");
    manager.sendDocument({ name: "huge.xlsx", bytes: "x", size: 21 * 1024 * 1024 });
    await manager.message("huge.xlsx", "больше 20 МБ");
    await manager.press(await manager.say("/language", "Choose"), "English");
    await upload(manager, ambiguous, "en.csv", "(line 4)", 'rating "4,5"');
    analyst.sendDocument({ name: "a.csv", bytes: praise(1) });
    await analyst.message("Ваша роль");
    expect(await rig.app.db.$count(fileJobs)).toBe(0);
  });

  it("gives way to a newer file, and is deleted if nobody starts it", async () => {
    const manager = await rig.hire("manager");
    const first = await upload(manager, praise(1), "first.csv", "Читаю");
    const name = "wildberries-reviews.xlsx";
    const offer = await upload(manager, await SAMPLE_EXPORTS.get(name)(), name, "Wildberries · строк");
    await manager.shows(first, "Вместо него");
    await expect.poll(async () => (await rig.app.db.select().from(fileJobs))[0].shownAt).not.toBeNull();
    await passForFile(DAY + 1);
    await manager.shows(offer, "удалил файл");
    expect(await tablesWith("sample-1")).toEqual([]);
  });
});

describe("/export", () => {
  it("gives each reply with who decided it, for the person's shops and the period alone", async () => {
    const [shop, auto, foreign] = [
      await rig.openShop("review"),
      await rig.openShop("auto"),
      await rig.openShop("review"),
    ];
    const manager = await rig.hire("manager", { shops: [shop, auto] });
    const text = "=HYPERLINK(1) Отличный чайник, звоните +7 912 345-67-89";
    const approved = shop.addReview({ rating: 5, text, createdAt: new Date(Date.now() - 1000) });
    const rating = auto.addReview({ rating: 5 });
    const hidden = foreign.addReview({ rating: 5, text: "Чужой отзыв" });
    await approve(rig.app, rig.admin, act(await rig.reaches(approved, "awaiting_approval")));
    const harm = shop.addReview({ rating: 1, text: "Обожгла руку, была у врача" });
    await skip(rig.app, rig.admin, act(await rig.reaches(harm, "awaiting_approval")));
    const published = await rig.reaches(approved, "published");
    await Promise.all([rig.reaches(rating, "published"), rig.reaches(hidden, "awaiting_approval")]);

    const choice = await manager.say("/export", "период");
    expect(labels(choice).join()).not.toContain(foreign.name);
    expect(await manager.tap(choice, `export:${foreign.id}:all`)).toMatchObject({ showAlert: true });
    await manager.press(choice, "7 дней");
    const { rows } = await workbookAfter(manager, choice);
    expect(rows).toMatchObject([
      {
        Магазин: shop.name,
        "ID отзыва": approved.id,
        "Текст отзыва": "=HYPERLINK(1) Отличный чайник, звоните […]",
        Ответ: published.postedText,
        Состояние: "Опубликован",
        "Кто решил": "Вера",
        "Кто написал": "yandex:aliceai-llm-flash",
      },
      { Состояние: "Пропущен", "Кто решил": "Вера", Проверки: expect.stringContaining("здоровье") },
      { Магазин: auto.name, "Кто решил": "Автоматически", "Кто написал": "шаблон", "Расход, ₽": 0 },
    ]);
    expect(rows[0]["Расход, ₽"]).toBeGreaterThan(0);
    expect((rows[0]["Когда решил"] - published.approvedAt) / 1000 / HOUR).toBeCloseTo(3, 2);

    await manager.press(await manager.say("/export", "период"), "Прошлый месяц");
    await manager.message("отзывов и вопросов нет");
  });

  it("splits a long history into parts, with no row lost or repeated", async () => {
    const shop = await rig.openShop("review");
    await rig.app.db.execute(sql`
      insert into replies (shop_id, kind, external_id, product, buyer_name, text, pros, cons, tags, photos, fingerprint, written_at, state)
      select ${shop.id}, 'review', n, repeat('я', 25000), '', '', '', '', '[]', '[]', '', now(), 'dismissed' from generate_series(1, 600) n`);
    const choice = await rig.admin.say("/export", "период");
    await rig.admin.press(choice, "Всё время");
    const last = await workbookAfter(rig.admin, choice, 2);
    const first = await rowsOf(rig.admin.messages().findLast(({ text }) => text.includes("Часть 1")).document.bytes);
    expect(last.caption).toContain("Часть 2, последняя");
    expect([...first, ...last.rows].map((row) => Number(row["ID отзыва"]))).toEqual(range(1, 601));
  });
});

it("buyers' texts expire from every table, while figures hold and nothing is answered again", async () => {
  const shop = await rig.openShop("review");
  const { db } = rig.app;
  rig.models.script = ({ task }) =>
    task === "reply" ? { reply: `Здравствуйте, Ольга! Спасибо, что вам понравился ${PLANTED}.` } : undefined;
  const review = (more) =>
    shop.addReview({
      rating: 5,
      buyerName: "Ольга",
      text: `Отличный ${PLANTED}`,
      photos: 1,
      purchase: { colour: PLANTED },
      ...more,
    });
  const [answered, skipped, vanished] = [review(), review({ rating: 1, cons: `Подам в суд, ${PLANTED}` }), review()];
  const question = shop.addQuestion({ text: `Нарисован ли ${PLANTED}?` });
  const waiting = shop.addReview({ rating: 4 });
  await skip(rig.app, rig.admin, act(await rig.reaches(skipped, "awaiting_approval")));
  await approve(rig.app, rig.admin, act(await rig.reaches(answered, "awaiting_approval")));
  await edit(rig.app, rig.admin, act(await rig.reaches(question, "awaiting_facts")), "Да, нарисован.");
  await approve(rig.app, rig.admin, act(await rig.replyTo(question)));
  await remember(rig.app, rig.admin, act(await rig.replyTo(question)), "shop");
  const { id } = await rig.reaches(vanished, "awaiting_approval");
  await Promise.all([rig.reaches(answered, "published"), rig.reaches(question, "published")]);
  await db.update(feeds).set({ dueAt: sql`now() + interval '1 year'` });
  await rig.pass(40 * DAY);
  const figures = async () => (await figuresOf(db, [shop.id], { from: new Date(0), to: new Date() })).total;
  const before = await figures();
  expect(await tablesWith(PLANTED)).toEqual(["facts", "model_calls", "replies", "revisions"]);

  await expect.poll(() => db.$count(feeds, sql`due_at > now() + interval '1 day'`)).toBe(2);
  const warning = await rig.admin.press(await rig.admin.say("/retention", "180 дн."), "30 дней", "заявок: 3");
  expect((await rig.replyTo(answered)).text).toContain(PLANTED);
  await rig.admin.press(warning, "Удалить", "30 дн.");
  await expect.poll(async () => (await rig.replyTo(answered)).expiredAt).not.toBeNull();
  expect(await figures()).toEqual(before);
  expect((await rig.replyTo(vanished)).text).toContain(PLANTED);

  // The marketplace still lists it, which would bring back an item that had not expired.
  await db.update(replies).set({ state: "withdrawn" }).where(eq(replies.id, id));
  rig.app.wake("expire", shop.id);
  await expect.poll(() => tablesWith(PLANTED)).toEqual(["facts"]);
  const [fact] = await db.select().from(facts);
  await removeFact(rig.app, rig.admin, { factId: fact.id, version: fact.version });
  const calls = rig.models.calls.length;
  shop.editItem(skipped.id, { text: `Передумала, ${PLANTED}` });
  await db.update(feeds).set({ dueAt: sql`now()` });
  await rig.reaches(shop.addReview({ rating: 5 }), "awaiting_approval");
  expect(await reopen(rig.app, rig.admin, act(await rig.replyTo(skipped)))).toEqual({ refused: "expired" });

  const rows = await Promise.all([answered, skipped, vanished, waiting].map((item) => rig.replyTo(item)));
  expect(rows.map(({ state }) => state)).toEqual(["published", "dismissed", "withdrawn", "awaiting_approval"]);
  expect(rows[1]).toMatchObject({ photos: [], reasons: expect.arrayContaining(["legal"]) });
  expect([await tablesWith(PLANTED), await tablesWith("Ольга")]).toEqual([[], []]);
  expect(rig.models.calls).toHaveLength(calls);
});

// Last, because the models' breakers stay open after it.
it("a file waits out the models' outage for a time, then delivers", async () => {
  const manager = await rig.hire("manager");
  const offer = await upload(manager, `${praise(1)};5\n`, "down.csv", "модель: 1");
  rig.models.script = () => ({ status: 429, headers: { "retry-after": "6" } });
  await manager.tap(offer, "Начать");
  await expect.poll(async () => (await rig.app.db.select().from(fileJobs))[0].failingSince).not.toBeNull();
  await passForFile(HOUR);
  const { caption, rows } = await workbookAfter(manager, offer);
  expect(caption).toContain("Модели долго не отвечают");
  expect(rows.map((row) => row.Решение)).toEqual(["Не обработано", "Можно публиковать"]);
});
