import { mapValues } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { type Days, joined, overlap, spanOf } from "../../../domain/days.ts";
import type { LineKind } from "../../../domain/sales/line.ts";
import { shopMutation } from "../../access/use-case.ts";
import type { FileDays } from "./files/file-days.ts";
import { FORMATS, type SalesFile } from "./files/sales-file.ts";
import type { Gaps } from "./gaps.ts";
import { coverageOf, daysUnderWay } from "./holdings.ts";
import { addCoverage } from "./store.ts";

export interface FileCoverage {
  /** Null for what a file of its kind can't be complete for. */
  coverage: Record<LineKind, Days[] | null>;
  /** The days that are not covered because a row that may belong to them could not be read. */
  lacking: Days[];
  /** Its returns are not covered, since it has none and may never have listed them. */
  returnsUnlisted: boolean;
  /** Its sales are not covered, since those of another scheme of delivery may be missing. */
  schemesUnknown: boolean;
}

/** Records the days that a stored file is complete for, and the gap that its bad rows leave. */
export async function coverFile(
  db: Db,
  shop: Shop,
  { file, days, gaps }: { file: SalesFile; days: FileDays; gaps: Gaps },
  { period, noReturns, allSchemes }: { period?: Days; noReturns?: boolean; allSchemes?: boolean },
): Promise<FileCoverage> {
  const format = FORMATS[file.format];
  const shows = format.shows((field) => field in file.titles);
  const returnsUnlisted = shows.return === "perhaps" && !days.hasReturns && !noReturns;
  const schemesUnknown = format.oneScheme === true && shows.sale && !allSchemes && !period;
  const lacking = { sale: days.lacking("sale", period), return: shows.return ? days.lacking("return", period) : [] };
  await gaps.save(db, lacking);

  const underWay = format.byOrderDate ? await daysUnderWay(db, shop) : [];
  const known = await coverageOf(db, shop.id);
  const listed = { sale: shows.sale && !schemesUnknown, return: shows.return && !returnsUnlisted };
  const own = mapValues(listed, (is, kind) =>
    is ? days.covered(kind, { covered: known[kind], underWay }, period) : [],
  );
  for (const kind of ["sale", "return"] as const) await addCoverage(db, shop.id, kind, own[kind], true);

  const all = await coverageOf(db, shop.id);
  return {
    coverage: mapValues(own, (spans, kind) => (shows[kind] ? spans.flatMap((span) => partsIn(span, all[kind])) : null)),
    lacking: joined([...lacking.sale, ...lacking.return]),
    returnsUnlisted,
    schemesUnknown,
  };
}

const partsIn = (days: Days, spans: readonly Days[]) => spans.flatMap((span) => overlap(span, days) ?? []);

/** The days of which the seller may be asked whether nothing was returned. */
export function quietDays({ coverage, lacking, returnsUnlisted }: FileCoverage): Days | undefined {
  return returnsUnlisted && lacking.length === 0 ? spanOf(coverage.sale ?? []) : undefined;
}

/** Takes the seller's word that nothing was returned on those of these days whose sales are covered. */
export const confirmNoReturns = shopMutation("analyse", async ({ db }, _, { id: shopId }, days: Days) => {
  const spans = partsIn(days, (await coverageOf(db, shopId)).sale);
  await addCoverage(db, shopId, "return", spans, true);
  return spans;
});
