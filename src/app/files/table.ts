import type { Columns, Header } from "./columns.ts";
import { readCsvSheet } from "./csv-sheet.ts";
import { FileProblem, type Place, shown } from "./file-problem.ts";
import { MAX_CELL_LENGTH, MAX_ROWS } from "./limits.ts";
import { isFilled, type Sheet, type SheetRow } from "./sheet.ts";
import type { Source } from "./source.ts";

const RULE = /^[-–—=]*$/;
const TOTAL = /^(итого?|всего|общий итог|total):?$/i;

export interface Table<Field extends string, Value = string> {
  /** The known columns that the file has. */
  fields: Set<Field>;
  rows: {
    place: Place;
    /** Trimmed; an empty cell is absent. */
    values: Partial<Record<Field, Value>>;
    copied?: Record<string, string>;
  }[];
}

/** Finds the table with the wanted columns in a CSV file or a workbook. Throws `FileProblem`. */
export async function readTable<Field extends string>(source: Source, columns: Columns<Field>): Promise<Table<Field>> {
  const sheets =
    source.kind === "text"
      ? [readCsvSheet(source.text, columns)]
      : // exceljs is slow to load, so text files do without it.
        await (await import("./xlsx-sheets.ts")).readXlsxSheets(source.bytes);
  const { header, body } = findTable(sheets, columns);
  if (body.length > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
  const positions = locateFields(header, columns);
  const copies = columns.findCopied(header.cells);
  checkWidths(header, body, source.kind === "text");
  return {
    fields: new Set(positions.keys()),
    rows: body.map(({ place, cells }) => {
      const values: Partial<Record<Field, string>> = {};
      for (const [field, position] of positions) {
        const cell = cells[position] ?? "";
        if (typeof cell !== "string") {
          throw new FileProblem(cell.problem(shown(String(header.cells[position]))), place);
        }
        if (cell.length > MAX_CELL_LENGTH) throw new FileProblem(["too_long", MAX_CELL_LENGTH], place);
        if (cell !== "") values[field] = cell;
      }
      const copied = copies.flatMap(([name, at]) => (typeof cells[at] === "string" ? [[name, cells[at]]] : []));
      return { place, values, copied: copied.length > 0 ? Object.fromEntries(copied) : undefined };
    }),
  };
}

function findTable(sheets: Sheet[], columns: Columns<string>): { header: SheetRow; body: SheetRow[] } {
  const [best, ...others] = sheets
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => ({ ...sheet, ...columns.findHeader(sheet.rows) }))
    .sort((a, b) => b.known - a.known || b.rows.length - a.rows.length);
  const header = best?.rows[best.index];
  if (!best || !header) throw new FileProblem(["empty"]);
  if (best.known === 0 || isStrayMatch(best)) {
    const [first = header] = best.rows;
    const found = shown(first.cells.filter((cell) => typeof cell === "string" && cell !== "").join(", "));
    throw new FileProblem(["no_header", found, columns.expected], first.place);
  }
  // One known word can be a label on a cover sheet; two in a row make a table.
  const rival = others.find(({ known, index, rows }) => known >= Math.min(best.known, 2) && rows.length > index + 1);
  if (rival) throw new FileProblem(["two_sheets", shown(best.name), shown(rival.name)]);
  return { header, body: dataRows(header, best.rows.slice(best.index + 1)) };
}

/** Leaves out a rule under the header, a closing total, and the repeated header of exports joined end to end. */
function dataRows(header: SheetRow, rows: SheetRow[]): SheetRow[] {
  // With one column, any of these could be somebody's words.
  if (header.cells.length === 1) return rows;
  return rows.filter(({ cells }, index) => {
    if (index === 0 && cells.every((cell) => typeof cell === "string" && RULE.test(cell))) return false;
    if (index === rows.length - 1 && TOTAL.test(String(cells.find(isFilled)))) return false;
    return header.cells.some((title, position) => title !== cells[position]);
  });
}

/** In a file with no header, a buyer called «Имя» must not pass for one: the rows above would be lost as titles. */
function isStrayMatch({ rows, index, known }: Sheet & Header): boolean {
  const widths = rows.slice(0, index + 1).map(({ cells }) => cells.filter(isFilled).length);
  const width = widths.pop() ?? 0;
  return known === 1 && width > 1 && widths.some((above) => above >= width);
}

function locateFields<Field extends string>(header: SheetRow, columns: Columns<Field>): Map<Field, number> {
  const positions = new Map<Field, number>();
  for (const [position, title] of header.cells.entries()) {
    const field = columns.fieldOf(title);
    if (!field) continue;
    const earlier = positions.get(field);
    if (earlier !== undefined) {
      const column = (at: number) => `${at + 1} (${shown(String(header.cells[at]))})`;
      throw new FileProblem(["two_columns", column(earlier), column(position)], header.place);
    }
    positions.set(field, position);
  }
  return positions;
}

/** An unquoted separator shifts the rest of its row, and the only trace is a cell too many, perhaps an empty one. */
function checkWidths(header: SheetRow, body: SheetRow[], delimited: boolean): void {
  const titled = header.cells.findLastIndex(isFilled) + 1;
  // Some exports end every row but the header with a separator.
  const narrowest = body.reduce((width, { cells }) => Math.min(width, cells.length), Number.POSITIVE_INFINITY);
  for (const { place, cells } of body) {
    if (delimited && cells.length === 1 && titled > 1) {
      throw new FileProblem(["lone_cell", shown(String(cells[0])), titled], place);
    }
    const extra = cells.slice(titled).find(isFilled);
    const tooWide = delimited && cells.length > Math.max(header.cells.length, narrowest);
    if (extra === undefined && !tooWide) continue;
    throw new FileProblem(["extra_cell", titled, typeof extra === "string" ? shown(extra) : "", delimited], place);
  }
}
