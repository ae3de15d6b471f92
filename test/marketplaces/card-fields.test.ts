import { describe, expect, it } from "vitest";
import { sizeTable } from "../../src/marketplaces/ozon/size-table.ts";
import { siblingSizes } from "../../src/marketplaces/sizes.ts";
import { variantGroups } from "../../src/marketplaces/variant-groups.ts";
import { cardSchema } from "../../src/marketplaces/wildberries/cards.ts";
import { ROWS } from "../../src/marketplaces/wildberries/schemas.ts";
import { offerDetails, offerDetailsSchema } from "../../src/marketplaces/yandex-market/offer-details.ts";

const ODD = [null, "", "много", -1, 0, [], [null], {}, [{ techSize: {} }]];
const linesOf = (details) => details.map(({ line }) => line);

describe("a Wildberries card", () => {
  const textOf = (fields) => cardSchema.parse({ nmID: 1, ...fields }).text;

  it.each([
    [[{ techSize: "XL" }, { techSize: "S" }, { techSize: "M", wbSize: "" }], "S, M, XL"],
    [[{ techSize: "104", wbSize: "104" }, { techSize: 98, wbSize: 98 }, "?"], "98, 104"],
    [[{ techSize: "0", wbSize: "48-50" }], "48-50"],
  ])("lists the sizes %j as %s", (sizes, listed) => {
    expect(textOf({ sizes })).toBe(`Выпускаемые размеры: ${listed}`);
  });

  it("tells of a wholesale pack and of marking, and does not repeat a characteristic", () => {
    const characteristics = [{ name: "Длина упаковки", value: ["33 см"] }];
    const more = { dimensions: { length: 33 }, wholesale: { enabled: true, quantum: 12 }, kizMarked: true };
    expect(textOf({ characteristics, ...more })).toBe(
      "Длина упаковки: 33 см\nКоличество в оптовой упаковке: 12 шт.\nМаркировка «Честный знак»: есть",
    );
  });

  it.each(ODD.map((odd) => [odd]))("is read with %j in its optional fields", (odd) => {
    expect(textOf({ brand: "Утро", sizes: odd, dimensions: odd, wholesale: odd, kizMarked: odd })).toBe("Бренд: Утро");
    expect(cardSchema.parse({ nmID: 1, title: "Халат", brand: odd, subjectName: odd }).title).toBe("Халат");
    expect(textOf({ dimensions: { length: odd, weightBrutto: 0.35 } })).toBe("Вес с упаковкой: 0,35 кг");
  });
});

it.each([
  [
    { matchingSize: "ok", orderStatus: "returned" },
    { fit: "true_to_size", outcome: "returned" },
  ],
  [
    { matchingSize: "ок", productDetails: { size: 52 } },
    { size: "52", fit: "true_to_size" },
  ],
  [{ matchingSize: " ", color: "colorless", orderStatus: "notSpecified", productDetails: { size: "0" } }, undefined],
  [{ matchingSize: {}, color: [], orderStatus: "constructor", productDetails: { size: false } }, undefined],
])("a Wildberries review with %j has the purchase %j", (fields, purchase) => {
  const row = { id: "r1", productValuation: 4, createdDate: "2026-03-01T10:00:00Z", ...fields };
  expect(ROWS.review.parse(row).item.purchase).toEqual(purchase);
});

describe("a Yandex Market offer", () => {
  const read = (offer) => linesOf(offerDetails(offerDetailsSchema.parse(offer)));

  it("words its periods, age, condition and documents", () => {
    expect(
      read({
        boxCount: 2,
        guaranteePeriod: { timePeriod: 2, timeUnit: "YEAR", comment: "На аккумулятор —\n6 месяцев" },
        shelfLife: { timePeriod: 1095, timeUnit: "DAY" },
        lifeTime: { timePeriod: 5, timeUnit: "CENTURY" },
        age: { value: 6, ageUnit: "YEAR" },
        condition: { type: "SHOWCASESAMPLE", quality: "GOOD", reason: "царапина на крышке" },
        certificates: ["RU-1", "RU-2"],
        manuals: [{ url: "https://files.invalid/1.pdf", title: "Сборка" }, { url: "https://files.invalid/2.pdf" }],
      }),
    ).toEqual([
      "Количество упаковок: 2 шт.",
      "Гарантийный срок: 2 года (На аккумулятор — 6 месяцев)",
      "Срок годности: 1095 дней",
      "Минимальный возраст: 6 лет",
      "Уценка: витринный образец, внешний вид хороший, царапина на крышке",
      "Номера документов на товар: RU-1, RU-2",
      "Инструкции в карточке: Сборка",
    ]);
  });

  it.each(ODD.map((odd) => [odd]))("is read with %j in its optional fields", (odd) => {
    const fields = Object.keys(offerDetailsSchema.shape).map((field) => [field, odd]);
    expect(read({ ...Object.fromEntries(fields), vendorCode: "K-1" })).toEqual(["Артикул производителя: K-1"]);
  });
});

it("Ozon's size table gives a line for each size that has measures, and other JSON gives none", () => {
  const table = (...rows) =>
    JSON.stringify({ content: [{ widgetName: "tcTable", table: { body: rows.map((data) => ({ data })) } }] });
  expect(linesOf(sizeTable(table(["Размер", "36", 37, "38"], [["Длина стопы, см", ""], "23", "23,5"])))).toEqual([
    "Таблица размеров, размер 36: длина стопы 23 см",
    "Таблица размеров, размер 37: длина стопы 23,5 см",
  ]);
  expect([table(), table([]), '{"content": 1}', "{", "синий"].flatMap(sizeTable)).toEqual([]);
});

it("a variant's sizes are those of its own colour", () => {
  const variant = (colour, ...sizes) => new Map(Object.entries({ Цвет: [colour], Размер: sizes, Скорость: sizes }));
  const siblings = [variant("синий", "52", "54"), variant("белый", "56"), variant("синий", "46")];
  expect(linesOf(siblingSizes(variant("синий", "48"), siblings))).toEqual(["Выпускаемые размеры: 46, 48, 52, 54"]);
  expect(siblingSizes(variant("белый", "56"), siblings)).toEqual([]);
});

it("a catalogue that is too long to read through gives no groups, not a part of them", async () => {
  async function* pages() {
    for (const productId of ["1", "2", "3"]) yield [{ productId, groupId: "robe" }];
  }
  expect(await variantGroups("whole", pages(), 3)).toEqual(new Map([["robe", ["1", "2", "3"]]]));
  expect(await variantGroups("too long", pages(), 2)).toEqual(new Map());
});
