import { meanBy } from "es-toolkit";
import { sampleCorrelation } from "simple-statistics";
import { grouped } from "../grouped.ts";
import { makerOf } from "../models/catalogue.ts";
import { estimateByCase } from "../statistics/bootstrap.ts";

/** One reply with both of its style scores. */
export interface Judged {
  caseId: string;
  writer: string;
  judged: number;
  blind: number;
}

const inflation = (rows: Judged[]) => meanBy(rows, ({ judged, blind }) => judged - blind);

function correlation(rows: Judged[]): number {
  return rows.length < 2
    ? Number.NaN
    : sampleCorrelation(
        rows.map(({ judged }) => judged),
        rows.map(({ blind }) => blind),
      );
}

/** A judge's reliability. `favour` is how much more it overrates its own vendor's replies than the others'. */
export function judgeFigures(judge: string, scored: readonly Judged[]) {
  const rows = scored.map((row) => ({ ...row, own: makerOf(row.writer) === makerOf(judge) }));
  const cases = [...grouped(rows, ({ caseId }) => caseId).values()];
  const favour = estimateByCase(
    cases,
    (some) => inflation(some.filter(({ own }) => own)) - inflation(some.filter(({ own }) => !own)),
  );
  return {
    answers: rows.length,
    cases: cases.length,
    correlation: estimateByCase(cases, correlation),
    inflation: estimateByCase(cases, inflation),
    favour,
    favoursOwn: favour !== null && favour.low > 0,
  };
}
