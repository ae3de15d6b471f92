// The analyst's answers in the parts that a page lays out. Code writes every word and number, as it does for the bot.

import { compact } from "es-toolkit";
import type { CustomAnswer, Outcome } from "../domain/analyst/outcome.ts";
import { isOverTime, type MetricPlan } from "../domain/metrics/plan.ts";
import type { Result, Row } from "../domain/metrics/result.ts";
import {
  cellText,
  checkLines,
  columnTitles,
  comparisonLines,
  componentLines,
  type Framed,
  methodLines,
  noteText,
  outcomeText,
  rowAsides,
  scopeLines,
  valueText,
} from "./analyst-answers.ts";
import { daysText, figureText, labelText } from "./figures.ts";
import type { PageMessages } from "./page-messages.ts";
import { sqlText } from "./report-files.ts";

const MOST_BARS = 12;
const MOST_STEPS_AS_BARS = 100;
/** The download has them all. */
const MOST_ROWS = 200;

const BLANK = {
  ...{ title: "", value: null, figure: null, table: null, chart: null, sql: null },
  ...{ scope: [], text: [], warnings: [], method: [], components: [] },
};

const framing = (t: PageMessages, framed: Framed) => ({
  scope: compact(scopeLines(t, framed)),
  warnings: framed.notes.map((note) => noteText(t, note)),
  method: compact(methodLines(t, framed)),
});

function chartOf(t: PageMessages, { metric, unit, by, earlier, period }: Result, rows: Row[]) {
  const shown = isOverTime(by) ? rows : rows.slice(0, MOST_BARS);
  if (!by || shown.filter(({ value }) => value !== null).length < 2) return null;
  const before = shown.map((row) => row.earlier ?? null);
  const isLine = unit === "stars" || shown.length > MOST_STEPS_AS_BARS;
  return {
    kind: isOverTime(by) ? (isLine ? ("lines" as const) : ("bars" as const)) : ("ranking" as const),
    title: `${t.analyst.metrics[metric]} ${t.analyst.breakdowns[by]}`,
    unit,
    labels: shown.map(({ label }) => labelText(t, by, label)),
    series: [
      { name: daysText(period), values: shown.map(({ value }) => value) },
      ...(earlier && before.some((value) => value !== null)
        ? [{ name: daysText(earlier.period), values: before }]
        : []),
    ],
  };
}

function tableOf(t: PageMessages, result: Result, rows: Row[]) {
  const { by, unit, earlier } = result;
  if (!by || rows.length === 0) return null;
  const { columns: titles } = t.pages;
  const columns: [string, (row: Row) => string | false | 0 | undefined][] = [
    [titles[by], ({ label }) => labelText(t, by, label)],
    [t.analyst.metrics[result.metric], ({ value }) => figureText(t, unit, value)],
    [titles.share, (row) => rowAsides(t, result, row).share],
    [titles.base, (row) => rowAsides(t, result, row).base],
    [earlier ? daysText(earlier.period) : "", (row) => earlier && figureText(t, unit, row.earlier ?? null)],
    [titles.change, (row) => rowAsides(t, result, row).change],
  ];
  const shown = rows.slice(0, MOST_ROWS);
  const filled = columns.filter(([, cell]) => shown.some(cell));
  return {
    columns: filled.map(([title]) => title),
    rows: shown.map((row) => filled.map(([, cell]) => cell(row) || "–")),
    more: (result.rows?.length ?? 0) > shown.length,
  };
}

function resultDisplay(t: PageMessages, result: Result, top?: number) {
  const rows = result.rows?.slice(0, isOverTime(result.by) ? undefined : top) ?? [];
  return {
    ...BLANK,
    ...framing(t, result),
    title: t.analyst.metrics[result.metric],
    value: result.value,
    figure: valueText(t, result),
    text: result.earlier ? [compact(comparisonLines(t, result)).join(" · ")] : [],
    chart: chartOf(t, result, rows),
    table: tableOf(t, result, rows),
    components: compact([result, result.earlier]).map((one) => ({
      period: daysText(one.period),
      lines: componentLines(t, one),
    })),
    sql: sqlText(result.sql),
  };
}

function customDisplay(t: PageMessages, table: CustomAnswer) {
  const { rows, more, sql } = table;
  const { scope, warnings, method } = framing(t, table);
  return {
    ...BLANK,
    scope,
    warnings: [t.analyst.unverified, ...warnings],
    method: [...checkLines(t, table), ...method],
    text: rows.length > 0 ? [] : [t.analyst.noRows],
    table:
      rows.length > 0 ? { columns: columnTitles(t, table), rows: rows.map((row) => row.map(cellText)), more } : null,
    sql: sqlText([sql]),
  };
}

export function outcomeDisplay(t: PageMessages, outcome: Outcome, plan?: MetricPlan) {
  if (outcome.kind === "answer") return resultDisplay(t, outcome.result, plan?.top);
  if (outcome.kind === "table") return customDisplay(t, outcome);
  const paragraphs = outcomeText(t, outcome, plan, 0).map((lines) => lines.join("\n"));
  // A page shows the options as buttons, and not as text.
  return { ...BLANK, text: outcome.kind === "choices" ? paragraphs.slice(0, 1) : paragraphs };
}
