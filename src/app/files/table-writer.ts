import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setImmediate as breathe } from "node:timers/promises";
import { shorten } from "../../domain/text/shorten.ts";

/** A date is shown as its UTC fields read, since a sheet knows no zones. */
export type Value = string | number | Date | null;

/** A table for a person to open in a spreadsheet. */
export interface OutputTable<Row> {
  name: string;
  columns: OutputColumn<Row>[];
  rows: Iterable<Row> | AsyncIterable<Row>;
}

export interface OutputColumn<Row> {
  title: string;
  /** In characters. */
  width: number;
  /** A spreadsheet's number format. */
  format?: string;
  value(row: Row): Value | undefined;
}

/** Excel calls a workbook damaged if a cell holds more. */
const EXCEL_CELL_LENGTH = 32_767;
const FORMULA_START = /^[=+\-@\t\r]/;
const NOT_IN_XML = /[\uFFFE\uFFFF]/g;
const ROWS_BETWEEN_BREATHS = 100;

// exceljs is slow to load, and most commands write no table.
const loadExcel = async () => (await import("exceljs")).default;

/** Rows are compressed as they come, so only the finished file is held in memory. */
export async function toWorkbook<Row>({ name, columns, rows }: OutputTable<Row>): Promise<Buffer> {
  const stream = new PassThrough();
  const bytes = buffer(stream);
  const workbook = new (await loadExcel()).stream.xlsx.WorkbookWriter({ stream, useStyles: true });
  const sheet = workbook.addWorksheet(name, { views: [{ state: "frozen", ySplit: 1 }] });
  const alignment = { vertical: "top", wrapText: true } as const;
  sheet.columns = columns.map(({ title, width, format }) => ({
    header: title,
    width,
    style: { alignment, numFmt: format },
  }));
  sheet.autoFilter = { from: "A1", to: { row: 1, column: columns.length } };
  sheet.getRow(1).font = { bold: true };

  for await (const row of rows) {
    const added = sheet.addRow(columns.map((column) => cellValue(column.value(row))));
    added.eachCell((cell) => {
      // The cell is typed as text already. Formatted so, it stays text when somebody edits it.
      if (typeof cell.value === "string" && FORMULA_START.test(cell.value)) cell.numFmt = "@";
    });
    added.commit();
    if (added.number % ROWS_BETWEEN_BREATHS === 0) await breathe();
  }
  await workbook.commit();
  return bytes;
}

function cellValue(value: Value | undefined): Value {
  return typeof value === "string"
    ? shorten(value.replace(NOT_IN_XML, ""), EXCEL_CELL_LENGTH) || null
    : (value ?? null);
}

/** As Excel with Russian settings expects it: a byte-order mark, semicolons and decimal commas. */
export async function toCsv<Row>({ columns, rows }: OutputTable<Row>): Promise<Buffer> {
  const workbook = new (await loadExcel()).Workbook();
  const sheet = workbook.addWorksheet();
  sheet.addRow(columns.map(({ title }) => title));
  for await (const row of rows) sheet.addRow(columns.map((column) => csvValue(column.value(row))));
  const formatterOptions = { delimiter: ";", rowDelimiter: "\r\n", includeEndRowDelimiter: true };
  return Buffer.concat([Buffer.from("\uFEFF"), Buffer.from(await workbook.csv.writeBuffer({ formatterOptions }))]);
}

function csvValue(value: Value | undefined): Value {
  if (typeof value === "number") return String(value).replace(".", ",");
  return typeof value === "string" && FORMULA_START.test(value) ? `'${value}` : (value ?? "");
}

/** By the file's extension; undefined for one that is no table's. */
export function writerFor(name: string): typeof toCsv | undefined {
  return /\.xlsx$/i.test(name) ? toWorkbook : /\.csv$/i.test(name) ? toCsv : undefined;
}
