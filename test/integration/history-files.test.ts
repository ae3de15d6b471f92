import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, inject, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { addShop, replaceToken } from "../../src/app/onboarding/manage-shops.ts";
import { importHistoryFile } from "../../src/app/uploads/history-job.ts";
import { fileParts, fileRows } from "../../src/db/schema/files.ts";
import { products } from "../../src/db/schema/shops.ts";
import { addPast } from "../../src/sandbox/marketplaces/history.ts";
import { labels } from "../support/chat.ts";
import { jsonLines, otklik } from "../support/command.ts";
import { daysAgo, importedOf, load, metricOf, statusOf } from "../support/history.ts";
import { useRig } from "../support/rig.ts";
import { workbookOf } from "../support/workbook.ts";

const rig = useRig();

const OZON =
  "Артикул;SKU;Название товара;Номер заказа;Статус получения;Текст отзыва;Дата публикации;Статус отзыва;Оценка;Количество фото;Количество видео;Количество ответов на отзыв";
const WILDBERRIES = [
  "ID отзыва",
  "Дата",
  "Артикул продавца",
  "Артикул WB",
  "Количество звезд",
  "Текст отзыва",
  "Имя",
  "Ответ",
];

const TIMES = {
  seconds: (date) => date.toISOString().replace(/\.\d+/, ""),
  minutes: (date) => date.toLocaleString("ru-RU", { timeZone: "Europe/Moscow" }).slice(0, -3),
  days: (date) => date.toLocaleDateString("ru-RU", { timeZone: "Europe/Moscow" }),
};

function ozonExport(items, time = TIMES.seconds) {
  const rows = items.map(({ productId, text, createdAt, rating, replies }) =>
    ["A-1", productId, "Кружка", "1-1", "Получен", text, time(createdAt), "Новый", rating, 0, 0, replies.length].join(
      ";",
    ),
  );
  return `\ufeff${[OZON, ...rows].join("\r\n")}`;
}

const wildberriesRows = (items) => [
  WILDBERRIES,
  ...items.map((item) => [
    item.id,
    TIMES.minutes(item.createdAt),
    "A-1",
    item.productId,
    item.rating,
    item.text,
    "Ольга",
    item.replies[0]?.text ?? "",
  ]),
];
const csv = (rows) => rows.map((row) => row.join(";")).join("\n");

let saved = 0;
function save(content) {
  const path = join(inject("scratch"), `history-${++saved}.csv`);
  writeFileSync(path, content);
  return path;
}
const importInto = (shop, content) => importHistoryFile(rig.app, OPERATOR, shop.name, save(content));

function stock(shop) {
  const createdAt = daysAgo(50);
  return [
    addPast(shop, { review: { rating: 2, text: "Треснула", createdAt: daysAgo(60) }, reply: "Жаль" }),
    addPast(shop, { review: { rating: 5, createdAt } }),
    addPast(shop, { review: { rating: 5, createdAt } }),
    addPast(shop, { review: { rating: 5, text: "Хорошая", createdAt }, reply: "Спасибо" }),
  ];
}

it.each(Object.keys(TIMES))(
  "Ozon's export with times in %s and its API count an item once, in either order",
  async (unit) => {
    const first = await rig.openShop("review", { marketplace: "ozon", stock });
    const file = ozonExport(first.items(), TIMES[unit]);
    expect(await importInto(first, file)).toMatchObject({ added: 4 });
    const before = await importedOf(rig, first);
    expect(await importInto(first, file)).toMatchObject({ added: 0, known: 4 });
    expect(await importedOf(rig, first)).toEqual(before);
    expect((await metricOf(rig, first, "rating")).value).toBe(4.25);
    expect(await load(rig, first)).toMatchObject({ reviews: 4, answered: 2 });
    expect(await rig.replyTo(first.items()[0])).toMatchObject({ id: before[0].id, postedText: "Жаль" });
    expect(await importInto(first, file)).toMatchObject({ added: 0, known: 4 });

    const second = await rig.openShop("review", { marketplace: "ozon", stock });
    await load(rig, second);
    const deleted = { ...second.items()[1] };
    expect(await importInto(second, ozonExport([...second.items(), deleted], TIMES[unit]))).toMatchObject({
      added: 1,
      known: 4,
    });
  },
);

