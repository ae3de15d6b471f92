import { eq } from "drizzle-orm";
import { range, sumBy } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { worstProducts } from "../../src/app/analytics/reports/complaints.ts";
import { digestFor } from "../../src/app/analytics/reports/digest.ts";
import { checkSpikes } from "../../src/app/analytics/reports/spikes.ts";
import { statsFor } from "../../src/app/analytics/reports/stats.ts";
import { deleteShop } from "../../src/app/onboarding/delete-shop.ts";
import { changeShop } from "../../src/app/shops/shop-settings.ts";
import { applyEvent } from "../../src/db/queries/apply-event.ts";
import { historyLoads } from "../../src/db/schema/history.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { spikes } from "../../src/db/schema/reports.ts";
import { products, shops } from "../../src/db/schema/shops.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { DAY, HOUR } from "../../src/domain/time.ts";
import { addPast, stockAnswered } from "../../src/sandbox/marketplaces/history.ts";
import { stockDemoHistory } from "../../src/sandbox/page/demo-history.ts";
import { stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { daysAgo, importedOf, load, loaded, metricOf, statusOf } from "../support/history.ts";
import { useRig } from "../support/rig.ts";
import { rowsOf } from "../support/workbook.ts";

const rig = useRig({ marketplaces: MARKETPLACES, env: { HISTORY_SYNC: "on" } });

const toldOf = (shop) => rig.admin.messages().filter(({ text }) => new RegExp(`${shop.name}(?!\\d)`).test(text));

it("loads 5,000 answered items through a restart, tells the owner once, and answers a new review meanwhile", async () => {
  const before = rig.admin.messages().length;
  const shop = await rig.openShop("auto", {
    callsPerSecond: undefined,
    stock(shop) {
      stockDemoShop(shop);
      stockAnswered(shop, 5000);
    },
  });
  await expect.poll(async () => (await statusOf(rig, shop)).reviews).toBeGreaterThan(0);
  await rig.restart();
  expect((await statusOf(rig, shop)).state).toBe("loading");
  const fresh = shop.addReview({ rating: 5, text: "Отличный чайник, закипает быстро" });
  await rig.reaches(fresh, "published");

  expect(await loaded(rig, shop)).toMatchObject({ reviews: 4500, questions: 500, answered: 5000, rated: 4501 });
  const replyOf = new Map(shop.items().map((item) => [item.id, item.replies[0].text]));
  const rows = await importedOf(rig, shop);
  expect(
    rows.filter((row) => row.state !== "answered_elsewhere" || row.postedText !== replyOf.get(row.externalId)),
  ).toEqual([]);
  const rating = await metricOf(rig, shop, "rating");
  expect(rating.value).toBeCloseTo(4.83, 3);
  expect(await rig.app.db.$count(products, eq(products.shopId, shop.id))).toBe(shop.products().length);

  await rig.message("История загружена", shop.name, "вопросов: 500", "4,83");
  await rig.delivered();
  expect(rig.admin.messages().slice(before)).toHaveLength(1);
  expect(shop.writes.map(({ itemId }) => itemId)).toEqual([fresh.id]);
  expect(shop.calls.filter(({ status }) => status === 429)).toEqual([]);
  expect(JSON.stringify(rig.models.calls)).not.toContain("Это отзыв");
});

describe.each(MARKETPLACES)("on %s", (marketplace) => {
  it("takes all that is closed, leaves what waits to the poll, and keeps up with the cabinet", async () => {
    const made = {};
    const shop = await rig.openShop("review", {
      marketplace,
      stock(shop) {
        made.past = stockAnswered(shop, 230, { days: 1500 });
        made.bare = addPast(shop, { review: { rating: 4, createdAt: daysAgo(300) } });
        made.ignored = addPast(shop, { review: { rating: 2, text: "Так себе", createdAt: daysAgo(301) } });
        shop.commentAsBuyer(made.ignored.id, "Согласен");
        made.review = shop.addReview({ rating: 1, text: "Ручка отвалилась", createdAt: daysAgo(3) });
        made.question = shop.addQuestion({ text: "Есть ли крышка?", createdAt: daysAgo(3) });
        shop.commentAsBuyer(made.question.id, "У меня была");
      },
    });
    expect(await loaded(rig, shop)).toMatchObject({ reviews: 209, questions: 23, answered: 230, rated: 210 });
    const texts = (await importedOf(rig, shop)).flatMap(({ postedText }) => postedText ?? []);
    expect(texts).toEqual(made.past.map((item) => item.replies[0].text));
    for (const item of [made.bare, made.ignored])
      expect(await rig.replyTo(item)).toMatchObject({ imported: true, state: "dismissed", postedText: null });
    expect(await rig.reaches(made.review, "awaiting_approval")).toMatchObject({ imported: false });
    await rig.reaches(made.question, "awaiting_facts");

    const quick = addPast(shop, { review: { rating: 5, text: "Чудо", createdAt: daysAgo(0.1) }, reply: "Спасибо!" });
    await rig.pass(HOUR + 1);
    expect(await rig.reaches(quick, "answered_elsewhere")).toMatchObject({ postedText: "Спасибо!" });
    expect((await load(rig, shop)).rated).toBe(211);
    expect(shop.writes).toEqual([]);
  });

  it("counts the backlog that the seller chose to leave, and answers none of it", async () => {
    const shop = await rig.openShop("auto", {
      marketplace,
      backlog: "none",
      stock(shop) {
        stockDemoShop(shop);
        stockDemoHistory(shop);
        shop.addReview({ rating: 1, text: "Ручка отвалилась", createdAt: daysAgo(3) });
      },
    });
    const reviews = shop.items().filter(({ kind }) => kind === "review");
    const { rating, answered } = await loaded(rig, shop);
    expect(rating).toBeCloseTo(sumBy(reviews, (review) => review.rating) / reviews.length, 9);
    expect(answered).toBe(shop.items().length - 1);
    expect(await importedOf(rig, shop)).toHaveLength(shop.items().length);
    expect([shop.writes, rig.models.calls]).toEqual([[], []]);
  });
});

it("reads past Wildberries' cap on offsets, and finds bare ratings that only the archive has", async () => {
  const shop = await rig.openShop("review", {
    bareRatingsListed: "archive_only",
    stock(shop) {
      for (const n of range(10_200))
        addPast(shop, { question: { text: "Есть?", createdAt: daysAgo(1 + n / 100) }, reply: "Да" });
      for (const n of range(1100)) addPast(shop, { review: { rating: 5, createdAt: daysAgo(1 + n / 100) } });
    },
  });
  expect(await loaded(rig, shop)).toMatchObject({ questions: 10_200, reviews: 1100, answered: 10_200 });

  // The seller now asks for archived ratings to be answered, so these wait after all.
  await changeShop(rig.app, rig.admin, shop.id, { archivedRatings: true });
  await rig.pass(HOUR + 1);
  await expect.poll(async () => (await statusOf(rig, shop)).reviews).toBeLessThan(1100);
  expect((await statusOf(rig, shop)).rated).toBe(1100);
});

it("goes on after failures, and says what it went without", async () => {
  const shop = await rig.openShop("review", {
    marketplace: "ozon",
    stock(shop) {
      const [spoilt] = stockAnswered(shop, 30);
      shop.malformed.add(spoilt.id);
      shop.subscriptions.question = false;
      shop.reshape = (json, path) => (path.endsWith("/comment/list") ? "{}" : json);
    },
  });
  await expect.poll(async () => (await statusOf(rig, shop)).state).toBe("failing");
  shop.reshape = undefined;
  await rig.pass(HOUR);
  expect(await loaded(rig, shop)).toMatchObject({ reviews: 26, answered: 26, unreadable: 1, refused: ["question"] });
  await rig.message("История загружена", shop.name, "прочитать записей: 1", "К вопросам");
});

it("is in ratings and reports by its own dates, and is nobody's work or news", async () => {
  const shop = await rig.openShop("review");
  await loaded(rig, shop);
  await rig.pass(40 * DAY);
  for (const n of range(60)) addPast(shop, { review: { rating: 5, createdAt: daysAgo(10 + n / 10) } });
  for (const n of range(12))
    addPast(shop, {
      review: { rating: 1, text: "Треснула", createdAt: daysAgo(0.01 + n / 100) },
      reply: n % 2 ? "Жаль" : undefined,
    });
  await load(rig, shop);

  const week = await statsFor(rig.app, rig.admin, "week", shop.id);
  expect(week.total).toMatchObject({
    reviews: 12,
    lowRatings: 12,
    answerable: 0,
    elsewhere: 0,
    published: 0,
    timed: 0,
  });
  expect((await statsFor(rig.app, rig.admin, "month", shop.id)).rating).toEqual({ stars: 312 / 72, rated: 72 });
  expect((await rig.admin.say("/stats", "как история: 12", "Средняя оценка: 1,00")).text).not.toContain("С ответом");
  expect(await worstProducts(rig.app, rig.admin, shop.id)).toMatchObject({ complaints: 12, unexplained: 0 });
  await rig.admin.say("/worst", "причины не разбирал: 12", "Треснула");
  expect((await metricOf(rig, shop, "complaints", { by: "topic" })).rows).toMatchObject([
    { label: "unclassified", value: 12 },
  ]);
  expect((await metricOf(rig, shop, "reply_coverage")).value).toBeNull();
  const digest = await digestFor(rig.app, rig.admin, { from: daysAgo(1), to: new Date() });
  expect(digest).toMatchObject({ figures: { reviews: 0 }, waiting: 0 });
  await rig.pass(7 * HOUR);
  await checkSpikes(rig.app);
  expect(await rig.app.db.$count(spikes)).toBe(0);
  const unanswered = (await importedOf(rig, shop)).at(-1);
  await applyEvent(rig.app.db, unanswered, { type: "reopened", revision: 0 });
  expect((await importedOf(rig, shop)).at(-1).state).toBe("dismissed");
});

it("keeps old texts for the retention period from their import, exports them, and goes with the shop", async () => {
  const { db, options } = rig.app;
  const shop = await rig.openShop("review", { stock: (shop) => stockAnswered(shop, 10, { days: 1200 }) });
  await loaded(rig, shop);
  await rig.pass((options.keepTextsDays - 1) * DAY);
  const choice = await rig.admin.say("/export", "период");
  await rig.admin.press(choice, "Всё время");
  const workbook = () => rig.admin.messages().find(({ id, document }) => id > choice.id && document);
  await expect.poll(workbook).toBeDefined();
  const exported = await rowsOf(workbook().document.bytes);
  expect(exported).toHaveLength(10);
  expect(exported[0]).toMatchObject({ Ответ: "Спасибо! Это ответ № 0.", Состояние: "Из истории: с ответом" });

  await rig.pass(2 * DAY);
  const words = async () => (await importedOf(rig, shop)).map((row) => row.text + (row.postedText ?? "")).join("");
  await expect.poll(words).toBe("");
  expect(await load(rig, shop)).toMatchObject({ reviews: 9, answered: 10 });
  expect(await words()).toBe("");

  await deleteShop(rig.app, rig.admin, shop.id);
  await expect.poll(() => db.$count(shops, eq(shops.id, shop.id))).toBe(0);
  expect([await db.$count(replies), await db.$count(historyLoads)]).toEqual([0, 0]);
});

it("with HISTORY_SYNC=off starts only on request, from the shop's screen", async () => {
  await rig.restart({ HISTORY_SYNC: "off" });
  const shop = await rig.openShop("review", { stock: (shop) => stockAnswered(shop, 20) });
  const screen = await rig.admin.press(await rig.admin.say("/shops", "магазины"), shop.name, "Режим");
  const history = await rig.admin.press(screen, "История отзывов", "ещё не загружалась");
  await rig.admin.press(history, "Загрузить историю", "Загружаю");
  await rig.message("История загружена ·", shop.name, "В истории отзывов: 18");
  await rig.pass(HOUR + 1);
  const caughtUp = async () => (await rig.app.db.select().from(historyLoads))[0].caughtUpAt > daysAgo(0.01);
  await expect.poll(caughtUp).toBe(true);
  await rig.delivered();
  expect(toldOf(shop).filter(({ text }) => text.startsWith("📚"))).toHaveLength(1);
});
