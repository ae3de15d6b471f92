import { afterEach, describe, expect, it, onTestFinished } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { planCases, startPlan } from "../../src/app/evaluations/plans.ts";
import { loadCatalogue } from "../../src/app/models/catalogue.ts";
import { costsOf } from "../../src/app/models/costs.ts";
import { setOptions } from "../../src/app/models/manage-models.ts";
import { loadChains, loadRoutes } from "../../src/app/models/routes.ts";
import { budgetOf } from "../../src/app/models/spending.ts";
import { setRoute } from "../../src/app/models/switch-routes.ts";
import { catalogueWork, chooseOrSync, syncCatalogue } from "../../src/app/models/sync.ts";
import { modelCalls, modelRoutes, routeChanges } from "../../src/db/schema/models.ts";
import { trials } from "../../src/db/schema/trials.ts";
import { DEFAULT_ROUTES } from "../../src/domain/models/routing.ts";
import { MESSAGES } from "../../src/wording/messages.ts";
import { labels } from "../support/chat.ts";
import { otklik } from "../support/command.ts";
import { evaluate, partOf } from "../support/evaluations.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig();
const [FLASH, ULTRA] = DEFAULT_ROUTES.reply;
const STEADY = "cloudru:sim-north/steady";

afterEach(async () => {
  for (const table of [modelRoutes, routeChanges, modelCalls]) await rig.app.db.delete(table);
  await rig.app.db
    .insert(modelRoutes)
    .values(Object.entries(DEFAULT_ROUTES).map(([task, models]) => ({ task, models })));
  for (const key of ["breaker", "failures"]) await rig.app.counters.clear(`${key}:${FLASH}`);
});

const taskScreen = async (title) => rig.admin.press(await rig.admin.say("/models", "Модели"), title, "Основная");
const dataOf = (message, label) => message.buttons.flat().find(({ text }) => text.includes(label)).data;

it("a provider that reports no usage is costed by estimate, against the budget, and marked so", async () => {
  const { admin, app, models } = rig;
  models.quirks = ["zero_usage"];
  onTestFinished(() => void models.quirks.pop());
  const spent = async () => (await budgetOf(app.db, await defaultWorkspaceId(app.db))).spent;
  const before = await spent();
  const shop = await rig.openShop("review");
  await rig.reaches(shop.addReview({ rating: 5, text: "Хороший чайник" }), "awaiting_approval");

  const { cost, calls, estimatedCalls } = await costsOf(app, OPERATOR, 1);
  expect(cost).toBeGreaterThan(0);
  expect([estimatedCalls, await spent()]).toEqual([calls, before + cost]);
  expect((await admin.say("/costs", "по длине текста")).text).toContain("[примерно]");
  expect((await taskScreen("Ответы")).text).toContain("[примерно]");

  const plan = planCases(await partOf("cases", 40), await chooseOrSync(app, [STEADY]), { tasks: ["reply"] });
  expect(await evaluate(app, plan)).toMatchObject({ estimatedCalls: plan.calls.length, unbilled: 0 });
});

it("each task shows the calls made for it, and none that a trial made of its model", async () => {
  const { app, env } = rig;
  const call = (task, purpose, outcome = "ok") => ({ task, purpose, outcome, model: DEFAULT_ROUTES[task][0] });
  const calls = [
    ...[call("analyst", "analyst"), call("analyst", "analyst", "timeout"), call("analyst", "evaluations")],
    ...[call("judge", "evaluations"), call("reply", "replies"), call("reply", "evaluations")],
  ];
  await app.db.insert(modelCalls).values(calls.map((one) => ({ ...one, promptHash: "" })));

  expect((await taskScreen("Аналитик")).text).toContain(MESSAGES.ru.models.day("2", "1"));
  const counted = (await otklik(["models", "--json"], { env })).stdout.trim().split("\n").flatMap(JSON.parse);
  const made = counted.flatMap(({ task, chain: [first] }) => (first?.calls ? [[task, first.calls]] : []));
  expect(Object.fromEntries(made)).toEqual({ analyst: 2, judge: 1, reply: 1 });
});

