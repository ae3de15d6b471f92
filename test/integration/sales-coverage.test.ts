import { range } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { askerDataOf } from "../../src/app/analytics/analyst/asks.ts";
import { Measurement } from "../../src/app/analytics/metrics/measure.ts";
import { settleHeld } from "../../src/app/analytics/sales/doubles.ts";
import { coverageOf } from "../../src/app/analytics/sales/holdings.ts";
import { addCoverage, storeLines } from "../../src/app/analytics/sales/store.ts";
import { changeShop } from "../../src/app/shops/shop-settings.ts";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { useRig } from "../support/rig.ts";
import { fileShop, importContent, sale } from "../support/sales.ts";
import { workbookOf } from "../support/workbook.ts";

const rig = useRig({ telegram: false, marketplaces: [] });
const load = (shop, content, options) => importContent(rig.app, shop, content, { allSchemes: true, ...options });

async function measure(shop, period, chosen, metric = "revenue") {
  const askerData = await askerDataOf(rig.app.db, { workspaceId: shop.workspaceId, personId: null });
  const measurement = await Measurement.of(askerData, { metric, period, shops: [shop.name] });
  return measurement.result({ ...DEFAULT_DEFINITIONS, ...chosen });
}

const on = (month, day) => new Date(Date.UTC(2026, month - 1, day)).toISOString().slice(0, 10);
const days = (month, from, to) => ({ from: on(month, from), to: on(month, to) });
const MARCH = days(3, 1, 31);

const plain = (...rows) => ["kind,line_id,order_id,sku,quantity,amount,occurred_at,status", ...rows].join("\n");
const row = (id, order, day, amount = 1000, kind = "sale", status = "") =>
  `${kind},${id},${order},K,1,${amount},${day},${status}`;
/** A sale of 1,000 ₽ a day, numbered from 1. */
const monthly = (month, count) => range(1, count + 1).map((day) => row(day, `${month}-${day}`, on(month, day)));
const RETURN = row(1, "3-1", on(3, 9), 100, "return");

describe("a line's id", () => {
  it("is the same when a program has saved whole numbers with a point", async () => {
    const shop = await fileShop(rig.app);
    await load(shop, plain(`sale,1,20,300,1,1000,${on(3, 1)},`));
    const again = await load(shop, plain(`sale,1.0,20.0,300.0,1.0,1000.0,${on(3, 1)},`));
    expect(again).toMatchObject({ added: 0, changed: 0 });
  });

  it("replaces the same order's line, and never another order's", async () => {
    const shop = await fileShop(rig.app);
    await load(shop, plain(...monthly(3, 31), RETURN));
    expect(await load(shop, plain(...monthly(4, 30)))).toMatchObject({ added: 30, changed: 0 });
    expect(await load(shop, plain(row(2, "3-2", on(3, 2), 400)))).toMatchObject({ added: 0, changed: 1 });
    expect(await measure(shop, "2026-03")).toMatchObject({ components: { gross: 30_400, returns: 100 }, notes: [] });
    expect((await measure(shop, "2026-04")).value).toBe(30_000);
  });

  it("counts once for each order in one file, and needs the order", async () => {
    const shop = await fileShop(rig.app);
    const pasted = plain(...monthly(3, 31), ...monthly(4, 30), ...monthly(3, 2));
    expect(await load(shop, pasted)).toMatchObject({ sales: 61, repeats: 2, differing: { count: 0 } });
    await expect(load(shop, plain(row(1, "", on(3, 1))))).rejects.toThrow('"order_id" is empty');
  });

  it("is the marketplace's own only within its order", async () => {
    const shop = await fileShop(rig.app);
    await load(shop, plain(row(7, "A", on(3, 10)), row(8, "B", on(3, 10))));
    await storeLines(rig.app.db, shop.id, [
      sale("7", { orderId: "Z", source: "api" }),
      sale("8", { orderId: "B", source: "api" }),
    ]);
    await load(shop, plain(row(7, "A", on(3, 10)), row(8, "B", on(3, 10))));
    expect(await settleHeld(rig.app, OPERATOR, shop.id, "other")).toBe(1);
    expect((await measure(shop, "2026-03")).components).toMatchObject({ orders: 3, gross: 1200 });
  });

  it("tells two sales of one file apart that are otherwise alike, and the import says so", async () => {
    const shop = await fileShop(rig.app);
    const imported = await load(shop, plain(row(1, "A", on(3, 10)), row(2, "A", on(3, 10))));
    expect(imported).toMatchObject({ added: 2, alike: 1, held: undefined });
  });
});

