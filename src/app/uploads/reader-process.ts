// The entry of the process that `readUpload` starts. It reads one file, answers, and ends.

import type { ReviewRow } from "../../domain/review-files.ts";
import { FileProblem, type Place, type Problem } from "../../tables/file-problem.ts";
import { MAX_BOT_ROWS, MAX_ROWS } from "../../tables/limits.ts";
import { toSource } from "../../tables/source.ts";
import type { TableRow } from "../../tables/table.ts";
import { openSalesFile, type SalesFile } from "../analytics/sales/files/sales-file.ts";
import type { EntryRow } from "../knowledge/facts/import-entries.ts";
import { readReviews } from "../replies/files/review-file.ts";
import type { HistoryFile } from "../replies/history/store-file.ts";
import { type HistoryTarget, readHistory } from "./history-file.ts";
import { isKnowledge, readKnowledge } from "./knowledge-file.ts";

export interface Upload {
  name: string;
  bytes: Buffer;
  /** Whether a file of sales should give its rows, which are needed only once its shop is chosen. */
  salesRows?: boolean;
  /** Read it as the history of such a shop. */
  historyOf?: HistoryTarget;
}

/** What a file turned out to be. */
export type Reading =
  | { kind: "reviews"; rows: ReviewRow[] }
  | { kind: "history"; file: HistoryFile }
  | ({ kind: "sales"; rows: TableRow<string>[] } & Omit<SalesFile, "rows">)
  | { kind: "knowledge"; rows: EntryRow[] }
  | { kind: "problem"; problem: Problem; place?: Place };

async function readSales(file: SalesFile, wanted = false): Promise<Reading> {
  const rows: TableRow<string>[] = [];
  let count = 0;
  for await (const row of file.rows()) {
    if (++count > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
    if (wanted) rows.push(row);
  }
  if (count === 0) throw new FileProblem(["empty"]);
  return { ...file, kind: "sales", rows };
}

const hasCode = (error: unknown, ...codes: Problem[0][]) =>
  error instanceof FileProblem && codes.includes(error.problem[0]);

async function identify({ name, bytes, salesRows, historyOf }: Upload): Promise<Reading> {
  const source = toSource(bytes);
  if (historyOf) return { kind: "history", file: await readHistory(source, name, historyOf) };
  if (await isKnowledge(source)) return { kind: "knowledge", rows: await readKnowledge(source, name) };
  let asSales: unknown;
  const sales = await openSalesFile(source).catch((error) => {
    if (!(error instanceof FileProblem) || hasCode(error, "no_columns", "two_columns")) throw error;
    asSales = error;
  });
  if (sales) return readSales(sales, salesRows);
  const rows = await readReviews(source, name, MAX_BOT_ROWS).catch((error) => {
    // The reader that got further knows better what is wrong.
    throw hasCode(error, "no_header", "no_reviews") && !hasCode(asSales, "no_header") ? asSales : error;
  });
  if (rows.length === 0) throw new FileProblem(["empty"]);
  return { kind: "reviews", rows };
}

async function read(upload: Upload): Promise<Reading> {
  try {
    return await identify(upload);
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    return { kind: "problem", problem: error.problem, place: error.place };
  }
}

process.once("message", async (upload: Upload) => process.send?.(await read(upload), () => process.exit()));
