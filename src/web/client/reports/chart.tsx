import { lazy, Suspense } from "react";
import type { ChartData } from "../../api/reports/parts.ts";
import { FigureTable, type Rows } from "./figure-table.tsx";
import { inUnit, words } from "./texts.ts";

/** The library is larger than all of a page's other script, and the figures need not wait for it. */
const ChartCanvas = lazy(() => import("./chart-canvas.tsx"));

const HEIGHT = { usual: 240, rankedRow: 12, rankedBar: 20 };

/** Whoever shows it must show its numbers too. */
export function Chart({ chart }: { chart: ChartData }) {
  const { kind, labels, series } = chart;
  const height =
    kind === "ranking" ? labels.length * (HEIGHT.rankedRow + series.length * HEIGHT.rankedBar) : HEIGHT.usual;
  return (
    <figure className="chart">
      <figcaption>{chart.title}</figcaption>
      <Suspense fallback={<div style={{ height }} />}>
        <ChartCanvas chart={chart} height={height} />
      </Suspense>
    </figure>
  );
}

/** `heading` names the labels. */
export const rowsOfChart = ({ labels, series, unit }: ChartData, heading: string): Rows => ({
  columns: [heading, ...series.map(({ name }) => name)],
  rows: labels.map((label, at) => [label, ...series.map(({ values }) => inUnit(unit, values[at] ?? null))]),
});

export function ChartWithTable({ chart, table }: { chart: ChartData; table: Rows }) {
  return (
    <div>
      <Chart chart={chart} />
      <details>
        <summary>{words.asTable}</summary>
        <FigureTable label={chart.title} table={table} />
      </details>
    </div>
  );
}
