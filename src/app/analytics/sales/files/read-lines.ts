import { setImmediate as yieldTurn } from "node:timers/promises";
import type { SalesLine } from "../../../../domain/sales/line.ts";
import type { Place, Problem } from "../../../../tables/file-problem.ts";
import type { TableRow } from "../../../../tables/table.ts";
import { BadCell, Cells, type Notation } from "./cells.ts";
import type { Dropped } from "./file-days.ts";
import type { Reversed, Skipped } from "./format.ts";
import { FORMATS, type SalesFile } from "./sales-file.ts";

/** So that the bot answers taps while it reads. */
const ROWS_BETWEEN_YIELDS = 2000;
/** The fields that a total adds up, in any format. */
const SUMMED = ["quantity", "shipped", "delivered", "amount", "paid", "price", "payout", "refunded"];

/** The cells of such a row are not under their titles. */
const SHIFTED: Problem[0][] = ["extra_cell", "lone_cell", "stray_quotes"];

type Content = { lines: SalesLine[]; values: TableRow<string>["values"] } | Skipped | Bad;
type Bad = { problem: Problem; dropped: Dropped };

function unlessBad<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadCell) return undefined;
    throw error;
  }
}

/** Kept, since an import reads its file two or three times. */
const reversedIn = new WeakMap<SalesFile, Reversed | undefined>();

/** What each row of a file is. Totals are left out. */
export async function* readLines(file: SalesFile, notation: Notation): AsyncIterable<[Place, Content]> {
  const format = FORMATS[file.format];
  const has = (field: string) => field in file.titles;
  if (!reversedIn.has(file)) reversedIn.set(file, await format.findReversed?.(() => file.rows()));
  const reversed = reversedIn.get(file);

  function badRow(problem: Problem, cells: Cells<string>, spoilt: boolean): Bad {
    if (SHIFTED.includes(problem[0])) return { problem, dropped: { others: [] } };
    const kind = unlessBad(() => format.kindOf?.(cells));
    const times = format.alsoDated(kind).map((field) => unlessBad(() => cells.time(field)));
    // A cell with an error in it comes as an empty one.
    const others = times.flatMap((time) => (time !== null ? [time] : spoilt ? [undefined] : []));
    const listedAt = unlessBad(() => cells.neededTime(format.dated));
    const since = unlessBad(() => format.reversesSince?.(cells));
    // It names no order, or the very row that it takes back would close its gap by coming in another file.
    if (since) return { problem, dropped: { kind, listedAt, since, others } };
    return { problem, dropped: { kind, orderId: unlessBad(() => format.orderOf(cells)), listedAt, others } };
  }

  function contentOf({ values, problem }: TableRow<string>): Content {
    const cells = new Cells(values, file.titles, notation);
    if (problem) return badRow(problem, cells, true);
    try {
      const read = format.read(cells, has, reversed);
      return Array.isArray(read) ? { lines: read, values } : read;
    } catch (error) {
      if (error instanceof BadCell) return badRow(error.problem, cells, false);
      throw error;
    }
  }

  let count = 0;
  /** Sums with no label are a total only in the last row. */
  let sums: TableRow<string> | undefined;
  for await (const row of file.rows()) {
    if (++count % ROWS_BETWEEN_YIELDS === 0) await yieldTurn();
    if (row.likeTotal && !/\d/.test(row.values[format.dated] ?? "")) continue;
    if (sums) yield [sums.place, contentOf(sums)];
    const filled = Object.keys(row.values);
    sums = count > 1 && filled.length > 0 && filled.every((field) => SUMMED.includes(field)) ? row : undefined;
    if (!sums) yield [row.place, contentOf(row)];
  }
}
