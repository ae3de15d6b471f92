import { truncate, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { parseRange } from "hucre";
import iconv from "iconv-lite";
import JSZip from "jszip";
import { describe, expect, it } from "vitest";
import { readReviewFile } from "../../../src/app/replies/files/review-file.ts";
import { UserError } from "../../../src/domain/user-error.ts";
import {
  MAX_CELL_LENGTH,
  MAX_EMPTY_ROWS,
  MAX_FILE_BYTES,
  MAX_ROWS,
  MAX_UNPACKED_BYTES,
} from "../../../src/tables/limits.ts";
import { workbookOf as workbook } from "../../support/workbook.ts";
import { scratchPath } from "./scratch.ts";

async function read(content, name = "reviews.csv") {
  const path = await scratchPath(name);
  await writeFile(path, content);
  return readReviewFile(path);
}

async function refusal(reading) {
  const error = await reading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  return error.message;
}

const BLANK = {
  kind: "review",
  marketplace: "wildberries",
  product: "",
  card: "",
  rating: null,
  buyerName: "",
  text: "",
  pros: "",
  cons: "",
  tags: [],
};
const row = (id, message, reply = null) => ({ id, message: { ...BLANK, ...message }, reply });

const EXPECTED = [
  row("1", { rating: 5, buyerName: "Ольга", text: "Хороший чайник, быстро закипает" }, "Спасибо!"),
  row("2", { rating: 2, buyerName: "Пётр", text: 'Крышка "гуляет";\nручка греется' }),
];
const HEADER = ["rating", "buyer_name", "text", "reply"];
const BODY = [
  [5, "Ольга", "Хороший чайник, быстро закипает", "Спасибо!"],
  [2, "Пётр", 'Крышка "гуляет";\nручка греется', null],
];

function csv(separator, rows = [HEADER, ...BODY]) {
  const cell = (value) =>
    /["\n]/.test(value) || value.includes(separator) ? `"${value.replaceAll('"', '""')}"` : value;
  return rows.map((cells) => `${cells.map((value) => cell(String(value ?? ""))).join(separator)}\n`).join("");
}

const OBJECTS = BODY.map((cells) => Object.fromEntries(HEADER.map((key, at) => [key, cells[at]])));
const JSONL = OBJECTS.map((object) => `${JSON.stringify(object)}\n`).join("");

describe("the same reviews, however they were saved", () => {
  it.each(
    Object.entries({
      commas: csv(","),
      semicolons: csv(";"),
      tabs: csv("\t"),
      "a sep= line": `sep=~\n${csv("~")}`,
      "a BOM and CRLF": `\uFEFF${csv(";").replaceAll("\n", "\r\n")}`,
      "UTF-16": iconv.encode(csv("\t"), "utf16le", { addBOM: true }),
      "Windows-1251": iconv.encode(csv(";"), "win1251"),
      "code page 866": iconv.encode(csv(";"), "cp866"),
      "loose headers": csv(";", [[" RATING ", "Buyer\u00A0Name", "Text:", "sellerReply"], ...BODY]),
      "titles and empty rows": csv(";", [
        ["Отзывы, май"],
        ["Товар", "Чайник"],
        [],
        HEADER,
        ["", "", "", ""],
        BODY[0],
        [],
        BODY[1],
      ]),
      "a rule, a repeated header and a total": csv(";", [
        HEADER,
        ["-", "", "", ""],
        BODY[0],
        HEADER,
        BODY[1],
        ["Итого", 7],
      ]),
      "an unnamed index and an unknown column": csv(",", [
        ["", "Регион", ...HEADER],
        ...BODY.map((cells, at) => [at, "Тверь", ...cells]),
      ]),
      "a separator after every data row": csv(";", [HEADER, ...BODY.map((cells) => [...cells, ""])]),
      "JSON Lines": JSONL,
      "JSON Lines with a BOM, CRLF and gaps": `\uFEFF${JSONL.replaceAll("\n", "\r\n\r\n")}`,
      "JSON Lines in pure ASCII": JSONL.replace(/[а-яё]/gi, (letter) => `\\u0${letter.charCodeAt(0).toString(16)}`),
      "a JSON array": JSON.stringify(OBJECTS, null, 2),
    }),
  )("%s", async (_, content) => {
    expect(await read(content)).toEqual(EXPECTED);
  });

  it("a workbook with a cover sheet, a merged title, rich text and formulas", async () => {
    const richText = [{ text: "Хороший чайник, " }, { text: "быстро закипает", font: { bold: true } }];
    const first = [
      { formula: "2+3", formulaResult: 5 },
      "Ольга",
      { richText },
      "Спасибо!",
      { type: "error", value: "#N/A" },
    ];
    const bytes = await workbook(
      {
        Обложка: [
          ["Товар", "Чайник"],
          ["Период", "май"],
        ],
        Данные: [["Отзыв"], [], [...HEADER, "Прочее"], first, [], BODY[1]],
      },
      { Данные: { merges: [parseRange("A1:D1")] } },
    );
    expect(await read(bytes, "reviews.xlsx")).toEqual(EXPECTED);
  });
});

describe("fields", () => {
  it("reads every field, and keeps a long id exact", async () => {
    const fields = {
      kind: "Question",
      marketplace: "Яндекс.Маркет",
      product: "Шапка",
      card: "Хлопок",
      pros: "Тёплая",
      cons: "Колется\0",
      tags: ["мала, давит"],
      seller_reply: "Да",
      _id: {},
    };
    expect(await read(`{"id":9007199254740993123,${JSON.stringify(fields).slice(1)}\n{}`, "a.jsonl")).toEqual([
      row(
        "9007199254740993123",
        {
          kind: "question",
          marketplace: "yandex_market",
          product: "Шапка",
          card: "Хлопок",
          pros: "Тёплая",
          cons: "Колется",
          tags: ["мала, давит"],
        },
        "Да",
      ),
      row("2", {}),
    ]);
  });

  it.each(["5", "5,0", "5.0", " 5 ", "5/5", "5 звёзд", "５", "5E+00"])("takes %j for five stars", async (rating) => {
    expect(await read(`marketplace;rating\nWB;${rating}\n`)).toEqual([row("1", { rating: 5 })]);
  });

  it("splits tags that share a cell, and unwraps an id protected from Excel", async () => {
    expect(await read('id;tags;rating\n="007";мятая коробка, запах;n/a')).toEqual([
      row("007", { tags: ["мятая коробка", "запах"] }),
    ]);
  });

  it("keeps the commas and bare quotes of a one-column file", async () => {
    expect(await read('text\nЭкран 27", яркий; беру\n')).toEqual([row("1", { text: 'Экран 27", яркий; беру' })]);
  });

  it("gives a vertically merged value to each of its rows", async () => {
    const sheets = {
      a: [
        ["product", "rating"],
        ["Чайник", 5],
        [null, 4],
      ],
    };
    const rows = await read(await workbook(sheets, { a: { merges: [parseRange("A2:A3")] } }), "a.xlsx");
    expect(rows.map(({ message }) => message.product)).toEqual(["Чайник", "Чайник"]);
  });

  it("reads a Wildberries export", async () => {
    const feedbacks = [
      [
        "ID отзыва",
        "Дата",
        "Артикул продавца",
        "Количество звезд",
        "Текст отзыва",
        "Достоинства",
        "Недостатки",
        "Имя",
        "Ответ",
        "ID начального отзыва",
      ],
      ["aB3x", new Date(0), "K-1", 4, "Хороший", "Тихий", "Шнур", "Анна", "Спасибо", "zZ9"],
    ];
    expect(await read(await workbook({ feedbacks }), "wb.xlsx")).toEqual([
      {
        ...row("aB3x", { rating: 4, text: "Хороший", pros: "Тихий", cons: "Шнур", buyerName: "Анна" }, "Спасибо"),
        pointers: { date: "1970-01-01T00:00:00", article: "K-1" },
      },
    ]);
  });

  it("knows an Ozon export by its headers", async () => {
    const header = "Артикул;SKU;Название товара;Статус получения;Текст отзыва;Оценка;Количество ответов на отзыв";
    expect(await read(`\uFEFF${header}\nK-1;123;Чайник;Получен;;5;0\n`)).toEqual([
      {
        ...row("1", { marketplace: "ozon", product: "Чайник", rating: 5 }),
        about: { sku: "123" },
        pointers: { article: "K-1" },
      },
    ]);
  });

  it("reads Windows-1251 with one Russian word, however late it comes", async () => {
    const rows = await read(iconv.encode(`card;text\n${`${"a".repeat(999)};\n`.repeat(300)};Да\n`, "win1251"));
    expect(rows.at(-1).message.text).toBe("Да");
  });

  it("leaves nothing that a database would refuse", async () => {
    const [{ id, message }] = await read('{"id":"a\\u0000","text":"Да\\ud83d"}');
    expect([id, message.text]).toEqual(["a", "Да\ufffd"]);
  });

  it("finds no rows under a lone header", async () => {
    expect(await read("id,text\n")).toEqual([]);
  });
});

describe("refusals name the place, the value and the fix", () => {
  it.each([
    [
      'rating,text\r\n5,"два\r\nряда"\r\n\r\n7,Хорошо',
      /reviews\.csv, line 5: rating "7" must be a whole number from 1 to 5/,
    ],
    ["sep=;\nrating;text\n4,5;Хорошо", /line 3: rating "4,5"/],
    ["kind,text\ncomplaint,Плохо", /line 2: kind "complaint" must be review or question/],
    ["marketplace,text\navito,Плохо", /line 2: marketplace "avito" must be wildberries/],
    ["id;text\n1,23457E+18;Плохо", /line 2: id "1,23457E\+18" was rounded/],
    ["text,rating,Текст отзыва\nа,5,б", /line 1: columns 1 \("text"\) and 3 \("Текст отзыва"\) mean the same/],
    ["id,text\n1,Хорошо, но дорого", /line 2: .*"но дорого" has no column.*double quotes/],
    ["id,text,pros\n1,Хорошо,\n2,Хорошо, но дорого,", /line 3: the row has more cells/],
    ["id,text\n1,Хорошо\nно дорого", /line 3: "но дорого" stands alone/],
    ['id,text\n1,Да\n\n2,"Хорошо\n3,Плохо', /line 4: a quotation mark/],
    ['id,text\n1,"Хорошо\n2,"Плохо"\n', /line 2: a quotation mark/],
    ["points,opinion\n5,Хорошо", /line 1: no known column in "points,opinion"/],
    ["5;Ольга;Хорошо\n4;Имя;Неплохо\n3;Иван;Так себе", /line 1: no known column/],
    ["id,opinion\n1,Хорошо", /no column holds reviews/],
    ['{"text":"Да"}\n\n{"text":"Нет",}', /line 3: .* is not valid JSON/],
    ['{"text":"Да"}\n[1]', /line 2: .* is not an object/],
    ['{"text":{"ru":"Да"}}', /line 1: text .* must be text/],
    ['{"text":"Да","Text":"Нет"}', /line 1: "Text" repeats another field/],
    ['{"reply":"Да","seller_reply":"Нет"}', /line 1: seller_reply "Нет" differs from reply/],
    ['{"opinion":"Да"}', /no known field among "opinion"/],
    ['[{"text":"а]"},{"text":"б"}', /item 2: .* is not valid JSON/],
    ['[{"text":"а"}]\n[{"text":"б"}]', /item 1: .* is not valid JSON/],
    [`{"text":"Да","a":${"[".repeat(200)}${"]".repeat(200)}}`, /line 1: .*more than 100 levels/],
    [`text${";".repeat(20_000)}\nДа`, /line 1: .*more than 16,384 columns/],
    ["", /has no rows of data/],
    ["\uFEFF\r\n", /has no rows of data/],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), /old \.xls.*Save it as \.xlsx/],
    [Buffer.from("504b030400", "hex"), /not a readable \.xlsx/],
    [Buffer.from("%PDF-1.4\n1 0 obj"), /this is not a table/],
  ])("refusal %#", async (content, message) => {
    expect(await refusal(read(content))).toMatch(message);
  });

  it.each([
    [
      {
        a: [
          ["id", "text"],
          [1, { type: "error", value: "#NAME?" }],
        ],
      },
      /sheet "a", row 2: the column "text" holds the error #NAME\?/,
    ],
    [
      {
        a: [
          ["id", "text"],
          [1, { formula: "B9" }],
        ],
      },
      /row 2: .*formula with no saved result/,
    ],
    [
      {
        a: [
          ["id", "text"],
          [2 ** 60, "Да"],
        ],
      },
      /row 2: the column "id" .*rounded/,
    ],
    [{ a: [["rating"], [new Date("2026-05-04")]] }, /row 2: rating "2026-05-04T00:00:00"/],
    [{ a: [HEADER, ...BODY], b: [HEADER, BODY[0]] }, /sheets "a" and "b" both hold data/],
    [{ a: [] }, /has no rows of data/],
  ])("workbook refusal %#", async (sheets, message) => {
    expect(await refusal(read(await workbook(sheets), "a.xlsx"))).toMatch(message);
  });

  it("an archive", async () => {
    const bytes = await new JSZip().file("reviews.csv", csv(";")).generateAsync({ type: "nodebuffer" });
    expect(await refusal(read(bytes, "a.xlsx"))).toMatch(/this is an archive/);
  });

  it("a missing file and a folder", async () => {
    const path = await scratchPath("absent.csv");
    expect(await refusal(readReviewFile(path))).toMatch(/absent\.csv: there is no such file/);
    expect(await refusal(readReviewFile(dirname(path)))).toMatch(/this is a folder/);
  });
});

