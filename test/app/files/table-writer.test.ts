import { readFile } from "node:fs/promises";
import ExcelJS from "exceljs";
import { expect, it } from "vitest";
import { readReviewFile } from "../../../src/app/files/review-file.ts";
import { writeTable } from "../../../src/app/files/table-writer.ts";
import { UserError } from "../../../src/domain/user-error.ts";
import { scratchPath } from "./scratch.ts";

const ROWS = [
  { id: "007", text: "=1+1", cost: 0.21, ok: true, reply: 'Да; "конечно"\nСпасибо' },
  { id: "8", text: "- запах", cost: -1, ok: false, reply: null },
];

async function written(name, rows = ROWS) {
  const path = await scratchPath(name);
  await writeTable(path, rows);
  return path;
}

it("writes CSV for Russian Excel, with formulas defused", async () => {
  expect(await readFile(await written("out.CSV"), "utf8")).toBe(
    `\uFEFFid;text;cost;ok;reply\r\n007;'=1+1;0,21;true;"Да; ""конечно""\nСпасибо"\r\n8;'- запах;-1;false;\r\n`,
  );
});

it("writes typed cells to a workbook, cut to what Excel can open", async () => {
  const path = await written("out.xlsx", [...ROWS, { note: "я".repeat(40_000) }]);
  const [sheet] = (await new ExcelJS.Workbook().xlsx.readFile(path)).worksheets;
  expect(sheet.getRow(2).values.slice(1)).toEqual(Object.values(ROWS[0]));
  expect(sheet.getCell("F4").value).toHaveLength(32_767);
});

it.each(["out.csv", "out.xlsx"])("reads its own %s back unchanged", async (name) => {
  const rows = await readReviewFile(await written(name));
  expect(rows.map(({ id, message, reply }) => [id, message.text, reply])).toEqual(
    ROWS.map(({ id, text, reply }) => [id, text, reply]),
  );
});

it.each(["out.csv", "out.xlsx"])("writes %s with no rows", async (name) => {
  expect((await readFile(await written(name, []))).length).toBeGreaterThan(0);
});

it.each(["out.txt", "absent/out.csv"])("refuses %s with a message", async (name) => {
  await expect(written(name)).rejects.toThrow(UserError);
});
