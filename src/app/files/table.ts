import type { Columns, Header } from "./columns.ts";
import { readCsvSheet } from "./csv-sheet.ts";
import { FileProblem, shown } from "./file-problem.ts";
import { CELL_TOO_LONG, MAX_CELL_LENGTH, MAX_ROWS, TOO_MANY_ROWS } from "./limits.ts";
import { isFilled, type Sheet, type SheetRow } from "./sheet.ts";
import type { Source } from "./source.ts";

const RULE = /^[-–—=]*$/;
const TOTAL = /^(итого?|всего|общий итог|total):?$/i;

export interface Table<Field extends string, Value = string> {
  /** The known columns that the file has. */
  fields: Set<Field>;
  rows: {
    /** Where a person finds the row, such as "line 7". */
    place: string;
    /** Trimmed; an empty cell is absent. */
    values: Partial<Record<Field, Value>>;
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
  if (body.length > MAX_ROWS) throw new FileProblem(TOO_MANY_ROWS);
  const positions = locateFields(header, columns);
  checkWidths(header, body, source.kind === "text");
  return {
    fields: new Set(positions.keys()),
    rows: body.map(({ place, cells }) => {
      const values: Partial<Record<Field, string>> = {};
      for (const [field, position] of positions) {
        const cell = cells[position] ?? "";
        if (typeof cell !== "string") {
          throw new FileProblem(`the column ${shown(String(header.cells[position]))} ${cell.problem}`, place);
        }
        if (cell.length > MAX_CELL_LENGTH) throw new FileProblem(CELL_TOO_LONG, place);
        if (cell !== "") values[field] = cell;
      }
      return { place, values };
    }),
  };
}

function findTable(sheets: Sheet[], columns: Columns<string>): { header: SheetRow; body: SheetRow[] } {
  const [best, ...others] = sheets
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => ({ ...sheet, ...columns.findHeader(sheet.rows) }))
    .sort((a, b) => b.known - a.known || b.rows.length - a.rows.length);
  const header = best?.rows[best.index];
  if (!best || !header) throw new FileProblem("the file is empty. Export or save it again.");
  if (best.known === 0 || isStrayMatch(best)) {
    const [first = header] = best.rows;
    const found = shown(first.cells.filter((cell) => typeof cell === "string" && cell !== "").join(", "));
    throw new FileProblem(`no known column in ${found}. Expected a header row with ${columns.expected}.`, first.place);
  }
  // One known word can be a label on a cover sheet; two in a row make a table.
  const rival = others.find(({ known, index, rows }) => known >= Math.min(best.known, 2) && rows.length > index + 1);
  if (rival) {
    throw new FileProblem(`sheets ${shown(best.name)} and ${shown(rival.name)} both hold data. Keep one in each file.`);
  }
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
      const both = [earlier, position].map((at) => `${at + 1} (${shown(String(header.cells[at]))})`).join(" and ");
      throw new FileProblem(`columns ${both} mean the same. Remove or rename one.`, header.place);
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
      const fix = "Remove the line or, if it continues the cell above, put that cell in double quotes.";
      throw new FileProblem(`${shown(String(cells[0]))} stands alone in a table of ${titled} columns. ${fix}`, place);
    }
    const extra = cells.slice(titled).find(isFilled);
    const tooWide = delimited && cells.length > Math.max(header.cells.length, narrowest);
    if (extra === undefined && !tooWide) continue;
    const value = typeof extra === "string" ? ` (${shown(extra)} has no column)` : "";
    const fix = delimited ? "Put text that contains the separator in double quotes." : "Clear it or add a title.";
    throw new FileProblem(`the row has more cells than the header's ${titled}${value}. ${fix}`, place);
  }
}