describe("a line that may count twice", () => {
  const first = plain(row(1, "A", on(3, 10)), row(2, "B", on(3, 11)));
  const renumbered = plain(row(11, "A", on(3, 10)), row(12, "B", on(3, 11)), row(13, "C", on(3, 12)));
  const whole = { period: MARCH, noReturns: true };
  const gross = async (shop, chosen) => (await measure(shop, "2026-03", chosen)).components.gross;
  const covered = async (shop) => (await coverageOf(rig.app.db, shop.id)).sale;

  it.each([
    ["same", 3000],
    ["other", 5000],
  ])("is held out of a renumbered file until the seller says %s", async (word, total) => {
    const shop = await fileShop(rig.app);
    await load(shop, first, whole);
    expect((await load(shop, renumbered, whole)).held).toEqual({ lines: 2, renumbered: 2, ...days(3, 10, 11) });
    expect([await gross(shop), await gross(shop, { duplicates: "drop" })]).toEqual([3000, 3000]);
    expect(await covered(shop)).toEqual([days(3, 1, 9), days(3, 12, 31)]);

    expect(await settleHeld(rig.app, OPERATOR, shop.id, word, 1)).toBe(0);
    expect(await settleHeld(rig.app, OPERATOR, shop.id, word, 2)).toBe(2);
    for (const file of [first, renumbered]) expect((await load(shop, file, whole)).held).toBeUndefined();
    expect(await gross(shop)).toBe(total);
    expect(await covered(shop)).toEqual([MARCH]);
  });

  it("is held on a day that the marketplace reports, until the marketplace's own line for it comes", async () => {
    const shop = await fileShop(rig.app);
    await storeLines(rig.app.db, shop.id, [sale("z", { source: "api" })]);
    expect((await load(shop, first, whole)).held).toEqual({ lines: 1, renumbered: 0, ...days(3, 10, 10) });
    expect(await gross(shop)).toBe(1100);
    await storeLines(rig.app.db, shop.id, [sale("a", { orderId: "A", sku: "K", source: "api" })]);
    expect(await gross(shop)).toBe(1200);
    expect(await covered(shop)).toEqual([MARCH]);
  });

  it("is held when the marketplace's export comes second", async () => {
    const shop = await fileShop(rig.app, { marketplace: "ozon" });
    await load(shop, first, whole);
    expect((await load(shop, ONE_POSTING)).held).toMatchObject({ lines: 1, ...days(3, 10, 10) });
    expect(await gross(shop)).toBe(1300);
  });
});

const ONE_POSTING = `Номер заказа;Номер отправления;Принят в обработку;Статус;SKU;Оплачено покупателем;Количество
7;7-1;2026-03-10 10:00:00;Доставлен;501;300;1`;

it("takes one of Ozon's reports for all of a day's sales only on the seller's word", async () => {
  const shop = await fileShop(rig.app, { marketplace: "ozon" });
  expect(await load(shop, ONE_POSTING, { allSchemes: false })).toMatchObject({
    sales: 1,
    schemesUnknown: true,
    coverage: { sale: [] },
  });
  expect((await load(shop, ONE_POSTING, { allSchemes: true })).coverage.sale).toEqual([days(3, 10, 10)]);
});

it.each([
  ["Europe/Kaliningrad", [days(4, 2, 29)]],
  ["Europe/Kirov", [{ from: on(3, 1), to: on(4, 30) }]],
])("keeps only the days that are still whole after a move to %s", async (timeZone, left) => {
  const shop = await fileShop(rig.app);
  await load(shop, plain(row(1, "A", on(3, 1))), { period: MARCH });
  await addCoverage(rig.app.db, shop.id, "sale", [days(4, 1, 30)]);
  await changeShop(rig.app, OPERATOR, shop.id, { timeZone });
  expect((await coverageOf(rig.app.db, shop.id)).sale).toEqual(left);
});

