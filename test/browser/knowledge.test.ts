import { readFile } from "node:fs/promises";
import { range } from "es-toolkit";
import { expect, it } from "vitest";
import { correctFact } from "../../src/app/knowledge/facts/manage-facts.ts";
import { entry, teach } from "../support/entries.ts";
import { useRig } from "../support/rig.ts";
import { fileShop } from "../support/sales.ts";
import { addSettled, holdModels, REVIEWS, STEEL, salesTable, shopWithAnswers } from "../support/uploads.ts";
import { originOf, WEB } from "../support/web.ts";
import { rowsOf } from "../support/workbook.ts";
import { DESKTOP, inspect, inspectBoth, signedIn } from "./pages.ts";

const rig = useRig({ ...WEB, telegram: false });

let page;
const press = (name, within = page) => within.getByRole("button", { name, exact: true }).first().click();
const follow = (name) => page.getByRole("link", { name }).first().click();
const sees = (text) => page.getByText(text).first().waitFor();
const open = (path) => page.goto(`${originOf(rig)}${path}`);
const upload = (name, content) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });

async function download(button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(button)]);
  return { name: file.suggestedFilename(), rows: await rowsOf(await readFile(await file.path())) };
}

it("an owner adds, corrects and settles entries, and learns from past answers", async () => {
  const { shop, kettle } = await shopWithAnswers(rig);
  await fileShop(rig.app);
  const productId = `${kettle.id}`;
  await teach(rig.app, shop, [
    ...range(24).map((at) => entry("fact", "Шов проклеен лентой.", { productId: `8000${at}` })),
    entry("action", "Оформите заявку на возврат по браку, и мы её одобрим.", { topic: "defect" }),
    entry("fact", "Чехлы снова в наличии."),
    ...["1,7", "2"].map((litres) => entry("fact", `Объём чайника ${litres} л.`, { productId })),
  ]);
  page = await signedIn(rig, DESKTOP, await rig.hire("owner", { name: "Вера" }));
  const dialog = page.getByRole("dialog");
  await follow("Знания");
  await sees("Ждут решения: 2");
  await inspectBoth(page, "knowledge");
  await press("Дальше");
  await sees("2 из 2");

  await open(`/knowledge?shop=${shop.id}&sku=${productId}`);
  await sees("Записей: 2");
  await follow("Факт №");
  await sees("Противоречит записи");
  await inspectBoth(page, "knowledge-conflict");
  await press("Удалить");
  await press("Да, удалить");
  await dialog.getByRole("button", { name: "Вернуть" }).waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("row").filter({ hasText: "1,7 л" }).getByText("В работе").waitFor();

  await press("Добавить запись");
  const text = dialog.getByRole("textbox", { name: "Текст" });
  await dialog.getByLabel("Вид").selectOption("Совет");
  await text.fill("Звоните нам: +7 999 123-45-67");
  await sees("Площадки запрещают контакты");
  expect(await dialog.getByRole("button", { name: "Сохранить" }).isDisabled()).toBe(true);
  await text.fill("Если шумит, удалите накипь.");
  await page.keyboard.press("Escape");
  await press("Добавить запись");
  expect(await text.inputValue()).toBe("Если шумит, удалите накипь.");
  await press("Выбрать другой");
  await dialog.getByRole("button", { name: "Колонка" }).waitFor();
  await inspectBoth(page, "knowledge-form");
  await dialog.getByRole("button", { name: "Чайник" }).click();
  await dialog.getByLabel("Тема жалобы").selectOption("брак");
  await press("Сохранить");
  await sees("Сохранено");

  await press("Исправить", dialog);
  await text.fill("Если шумит, прокипятите воду с лимонной кислотой.");
  const factId = Number(new URL(page.url()).searchParams.get("entry"));
  await correctFact(
    rig.app,
    await rig.hire("manager", { name: "Олег" }),
    { factId, version: 1 },
    { answer: "Удалите накипь." },
  );
  await press("Сохранить");
  await sees("Пока вы правили");
  await inspectBoth(page, "knowledge-changed");
  await press("Понятно, править дальше");
  await press("Сохранить");
  await sees("исправлено · Вера");
  await press("Закрыть");

  await follow("Предложения");
  await press("Узнать цену");
  await sees("Цена: около");
  expect(rig.models.calls).toEqual([]);
  await inspectBoth(page, "learning");
  await page.getByRole("button", { name: "Да, учиться" }).click();
  await sees(STEEL);
  await press("Изменить");
  await page.getByRole("textbox").fill("Колба стальная.");
  await press("Сохранить текст");
  await page.getByRole("textbox").waitFor({ state: "detached" });
  await press("Принять");
  await sees("Принято: запись №");
  await page.getByText("Откуда это").last().click();
  await inspectBoth(page, "proposals");
  await press("Отклонить");
  await sees("Ждут решения: 0");

  await follow("Импорт и экспорт");
  const table = await download("Скачать");
  expect(table.name).toMatch(/^Знания-Магазин_\d+\.xlsx$/);
  expect(table.rows.slice(-2)).toMatchObject([
    { Текст: "Если шумит, прокипятите воду с лимонной кислотой.", Тема: "брак", "Артикул товара": productId },
    { Текст: "Колба стальная." },
  ]);
  await inspectBoth(page, "knowledge-table");
});

it("an owner has a file drafted, imports sales and undoes that, exports the history and shortens its keeping", async () => {
  const shop = await fileShop(rig.app);
  page = await signedIn(rig, DESKTOP, await rig.hire("owner", { name: "Вера" }));
  await follow("Файлы");
  await page.route("**/files?name=*", () => {}, { times: 1 });
  await upload("долгий.csv", REVIEWS);
  await sees("Передаю «долгий.csv»");
  await press("Отмена");
  await upload("фото.png", "png");
  await sees("это не таблица");
  await inspectBoth(page, "files");

  await upload("отзывы.csv", REVIEWS);
  await sees("Это будет стоить");
  await inspectBoth(page, "files-offer");
  const release = holdModels(rig);
  await press("Написать черновики");
  await sees("готово: 0 из 1");
  await inspect(page, "files-progress");
  release();
  await sees("Черновики готовы");
  expect(await download("Скачать черновики")).toMatchObject({ name: "отзывы-черновики.xlsx", rows: { length: 3 } });
  await inspectBoth(page, "files-drafted");
  await press("Удалить файл");
  await press("Удалить файл", page.getByRole("dialog"));

  await upload("март.csv", salesTable([1, 2], "sale;3;B;K;Чайник;;;1;много;2026-03-20;"));
  await press("Загрузить");
  await press("Загрузить без этих строк");
  await press("Готово");
  await upload("март-2.csv", salesTable([11, 12]));
  await press("Загрузить");
  await sees("Они не учтены");
  await inspectBoth(page, "files-imported");
  await follow("Продажи");
  await press("Показать");
  await sees("Загрузили не тот файл?");
  await inspectBoth(page, "files-sales");
  await press("Те же продажи: не учитывать");
  await sees("пропущенных как уже учтённые: 2");
  await press("Удалить все продажи");
  await press("Удалить все продажи", page.getByRole("dialog"));
  await sees("Продаж: 0");

  await follow("Выгрузка и хранение");
  await press("Скачать");
  await sees("отзывов и вопросов нет");
  await addSettled(rig, shop, 1, 10);
  expect((await download("Скачать")).rows).toMatchObject([{ "Текст отзыва": "Колба" }]);
  await inspectBoth(page, "files-history");
  await page.getByLabel("Сколько хранить").selectOption("30");
  await press("Сохранить");
  await press("Удалить тексты");
  await sees("хранятся 30 дн.");
});