describe("limits", () => {
  it("file size", async () => {
    const path = await scratchPath("large.csv");
    await writeFile(path, "text\n");
    await truncate(path, MAX_FILE_BYTES + 1);
    expect(await refusal(readReviewFile(path))).toMatch(/larger than 50 MB/);
  });

  it("rows", async () => {
    expect(await refusal(read(`rating\n${"5\n".repeat(MAX_ROWS + 1)}`))).toMatch(/more than 200,000 rows/);
    expect(await refusal(read("{}\n".repeat(MAX_ROWS + 1)))).toMatch(/more than 200,000 rows/);
  });

  it("empty rows count only between filled ones", async () => {
    const gap = (rows) => ";\n".repeat(rows);
    expect(await read(`rating;text\n5;Да\n${gap(2 * MAX_EMPTY_ROWS)}`)).toHaveLength(1);
    expect(await refusal(read(`rating;text\n${gap(100_000)}9;Да\n`))).toMatch(/line 100002: rating "9"/);
    expect(await refusal(read(`rating;text\n${gap(2 * MAX_EMPTY_ROWS)}5;Да\n`))).toMatch(/one after another are empty/);
  });

  it("cell length", async () => {
    const text = "я".repeat(MAX_CELL_LENGTH);
    expect(await read(`text\n${text}`)).toHaveLength(1);
    expect(await refusal(read(`text\n${text}я`))).toMatch(/line 2: a value is longer/);
    expect(await refusal(read(`{"text":"${text}я"}`))).toMatch(/line 1: a value is longer/);
  });

  it("a small workbook that unpacks to too much", async () => {
    const zip = new JSZip().file("xl/worksheets/sheet1.xml", Buffer.alloc(MAX_UNPACKED_BYTES + 1));
    const bytes = await zip.generateAsync({
      type: "nodebuffer",
      compression: "DEFLATE",
      compressionOptions: { level: 1 },
    });
    expect(await refusal(read(bytes, "a.xlsx"))).toMatch(/unpacks to more than 100 MB/);
  });
});

