import { sumBy } from "es-toolkit";
import { cellRef, parseCellRef } from "hucre/xlsx";
import { FileProblem, shown } from "./file-problem.ts";
import { HEADER_SEARCH_ROWS, MAX_CELLS, MAX_COLUMNS, MAX_DETAILED_CELLS, MAX_ROWS } from "./limits.ts";
import type { Archive } from "./xlsx-archive.ts";

/** A number of rows and of columns, from A1. */
interface Extent {
  rows: number;
  columns: number;
}

/** A row's or a cell's opening tag, then the initial of its first child if it has one. */
const ROW_OR_CELL = /<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*)>(?=(?:\s*<(?:\w+:)?(\w))?)/g;
const STYLED = /\ss=/;
const REFERENCE = /\sr=["'](\w+)/;

/**
 * The range that holds every value of these sheets. The library loads a range as a full grid, so the limits are
 * checked here first, and cells that are only formatted, perhaps down to a sheet's last row, are left out.
 */
export function rangeOfValues(sheets: Archive["sheets"], withStyles: boolean): string {
  const measured = sheets.map(({ name, xml }) => ({ name, ...measure(xml.toString("latin1"), withStyles) }));
  if (sumBy(measured, ({ detailed }) => detailed) > MAX_DETAILED_CELLS) {
    throw new FileProblem(["too_many_formulas", MAX_DETAILED_CELLS]);
  }
  const rows = Math.max(1, ...measured.map(({ filled }) => filled.rows));
  const columns = Math.max(1, ...measured.map(({ filled }) => filled.columns));
  let cells = 0;
  for (const { name, filled, formatted } of measured) {
    cells += Math.min(formatted.rows, rows) * Math.min(formatted.columns, columns);
    if (cells > MAX_CELLS) throw new FileProblem(["too_many_cells", MAX_CELLS, shown(name), lastCell(filled)]);
  }
  return `A1:${lastCell({ rows, columns })}`;
}

const lastCell = ({ rows, columns }: Extent) => cellRef(Math.max(rows - 1, 0), Math.max(columns - 1, 0));

function measure(xml: string, withStyles: boolean): { filled: Extent; formatted: Extent; detailed: number } {
  const filled = { rows: 0, columns: 0 };
  const formatted = { rows: 0, columns: 0 };
  let row = 0;
  let column = 0;
  let filledRows = 0;
  let lastFilled = 0;
  let detailed = 0;
  for (const [, tag, attributes = "", child] of xml.matchAll(ROW_OR_CELL)) {
    // With no reference, each follows the one before it.
    const reference = REFERENCE.exec(attributes)?.[1];
    if (tag === "row") {
      row = reference ? Number(reference) : row + 1;
      column = 0;
      continue;
    }
    const at = reference ? parseCellRef(reference) : { row: row - 1, col: column };
    column = at.col + 1;
    if (column > MAX_COLUMNS) throw new FileProblem(["too_many_columns", MAX_COLUMNS]);
    extend(formatted, at.row + 1, column);
    if (!child || attributes.endsWith("/")) continue;
    if (child === "f" || (withStyles && STYLED.test(attributes))) detailed++;
    extend(filled, at.row + 1, column);
    if (row !== lastFilled && ++filledRows > MAX_ROWS + HEADER_SEARCH_ROWS) {
      throw new FileProblem(["too_many_rows", MAX_ROWS]);
    }
    lastFilled = row;
  }
  return { filled, formatted, detailed };
}

function extend(extent: Extent, rows: number, columns: number): void {
  extent.rows = Math.max(extent.rows, rows);
  extent.columns = Math.max(extent.columns, columns);
}