describe("a skipped row", () => {
  const withRow = (bad) => plain(...monthly(3, 31), RETURN, bad);

  it("leaves its day uncovered, even if stated or covered before, until the file is mended", async () => {
    const shop = await fileShop(rig.app);
    await load(shop, withRow(""));
    const broken = withRow(row(99, "X", on(3, 10), "много"));
    const sale = [days(3, 1, 9), days(3, 11, 31)];
    for (const period of [undefined, MARCH]) {
      expect((await load(shop, broken, { skipBad: true, period })).lacking).toEqual([days(3, 10, 10)]);
      expect(await coverageOf(rig.app.db, shop.id)).toEqual({ sale, return: [MARCH] });
    }
    expect(await measure(shop, "2026-03")).toMatchObject({ completeUntil: on(3, 9), notes: [{ kind: "uncovered" }] });
    await load(shop, withRow(row(99, "X", on(3, 10))));
    expect(await measure(shop, "2026-03")).toMatchObject({ value: 31_900, completeUntil: on(3, 31), notes: [] });
  });

  it.each([
    ["a date that can't be read", row(99, "X", "вчера"), { sale: [], return: [MARCH] }],
    ["no date", row(99, "X", "", 5, "return"), { sale: [MARCH], return: [] }],
    ["a date to come", row(99, "X", "2062-03-10", "много"), { sale: [], return: [MARCH] }],
    ["its cells shifted", row(99, "X", on(3, 10), "1,46091"), { sale: [], return: [] }],
    ["no kind", row(99, "X", on(3, 31), 5, "?"), { sale: [days(3, 1, 30)], return: [days(3, 1, 30)] }],
  ])("with %s uncovers every day that it may belong to", async (_, bad, coverage) => {
    const shop = await fileShop(rig.app);
    await load(shop, withRow(bad), { skipBad: true });
    expect(await coverageOf(rig.app.db, shop.id)).toEqual(coverage);
  });

  it("is not made up for by another file of those days, but is by its order or by its file without it", async () => {
    for (const mended of [plain(row(1, "X", on(3, 10))), withRow("")]) {
      const shop = await fileShop(rig.app);
      await load(shop, withRow(row(99, "X", "вчера")), { skipBad: true });
      const other = plain(...monthly(3, 7), row(1, "Y", on(3, 31)), row(2, "X", on(4, 1)));
      expect((await load(shop, other, { period: MARCH })).coverage.sale).toEqual([]);
      await load(shop, mended);
      expect((await coverageOf(rig.app.db, shop.id)).sale).toEqual([MARCH]);
    }
  });

  it("takes nothing from what the feeds cover", async () => {
    const shop = await fileShop(rig.app);
    await addCoverage(rig.app.db, shop.id, "sale", [days(3, 1, 15)]);
    await load(shop, withRow(row(99, "X", "вчера")), { skipBad: true });
    expect((await coverageOf(rig.app.db, shop.id)).sale).toEqual([days(3, 1, 15)]);
  });

  it("is still among all the sales when no day is covered", async () => {
    const shop = await fileShop(rig.app);
    await load(shop, withRow(row(99, "X", "вчера")), { skipBad: true });
    expect(await measure(shop, "all")).toMatchObject({ value: 30_900, period: MARCH, completeUntil: null });
  });
});

it("a table with no returns covers none, until they come or the seller says that there were none", async () => {
  const [shop, other] = [await fileShop(rig.app), await fileShop(rig.app)];
  const file = plain(...monthly(3, 31));
  expect(await load(shop, file, { period: MARCH })).toMatchObject({ returnsUnlisted: true, coverage: { return: [] } });
  expect(await measure(shop, "2026-03")).toMatchObject({ completeUntil: null, notes: [{ source: "returns" }] });
  expect(await measure(shop, "2026-03", { basis: "gross" })).toMatchObject({ completeUntil: on(3, 31), notes: [] });
  await load(shop, plain(RETURN), { period: MARCH });
  await load(other, file, { noReturns: true });
  for (const { id } of [shop, other])
    expect(await coverageOf(rig.app.db, id)).toEqual({ sale: [MARCH], return: [MARCH] });
});

it("a table's orders under way are no sales, and their days are not covered", async () => {
  const shop = await fileShop(rig.app);
  const unsold = (day, status) => row(day, `U${day}`, on(3, day), 1000, "sale", status);
  const nothing = await load(shop, plain(...range(1, 32).map((day) => unsold(day, "ordered"))), { period: MARCH });
  expect(nothing).toMatchObject({ sales: 0, underWay: 31, coverage: { sale: [] } });
  const file = plain(...monthly(3, 28), unsold(5, "cancelled"), unsold(20, "ordered"), unsold(31, "ordered"));
  expect(await load(await fileShop(rig.app), file)).toMatchObject({
    sales: 28,
    underWay: 2,
    cancelled: 1,
    coverage: { sale: [days(3, 1, 19), days(3, 21, 28)] },
  });
  const stuck = plain(...monthly(3, 31), ...monthly(4, 30), unsold(20, "ordered"));
  expect((await load(await fileShop(rig.app), stuck)).coverage.sale).toEqual([{ ...MARCH, to: on(4, 29) }]);
});

