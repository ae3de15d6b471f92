import { BarChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent, TitleComponent } from "echarts/components";
import { init, setPlatformAPI, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { shorten } from "../domain/text/shorten.ts";

interface Series {
  name: string;
  /** One for each label. Null draws a gap, since zero would look like a measured value. */
  values: readonly (number | null)[];
  /** By default the next of a palette that the colour-blind can tell apart. */
  colour?: string;
}

interface Course {
  kind: "lines" | "bars" | "stackedBars";
  title: string;
  /** Along the bottom. Up to twelve are all shown; of more, as many as fit. */
  labels: readonly string[];
  series: readonly Series[];
  /** Writes a number on the side. Without it the values are counts, and the scale has whole steps. */
  format?: (value: number) => string;
}

interface Scatter {
  kind: "points";
  title: string;
  /** Each is named in the legend. */
  series: readonly { name: string; at: readonly [number, number] }[];
  formatX(value: number): string;
  format(value: number): string;
}

export type Chart = Course | Scatter;

/** About what a phone gives a picture in a chat, so that these font sizes are what the reader sees. */
const WIDTH = 360;
const HEIGHT = 250;
const MARGIN = 10;
const TEXT = { fontFamily: "DejaVu Sans, sans-serif", fontSize: 12, color: "#222" };
const LEGEND = { columns: 2, rowHeight: 19, longestName: 19 };
const LABELS = { longest: 14, few: 12, room: 290 };
/** Okabe and Ito's. */
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const SHAPES = ["circle", "triangle", "rect", "diamond", "pin"];
/** DejaVu Sans's mean letter width, in em. With no canvas, ECharts assumes that a Cyrillic letter is 1 em wide. */
const LETTER_WIDTH = 0.66;

use([BarChart, LineChart, ScatterChart, GridComponent, LegendComponent, TitleComponent, SVGRenderer]);
setPlatformAPI({
  measureText: (text, font) => ({
    width: text.length * LETTER_WIDTH * Number(/([\d.]+)px/.exec(font ?? "")?.[1] ?? TEXT.fontSize),
  }),
});

/** XML has no way to write a control character. */
const drawable = (text: string) => text.replace(/[\p{Cc}\ufffe\uffff]/gu, " ");

/** A few labels may be names, so all are shown, rotated if needed. Many form a scale, so some may be skipped. */
function bottomAxis(labels: readonly string[]) {
  const data = labels.map((label) => shorten(drawable(label), LABELS.longest));
  if (data.length > LABELS.few) return { type: "category", data, axisLabel: TEXT };
  const crowded = data.some((label) => label.length * LETTER_WIDTH * TEXT.fontSize > LABELS.room / data.length);
  return { type: "category", data, axisLabel: { ...TEXT, interval: 0, rotate: crowded ? 40 : 0 } };
}

function course({ kind, labels, series, format }: Course) {
  return {
    xAxis: bottomAxis(labels),
    yAxis: {
      type: "value",
      minInterval: format ? undefined : 1,
      axisLabel: { ...TEXT, formatter: (value: number) => (format ?? String)(value) },
    },
    series: series.map(({ values, colour }, index) => ({
      name: `${index}`,
      type: kind === "lines" ? "line" : "bar",
      stack: kind === "stackedBars" ? "all" : undefined,
      data: values,
      color: colour,
      barMaxWidth: 40,
      // A point between two gaps has no line to show it.
      showAllSymbol: true,
      symbol: "circle",
    })),
  };
}

function scatter({ series, format, formatX }: Scatter) {
  const labelled = (formatter: (value: number) => string) => ({ ...TEXT, hideOverlap: true, formatter });
  return {
    xAxis: { type: "value", splitNumber: 4, axisLabel: labelled(formatX) },
    yAxis: { type: "value", scale: true, axisLabel: labelled(format) },
    series: series.map(({ at }, index) => ({
      name: `${index}`,
      type: "scatter",
      data: [at],
      symbol: SHAPES[index % SHAPES.length],
      symbolSize: 13,
    })),
  };
}

export function layOut(given: Chart): string {
  const { kind, title, series } = given;
  const legendRows = series.length > 1 || kind === "points" ? Math.ceil(series.length / LEGEND.columns) : 0;
  const height = HEIGHT + legendRows * LEGEND.rowHeight;
  const chart = init(null, null, { renderer: "svg", ssr: true, width: WIDTH, height });
  try {
    chart.setOption({
      animation: false,
      backgroundColor: "#fff",
      color: PALETTE,
      textStyle: TEXT,
      title: {
        text: drawable(title),
        left: MARGIN,
        top: MARGIN,
        padding: 0,
        textStyle: { ...TEXT, fontSize: 14, width: WIDTH - 2 * MARGIN, overflow: "truncate" },
      },
      // Each series gets its own legend, placed in a grid, so that the total height is known before drawing.
      legend: (legendRows > 0 ? series : []).map(({ name }, index) => ({
        data: [`${index}`],
        formatter: () => shorten(drawable(name), LEGEND.longestName),
        left: MARGIN + ((index % LEGEND.columns) * (WIDTH - MARGIN)) / LEGEND.columns,
        top: HEIGHT - MARGIN / 2 + Math.floor(index / LEGEND.columns) * LEGEND.rowHeight,
        padding: 0,
        icon: kind === "points" ? undefined : "roundRect",
        itemWidth: 12,
        itemHeight: 12,
        textStyle: TEXT,
      })),
      grid: {
        top: 44,
        left: MARGIN,
        right: MARGIN,
        bottom: height - HEIGHT + 1.5 * MARGIN,
        outerBoundsMode: "same",
        outerBoundsContain: "axisLabel",
      },
      ...(given.kind === "points" ? scatter(given) : course(given)),
    });
    return chart.renderToSVGString();
  } finally {
    chart.dispose();
  }
}