it("an admin switches the fallback for questions, the primary fails, and only questions use the new model", async () => {
  const { admin, app } = rig;
  const tested = await chooseOrSync(app, ["GigaChat-3-Pro", "dodger"]);
  await evaluate(app, planCases(await partOf("cases", 3), tested, { tasks: ["question"] }));

  const choice = await admin.press(await taskScreen("Вопросы"), "Запасная", "Выберите модель");
  expect(labels(choice)[0]).toMatch(/^[\d,]+% \[имитация\] · dodger · cloudru/);
  expect(labels(choice).join()).not.toContain("foreigner");
  const preview = await admin.press(
    choice,
    "dodger",
    "dodger против GigaChat-3-Pro",
    "): хуже",
    "стало хуже",
    "[имитация]",
  );

  const owner = await rig.hire("owner");
  const refusal = await owner.say("/models");
  expect(await owner.tap({ ...refusal, buttons: [] }, dataOf(preview, "Переключить"))).toMatchObject({
    showAlert: true,
  });
  expect(await loadRoutes(app.db)).toEqual(DEFAULT_ROUTES);

  const switched = await admin.press(preview, "Переключить", "Переключено", "Вера");
  rig.models.calls.length = 0;
  rig.models.script = ({ provider }) => (provider === "yandex" ? { status: 402 } : undefined);
  const shop = await rig.openShop("auto");
  const { id: productId } = shop.addProduct({ title: "Чайник", characteristics: { Мощность: "2200 Вт" } });
  const items = [
    shop.addQuestion({ productId, text: "Какая мощность?" }),
    shop.addReview({ rating: 2, text: "Ручка сломалась" }),
  ];
  for (const item of items) await rig.reaches(item, "published");
  const answered = rig.models.calls
    .filter(({ provider }) => provider !== "yandex")
    .map(({ task, model }) => `${task} ${model.split("/")[1]}`);
  expect(new Set(answered)).toEqual(
    new Set([
      "question dodger",
      // The second reading goes to a model that did not write the answer.
      "question GigaChat-3-Pro",
      "verify GigaChat-3-Pro",
      "classify GigaChat3.5-432B-A28B",
      "reply GigaChat3.5-432B-A28B",
    ]),
  );

  await admin.message(`На ${FLASH} кончились деньги`);
  const health = await taskScreen("Вопросы");
  expect(health.text).toMatch(/🔴 Основная.*🟢 Запасная.*за вызов.*Ответов запасной модели за сутки: 2/s);
  const costs = await admin.press(
    await admin.say("/costs", "Вопросы: ", "Испытания: "),
    "По магазинам",
    `${shop.name}: `,
  );
  expect(costs.text).toContain("Без магазина");
  const spent = await costsOf(app, OPERATOR, 1);
  for (const view of ["task", "model", "shop"])
    expect(spent[view].reduce((sum, { cost }) => sum + cost, 0)).toBe(spent.cost);

  await admin.press(health, "Отменить", "Отменено");
  expect(await loadRoutes(app.db)).toEqual(DEFAULT_ROUTES);
  // The first screen's undo is of a change that has been undone already.
  await admin.press(switched, "Отменить", "уже изменили");
  expect(await app.db.select().from(routeChanges)).toMatchObject([
    { byId: admin.personId, undoes: null },
    { undoes: expect.any(Number) },
  ]);
});

it("refuses a switch that was previewed before somebody else's", async () => {
  const choice = await rig.admin.press(await taskScreen("Ответы"), "Запасная", "Выберите модель");
  const preview = await rig.admin
    .press(choice, "→", "Выберите")
    .then((page) => rig.admin.press(page, "yandexgpt-5.1", "тот же поставщик", "не испытана"));
  await setRoute(rig.app, OPERATOR, "reply", [ULTRA]);
  await rig.admin.press(preview, "Переключить", "уже изменили", "Запасной модели нет");
  expect((await loadRoutes(rig.app.db)).reply).toEqual([ULTRA]);
});

it("runs an evaluation from the chat once, for the price shown, and sends its report there", async () => {
  const { admin } = rig;
  await syncCatalogue(rig.app);
  const picking = await admin.press(await admin.say("/models", "Модели"), "Испытать", "Какие модели");
  const what = await admin.press(
    await admin.press(picking, "promiser", "• cloudru:sim-north/promiser"),
    "Дальше",
    "На чём",
  );
  const quote = await admin.press(what, "Переписывание", "Вызовов: 54", "остановлюсь");
  const before = await rig.app.db.$count(trials);
  rig.models.calls.length = 0;
  const taps = await Promise.all([1, 2].map(() => admin.tap(quote, dataOf(quote, "Начать"))));
  expect(taps.filter((answer) => answer?.showAlert)).toHaveLength(1);

  await admin.message("Испытание моделей", "ИМИТАЦИЯ", "Ответов: 54 из 54", "Переписывание: ");
  const [chart, page] = admin.messages().slice(-3);
  expect(chart.photo).toBeDefined();
  expect(page.document.bytes.toString()).toContain("По категориям");
  expect([await rig.app.db.$count(trials), rig.models.calls.length]).toEqual([before + 1, 54]);
  expect((await taskScreen("Переписывание")).text).toContain("не испытана");
});