describe("Ozon's export", () => {
  const HEADER = "Номер заказа;Номер отправления;Принят в обработку;Статус;Дата доставки;SKU;Количество";
  const ozon = (rows, more = "Ваша цена;Оплачено покупателем") => [`${HEADER};${more}`, ...rows].join("\n");
  const posting = (id, ordered, delivered, sums = "120;100") =>
    `${id};${id}-1;${ordered};${delivered ? "Доставлен" : "Доставляется"};${delivered ?? ""};7;1;${sums}`;
  /** An order a day, each delivered in three days, as the cabinet shows them on the day `saved` of the month. */
  const postings = (month, count, saved) =>
    range(1, count + 1).map((day) =>
      posting(
        `${month}-${day}`,
        `${on(month, day)} 09:00`,
        day + 3 <= saved ? `${on(month, day + 3)} 09:00` : undefined,
      ),
    );
  const ozonShop = (fields) => fileShop(rig.app, { marketplace: "ozon", ...fields });

  it("is in UTC, and its days are the shop's", async () => {
    const shop = await ozonShop({ timeZone: "Asia/Omsk" });
    await load(shop, ozon([posting(1, "28.02.2026 18:30", "31.03.2026 18:00"), posting(2, "28.02.2026 17:59")]));
    expect((await measure(shop, "2026-03", { orders: "placed" }, "orders")).value).toBe(1);
    expect((await measure(shop, "2026-04")).value).toBe(100);
  });

  it("mends the time of an order that was stored too early, also on the API's line", async () => {
    const shop = await ozonShop();
    const early = { orderId: "1", sku: "7", source: "finance", orderedAt: new Date("2026-02-28T19:00Z") };
    await storeLines(rig.app.db, shop.id, [sale("1-1/7", early)]);
    await load(shop, ozon([posting(1, "28.02.2026 22:00", "10.03.2026 09:00")]));
    expect((await measure(shop, "2026-03", { orders: "placed" }, "orders")).value).toBe(1);
  });

  it("gives the seller's price under either title, and says when it has none", async () => {
    const priced = async (titles, sums) => {
      const shop = await ozonShop();
      const { unpriced } = await load(shop, ozon([posting(1, on(3, 1), on(3, 3), sums)], titles));
      return unpriced ? "none" : (await measure(shop, "2026-03", { money: "price" })).value;
    };
    expect(await priced("Предельная цена", "150")).toBe(150);
    expect(await priced("Предельная цена;Ваша цена", "150;120")).toBe(120);
    expect(await priced("Новая цена", "150")).toBe("none");
  });

  it("saved with a point in its SKUs has the same lines", async () => {
    const [shop, file] = [await ozonShop(), ozon(postings(3, 1, 9))];
    await load(shop, file);
    expect(await load(shop, file.replace(";7;1;", ";7.0;1.0;"))).toMatchObject({ added: 0, changed: 0 });
  });

  it("covers nothing while nothing is delivered, or only the quickest orders are", async () => {
    const shop = await ozonShop();
    await load(shop, ozon(postings(3, 3, 3)), { period: MARCH });
    const waiting = range(1, 6).map((day) => posting(day, on(3, day)));
    await load(shop, ozon([posting(9, on(3, 1), on(3, 2)), ...waiting]));
    expect(await measure(shop, "2026-03")).toMatchObject({ completeUntil: null, notes: [{ days: [MARCH] }] });
  });

  it("covers no day past the one it was saved on", async () => {
    expect((await load(await ozonShop(), ozon(postings(3, 29, 29)))).coverage.sale).toEqual([days(3, 4, 28)]);
  });

  it("covers a month's first days only once the orders of the month before are delivered", async () => {
    const shop = await ozonShop();
    await load(shop, ozon(postings(3, 31, 32)));
    const april = ozon(postings(4, 30, 40));
    expect((await load(shop, april)).coverage.sale).toEqual([days(4, 4, 30)]);
    await load(shop, ozon(postings(3, 31, 40)));
    await load(shop, april);
    expect(await measure(shop, "2026-04", { basis: "gross" })).toMatchObject({ value: 3000, notes: [] });
  });

  it("with a skipped row leaves out the days of its order and delivery, or all that follow", async () => {
    const skipping = async (bad) =>
      (await load(await ozonShop(), ozon([...postings(3, 31, 40), bad]), { skipBad: true })).coverage.sale;
    expect(await skipping(posting("X", on(3, 10), on(3, 12), "?;?"))).toEqual([
      days(3, 4, 9),
      days(3, 11, 11),
      days(3, 13, 31),
    ]);
    expect(await skipping(posting("X", on(3, 10), "потом"))).toEqual([days(3, 4, 9)]);
  });

  it("is refused by the name of the column that it lacks", async () => {
    const file = ozon(postings(3, 1, 9)).replace("Номер отправления", "Отправление");
    await expect(load(await ozonShop(), file)).rejects.toThrow('the header lacks "Номер отправления".');
  });
});

