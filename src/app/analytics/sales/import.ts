import { basename } from "node:path";
import { and, eq, lte } from "drizzle-orm";
import { salesImports } from "../../../db/schema/sales.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import type { Days } from "../../../domain/days.ts";
import { MARKETPLACE_TITLES } from "../../../domain/marketplace.ts";
import type { SalesFormat } from "../../../domain/sales/import.ts";
import { countedAs, type LineCounts, noLines, type SalesLine, totalLines } from "../../../domain/sales/line.ts";
import { shorten } from "../../../domain/text/shorten.ts";
import { UserError } from "../../../domain/user-error.ts";
import { FileProblem, namingFile, type Place, type Problem } from "../../../tables/file-problem.ts";
import { HEADER_SEARCH_ROWS } from "../../../tables/limits.ts";
import { openSource, type Text } from "../../../tables/source.ts";
import { procedure } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { shopNamed } from "../../shops/find-shop.ts";
import { countAlike, type Held, heldLines, holdUnmatched } from "./doubles.ts";
import { coverFile, type FileCoverage } from "./file-coverage.ts";
import { Notation } from "./files/cells.ts";
import { FileDays } from "./files/file-days.ts";
import { readLines } from "./files/read-lines.ts";
import { Repeats } from "./files/repeats.ts";
import { FORMATS, openSalesFile, type SalesFile } from "./files/sales-file.ts";
import { Clock } from "./files/times.ts";
import { Gaps } from "./gaps.ts";
import { LINES_AT_ONCE, refreshStatistics, storeLines } from "./store.ts";

/** Of a CSV file. The memory that finds repeated ids grows faster than the rows do. */
const MOST_ROWS = 5_000_000;
const MOST_LISTED = 20;
const LONGEST_REASON = 80;
/** The planner's statistics are taken anew after the first batch, then each time that the lines grow this much. */
const STALE_GROWTH = 10;

interface ImportOptions {
  /** Store the good rows of a file that has bad ones. */
  skipBad?: boolean;
  /** The days that the file is complete for, in place of those that its lines suggest. */
  period?: Days;
  /** A file with no returns has none because there were none. */
  noReturns?: boolean;
  /** For Ozon's report: the shop has no orders of these days under another scheme, or they are already imported. */
  allSchemes?: boolean;
  /** Told how many lines are stored so far. */
  onProgress?(lines: number): void;
}

/** A count, with the first few. */
interface Listed<Item> {
  count: number;
  first: Item[];
}

export type BadRows = Listed<{ place: Place; problem: Problem }>;

export interface Imported extends LineCounts, FileCoverage {
  /** The shop's lines that wait for the seller's word, whichever file they came in. */
  held?: Held;
  /** Sales of the file's days that look like a second payment. */
  alike: number;
  format: SalesFormat;
  added: number;
  changed: number;
  repeats: number;
  /** The repeats that say something else than their first. */
  differing: Listed<Place>;
  /** Rows that are neither sales nor returns, by the file's word for them. */
  skipped: { reason: string; rows: number }[];
  bad: BadRows;
  /** Lines with no amount paid, an export's with no seller's price, and lines dated after today. */
  unpaid: number;
  unpriced: number;
  future: number;
}

export class HasBadRows extends UserError {
  constructor(
    name: string,
    readonly bad: BadRows,
  ) {
    const rows = bad.first.map(({ place, problem }) => `  ${new FileProblem(problem, place).message}`);
    const more = bad.count > rows.length ? [`  … and ${bad.count - rows.length} more`] : [];
    super([`${name}: nothing was imported. Bad rows: ${bad.count}.`, ...rows, ...more].join("\n"));
  }
}

function list<Item>(listed: Listed<Item>, item: Item): void {
  if (++listed.count <= MOST_LISTED) listed.first.push(item);
}

/** Imports a CSV file or a workbook. Throws a `UserError` if it can't, which for bad rows is `HasBadRows`. */
export function importSales(app: App, shop: Shop, path: string, options: ImportOptions = {}): Promise<Imported> {
  return namingFile(path, async () => {
    const source = await openSource(path);
    if (source.kind === "text") await checkLength(source);
    return importFile(app, shop, basename(path), await openSalesFile(source, true), options);
  });
}

/** Counts line ends, which is many times quicker than reading rows. */
async function checkLength(text: Text): Promise<void> {
  let lines = 0;
  for await (const piece of text.pieces()) {
    for (let at = piece.indexOf("\n"); at >= 0; at = piece.indexOf("\n", at + 1)) lines++;
    if (lines > MOST_ROWS + HEADER_SEARCH_ROWS) throw new FileProblem(["too_many_rows", MOST_ROWS]);
  }
}

/** Reads a file through, and writes nothing. */
async function check(file: SalesFile, notation: Notation) {
  const found = { rows: 0, bad: { count: 0, first: [] } as BadRows, repeats: new Repeats(FORMATS[file.format]) };
  for await (const [place, content] of readLines(file, notation)) {
    found.rows++;
    if ("problem" in content) list(found.bad, { place, problem: content.problem });
    if ("lines" in content) for (const line of content.lines) found.repeats.expect(line, content.values);
  }
  return found;
}

