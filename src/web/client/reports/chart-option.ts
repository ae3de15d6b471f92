import type { EChartsCoreOption } from "echarts/core";
import type { ChartData } from "../../api/reports/parts.ts";
import { inUnit, words } from "./texts.ts";

const THEMES = {
  light: { text: "#495057", line: "#e9ecef", box: "#ffffff", series: ["#0072b2", "#e69f00"] },
  dark: { text: "#c9c9c9", line: "#3b3b3b", box: "#2e2e2e", series: ["#56b4e9", "#e69f00"] },
};
const MOST_MARKED_POINTS = 40;
const NARROWEST_NAMED_RUN_PX = 110;

/** The first and last places of each run of steps with no data, which would otherwise look like zeros. */
function unknownRuns(values: (number | null)[]) {
  const runs: [{ xAxis: number }, { xAxis: number }][] = [];
  for (const [at, value] of values.entries()) {
    if (value !== null) continue;
    const last = runs.at(-1)?.[1];
    if (last?.xAxis === at - 1) last.xAxis = at;
    else runs.push([{ xAxis: at }, { xAxis: at }]);
  }
  return runs;
}

/** A ranking lies on its side, so that long names can be read. */
export function chartOption({ kind, unit, labels, series }: ChartData, scheme: keyof typeof THEMES, width: number) {
  const theme = THEMES[scheme];
  const isRanking = kind === "ranking";
  const exact = (value: number | null | undefined) => inUnit(unit, value ?? null);
  const names = {
    ...{ type: "category", data: labels, inverse: isRanking },
    axisLine: { lineStyle: { color: theme.line } },
    // A shaded area ends at a tick, so every step has one.
    axisTick: { show: false, interval: 0 },
    axisLabel: {
      color: theme.text,
      margin: 12,
      // With many steps, a last label that is centred on its step runs off the chart.
      alignMaxLabel: !isRanking && labels.length > MOST_MARKED_POINTS ? "right" : undefined,
      ...(isRanking && { width: width * 0.4, overflow: "truncate", interval: 0 }),
    },
  };
  const scale = {
    ...{ type: "value", show: !isRanking, minInterval: unit === "count" ? 1 : undefined },
    ...(unit === "stars" && !isRanking && { min: 1, max: 5 }),
    axisLabel: { color: theme.text, formatter: (value: number) => inUnit(unit, value, true) },
    splitLine: { lineStyle: { color: theme.line } },
  };
  const unknown = {
    silent: true,
    itemStyle: { color: theme.line, opacity: 0.6 },
    label: { position: "inside", color: theme.text },
    data: unknownRuns(series[0]?.values ?? []).map(([from, to]) => {
      const isWide = (width * (to.xAxis - from.xAxis + 1)) / labels.length >= NARROWEST_NAMED_RUN_PX;
      return [{ ...from, name: isWide ? words.noData : "" }, to];
    }),
  };
  return {
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: {
      left: 4,
      right: isRanking ? 76 : 12,
      top: isRanking ? 0 : 12,
      bottom: 4,
      outerBoundsMode: "same",
      outerBoundsContain: "axisLabel",
    },
    tooltip: {
      // An HTML tooltip has inline styles, which the content security policy refuses.
      ...{ renderMode: "richText", trigger: "axis", confine: true, valueFormatter: exact },
      ...{ backgroundColor: theme.box, borderColor: theme.line, textStyle: { color: theme.text, fontSize: 12 } },
      axisPointer: { type: kind === "lines" ? "line" : "shadow" },
    },
    xAxis: isRanking ? scale : names,
    yAxis: isRanking ? names : scale,
    series: series.map(({ name, values }, at) => ({
      ...{ name, data: values, color: colourOf(series, at, scheme), type: kind === "lines" ? "line" : "bar" },
      ...{ stack: kind === "stackedBars" ? "all" : undefined, barMaxWidth: isRanking ? 18 : 44 },
      ...{ symbol: "circle", symbolSize: labels.length > MOST_MARKED_POINTS ? 3 : 7, showAllSymbol: true },
      markArea: kind === "bars" && at === 0 ? unknown : undefined,
      label: {
        ...{ show: isRanking, position: "right", color: theme.text },
        formatter: ({ value }: { value: number | null }) => inUnit(unit, value, unit === "money"),
      },
    })),
  } satisfies EChartsCoreOption;
}

export const colourOf = (series: ChartData["series"], at: number, scheme: keyof typeof THEMES) =>
  series[at]?.colour ?? THEMES[scheme].series[at];
