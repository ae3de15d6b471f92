import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { definitions } from "../../src/db/schema/analyst.ts";
import { KETTLE, reportedShop } from "../support/reported-shop.ts";
import { useRig } from "../support/rig.ts";
import { WEB } from "../support/web.ts";
import { DESKTOP, inspect, PHONE, signedIn } from "./pages.ts";

const rig = useRig({ ...WEB, marketplaces: [] });

/** Tall enough for a screenshot to show a whole page. */
const tall = (device, height) => ({ ...device, viewport: { ...device.viewport, height } });

let page;
const link = (name) => page.getByRole("link", { name, exact: true }).first();
const button = (name) => page.getByRole("button", { name }).first();
const shows = (text) => page.getByText(text).first().waitFor();
const charts = (count) => expect.poll(() => page.locator(".chart canvas").count()).toBe(count);

it("an owner goes from the reports to a product, and on to the analyst", async () => {
  await reportedShop(rig.app, "Дом и уют");
  await reportedShop(rig.app, "Дача");
  page = await signedIn(rig, tall(DESKTOP, 1900));
  await link("Отчёты").click();
  await page.getByLabel("Период").selectOption("30 дней");
  await shows("2 из 20");
  await charts(1);
  await page.locator(".chart canvas").hover({ position: { x: 1050, y: 100 } });
  await inspect(page, "reports-stats");
  await page.getByLabel("Магазин").selectOption("Дом и уют");
  await link("Жалобы").click();
  await shows("Отзывов с жалобой: 5 из 6");
  await charts(1);
  await inspect(page, "reports-complaints");
  const [download] = await Promise.all([page.waitForEvent("download"), link("Скачать CSV").click()]);
  expect(await readFile(await download.path(), "utf8")).toContain("Причина: упаковка");

  await link(KETTLE.product).click();
  await page.reload();
  for (const text of [`Артикул ${KETTLE.productId}`, "Число может быть неполным", "Текст для карточки", "Факт"])
    await shows(text);
  await charts(3);
  await inspect(page, "product");
  const knowledge = new URL(await link("Открыть в знаниях").getAttribute("href"), page.url());
  expect(knowledge.searchParams.get("sku")).toBe(KETTLE.productId);

  await link("← Товары").click();
  await shows("Кружка");
  await inspect(page, "products");

  await link("Аналитик").click();
  await page.getByRole("textbox").fill("Сколько мы заработали за всё время?");
  await page.keyboard.press("Enter");
  await button("Везде первый вариант").waitFor();
  await inspect(page, "analyst-choices");
  await button("Везде первый вариант").click();
  await shows(/Выручка: 40\s000/);
  await button("по товарам").click();
  await charts(1);
  await page.getByText("Слагаемые и SQL").first().click();
  await inspect(page, "analyst-answers");
  await link("Как считать").click();
  await page.getByLabel("Возвраты", { exact: true }).selectOption("без вычета возвратов");
  await expect
    .poll(() => rig.app.db.select().from(definitions))
    .toContainEqual(expect.objectContaining({ option: "gross" }));
  await inspect(page, "analyst-definitions");
});

it("a manager on a phone finds a product, and sees no sales", async () => {
  await reportedShop(rig.app, "Дом и уют");
  page = await signedIn(rig, tall(PHONE, 2300), await rig.hire("manager"));
  await link("Товары").click();
  await shows("Плед <b>вязаный</b>");
  await inspect(page, "products-phone");
  await page.getByRole("searchbox").fill("чайники");
  await page.getByText("Плед").waitFor({ state: "detached" });
  await link(KETTLE.product).click();
  for (const text of ["Течёт по шву", "Текст для карточки", "Факт"]) await shows(text);
  await charts(1);
  await inspect(page, "product-phone");
  expect(await page.getByText("Продажи и возвраты").count()).toBe(0);
  await link("Отчёты").click();
  await shows("Время до ответа");
  await charts(1);
  await inspect(page, "reports-stats-phone");
  await link("Пробелы").click();
  await shows("Можно стирать в машинке?");
  await inspect(page, "reports-gaps-phone");
});

it("an analyst on a phone gets a metric with no model, in English", async () => {
  await reportedShop(rig.app, "Дом и уют");
  page = await signedIn(rig, { ...tall(PHONE, 1700), locale: "en-GB" }, await rig.hire("analyst"));
  await link("Analyst").click();
  await button("What did we earn last month?").waitFor();
  await inspect(page, "analyst-empty-phone");
  await link("Metrics").click();
  await page.getByLabel("Metric", { exact: true }).selectOption("Complaints");
  await page.getByLabel("Period").selectOption("30 days");
  await page.getByLabel("Breakdown").selectOption("by topic");
  await button("Count").click();
  await shows("Complaints: 6");
  await charts(1);
  await inspect(page, "analyst-metric-phone");
  await link("Products").click();
  await link(KETTLE.product).click();
  await charts(3);
  await page.getByText("Sales and returns").evaluate((heading) => heading.scrollIntoView());
  await inspect(page, "product-sales-phone");
  expect(rig.models.calls).toEqual([]);
});
