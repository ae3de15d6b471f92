import { expect, test } from "vitest";
import { sharedBy, wholeDays } from "../../src/domain/sales/spans.ts";
import { saleRow, settlementRow } from "../../src/marketplaces/wildberries/sales-rows.ts";

const settlement = (fields) =>
  settlementRow.safeParse({
    sellerOperName: "Продажа",
    srid: "a",
    nmId: 7,
    quantity: 1,
    currency: "RUB",
    retailAmount: "1100.1",
    retailPriceWithDisc: "1300",
    forPay: "0",
    saleDt: "2026-03-21T10:00:00Z",
    orderDt: "0001-01-01T00:00:00Z",
    ...fields,
  }).data;

test("a settlement row keeps its kopecks, and a payout of 0 is 0", () => {
  expect(settlement({})).toMatchObject({ sku: "7", paid: 110_010, price: 130_000, payout: 0, orderedAt: null });
});

test.each([
  ["Корректная продажа", "sale"],
  ["Возврат", "return"],
  ["Корректный возврат", "return"],
])("«%s» is the order's %s", (sellerOperName, kind) => {
  expect(settlement({ sellerOperName })).toMatchObject({ kind, lineId: "a" });
});

test.each([
  "Логистика",
  "Штраф",
  "Хранение",
  "Доставка",
  "Компенсация ущерба",
  "Добровольная компенсация при возврате",
])("«%s» is no line, though it names an order and an amount", (sellerOperName) =>
  expect(settlement({ sellerOperName, docTypeName: "Продажа" })).toBeNull(),
);

test.each(["Реализация", "Продажа с доставкой", "Коррекция продаж", "Сторно возвратов"])(
  "«%s» is unreadable if it has units and an amount",
  (sellerOperName) => {
    expect(settlement({ sellerOperName })).toBeUndefined();
    expect(settlement({ sellerOperName, quantity: 0, retailAmount: "0" })).toBeNull();
  },
);

test("a new fee with units and no sale amount is no line", () => {
  expect(settlement({ sellerOperName: "Маркировка", retailAmount: "0" })).toBeNull();
});

test.each([{ srid: "" }, { currency: "KZT" }, { retailAmount: "" }, { saleDt: null }, { sellerOperName: undefined }])(
  "a row with %o is unreadable, and not passed over",
  (fields) => expect(settlement(fields)).toBeUndefined(),
);

test("statistics are in Moscow time, with returns below zero and 0 for an amount not yet known", () => {
  const row = { srid: "a", nmId: 7, date: "2026-03-01T01:00:00", finishedPrice: -19.99, priceWithDisc: 0, forPay: 0 };
  expect(saleRow.parse({ ...row, saleID: "R1" })).toMatchObject({
    kind: "return",
    occurredAt: new Date("2026-02-28T22:00Z"),
    paid: 1999,
    price: null,
    payout: null,
  });
  expect(saleRow.parse({ ...row, saleID: "D1" })).toBeNull();
  expect(saleRow.safeParse({ ...row, saleID: "X1" }).success).toBe(false);
});

test("only days that are whole in the shop's zone, and in every feed, are covered", () => {
  const span = (from, to) => [from, to].map((day) => Date.parse(`2026-03-${day}T00:00+03:00`));
  const shared = sharedBy([[span("01", "05"), span("05", "10"), span("20", "25")], [span("02", "21")]]);
  expect(wholeDays(shared, "Europe/Moscow")).toEqual([
    { from: "2026-03-02", to: "2026-03-09" },
    { from: "2026-03-20", to: "2026-03-20" },
  ]);
  expect(wholeDays(shared, "Asia/Vladivostok")).toEqual([{ from: "2026-03-03", to: "2026-03-09" }]);
  expect(sharedBy([[span("01", "05")], []])).toEqual([]);
});
