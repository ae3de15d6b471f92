import { expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { setCap } from "../../src/app/analytics/reports/caps.ts";
import { storeSet } from "../../src/app/evaluations/sets.ts";
import { loadRoutes } from "../../src/app/models/routes.ts";
import { setRoute } from "../../src/app/models/switch-routes.ts";
import { DEFAULT_ROUTES } from "../../src/domain/models/routing.ts";
import { partOf } from "../support/evaluations.ts";
import { useRig } from "../support/rig.ts";
import { originOf, WEB } from "../support/web.ts";
import { DESKTOP, inspect, PHONE, signedIn } from "./pages.ts";

const rig = useRig({ ...WEB, keepShops: true });
const [FLASH, PRO] = DEFAULT_ROUTES.question;

let page;
const button = (name) => page.getByRole("button", { name });
const link = (name) => page.getByRole("link", { name });
const shown = (text) => page.getByText(text).first().waitFor();
const visit = (path) => page.goto(`${originOf(rig)}${path}`);

it("an owner raises a reached cap and drafts what it held, and an admin sets a ceiling", async () => {
  await openWorkspace(rig.app, OPERATOR, "ИП Иванова");
  await setCap(rig.app, OPERATOR, "replies", 0);
  const held = (await rig.openShop("auto")).addReview({ rating: 5, text: "Отличная кружка" });
  await rig.reaches(held, "awaiting_approval");

  page = await signedIn(rig, PHONE, await rig.hire("owner"));
  await visit("/budget");
  await shown("Вызовов моделей не было");
  expect(await page.getByText("Потолки для продавцов").count()).toBe(0);
  await inspect(page, "budget-phone");
  await button("Лимит: ответы").click();
  await page.getByLabel("Рублей в месяц").fill("9 000");
  await page.keyboard.press("Enter");
  await shown("от 0 до 5");
  await page.getByLabel("Рублей в месяц").fill("3 000 ₽");
  await page.keyboard.press("Enter");
  await button("Подготовить черновики · 1").click();
  await rig.reaches(held, "published");

  page = await signedIn(rig, DESKTOP);
  await visit("/budget");
  await button("ИП Иванова. Потолок: исследования").click();
  await page.getByLabel("Рублей в месяц").fill("50");
  await button("Сохранить").click();
  await button(/ИП Иванова. Потолок: исследования, 50/).waitFor();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await inspect(page, "budget");
});

it("an admin evaluates two models, stops and goes on, compares them, switches on the advice, and goes back", async () => {
  await storeSet(rig.app.db, await partOf("cases", 3));
  page = await signedIn(rig, DESKTOP);
  await visit("/models/catalogue");
  await button("Обновить список").click();
  await shown("cloudru: моделей в списке");
  await page.getByRole("searchbox").fill("dodg");
  await expect.poll(() => button("Настроить").count()).toBe(1);
  await button("Настроить").click();
  await page.getByLabel("Вход, ₽").fill("0,15");
  await button("Сохранить").click();
  await shown("0,15");
  await link("Испытать").click();
  await page.getByLabel("GigaChat-3-Pro").check();
  await page.getByLabel("На чём испытать?").selectOption("question");
  await page.getByLabel("Набор примеров").selectOption({ label: "part-3" });
  await shown("Набор: part-3");
  await inspect(page, "models-quote");

  const waiting = [];
  rig.models.script = () => new Promise((resolve) => waiting.push(resolve));
  await button("Начать, не дороже").click();
  await expect.poll(() => waiting.length).toBeGreaterThan(0);
  await button("Остановить").click();
  await shown("Остановлю");
  // Answers come slowly enough for the worker to notice the request before the last one.
  rig.models.script = () => new Promise((resolve) => setTimeout(resolve, 500));
  for (const answer of waiting) answer();
  await shown("Остановлено до окончания");
  rig.models.script = () => undefined;
  await button("Продолжить, всего не дороже").click();
  await link("К переключению").waitFor();
  await shown("ИМИТАЦИЯ");
  await inspect(page, "models-report");

  await link("Сравнить прогоны").click();
  await shown("95%-й интервал");
  await inspect(page, "models-compare");
  await page.goBack();
  await link("К переключению").click();
  await button("Переключить").waitFor();
  await setRoute(rig.app, OPERATOR, "question", ["dodger", FLASH]);
  await button("Переключить").click();
  await shown("уже изменили");
  await shown("GigaChat-3-Pro против dodger");
  await inspect(page, "models-switch");
  await button("Переключить").click();
  await shown("Переключено");
  expect((await loadRoutes(rig.app.db)).question).toEqual([PRO]);
  await button("Вернуть как было").click();
  await page.getByRole("dialog").getByRole("button", { name: "Вернуть как было" }).click();
  await shown("Отменено");
  expect((await loadRoutes(rig.app.db)).question).toEqual(["cloudru:sim-south/dodger", FLASH]);
});

it("the pages on models fit a phone, in English", async () => {
  page = await signedIn(rig, { ...PHONE, locale: "en-GB" });
  for (const [name, path, text] of [
    ["tasks", "", "command line"],
    ["task", `/tasks/question?model=${PRO}&model=${FLASH}`, "95% interval"],
    ["catalogue", "/catalogue", "Serves"],
    ["evaluation", "/evaluations/1", "By category"],
  ]) {
    await visit(`/models${path}`);
    await shown(text);
    await inspect(page, `models-${name}-phone`);
  }
});