describe("Yandex Market's workbook", () => {
  const TITLES = ["Номер заказа", "Дата оформления", "Ваш SKU", "Цена продажи (за шт.), ₽", "Передано в доставку"]
    .concat("Доставлено или возвращено", "Дата доставки заказа", "Статус товара", "Статус изменён")
    .concat(["Сумма платежа", "Сумма платежа", "Сумма возврата", "Сумма возврата"].map((title) => `${title}, ₽`));
  const HEADINGS = ["Информация о заказах", ...range(8).map(() => null)].concat(
    ["Платёж за скидку Маркета", "Платёж покупателя"],
    ["Возврат платежа покупателя", "Возврат платежа за скидку Маркета"],
  );
  const order = (id, day, status, ...sums) => [
    id,
    on(3, day),
    "K",
    500,
    1,
    1,
    on(3, day + 2),
    status,
    on(3, day + 2),
    ...sums,
  ];
  const book = (rows, titles = TITLES) =>
    workbookOf({
      "Услуги и маржа по заказам": [TITLES.filter((_, at) => [0, 1, 3].includes(at)), [1, on(3, 1), 500]],
      "Транзакции по заказам и товарам": [["Отчёт по заказам"], HEADINGS, titles, ...rows],
    });
  const marketShop = () => fileShop(rig.app, { marketplace: "yandex_market" });

  it("is read from its sheet of transactions, by the buyer's own payments", async () => {
    const shop = await marketShop();
    const file = await book([
      order(1, 1, "Доставлен покупателю", 50, 450),
      order(2, 2, "Возврат принят на складе", 70, 430, -430, -70),
      order(3, 3, "Отгружен"),
      order(4, 4, "Отменён"),
    ]);
    expect(await load(shop, file)).toMatchObject({ sales: 2, returns: 1, underWay: 1, cancelled: 1 });
    expect((await measure(shop, "2026-03")).components).toEqual({ orders: 2, gross: 880, returns: 430 });
  });

  it("with no return in it allows for those of earlier orders", async () => {
    const file = await book(range(1, 32).map((day) => order(day, day, "Доставлен покупателю", 0, 500)));
    expect((await load(await marketShop(), file)).coverage).toEqual({
      sale: [days(3, 3, 31)],
      return: [days(3, 17, 31)],
    });
  });

  it("is refused in its own words", async () => {
    const shop = await marketShop();
    const rows = [order(1, 1, "Утерян")];
    await expect(load(shop, await book(rows))).rejects.toThrow('"Статус товара" "Утерян"');
    await expect(load(shop, await book(rows, TITLES.with(2, "Код")))).rejects.toThrow('lacks "Ваш SKU" / "SHOP_SKU".');
  });
});

it("a table's missing columns are named, however few it has", async () => {
  const shop = await fileShop(rig.app);
  await expect(load(shop, plain(RETURN).replace("sku", "item"))).rejects.toThrow('lacks "sku" / "product".');
  await expect(load(shop, "kind,order_id,sku,quantity,sum,date\nsale,1,K,1,5,2026-03-01")).rejects.toThrow(
    'lacks "line_id", "amount", "occurred_at".',
  );
});

it("a file of too many rows is refused before any is read", async () => {
  const file = plain("?,\n".repeat(5_000_100));
  await expect(load(await fileShop(rig.app), file)).rejects.toThrow("more than 5,000,000 rows");
});

