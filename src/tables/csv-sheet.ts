import { pipeline } from "node:stream";
import { CsvError, type Options, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import type { Columns } from "./columns.ts";
import { FileProblem, type Place } from "./file-problem.ts";
import { HEADER_SEARCH_ROWS, MAX_COLUMNS, MAX_EMPTY_ROWS, MAX_ROW_LENGTH } from "./limits.ts";
import { isFilled, type Sheet, type SheetRow } from "./sheet.ts";
import type { Text } from "./source.ts";
import { separatorOf, swallowsRows } from "./stray-quotes.ts";

/** Rarest in prose first: any delimiter fits a one-column file, whose commas must not be taken for separators. */
const DELIMITERS = ["\t", "|", ";", ","] as const;
const DELIMITER_LINE = /^"?sep=(.)"?[;,\t]*(?=\n)/i;
/** The header, and enough rows under it to show how wide a row is. */
const TOP_ROWS = 10 * HEADER_SEARCH_ROWS;

const OPTIONS: Options = {
  record_delimiter: "\n",
  relax_column_count: true,
  // Buyers write 27" and unquoted exports keep it.
  relax_quotes: true,
  skip_empty_lines: true,
  trim: true,
  max_record_size: MAX_ROW_LENGTH,
  // `max_record_size` does not count empty cells, so the columns past the limit are read as one cell.
  ignore_last_delimiters: MAX_COLUMNS + 1,
};

export async function readCsvSheet(text: Text, columns: Columns<string>): Promise<Sheet> {
  const [start = ""] = await first(text.pieces(), 1);
  const declared = DELIMITER_LINE.exec(start);
  const { delimiter, header } = chooseDelimiter(start, declared?.[1] ? [declared[1]] : DELIMITERS, columns);
  const separator = separatorOf(delimiter, header);
  const rows = () => readCsvRows(without(declared?.[0].length ?? 0, text.pieces()), delimiter, separator);
  return { name: "", separator, top: await first(rows(), TOP_ROWS), rows };
}

async function first<Item>(items: AsyncIterable<Item>, count: number): Promise<Item[]> {
  const taken: Item[] = [];
  for await (const item of items) if (taken.push(item) === count) break;
  return taken;
}

async function* without(length: number, pieces: AsyncIterable<string>): AsyncIterable<string> {
  let skipped = length;
  for await (const piece of pieces) {
    yield piece.slice(skipped);
    skipped = 0;
  }
}

/** Empty rows are slow to parse, so a long run of them is counted first, and dropped if nothing follows it. */
async function* withoutEmptyEnd(pieces: AsyncIterable<string>, delimiter: string): AsyncIterable<string> {
  let run: string[] = [];
  let lines = 0;
  for await (const piece of pieces) {
    if (piece.replaceAll(delimiter, "").trim() !== "") {
      if (lines > MAX_EMPTY_ROWS) throw new FileProblem(["too_many_empty", MAX_EMPTY_ROWS]);
      yield* [...run.slice(1), piece];
      [run, lines] = [[], 0];
      continue;
    }
    // The first blank piece is passed on at once, since it may hold the end of the last filled row.
    if (run.length === 0) yield piece;
    if (lines <= MAX_EMPTY_ROWS) run.push(piece);
    lines += piece.split("\n").length - 1;
  }
}

async function* readCsvRows(
  pieces: AsyncIterable<string>,
  delimiter: string,
  separator: RegExp,
): AsyncIterable<SheetRow> {
  let last = { lines: 0, empty_lines: 0 };
  const nextPlace = (emptyLines: number): Place => ({
    unit: "line",
    number: last.lines + 1 + emptyLines - last.empty_lines,
  });
  const parser = new Parser({
    ...OPTIONS,
    delimiter,
    raw: true,
    on_record(entry, info) {
      // With `raw`, each record comes wrapped.
      const { record, raw } = entry as unknown as { record: string[]; raw: string };
      const place = nextPlace(info.empty_lines);
      if (record.length > MAX_COLUMNS) throw new FileProblem(["too_many_columns", MAX_COLUMNS], place);
      // Lenient quoting would let a stray mark swallow the rows below it, so such a row must pass strictly.
      if (record.some((cell) => cell.startsWith('"') && cell.includes("\n"))) {
        parse(raw, { ...OPTIONS, delimiter, relax_quotes: false });
      }
      if (swallowsRows(record, separator)) throw new FileProblem(["stray_quotes"], place);
      last = info;
      const cells = record.map(unescapeCell);
      return cells.some(isFilled) ? ({ place, cells } satisfies SheetRow as never) : null;
    },
  });
  try {
    // A failure of either side reaches the reader through the parser.
    yield* pipeline(withoutEmptyEnd(pieces, delimiter), parser, () => {});
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const place = nextPlace(Math.max(Number(error.empty_lines), last.empty_lines));
    const tooLong = error.code === "CSV_MAX_RECORD_SIZE";
    throw new FileProblem(tooLong ? ["row_too_long", MAX_ROW_LENGTH] : ["bad_quotes"], place);
  }
}

/** The delimiter that reveals the most known columns. Counting marks instead would be misled by commas in reviews. */
function chooseDelimiter(text: string, delimiters: readonly string[], columns: Columns<string>) {
  const lines = text.split("\n");
  let best = { delimiter: delimiters[0] as string, known: 0, header: "" };
  for (const delimiter of delimiters) {
    const rows = lines
      .map((line) => ({ line, cells: line.split(delimiter).map((cell) => cell.replaceAll('"', "").trim()) }))
      .filter(({ cells }) => cells.some(isFilled));
    const { known, index } = columns.findHeader(rows);
    if (known > best.known) best = { delimiter, known, header: rows[index]?.line ?? "" };
  }
  return best;
}

/** Undoes the two ways in which exports keep Excel from converting text: `="007"` and `'+7 900`. */
function unescapeCell(cell: string): string {
  return cell.replace(/^="([^"]*)"$|^'(?=[=+\-@])/, "$1").trim();
}
