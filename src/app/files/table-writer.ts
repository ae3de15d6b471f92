import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Workbook } from "exceljs";
import { UserError } from "../../domain/user-error.ts";

type Value = string | number | boolean | null;

/** Excel calls a workbook damaged if a cell holds more. */
const EXCEL_CELL_LENGTH = 32_767;
const FORMULA_START = /^[=+\-@\t\r]/;
const COLUMN_WIDTH = { min: 10, max: 60 };

/** Lets a command refuse a wrong name before it does paid work. */
export function tableFormat(path: string): "xlsx" | "csv" {
  const format = extname(path).slice(1).toLowerCase();
  if (format === "xlsx" || format === "csv") return format;
  throw new UserError(`Can't tell what to write to ${path}. End the name with .xlsx or .csv.`);
}

/** Writes a table for a person to open in a spreadsheet. The columns are the rows' keys, in order of appearance. */
export async function writeTable(path: string, rows: Record<string, Value>[]): Promise<void> {
  const toBytes = tableFormat(path) === "xlsx" ? toXlsx : toCsv;
  const titles = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const grid = [titles, ...rows.map((row) => titles.map((title) => row[title] ?? null))];
  // exceljs is slow to load, and most commands write no table.
  const { default: ExcelJS } = await import("exceljs");
  await writeFile(path, await toBytes(new ExcelJS.Workbook(), grid)).catch((cause: Error) => {
    throw new UserError(`Can't write ${path} (${cause.message}). Check that its folder exists and is writable.`, {
      cause,
    });
  });
}

/** A workbook's cells are typed, so text can't turn into a formula. */
async function toXlsx(workbook: Workbook, grid: Value[][]): Promise<Buffer> {
  const sheet = workbook.addWorksheet("Otklik", { views: [{ state: "frozen", ySplit: 1 }] });
  sheet.columns = (grid[0] ?? []).map((_, column) => {
    const longest = grid.reduce((length, row) => Math.max(length, String(row[column] ?? "").length), COLUMN_WIDTH.min);
    return {
      width: Math.min(longest + 2, COLUMN_WIDTH.max),
      style: { alignment: { vertical: "top", wrapText: true } },
    };
  });
  sheet.addRows(grid.map((row) => row.map(xlsxValue)));
  sheet.getRow(1).font = { bold: true };
  return Buffer.from(await workbook.xlsx.writeBuffer());
}

function xlsxValue(value: Value): Value {
  const tooLong = typeof value === "string" && value.length > EXCEL_CELL_LENGTH;
  return tooLong ? `${value.slice(0, EXCEL_CELL_LENGTH - 1)}…` : value;
}

/** As Excel with Russian settings expects it: a byte-order mark, semicolons and decimal commas. */
async function toCsv(workbook: Workbook, grid: Value[][]): Promise<Buffer> {
  workbook.addWorksheet().addRows(grid.map((row) => row.map(csvValue)));
  const formatterOptions = { delimiter: ";", rowDelimiter: "\r\n", includeEndRowDelimiter: true };
  return Buffer.concat([Buffer.from("\uFEFF"), Buffer.from(await workbook.csv.writeBuffer({ formatterOptions }))]);
}

function csvValue(value: Value): string {
  if (typeof value === "number") return String(value).replace(".", ",");
  const text = String(value ?? "");
  return FORMULA_START.test(text) ? `'${text}` : text;
}