async function checkSettled(file: SalesFile, notation: Notation) {
  const found = await check(file, notation);
  // A workbook's number cells say nothing of how its text cells were typed.
  const settled = [notation.order.settle(), !file.workbook && notation.mark.settle()];
  return settled.includes(true) ? check(file, notation) : found;
}

/** The same for a file that is open. Throws `FileProblem` and `HasBadRows`. */
export async function importFile(
  app: App,
  shop: Shop,
  name: string,
  file: SalesFile,
  options: ImportOptions,
): Promise<Imported> {
  const { db } = app;
  const format = FORMATS[file.format];
  if (format.marketplace && format.marketplace !== shop.marketplace) {
    throw new FileProblem([
      "other_marketplace",
      MARKETPLACE_TITLES[format.marketplace],
      MARKETPLACE_TITLES[shop.marketplace],
    ]);
  }
  const notation = new Notation(format.zone ?? shop.timeZone);
  const checked = await checkSettled(file, notation);
  const { rows, bad } = checked;
  if (rows === 0) throw new FileProblem(["empty"]);
  if (bad.count > 0 && (!options.skipBad || bad.count === rows)) throw new HasBadRows(name, bad);

  const [{ id } = { id: 0 }] = await db.insert(salesImports).values({ shopId: shop.id, name }).returning();
  if (file.format === "plain") await db.update(shops).set({ hasPlainSales: true }).where(eq(shops.id, shop.id));
  const clock = new Clock(shop.timeZone);
  const gaps = await Gaps.of(db, shop.id, clock);
  const days = new FileDays(clock, format.byOrderDate === true);
  const stored = await store(app, shop, { id, file, notation, days, gaps, ...checked }, options);
  if (stored.added + stored.changed > LINES_AT_ONCE) await refreshStatistics(db);
  if (days.extent) await holdUnmatched(db, shop, days.extent);

  const covered = await coverFile(db, shop, { file, days, gaps }, options);
  // Deletes this import's "unfinished" marker, and those of earlier interrupted imports of the same file.
  await db
    .delete(salesImports)
    .where(and(eq(salesImports.shopId, shop.id), eq(salesImports.name, name), lte(salesImports.id, id)));

  const alike = days.extent ? await countAlike(db, shop, days.extent) : 0;
  return { format: file.format, ...stored, bad, ...covered, held: await heldLines(db, shop), alike };
}

type Checked = Awaited<ReturnType<typeof check>> & {
  id: number;
  file: SalesFile;
  notation: Notation;
  days: FileDays;
  gaps: Gaps;
};

async function store(app: App, shop: Shop, checked: Checked, { onProgress }: ImportOptions) {
  const { file, notation, days, gaps, repeats } = checked;
  const counts = { ...noLines(), added: 0, changed: 0, repeats: 0, unpaid: 0, unpriced: 0, future: 0 };
  const differing: Listed<Place> = { count: 0, first: [] };
  const skipped = new Map<string, number>();
  const seen = { rows: 0, bad: 0 };
  let batch: SalesLine[] = [];
  let staleAt = LINES_AT_ONCE;

  function take(line: SalesLine): void {
    counts[countedAs(line)]++;
    gaps.add(line);
    if (days.isToCome(line.occurredAt)) counts.future++;
    if (line.paid === null && line.status === "sold") counts.unpaid++;
    if (line.price === null && line.status === "sold" && line.source !== "plain") counts.unpriced++;
    batch.push(line);
  }
  async function flush(): Promise<void> {
    app.stopping.throwIfAborted();
    const { added, changed } = await storeLines(app.db, shop.id, batch, checked.id);
    counts.added += added;
    counts.changed += changed;
    batch = [];
    if (counts.added >= staleAt) {
      await refreshStatistics(app.db);
      staleAt = counts.added * STALE_GROWTH;
    }
    onProgress?.(totalLines(counts));
  }

  for await (const [place, content] of readLines(file, notation)) {
    seen.rows++;
    if ("problem" in content) {
      seen.bad++;
      days.drop(content.dropped);
      gaps.drop(content.dropped);
    } else if ("skipped" in content) {
      const reason = shorten(content.skipped, LONGEST_REASON);
      const under = skipped.has(reason) || skipped.size < MOST_LISTED ? reason : "…";
      skipped.set(under, (skipped.get(under) ?? 0) + 1);
    } else {
      for (const line of content.lines) {
        const met = repeats.meet(line, content.values);
        if (met === "first" || met === "part") days.add(line, FORMATS[file.format].isBackDated?.(line));
        if (met === "first") take(line);
        else if (met !== "part") counts.repeats++;
        if (met === "differs") list(differing, place);
      }
    }
    if (batch.length >= LINES_AT_ONCE) await flush();
  }
  for (const line of repeats.joined()) take(line);
  await flush();
  if (seen.rows !== checked.rows || seen.bad !== checked.bad.count) throw new FileProblem(["file_changed"]);
  return { ...counts, differing, skipped: [...skipped].map(([reason, rows]) => ({ reason, rows })) };
}

export const importSalesFile = procedure(
  "operate",
  async (app, by, shopName: string, path: string, options?: ImportOptions) =>
    importSales(app, await shopNamed(app, by, shopName), path, options),
);
