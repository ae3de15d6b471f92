import { type Columns, copiedCells, type Header, type OtherCell } from "./columns.ts";
import { readCsvSheet } from "./csv-sheet.ts";
import { FileProblem, type Place, type Problem, shown } from "./file-problem.ts";
import { MAX_CELL_LENGTH, MAX_ROWS } from "./limits.ts";
import { type Cell, isFilled, type Sheet, type SheetRow } from "./sheet.ts";
import type { Source } from "./source.ts";
import { swallowsCells } from "./stray-quotes.ts";

const RULE = /^[-–—=]*$/;
const TOTAL = /^(итого?|всего|общий итог|total):?$/i;
const LIKE_TOTAL = /^(итого?|всего|общий итог|(grand |sub)?totals?)(?!\p{L})/iu;

interface Row<Field extends string, Value> {
  place: Place;
  /** Trimmed; an empty cell is absent. */
  values: Partial<Record<Field, Value>>;
  copied?: Record<string, string>;
  others?: OtherCell[];
}

export interface Table<Field extends string, Value = string> {
  /** The known columns that the file has. */
  fields: Set<Field>;
  rows: Row<Field, Value>[];
}

export interface TableRow<Field extends string> extends Row<Field, string> {
  /** Why its values can't be trusted. */
  problem?: Problem;
  /** The row starts like a totals row, though it may be a product whose name starts the same way. */
  likeTotal?: true;
}

/** A table whose header is found, and whose rows are read as they are asked for. */
interface OpenTable {
  header: SheetRow;
  /** The filled row over the header, which may group its columns. */
  above?: SheetRow;
  /** `chosen` is the header with the titles of unwanted columns cleared. */
  rows<Field extends string>(columns: Columns<Field>, chosen?: SheetRow): AsyncIterable<TableRow<Field>>;
}