it.each(["ozon", "wildberries"])(
  "a file's row, even with a reply, does not stop a review that waits on %s",
  async (marketplace) => {
    const market = rig.marketplaces[marketplace].openShop({ callsPerSecond: 1000 });
    const review = market.addReview({ rating: 5, text: "Отличная кружка", createdAt: daysAgo(2) });
    const name = `Из файла ${marketplace}`;
    const shop = { name, ...(await addShop(rig.app, OPERATOR, { name, marketplace, mode: "auto", backlog: "all" })) };
    const rows = [{ ...review, replies: [{ text: "Черновик" }] }];
    const file = marketplace === "ozon" ? ozonExport(rows) : csv(wildberriesRows(rows));
    await importInto(shop, file);

    await replaceToken(rig.app, OPERATOR, name, { token: market.token, clientId: market.clientId });
    await rig.reaches(review, "published");
    expect(await importInto(shop, file)).toMatchObject({ added: 0, known: 1 });
    expect(await statusOf(rig, shop)).toMatchObject({ reviews: 0, rated: 1 });
  },
);

it("the commands import, refuse a wrong file whole, load and report", async () => {
  const shop = await rig.openShop("review", { stock });
  const run = (...args) => otklik(["history", ...args], { env: rig.env });
  const rows = wildberriesRows(shop.items());
  const unanswered = csv(rows.map((row) => row.slice(0, -1)));
  expect((await run("import", save(unanswered), "--shop", shop.name)).stdout).toBe("Added: 4\n");
  expect(await importInto(shop, csv(rows))).toEqual({ added: 0, updated: 2, known: 2, empty: 0 });
  const titles = () => rig.app.db.select({ title: products.title }).from(products).where(eq(products.shopId, shop.id));
  await expect.poll(titles).toEqual([{ title: "Кружка керамическая" }]);

  for (const [content, cause] of [
    [ozonExport(shop.items()), "export from Ozon"],
    ["Оценка;Текст\n5;Да", "lacks «Дата»"],
    ["Оценка;Дата\n5;01.02.2026\n4;вчера", 'line 3: «Дата» "вчера" is not a date'],
    ["Оценка;Дата;Артикул WB\n5;01.02.2026;184 220 101\n5;01.02.2026;кружка", 'line 3: "кружка" is not the'],
    ["Оценка;Дата\n5;01.02.2099", "in the future"],
    ["Оценка;Дата\n5;01/02/2026", "day or the month"],
  ])
    await expect(importInto(shop, content)).rejects.toThrow(cause);

  expect(await run("load", "--shop", shop.name)).toMatchObject({ status: 0 });
  await rig.message("История загружена", shop.name);
  expect(jsonLines((await run("status", "--json")).stdout)).toMatchObject([
    { name: shop.name, state: "loaded", reviews: 4, answered: 2, rating: 4.25 },
  ]);
});

it("an owner, and no manager, may take an uploaded file for history", async () => {
  const shop = await rig.openShop("review", { stock });
  const bytes = await workbookOf({ feedbacks: wildberriesRows(shop.items()) });
  const manager = await rig.hire("manager");
  manager.sendDocument({ name: "отзывы.xlsx", bytes });
  const drafts = await manager.message("отзывы.xlsx", "Wildberries");
  expect(labels(drafts).join()).not.toContain("историю");
  await manager.press(drafts, "Отменить");

  rig.admin.sendDocument({ name: "отзывы.xlsx", bytes });
  const shops = await rig.admin.press(
    await rig.message("отзывы.xlsx", "Wildberries"),
    "как историю",
    "какого магазина",
  );
  await rig.admin.press(shops, shop.name, "Добавлено: 4");
  expect((await importedOf(rig, shop))[0]).toMatchObject({ state: "answered_elsewhere", postedText: "Жаль" });
  await expect.poll(async () => (await rig.app.db.$count(fileParts)) + (await rig.app.db.$count(fileRows))).toBe(0);

  rig.admin.sendDocument({ name: "ответы.csv", bytes: Buffer.from(csv(wildberriesRows(shop.items().slice(0, 1)))) });
  const again = await rig.admin.press(await rig.message("ответы.csv", "Отвечать не на что"), "как историю", "какого");
  await rig.admin.press(again, shop.name, "Уже были: 1");
  expect([shop.writes, rig.models.calls]).toEqual([[], []]);
});
