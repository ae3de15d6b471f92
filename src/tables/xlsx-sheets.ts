import { memoize } from "es-toolkit";
import type { Cell as CellDetails, CellValue, Sheet as Worksheet } from "hucre";
import { readXlsx } from "hucre/xlsx";
import { foreignCurrency } from "./cell-currency.ts";
import { FileProblem } from "./file-problem.ts";
import { MAX_CELLS } from "./limits.ts";
import { type Cell, isFilled, type Sheet, type SheetRow } from "./sheet.ts";
import { elements, openArchive } from "./xlsx-archive.ts";
import { rangeOfValues } from "./xlsx-extent.ts";

/** The formats that a workbook need not spell out, and that show dollars. */
const BUILT_IN_DOLLARS = /^[5-8]$/;

/**
 * The visible sheets of a workbook. Numbers are given with a decimal point, and with their currency unless it is the
 * rouble. Dates are given as ISO times with no zone.
 *
 * The library's streaming reader gives bare values, in which dollars pass for roubles, an error for a text, and a
 * merged cell or a formula with no result for an empty cell. So the sheets are measured, then loaded whole.
 */
export async function readXlsxSheets(bytes: Buffer): Promise<Sheet[]> {
  const { worksheets, uncalculated } = await load(bytes).catch((error) => {
    throw error instanceof FileProblem ? error : new FileProblem(["not_workbook"]);
  });
  return worksheets.map((worksheet) => toSheet(worksheet, uncalculated));
}

/** Whether any cell's style shows another currency than the rouble. */
function hasForeignCurrency(styles: string): boolean {
  const codes = new Map(elements(styles, "numFmt").map((format) => [format["@numFmtId"], format["@formatCode"]]));
  const [ofCells = ""] = /<(?:\w+:)?cellXfs[\s>].*cellXfs>/s.exec(styles) ?? [];
  return elements(ofCells, "xf").some(({ "@numFmtId": id = "" }) =>
    foreignCurrency(codes.get(id) ?? (BUILT_IN_DOLLARS.test(id) ? "$" : "")),
  );
}

async function plan(bytes: Buffer) {
  const { sheets, styles, uncalculated } = await openArchive(bytes);
  // Styles cost an object for each cell, and only a currency matters.
  const readStyles = hasForeignCurrency(styles);
  return {
    indexes: sheets.map(({ index }) => index),
    range: rangeOfValues(sheets, readStyles),
    readStyles,
    uncalculated,
  };
}

async function load(bytes: Buffer) {
  const { indexes, uncalculated, ...options } = await plan(bytes);
  const { sheets } = await readXlsx(bytes, { ...options, sheets: (_, index) => indexes.includes(index) });
  return { worksheets: sheets, uncalculated };
}

function toSheet({ name, rows: values, cells: details, merges = [] }: Worksheet, uncalculated: boolean): Sheet {
  const currencyOf = memoize(foreignCurrency);
  const grid = values.map((row, at) => {
    const cells = row.map((value, column): Cell => {
      const detail = details?.get(`${at},${column}`);
      return flawOf(value, detail, uncalculated) ?? textOf(value, currencyOf(detail?.style?.numFmt ?? ""));
    });
    cells.length = cells.findLastIndex(isFilled) + 1;
    return cells;
  });

  // A merged cell counts in each of its rows that has something of its own, but only in its first column.
  let merged = 0;
  for (const { startRow, endRow, startCol } of merges) {
    const cell = grid[startRow]?.[startCol];
    if (!cell) continue;
    const below = grid.slice(startRow + 1, endRow + 1);
    merged += below.length;
    // Only ranges that overlap can add up to this, and no spreadsheet writes those.
    if (merged > MAX_CELLS) throw new FileProblem(["not_workbook"]);
    for (const cells of below.filter(({ length }) => length > 0)) {
      while (cells.length < startCol) cells.push("");
      cells[startCol] = cell;
    }
  }
  const rows = grid.flatMap((cells, at): SheetRow[] =>
    cells.length > 0 ? [{ place: { unit: "row", number: at + 1, sheet: name }, cells }] : [],
  );
  return { name, top: rows, rows: () => rows };
}

function flawOf(value: CellValue, detail: CellDetails | undefined, uncalculated: boolean): Cell | undefined {
  if (detail?.type === "error") return { problem: (column) => ["error_cell", column, String(value)] };
  // Some libraries save 0 in place of each result.
  if (detail?.formula !== undefined && (value === null || (uncalculated && value === 0))) {
    return { problem: (column) => ["bare_formula", column] };
  }
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return { problem: (column) => ["rounded_cell", column, String(value)] };
  }
  if (value instanceof Date && Number.isNaN(value.getTime())) return { problem: (column) => ["bad_date", column] };
  return undefined;
}

function textOf(value: CellValue, currency: string | undefined): string {
  // A sheet's times are wall-clock times, which the library presents as UTC.
  if (value instanceof Date) return value.toISOString().slice(0, 19);
  const text = String(value ?? "").trim();
  // A number that is stored as text stands in the same column, under the same format.
  return currency && /^-?[\d\s.,]+$/.test(text) ? `${text} ${currency}` : text;
}