it("offers to go on with the run of a command that was killed", async () => {
  const { admin, app } = rig;
  const plan = planCases(await partOf("cases", 100), await chooseOrSync(app, ["padder"]));
  await startPlan(app, plan, { estimate: 0, cap: 0 });
  const picking = await admin.press(await admin.say("/models", "Модели"), "Испытать", "Какие модели");
  const status = await admin.press(await admin.press(picking, "Прошлые", "Прошлые"), "padder", "Остановлено");
  await admin.press(status, "Продолжить", "Потрачено");
  await admin.message("Испытание моделей", "Закончено", "padder");
});

describe("the catalogue", () => {
  function offering(change) {
    const { offered } = rig.models;
    onTestFinished(async () => {
      rig.models.offered = offered;
      await syncCatalogue(rig.app);
    });
    rig.models.offered = offered.flatMap(change);
  }
  const told = (text) => rig.admin.messages().filter((message) => message.text.includes(text));

  it("keeps buyers' words from models that Cloud.ru doesn't host, also from one that has moved", async () => {
    await syncCatalogue(rig.app);
    await expect(setRoute(rig.app, OPERATOR, "reply", ["foreigner"])).rejects.toThrow(
      "not known to be hosted in Russia",
    );
    await setRoute(rig.app, OPERATOR, "reply", [STEADY, FLASH]);
    offering((offer) => (STEADY.endsWith(offer.name) ? { ...offer, host: undefined } : offer));
    await syncCatalogue(rig.app);
    expect((await loadChains(rig.app)).reply.map(({ id }) => id)).toEqual([FLASH]);
    await rig.message(`${STEADY} больше не числится`, "Ответы");
  });

  it("tells admins once of a routed model that has vanished, from a list or under a daily probe", async () => {
    offering((offer) => ([FLASH, ULTRA, STEADY].some((id) => id.endsWith(offer.name)) ? [] : offer));
    const { due, run } = catalogueWork(rig.app);
    expect(await due()).toEqual([]);
    await rig.pass(86_400);
    await rig.app.db.execute(
      "update catalogue_syncs set due_at = due_at - interval '1 day', listed_at = listed_at - interval '1 day'",
    );
    await run((await due())[0]?.id);
    await syncCatalogue(rig.app);
    await rig.delivered();
    expect([FLASH, ULTRA, STEADY].map((id) => told(`больше не предлагает ${id}.`).length)).toEqual([1, 1, 0]);
    await expect(setRoute(rig.app, OPERATOR, "reply", [STEADY])).rejects.toThrow("no longer offered");
  });

  it("changes nothing on an empty list, and keeps an admin's options through a sync", async () => {
    const retiresOn = new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10);
    const price = { input: 1, output: 2 };
    await setOptions(rig.app, OPERATOR, ULTRA, {
      retiresOn,
      price,
      outputCap: 900,
    });
    await syncCatalogue(rig.app);
    offering((offer) => (offer.provider === "yandex" ? offer : []));
    expect(await syncCatalogue(rig.app)).toContainEqual({ provider: "cloudru", listed: 0, failure: "empty" });
    expect((await loadCatalogue(rig.app)).filter(({ vanishedAt }) => vanishedAt)).toEqual([]);
    expect((await loadChains(rig.app)).reply[1]).toMatchObject({ id: ULTRA, price, outputCap: 900 });
    await rig.delivered();
    expect(told(`назначено на ${retiresOn}`)).toHaveLength(1);
  });

  it("tells admins when a breaker trips", async () => {
    rig.models.script = ({ provider }) => (provider === "yandex" ? { status: 500 } : undefined);
    const shop = await rig.openShop("auto");
    await rig.reaches(shop.addReview({ rating: 2, text: "Ручка сломалась" }), "published");
    await rig.message(`${FLASH} даёт сбой за сбоем`);
  });
});