describe("a silence in a file", () => {
  const sales = (month, ...dates) => dates.map((day, at) => row(at, `${month}-${day}`, on(month, day)));
  const covered = async (rows, options?) =>
    (await load(await fileShop(rig.app), plain(...rows), options)).coverage.sale;

  it("of a whole month is not covered, however small the shop, unless it is stated", async () => {
    const rows = [...monthly(1, 30), ...monthly(3, 30)];
    expect(await covered(rows)).toEqual([days(1, 1, 31), MARCH]);
    expect(await covered([...sales(1, 5, 25), ...sales(3, 7, 28)])).toEqual([days(1, 1, 31), MARCH]);
    const period = { ...MARCH, from: on(1, 1) };
    expect(await covered(rows, { period })).toEqual([period]);
  });

  it("of a week is not covered if ten sales were due, also beside a longer one", async () => {
    const dates = [...range(1, 13), ...range(20, 32)];
    const rows = sales(3, ...dates, ...dates);
    const parts = [days(3, 1, 12), days(3, 20, 31)];
    expect(await covered(rows)).toEqual(parts);
    expect(await covered([...rows, ...sales(7, ...range(1, 32), ...range(1, 32))])).toEqual([...parts, days(7, 1, 31)]);
  });

  it("is covered in a shop with a sale every few days", async () => {
    expect(await covered(sales(3, 3, 6, 8, 19, 22, 26, 29))).toEqual([MARCH]);
  });
});

describe("Wildberries' weekly report", () => {
  const HEADER =
    "Код номенклатуры;Тип документа;Обоснование для оплаты;Дата заказа покупателем;Дата продажи;Кол-во;Вайлдберриз реализовал Товар (Пр);Srid";
  const entry = (reason, srid, day, amount = 100, units = 1) =>
    `1;Продажа;${reason};${on(3, day - 1)};${on(3, day)};${units};${amount};${srid}`;
  /** A sale of 100 ₽ a day from a Monday, known by its day. */
  const week = (monday, ...rows) =>
    [HEADER, ...range(monday, monday + 7).map((day) => entry("Продажа", `s${day}`, day)), ...rows].join("\n");

  it("gets no days from a back-dated correction", async () => {
    const file = week(16, entry("Корректная продажа", "a", 10), entry("Корректная продажа", "b", -20));
    expect((await load(await fileShop(rig.app), file)).coverage).toEqual({
      sale: [days(3, 16, 22)],
      return: [days(3, 16, 22)],
    });
  });

  it("takes back a sale that it reverses, unless it corrects that too", async () => {
    const shop = await fileShop(rig.app);
    const corrected = [entry("Корректная продажа", "s18", 18, 70), entry("Сторно продаж", "s18", 18)];
    await load(shop, week(16, entry("Сторно продаж", "s16", 16), ...corrected));
    expect(await measure(shop, "2026-03-17..2026-03-22")).toMatchObject({ value: 570, notes: [] });
    expect((await measure(shop, "2026-03")).value).toBe(570);
  });

  it("uncovers the days of another week's sale that it reverses, whichever week comes last", async () => {
    const shop = await fileShop(rig.app);
    const file = week(16, entry("Сторно продаж", "s12", 12));
    await load(shop, week(9));
    await expect(load(shop, file)).rejects.toThrow('"Сторно продаж" reverses a row');
    await load(shop, file, { skipBad: true });
    await load(shop, week(9));
    expect((await coverageOf(rig.app.db, shop.id)).sale).toEqual([days(3, 9, 10), days(3, 13, 22)]);

    await load(shop, `${file}\n${entry("Продажа", "s12", 12)}`);
    expect(await measure(shop, "2026-03-09..2026-03-22")).toMatchObject({ value: 1300, notes: [] });
  });

  it.each([
    [entry("Реализация", "x", 18)],
    [entry("Сторно продаж", "s18", 18, 55)],
    [entry("Возврат", "s18", 18), entry("Сторно возвратов", "s18", 18)],
  ])("has a bad row where the outcome is unclear: %s", async (...rows) => {
    const imported = await load(await fileShop(rig.app), week(16, ...rows), { skipBad: true });
    expect(imported).toMatchObject({ bad: { count: 1 }, lacking: [days(3, 17, 18)] });
  });

  it("skips compensations, and new fees with no sale amount", async () => {
    const file = week(16, entry("Компенсация ущерба", "x", 18), entry("Маркировка", "y", 18, 0));
    expect(await load(await fileShop(rig.app), file)).toMatchObject({ sales: 7, skipped: [{}, {}] });
  });
});
