// The reports and the analyst's answers as files.

import type { Worst } from "../app/analytics/reports/complaints.ts";
import type { Gap } from "../app/analytics/reports/gaps.ts";
import type { Stats } from "../app/analytics/reports/stats.ts";
import type { CustomAnswer } from "../domain/analyst/outcome.ts";
import type { ComponentName } from "../domain/metrics/catalogue.ts";
import type { Result, Row } from "../domain/metrics/result.ts";
import { type OutputColumn, type OutputTable, toCsv, toWorkbook } from "../tables/table-writer.ts";
import { columnTitles } from "./analyst-answers.ts";
import { reasonsText } from "./case-reports.ts";
import { daysText } from "./figures.ts";
import type { Messages } from "./messages.ts";
import type { PageMessages } from "./page-messages.ts";
import { statsChart } from "./stats.ts";

export const TABLE_WRITERS = { xlsx: toWorkbook, csv: toCsv };

const column = <Line>(title: string, value: OutputColumn<Line>["value"], width = 18) => ({ title, width, value });

export const sqlText = (queries: readonly string[]) => queries.map((query) => `${query};\n`).join("\n");

/** A result with no breakdown makes one row, named by its period. */
export function resultTable(t: Messages, result: Result): OutputTable<Row> {
  const { metrics, components, breakdowns } = t.analyst;
  const names = Object.keys(result.components) as ComponentName[];
  return {
    name: result.metric,
    rows: result.rows ?? [{ ...result, label: daysText(result.period), earlier: result.earlier?.value }],
    columns: [
      column(result.by ? breakdowns[result.by] : "", ({ label }) => label, 45),
      column(metrics[result.metric], ({ value }) => value),
      ...(result.earlier ? [column<Row>(daysText(result.earlier.period), ({ earlier }) => earlier)] : []),
      ...names.map((name) => column<Row>(components[name], (row) => row.components[name])),
    ],
  };
}

export function customTable(t: Messages, table: CustomAnswer): OutputTable<(string | null)[]> {
  return {
    name: "rows",
    rows: table.rows,
    columns: columnTitles(t, table).map((title, at) => column(title, (row) => row[at], 22)),
  };
}

export function statsTable(t: PageMessages, stats: Stats): OutputTable<number> {
  const { labels, series } = statsChart(t, stats);
  const counted = (title: string, name: "reviews" | "lowRatings" | "questions") =>
    column<number>(title, (at) => stats.steps[at]?.figures?.[name] ?? 0);
  return {
    name: t.pages.tabs.stats,
    rows: labels.keys(),
    columns: [
      column(stats.days, (at) => labels[at]),
      counted(t.analyst.metrics.reviews, "reviews"),
      counted("1–3★", "lowRatings"),
      counted(t.analyst.metrics.questions, "questions"),
      ...series.map(({ name, values }) => column<number>(name, (at) => values[at])),
    ],
  };
}

function productColumns<Line extends { shop: string; productId: string | null }>(
  { files: { columns } }: Messages,
  titleOf: (line: Line) => string,
) {
  return [
    column<Line>(columns.shop, ({ shop }) => shop),
    column<Line>(columns.article, ({ productId }) => productId),
    column<Line>(columns.product, titleOf, 40),
  ];
}

type ComplaintLine = Pick<Worst["byProduct"][number], "shopId" | "shop" | "productId" | "title"> &
  Partial<Worst["byProduct"][number]>;

/** Every product with a complaint, and not only the worst. Return claims add columns and rows at the end, if there are any. */
export function complaintsTable(t: PageMessages, { byProduct, returned }: Worst): OutputTable<ComplaintLine> {
  const { causes } = t.pages;
  const keyOf = ({ shopId, productId }: ComplaintLine) => JSON.stringify([shopId, productId]);
  const reviewed = new Map(byProduct.map((line) => [keyOf(line), line]));
  const claimed = new Map(returned.byProduct.map((line) => [keyOf(line), line]));
  const onlyClaimed = returned.byProduct.flatMap((line) => {
    const same = reviewed.get(keyOf(line));
    return same?.complaints ? [] : (same ?? line);
  });
  const ofClaims = [
    column<ComplaintLine>(t.caseReports.claims.title, (line) => claimed.get(keyOf(line))?.claims ?? 0),
    column<ComplaintLine>(
      t.caseReports.complaints.reasons,
      (line) => reasonsText(t, claimed.get(keyOf(line))?.reasons ?? []),
      45,
    ),
  ];
  return {
    name: t.pages.tabs.complaints,
    rows: [
      ...byProduct.filter(({ complaints }) => complaints > 0).sort((a, b) => b.complaints - a.complaints),
      ...onlyClaimed,
    ],
    columns: [
      ...productColumns<ComplaintLine>(t, ({ title }) => title),
      column(t.analyst.metrics.reviews, ({ reviews }) => reviews ?? 0),
      column(t.analyst.metrics.complaints, ({ complaints }) => complaints ?? 0),
      ...(Object.keys(causes) as (keyof typeof causes)[]).map((cause) =>
        column<ComplaintLine>(
          `${t.pages.complaints.cause}: ${causes[cause].toLowerCase()}`,
          (line) => line[cause] ?? 0,
          24,
        ),
      ),
      ...(returned.claims > 0 ? ofClaims : []),
    ],
  };
}

export function gapsTable(t: PageMessages, gaps: Gap[]): OutputTable<Gap> {
  const { gaps: words } = t.pages;
  return {
    name: t.pages.tabs.gaps,
    rows: gaps,
    columns: [
      ...productColumns<Gap>(t, ({ product }) => product),
      column(t.files.columns.kind, ({ kind }) => words.kinds[kind]),
      column(words.topic, ({ topic }) => topic && t.analyst.topics[topic]),
      column(words.timesColumn, ({ times }) => times),
      column(t.files.columns.words, ({ example }) => example, 55),
      column(words.forCard, ({ forCard }) => forCard?.text, 55),
      column(words.note, ({ forCard }) => (forCard?.proposed ? words.notAccepted : null), 40),
    ],
  };
}
