import type { Place, Problem } from "./file-problem.ts";

/** A cell's text, or why it has none. The problem matters only if someone needs that column. */
export type Cell = string | { problem(column: string): Problem };

export interface SheetRow {
  place: Place;
  cells: Cell[];
}

/** The filled rows of a CSV file or of a workbook's sheet. */
export interface Sheet {
  name: string;
  /** What stands between the cells of a CSV file. */
  separator?: RegExp;
  /** The first rows, among which is the header. A workbook gives them all. */
  top: SheetRow[];
  /** Each call starts from the first. */
  rows(): AsyncIterable<SheetRow> | Iterable<SheetRow>;
}

export function isFilled(cell: Cell): boolean {
  return cell !== "";
}
