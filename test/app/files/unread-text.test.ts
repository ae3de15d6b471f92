import { describe, expect, it } from "vitest";
import { checkRow } from "../../../src/app/replies/drafting/check-file.ts";
import { draftRow } from "../../../src/app/replies/drafting/draft-file.ts";
import { toCsv } from "../../../src/tables/table-writer.ts";
import { workbookOf } from "../../support/workbook.ts";
import { reviewsIn } from "./read.ts";

const BURN = "Сын обжёг ладонь, ездили в травмпункт";
const noModel = async () => ({ ok: false, cause: "no_model" });
const draft = async (row) => (await draftRow(row, 0, { route: noModel }, { cost: 0 })).drafted;

const FORMATS = {
  CSV: (rows) => {
    const columns = Object.keys(rows[0]).map((title) => ({ title, value: (row) => row[title] }));
    return toCsv({ columns, rows });
  },
  xlsx: (rows) => workbookOf({ a: [Object.keys(rows[0]), ...rows.map(Object.values)] }),
  "JSON Lines": (rows) => rows.map((row) => JSON.stringify(row)).join("\n"),
};

describe.each(Object.entries(FORMATS))("in %s", (_, write) => {
  const read = async (...rows) => reviewsIn(await write(rows));

  it("the usual names are known", async () => {
    expect(
      await read({ Рейтинг: 4, Автор: "Нина", Плюсы: "Лёгкий", Минусы: "Шумит", Комментарий: BURN }),
    ).toMatchObject([{ message: { rating: 4, buyerName: "Нина", pros: "Лёгкий", cons: "Шумит", text: BURN } }]);
  });

  it("a usual name gives way to a field's own, and its text is still noticed", async () => {
    const [row] = await read({ Оценка: 5, Рейтинг: "4,7", "Текст отзыва": "", Комментарий: "Брак" });
    expect(row).toMatchObject({ message: { rating: 5, text: "" }, unread: [{ column: "Комментарий", text: "Брак" }] });
  });

  it("a row with prose only in an unknown column is no bare rating, on any marketplace", async () => {
    const row = (marketplace, Поле) => ({ marketplace, rating: 5, Поле, reply: "Спасибо за оценку!" });
    const rows = await read(row("wb", BURN), row("ozon", "Перестал включаться"), row("wb", "Фигня"), row("wb", ""));
    const named = { kind: "unread_text", quote: "Поле" };
    expect(await Promise.all(rows.map(draft))).toMatchObject([
      { decision: "review", reply: null, reasons: ["health", "unread_text"], urgent: true },
      { decision: "review", reply: null, findings: [named] },
      { decision: "review", reply: null, findings: [named] },
      { decision: "publish", reasons: [] },
    ]);
    expect((await Promise.all(rows.map((one) => checkRow({ row: one })))).map(({ violations }) => violations)).toEqual([
      [named],
      [named],
      [named],
      [],
    ]);
  });

  it("names, addresses, ids, dates and links are not prose", async () => {
    const cells = [
      "Чайник электрический со свистком 1,7 л",
      "Зеркало настенное Отражель 60 см",
      "г. Тверь, ул. Весенняя, д. 5, кв. 12",
      "Нижний Новгород",
      "aB3x-77_k",
      "4 мая 2026 г.",
      "2026-05-04T09:15:00Z",
      "https://example.com/a?b=не",
      "Да",
    ];
    const titled = { "Статус отзыва": "Не обработан", Бренд: "Просто так!", Предмет: "Крем от ожогов" };
    const [row] = await read({
      rating: 5,
      ...titled,
      ...Object.fromEntries(cells.map((cell, at) => [`x${at}`, cell])),
    });
    expect(row.unread).toBeUndefined();
  });
});

it.each([
  [`rating;;Имя\n5;${BURN};Нина`, "#2"],
  [`{"rating":5,"review":{"id":"7","parts":["${BURN}"]}}`, "review.parts"],
  ['{"rating":5,"extra":"it stopped working after a day"}', "extra"],
  ["rating;Поле\n5;Ожог", "Поле"],
  ["rating;Поле\n5;Ужасный запах", "Поле"],
  ["rating;Комментарий автора\n5;👎", "Комментарий автора"],
  ["rating;Что не так с товаром\n5;Не греет", "Что не так с товаром"],
])("finds the prose in %j", async (file, column) => {
  expect(await reviewsIn(file)).toMatchObject([{ unread: [{ column }] }]);
});

describe("stray quotes", () => {
  it.each([
    'Оценка;Имя;Отзыв\n5;Нина;"Класс\n1;Олег;Искрит\n4;Яна;Колёса 14"',
    'rating,text\n5,"Класс\n4,колёса 14"\n',
    'text,rating\n"Класс,5\nКолёса 14",4\n',
    'Имя\tОтзыв\nНина\t"Класс\nЯна\tКолёса 14"',
    'rating; buyer_name; text\n5; Нина; "Класс\n4; Яна; Колёса 14"',
    'rating;pros;cons;text\n5;"Класс;;\n4;;;Колёса 14"',
    'rating;buyer_name;text\n5;"Нина;Колёса 14"\n4;Яна;Хорошо',
  ])("are refused with their line in %j", async (file) => {
    await expect(reviewsIn(file)).rejects.toThrow(/^line 2: a quotation mark opens a cell/);
  });

  it.each([
    [",", "Плюсы: цена, вес\nМинусы: шум, запах, шнур"],
    [",", "Удобно,красиво\nно дорого,увы,жаль"],
    [",", "Рост 170,\n\nразмер 44, подошёл"],
    [";", "1) лёгкий;\n2) тихий; дешёвый;\nспасибо;)"],
  ])("leave a real cell of several lines alone: %s %j", async (separator, text) => {
    for (const titles of [
      ["rating", "text"],
      ["text", "rating"],
      ["rating", "text", "buyer_name"],
    ]) {
      const cells = { rating: 5, buyer_name: "Нина", text: `"${text}"` };
      const file = `${titles.join(separator)}\n${titles.map((title) => cells[title]).join(separator)}\n`;
      expect(await reviewsIn(file)).toMatchObject([{ message: { text } }]);
    }
  });
});
