import { expect, it } from "vitest";
import { readReviews } from "../../../src/app/replies/files/review-file.ts";
import { toCsv, toWorkbook } from "../../../src/tables/table-writer.ts";
import { rowsOf, sheetOf } from "../../support/workbook.ts";

const ROWS = [
  { id: "007", text: "=1+1", cost: 0.21, reply: 'Да; "конечно"\nСпасибо' },
  { id: "8", text: "- запах", cost: -1, reply: null },
];

function table(rows = ROWS) {
  const columns = Object.keys(ROWS[0]).map((title) => ({ title, width: 10, value: (row) => row[title] }));
  return { name: "Лист", columns, rows };
}

it("writes CSV for Russian Excel, with formulas defused", async () => {
  expect((await toCsv(table([...ROWS, { id: "+7", text: "@SUM(A1)" }]))).toString()).toBe(
    `\uFEFFid;text;cost;reply\r\n007;'=1+1;0,21;"Да; ""конечно""\nСпасибо"\r\n8;'- запах;-1;\r\n'+7;'@SUM(A1);;\r\n`,
  );
});

it.each(["=1+1", "+7 900", "-5", "@SUM(A1)"])(
  "keeps %s as text in a workbook, also once it is edited",
  async (text) => {
    const sheet = await sheetOf(await toWorkbook(table([{ text }, { text: "обычный" }])));
    expect(sheet.cells.get("1,1")).toMatchObject({ type: "string", value: text, style: { numFmt: "@" } });
    expect(sheet.cells.get("2,1").style.numFmt).toBeUndefined();
  },
);

it("gives a workbook a bold, frozen header with filters", async () => {
  const sheet = await sheetOf(await toWorkbook(table()));
  expect(sheet).toMatchObject({ autoFilter: { range: "A1:D3" }, freezePane: { rows: 1 } });
  expect(["0,0", "1,0"].map((at) => sheet.cells.get(at).style.font?.bold)).toEqual([true, undefined]);
});

it("writes typed cells, cut to what Excel can open", async () => {
  const rows = await rowsOf(
    await toWorkbook(table([ROWS[0], { text: "я".repeat(40_000), reply: "<a>\u0001\uFFFF&" }])),
  );
  expect(rows).toEqual([ROWS[0], { text: `${"я".repeat(32_766)}…`, reply: "<a>&" }]);
});

it.each([toCsv, toWorkbook])("what it writes is read back unchanged %#", async (write) => {
  const rows = await readReviews(await write(table()), "out");
  expect(rows.map(({ id, message, reply }) => [id, message.text, reply])).toEqual(
    ROWS.map(({ id, text, reply }) => [id, text, reply]),
  );
  expect(await readReviews(await write(table([])), "out")).toEqual([]);
});
