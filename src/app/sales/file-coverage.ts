import type { Db } from "../../db/database.ts";
import type { Shop } from "../../db/schema/shops.ts";
import { type Days, joined, overlap, spanOf } from "../../domain/days.ts";
import type { LineKind } from "../../domain/sales/line.ts";
import type { FileDays } from "./files/file-days.ts";
import { FORMATS, type SalesFile } from "./files/sales-file.ts";
import { coverageOf, daysUnderWay } from "./holdings.ts";
import { addFileCoverage } from "./store.ts";

export interface FileCoverage {
  /** Null for what a file of its kind can't be complete for. */
  coverage: Record<LineKind, Days[] | null>;
  /** The days that are not covered for want of a bad row. */
  lacking: Days[];
  /** Its returns are not covered, since it has none and may never have listed them. */
  returnsUnlisted: boolean;
}

/** Records the days that a stored file is complete for, and takes back those of its bad rows. */
export async function coverFile(
  db: Db,
  shop: Shop,
  file: SalesFile,
  days: FileDays,
  { period, noReturns }: { period?: Days; noReturns?: boolean },
): Promise<FileCoverage> {
  const format = FORMATS[file.format];
  const shows = format.shows((field) => field in file.titles);
  const returnsUnlisted = shows.return === "perhaps" && !days.hasReturns && !noReturns;
  const underWay = format.byOrderDate ? await daysUnderWay(db, shop) : [];
  const known = await coverageOf(db, shop.id);
  const coverage: FileCoverage["coverage"] = { sale: null, return: null };
  const lacking: Days[] = [];
  for (const kind of ["sale", "return"] as const) {
    if (!shows[kind]) continue;
    const unlisted = kind === "return" && returnsUnlisted;
    const spans = unlisted ? [] : days.covered(kind, { covered: known[kind], underWay }, period);
    const holes = days.lacking(kind, period);
    await addFileCoverage(db, shop.id, kind, spans, holes);
    coverage[kind] = spans;
    lacking.push(...holes);
  }
  return { coverage, lacking: joined(lacking), returnsUnlisted };
}

/** The days of which the seller may be asked whether nothing was returned. */
export function quietDays({ coverage, lacking, returnsUnlisted }: FileCoverage): Days | undefined {
  return returnsUnlisted && lacking.length === 0 ? spanOf(coverage.sale ?? []) : undefined;
}

/** Takes the seller's word that nothing was returned on those of these days whose sales are covered. */
export async function confirmNoReturns(db: Db, shopId: number, days: Days): Promise<Days[]> {
  const spans = (await coverageOf(db, shopId)).sale.flatMap((span) => overlap(span, days) ?? []);
  await addFileCoverage(db, shopId, "return", spans);
  return spans;
}
