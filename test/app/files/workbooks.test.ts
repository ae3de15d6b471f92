import { readFile } from "node:fs/promises";
import { parseRange } from "hucre";
import JSZip from "jszip";
import { describe, expect, it } from "vitest";
import { MAX_ROWS, MAX_SHARED_STRINGS, MAX_SHEETS } from "../../../src/tables/limits.ts";
import { readXlsxSheets } from "../../../src/tables/xlsx-sheets.ts";
import { rawWorkbook, workbookOf } from "../../support/workbook.ts";
import { reviewsIn } from "./read.ts";

const fixture = (name) => readFile(new URL(`workbooks/${name}.xlsx`, import.meta.url));
const cellsOf = async (bytes) => (await readXlsxSheets(bytes)).map(({ top }) => top.map(({ cells }) => cells));
const text = (value) => `<c t="str"><v>${value}</v></c>`;

it.each(["openpyxl", "xlsxwriter", "libreoffice"])(
  "reads what %s wrote past charts, comments and a hidden sheet, in the 1904 date system",
  async (writer) => {
    const filled = (await cellsOf(await fixture(writer))).filter((rows) => rows.length > 0);
    expect(filled).toEqual([
      [
        ["Товар", "Дата", "Оценка", "Текст отзыва", "Цена", "Закупка"],
        ["Лампа", "2026-05-04T09:15:00", "5", "Светит ровно", "1250.5", "7 €"],
        ["Лампа", "2026-05-06T23:59:59", "2", 'Плафон "треснул",\nжаль', "990", "6.5 €"],
      ],
    ]);
  },
);

it("does not take the 0 that stands in for a formula's result for a value", async () => {
  await expect(reviewsIn(await fixture("xlsxwriter-uncalculated"))).rejects.toThrow(/row 2: .*no saved result/);
});

it("reads rows and cells that have no references", async () => {
  const bytes = await rawWorkbook([
    `<row>${text("Имя")}<c/>${text("Оценка")}</row><row/><row><c/><c/>${text(9)}</row>`,
  ]);
  expect(await cellsOf(bytes)).toEqual([
    [
      ["Имя", "", "Оценка"],
      ["", "", "9"],
    ],
  ]);
  await expect(reviewsIn(bytes)).rejects.toThrow(/row 3: rating "9"/);
});

it("makes no second review of one that is merged over two rows", async () => {
  const merges = ["A2:A3", "B2:B3"].map(parseRange);
  const rows = [["rating", "text"], [5, "Хорошо"], [], [4, "Неплохо"]];
  expect(await reviewsIn(await workbookOf({ a: rows }, { a: { merges } }))).toHaveLength(2);
});

it.each([
  ['"$"#,##0.00', "12.5 $"],
  ["[$$-409]#,##0.00", "12.5 $"],
  ["#,##0.00\\ [$₸-43F]", "12.5 ₸"],
  ["#,##0.00\\ [$CNY]", "12.5 CNY"],
  ['0.00" USD"', "12.5 USD"],
  ['0.00" тг."', "12.5 тг"],
  ['0.00" бел. руб."', "12.5 бел. руб"],
  ["0.00\\ [$р.-423]", "12.5 BYN"],
  ['#,##0.00\\ "₽";[Red]\\-#,##0.00\\ "₽"', "12.5"],
  ["#,##0.00\\ [$₽-419]", "12.5"],
  ["#,##0.00\\ [$RUB]", "12.5"],
  ['#,##0.00"р."', "12.5"],
  ["#,##0.00\\ [$руб.-419]", "12.5"],
  ["_-* #,##0.00\\ _€_-", "12.5"],
  ["[$-419]0.00", "12.5"],
  ['0.0" шт."', "12.5"],
])("reads a number formatted as %s as %s", async (numFmt, read) => {
  expect(await cellsOf(await workbookOf({ a: [[{ value: 12.5, style: { numFmt } }]] }))).toEqual([[[read]]]);
});

describe("a refusal names the cause", () => {
  it.each([
    [() => rawWorkbook([`<row>${text(5)}</row>`.repeat(2 * MAX_ROWS)]), /more than 200,000 rows/],
    [() => rawWorkbook(Array(MAX_SHEETS + 1).fill("")), /more than 200 sheets/],
    [() => rawWorkbook([""], "<si/>".repeat(MAX_SHARED_STRINGS + 1)), /more than 600,000 different texts/],
    [() => rawWorkbook(['<row r="9000"><c r="XFD9000"><v>1</v></c></row>']), /sheet "s1" reaches XFD9000/],
    [() => rawWorkbook([`<row>${"<c><f/></c>".repeat(1000)}</row>`.repeat(1501)]), /more than 1,500,000 formulas/],
    [async () => (await fixture("openpyxl")).subarray(0, 6000), /not a readable \.xlsx/],
    [
      async () => {
        const zip = await JSZip.loadAsync(await rawWorkbook([""]));
        const relations = await zip.file("_rels/.rels").async("string");
        zip.file("_rels/.rels", relations.replace("workbook.xml", "workbook.bin"));
        return zip.generateAsync({ type: "nodebuffer" });
      },
      /binary \.xlsb/,
    ],
  ])("%#", async (make, message) => {
    await expect(reviewsIn(await make())).rejects.toThrow(message);
  });
});
