import { eq, sql } from "drizzle-orm";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { askerDataOf } from "../../src/app/analytics/analyst/asks.ts";
import { calculate } from "../../src/app/analytics/analyst/calculate.ts";
import { saveDefinitions } from "../../src/app/analytics/analyst/definitions.ts";
import { ROWS } from "../../src/app/analytics/metrics/rows.ts";
import { addCoverage, storeLines } from "../../src/app/analytics/sales/store.ts";
import { asks, definitions } from "../../src/db/schema/analyst.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { salesImports } from "../../src/db/schema/sales.ts";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { UNPLANNED } from "../../src/domain/prompts/analyst.ts";
import { labels } from "../support/chat.ts";
import { otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { fileShop, sale } from "../support/sales.ts";

const rig = useRig({ marketplaces: [] });
afterEach(async () => {
  for (const table of [definitions, asks]) await rig.app.db.delete(table);
});

const at = (day) => new Date(`${day}T09:00Z`);
const MARCH = { metric: "revenue", period: "2025-03" };
const kettle = { sku: "k", product: "Чайник «Утро»", category: "Посуда" };

/** March has 1,500 ₽ of sales in three orders, one of them a guest's, and 400 ₽ of returns, 300 ₽ of them the guest's. */
async function shopWithSales(fields, lines = []) {
  const shop = await fileShop(rig.app, fields);
  await storeLines(rig.app.db, shop.id, [
    sale("1", { ...kettle, customerId: "a", paid: 50_000, occurredAt: at("2025-03-03") }),
    sale("2", {
      sku: "p",
      product: "Плед",
      category: "Текстиль",
      orderId: "1",
      customerId: "a",
      paid: 20_000,
      occurredAt: at("2025-03-03"),
    }),
    sale("3", { ...kettle, paid: 50_000, occurredAt: at("2025-03-04") }),
    sale("4", { sku: "p", customerId: "b", paid: 30_000, occurredAt: new Date("2025-02-28T21:00Z") }),
    sale("5", { ...kettle, customerId: "b", paid: 70_000, occurredAt: new Date("2025-02-28T20:59:59Z") }),
    sale("r3", { kind: "return", sku: "k", orderId: "3", paid: 30_000, occurredAt: at("2025-03-20") }),
    sale("r5", { kind: "return", sku: "k", orderId: "5", customerId: "b", paid: 10_000, occurredAt: at("2025-03-21") }),
    ...lines,
  ]);
  for (const kind of ["sale", "return"])
    await addCoverage(rig.app.db, shop.id, kind, [{ from: "2025-02-10", to: "2025-06-30" }]);
  return shop;
}

const asker = async () => ({ workspaceId: await defaultWorkspaceId(rig.app.db), personId: null });
const calculated = async (plan, chosen) =>
  calculate(await askerDataOf(rig.app.db, await asker()), plan, { ...DEFAULT_DEFINITIONS, ...chosen });
const settleAll = async () => saveDefinitions(rig.app.db, (await asker()).workspaceId, DEFAULT_DEFINITIONS, "Вера");

/** The model gives these answers in turn. */
function modelSays(...answers) {
  rig.models.script = () => {
    const next = answers.shift();
    return next.finishReason ? next : { text: JSON.stringify(next.sql ? next : { ...UNPLANNED, ...next }) };
  };
}

it("asks once about the choices that change the answer, saves them, and follows up", async () => {
  await shopWithSales();
  const analyst = await rig.hire("analyst", { name: "Нина" });
  const choices = await analyst.say("Сколько мы заработали в марте 2025?", "зависит от того, как считать");
  expect(labels(choices).map((label) => label.replace(/\s/g, " "))).toEqual([
    "за вычетом возвратов: 1 100 ₽",
    "без вычета возвратов: 1 500 ₽",
    "возвраты по дню возврата: 1 100 ₽",
    "возвраты по дню заказа: 1 200 ₽",
    "с гостями: 1 100 ₽",
    "без гостей: 900 ₽",
    "✔️ Везде первый вариант",
  ]);
  // Without returns, their date no longer matters.
  const next = await analyst.press(choices, "без вычета", "Гости");
  expect(next.text).not.toContain("Дата возврата");
  const answer = await analyst.press(
    next,
    "без гостей",
    "Выручка: 1\u00a0000\u00a0₽",
    "01.03.2025–31.03.2025",
    "без вычета возвратов",
    "без гостей",
    "полны по 30.06.2025",
  );
  expect(rig.models.calls).toHaveLength(1);
  await analyst.press(answer, "Слагаемые", "Заказов: 2", "Возвраты: 100");
  expect(analyst.messages().at(-2).document.bytes.toString()).toContain("from sales_lines");

  await analyst.say("а по категориям?", "Посуда: 500\u00a0₽ (50,0%)", "Текстиль: 500");
  expect(analyst.messages().at(-2).photo).toBeDefined();
  await rig.admin.say(
    "/ask выручка в феврале 2025",
    "Выручка: 700",
    "нет полных данных продаж за 01.02.2025–09.02.2025",
  );
  const saved = await rig.admin.say("/definitions", "без вычета возвратов (Нина, ");
  await rig.admin.press(await rig.admin.press(saved, "Возвраты"), "Спросить", "Возвраты: не выбрано");
  expect(await rig.app.db.$count(modelCalls, eq(modelCalls.purpose, "analyst"))).toBe(3);
});

it("an old message of choices leaves a newer definition alone, and is answered by it", async () => {
  await shopWithSales();
  const analyst = await rig.hire("analyst");
  const ask = () => analyst.say("Сколько мы заработали в марте 2025?", "зависит от того, как считать");
  const [one, all] = [await ask(), await ask()];
  const menu = await analyst.press(await analyst.say("/definitions", "не выбрано"), "Возвраты");
  await rig.admin.press(
    await rig.admin.press(await rig.admin.say("/definitions", "не выбрано"), "Возвраты"),
    "без вычета",
  );

  for (const [old, label] of [
    [one, "за вычетом"],
    [all, "Везде первый"],
    [menu, "Спросить"],
  ]) {
    const { data } = old.buttons.flat().find(({ text }) => text.includes(label));
    expect((await analyst.tap(old, data)).text).toContain("устарело");
  }
  expect(await rig.app.db.select().from(definitions)).toMatchObject([
    { choice: "basis", option: "gross", author: "Вера" },
  ]);
  await analyst.shows(one, "1\u00a0500");
});

it("refuses what the data can't tell, offers what it can, and gives metrics with no model", async () => {
  await shopWithSales();
  await settleAll();
  const refusal = await rig.admin.say("Какая конверсия в марте?", "нет данных о просмотрах", "Могу показать");
  expect(labels(refusal)[0]).toContain("Заказы");
  await rig.admin.say("Стоит ли расширить акцию?", "не почему");
  await rig.admin.say("Выручка за 2023 год", "нет данных продаж", "Данные есть за 10.02.2025–30.06.2025");

  rig.models.script = () => ({ status: 422 });
  await rig.admin.say("Выручка за март", "/metrics");
  const periods = await rig.admin.press(
    await rig.admin.say("/metrics", "Какой показатель"),
    "Средний чек",
    "за какой период",
  );
  await rig.admin.press(periods, "всё время", "Средний чек: 450");
});

describe("impossible by construction:", () => {
  it("a filter that reaches only half of a formula", async () => {
    await shopWithSales();
    const parts = async (plan, chosen) => (await calculated({ ...MARCH, ...plan }, chosen)).result.components;
    expect(await parts({}, { customers: "known" })).toEqual({ orders: 2, gross: 1000, returns: 100 });
    // The returns name no product or category of their own.
    expect(await parts({ category: "посуде" })).toEqual({ orders: 2, gross: 1000, returns: 400 });
    expect(await parts({ product: "пледы" })).toEqual({ orders: 2, gross: 500, returns: 0 });
    expect((await calculated({ ...MARCH, metric: "rating", category: "Посуда" })).refusal.kind).toBe("inapplicable");
    expect((await calculated({ ...MARCH, category: "'; drop table shops; --" })).refusal).toMatchObject({
      kind: "unknown",
      known: ["Посуда", "Текстиль"],
    });
  });

  it("a table left out because the question didn't name it", async () => {
    await shopWithSales();
    await settleAll();
    await rig.admin.say("средний чек за март 2025", "Средний чек: 366,67");
  });

  it("a false claim that the data lacks something", async () => {
    await shopWithSales(
      {},
      Array.from({ length: 50 }, (_, id) =>
        sale(`c${id}`, { sku: `${id}`, category: `Раздел ${id}`, occurredAt: at("2025-05-05") }),
      ),
    );
    await settleAll();
    const claim = { action: "refuse", reason: "returns" };
    modelSays(claim, { action: "metric", metric: "returns", period: "2025-03" }, claim, claim, {
      action: "clarify",
      metric: "returns",
      other_metrics: ["return_rate"],
      reason: "returns",
      leftover: "",
    });
    await rig.admin.say("Сколько вернули?", "Сумма возвратов: 400");
    expect(JSON.parse(rig.models.calls[0].prompt).опущено).toContain("категории: ещё 12");
    await rig.admin.say("Сколько вернули?", "не понял");
    await rig.admin.say("Что с возвратами?", "Что именно посчитать");
    expect(rig.admin.messages().filter(({ text }) => text.includes("ещё не загружены"))).toEqual([]);
  });

  it("growth against a period that is covered in part", async () => {
    await shopWithSales();
    const { refusal, offers } = await calculated({ ...MARCH, against: "previous" });
    expect(refusal).toMatchObject({
      kind: "partial_growth",
      gaps: [{ days: [{ from: "2025-02-01", to: "2025-02-09" }] }],
    });
    expect(offers[0]).toMatchObject({ period: "2025-03-10..2025-03-28", against: "2025-02-10..2025-02-28" });
    expect((await calculated(offers[0])).result).toMatchObject({ value: -400, earlier: { value: 700 } });
  });

  it("totals multiplied by a join", async () => {
    await shopWithSales();
    const { sales } = ROWS;
    const doubled = (reading) =>
      reading.form === "joined"
        ? sql`select one.* from (${sales(reading)}) as one, generate_series(1, 2)`
        : sales(reading);
    const planted = vi.spyOn(ROWS, "sales").mockImplementation(doubled);
    onTestFinished(() => planted.mockRestore());
    for (const plan of [MARCH, { ...MARCH, metric: "orders", by: "category" }])
      expect((await calculated(plan)).refusal).toEqual({ kind: "unreconciled" });
  });
});

it("gives no total while an amount is unknown or an import is unfinished, and no customers without ids", async () => {
  const shop = await shopWithSales();
  expect((await calculated(MARCH, { money: "payout" })).refusal).toEqual({
    kind: "amount_unknown",
    money: "payout",
    lines: 6,
  });
  const anonymous = await fileShop(rig.app, { name: "Без имён" });
  await storeLines(rig.app.db, anonymous.id, [sale("1")]);
  const customers = { ...MARCH, metric: "active_customers" };
  expect((await calculated(customers)).result).toMatchObject({
    value: 2,
    notes: [{ kind: "no_customer_ids", shops: ["Без имён"] }],
  });
  expect((await calculated({ ...customers, shops: ["без имен"] })).refusal.kind).toBe("no_customer_ids");
  await rig.app.db.insert(salesImports).values({ shopId: shop.id, name: "march.csv" });
  expect((await calculated(MARCH)).refusal).toMatchObject({ kind: "importing", file: "march.csv" });
});

it("says that Wildberries' reports hold no cancelled orders", async () => {
  await shopWithSales({}, [sale("first", { source: "finance", occurredAt: at("2025-02-11") })]);
  const notes = async (orders) => (await calculated({ ...MARCH, metric: "orders" }, { orders })).result.notes;
  expect([await notes("sold"), await notes("with_cancelled")]).toMatchObject([[], [{ kind: "uncovered" }]]);
});

it("a model's SQL sees only the asker's shops, is repaired, checked and marked unverified", {
  timeout: 180_000,
}, async () => {
  const own = await shopWithSales({ name: "Своя лавка" });
  await shopWithSales({ name: "Соседняя" });
  await shopWithSales({ name: "Чужая", workspaceId: await openWorkspace(rig.app, OPERATOR, "Другие") });
  const analyst = await rig.hire("analyst", { shops: [own] });
  await rig.app.db.delete(modelCalls);
  modelSays(
    { text: '{"action":"sq', finishReason: "length" },
    { action: "metric", ...MARCH, leftover: "по будням" },
    { sql: "select sealed_token from shops" },
    { sql: "select sum(s.amount) as gross from sales s join sales t on s.order_id = t.order_id" },
    { sql: "select shop, sum(amount) as gross from sales group by shop" },
  );
  analyst.send("Выручка по будням в марте 2025");
  const answer = () => analyst.messages().find(({ text }) => text.includes("Не проверено"))?.text;
  await expect
    .poll(answer, { timeout: 170_000 })
    .toMatch(/Магазин · Продажи\nСвоя лавка · 1500.00\n\nПродажи: сходится/);
  expect(rig.models.calls.slice(3).map(({ prompt }) => JSON.parse(prompt).ошибка)).toEqual([
    expect.stringContaining("shops"),
    expect.stringContaining("multiplies"),
  ]);
  expect(JSON.stringify(rig.models.calls)).not.toMatch(/Соседняя|Чужая/);
  const [cutOff] = await rig.app.db.select().from(modelCalls).where(eq(modelCalls.outcome, "cut_off"));
  expect(cutOff.costNanoroubles).toBeGreaterThan(0);

  modelSays({ action: "metric", ...MARCH, shops: ["Соседняя"] });
  await analyst.say("А у соседней?", "Не нахожу магазин «Соседняя». Есть: Своя лавка.");
});

it("`otklik metric` goes by its flags, in the shop's own days", async () => {
  await shopWithSales({ name: "Восток", timeZone: "Asia/Vladivostok" });
  await saveDefinitions(rig.app.db, (await asker()).workspaceId, { basis: "gross" }, null);
  const args =
    "metric average_order_value --shop Восток --from 2025-03-01 --to 2025-03-31 --customers known --returns-by order_date --json";
  const { stdout } = await otklik(args.split(" "), { env: rig.env });
  expect(JSON.parse(stdout)).toMatchObject({ value: 533.33, components: { orders: 3, gross: 1700, returns: 100 } });
});