describe("a review's purchase", () => {
  const purchases = async (...file) => (await read(...file)).map(({ message }) => message.purchase);
  const jsonLines = (...rows) => rows.map((one) => JSON.stringify(one)).join("\n");

  it("is read from the cabinets' columns, without placeholders", async () => {
    expect(await purchases("Текст отзыва;Цвет;Размер\nМал;синий;48-50\nНорм;;0\n")).toEqual([
      { size: "48-50", colour: "синий" },
      undefined,
    ]);
    expect(await purchases("Текст отзыва;Статус получения\nМал;Отменен\nНорм;Получен\nТак;В пути\n")).toEqual([
      { outcome: "refused" },
      undefined,
      undefined,
    ]);
  });

  it("is read from JSON, where no odd value fails a row", async () => {
    const file = jsonLines(
      { text: "Мал", size: 52, color: "синий", size_fit: "smaller", purchase_state: "Отказались" },
      { purchase_state: "Вернули", size_fit: "ok", text: "Жаль" },
      { text: "Норм", size: [1], color: {}, size_fit: true, purchase_state: "Выкупили" },
    );
    expect(await purchases(file, "reviews.jsonl")).toEqual([
      { size: "52", colour: "синий", fit: "runs_small", outcome: "refused" },
      { fit: "true_to_size", outcome: "returned" },
      undefined,
    ]);
  });

  it("has no size where Excel made a date or an error of it", async () => {
    const rows = [
      ["Отзыв", "Размер"],
      ["Мал", new Date("2026-03-02")],
      ["Велик", { type: "error", value: "#N/A" }],
      ["Впору", 44],
    ];
    expect(await purchases(await workbook({ feedbacks: rows }), "a.xlsx")).toEqual([
      undefined,
      undefined,
      { size: "44" },
    ]);
  });

  it("does not make a table of stock pass for reviews", async () => {
    expect(await refusal(read("Товар;Цвет;Размер\nХалат;синий;52\n"))).toContain("no column holds reviews");
  });
});