/** All of the table with the wanted columns in a CSV file or a workbook. Throws `FileProblem`. */
export async function readTable<Field extends string>(source: Source, columns: Columns<Field>): Promise<Table<Field>> {
  const table = await openTable(source, columns);
  const rows: Row<Field, string>[] = [];
  for await (const row of table.rows(columns)) {
    if (row.problem) throw new FileProblem(row.problem, row.place);
    if (rows.push(row) > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
  }
  return { fields: new Set(locateFields(table.header, columns).keys()), rows };
}

/** Finds the header that has most of these columns. Throws `FileProblem`. */
export async function openTable(source: Source, sought: Columns<string>): Promise<OpenTable> {
  const delimited = source.kind === "text";
  const { sheet, header } = findTable(delimited ? [await readCsvSheet(source, sought)] : await source.sheets(), sought);
  const under = sheet.top.filter(({ place }) => place.number > header.place.number);
  const widthProblem = widthCheck(header, await collect(dataRows(header, under)), sheet.separator);

  async function* rows<Field extends string>(columns: Columns<Field>, chosen = header): AsyncIterable<TableRow<Field>> {
    const positions = [...locateFields(chosen, columns)];
    const copies = columns.findCopied(header.cells);
    const unknown = otherColumns(header, columns);
    for await (const { place, cells } of dataRows(header, sheet.rows())) {
      const row: TableRow<Field> = { place, values: {}, problem: widthProblem(cells) };
      for (const [field, position] of positions) {
        const cell = cells[position] ?? "";
        if (typeof cell !== "string") row.problem ??= cell.problem(shown(String(header.cells[position])));
        else if (cell.length > MAX_CELL_LENGTH) row.problem ??= ["too_long", MAX_CELL_LENGTH];
        else if (cell !== "") row.values[field] = cell;
      }
      const copied = copiedCells(copies, cells);
      if (copied) row.copied = copied;
      const others = unknown.flatMap(([column, position]) => {
        const text = cells[position];
        return typeof text === "string" && text !== "" ? { column, text } : [];
      });
      if (others.length > 0) row.others = others;
      if (LIKE_TOTAL.test(String(cells.find(isFilled)))) row.likeTotal = true;
      yield row;
    }
  }
  return { header, above: sheet.top[sheet.top.indexOf(header) - 1], rows };
}

/** A column with no title goes by its number. */
function otherColumns({ cells }: SheetRow, columns: Columns<string>): [title: string, position: number][] {
  const fields = columns.fieldsOf(cells);
  return cells.slice(0, cells.findLastIndex(isFilled) + 1).flatMap((cell, at) => {
    const title = (typeof cell === "string" && cell) || `#${at + 1}`;
    return !fields[at] && columns.keepsOther(title) ? [[title, at]] : [];
  });
}

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

function findTable(sheets: Sheet[], columns: Columns<string>): { sheet: Sheet; header: SheetRow } {
  const [best, ...others] = sheets
    .filter(({ top }) => top.length > 0)
    .map((sheet) => ({ ...sheet, ...columns.findHeader(sheet.top) }))
    .sort((a, b) => b.known - a.known || b.top.length - a.top.length);
  const header = best?.top[best.index];
  if (!best || !header) throw new FileProblem(["empty"]);
  if (best.known === 0 || isStrayMatch(best)) throw noHeader(best.top[0] ?? header, columns);
  // One known word can be a label on a cover sheet; two in a row make a table.
  const rival = others.find(({ known, index, top }) => known >= Math.min(best.known, 2) && top.length > index + 1);
  if (rival) throw new FileProblem(["two_sheets", shown(best.name), shown(rival.name)]);
  return { sheet: best, header };
}

export function noHeader({ cells, place }: SheetRow, { expected }: Columns<string>): FileProblem {
  const found = shown(cells.filter((cell) => typeof cell === "string" && cell !== "").join(", "));
  return new FileProblem(["no_header", found, expected], place);
}

/** Leaves out a rule under the header, a closing total, and the repeated header of exports joined end to end. */
async function* dataRows(header: SheetRow, rows: ReturnType<Sheet["rows"]>): AsyncIterable<SheetRow> {
  // In a one-column file, a row that looks like a rule, a total or the header could be a buyer's text.
  const lone = header.cells.length === 1;
  let count = 0;
  let total: SheetRow | undefined;
  for await (const row of rows) {
    const { place, cells } = row;
    if (place.number <= header.place.number) continue;
    if (total) yield total;
    total = undefined;
    if (lone) yield row;
    else if (count++ === 0 && cells.every((cell) => typeof cell === "string" && RULE.test(cell))) continue;
    else if (TOTAL.test(String(cells.find(isFilled)))) total = row;
    else if (header.cells.some((title, position) => title !== cells[position])) yield row;
  }
}

/**
 * Whether a file has no header, and a data row only looks like one, as with a buyer called «Имя». Accepting it would
 * drop the rows above it as titles.
 */
function isStrayMatch({ top, index, known }: Sheet & Header): boolean {
  const widths = top.slice(0, index + 1).map(({ cells }) => cells.filter(isFilled).length);
  const width = widths.pop() ?? 0;
  return known === 1 && width > 1 && widths.some((above) => above >= width);
}

export function locateFields<Field extends string>(header: SheetRow, columns: Columns<Field>): Map<Field, number> {
  const positions = new Map<Field, number>();
  for (const [position, field] of columns.fieldsOf(header.cells).entries()) {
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
function widthCheck(header: SheetRow, sample: SheetRow[], separator: Sheet["separator"]) {
  const delimited = separator !== undefined;
  const titled = header.cells.findLastIndex(isFilled) + 1;
  // Some exports end every row but the header with a separator.
  const narrowest = sample.reduce((width, { cells }) => Math.min(width, cells.length), Number.POSITIVE_INFINITY);
  const swallows = (cells: Cell[]) => delimited && swallowsCells(cells as string[], header.cells.length, separator);
  // Other exports omit trailing empty cells, and then a short row is no sign of stray quotes.
  const ragged = sample.some(({ cells }) => cells.length < header.cells.length && !swallows(cells));
  return (cells: Cell[]): Problem | undefined => {
    if (delimited && cells.length === 1 && titled > 1) return ["lone_cell", shown(String(cells[0])), titled];
    if (!ragged && swallows(cells)) return ["stray_quotes"];
    const extra = cells.slice(titled).find(isFilled);
    const tooWide = delimited && cells.length > Math.max(header.cells.length, narrowest);
    if (extra === undefined && !tooWide) return undefined;
    return ["extra_cell", titled, typeof extra === "string" ? shown(extra) : "", delimited];
  };
}
