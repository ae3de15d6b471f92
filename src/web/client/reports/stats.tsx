import { PERIODS } from "../../../domain/reports/terms.ts";
import type { StatsReport as Stats } from "../../api/reports/stats.ts";
import { Panel } from "../layout.tsx";
import { Empty, Loaded } from "../states.tsx";
import { ChartWithTable, rowsOfChart } from "./chart.tsx";
import { Tiles } from "./parts.tsx";
import { words } from "./texts.ts";
import { type ReportProps, useReport } from "./use-report.ts";

export const PERIOD_CHOICES = PERIODS.map((value) => ({ value, label: words.stats.periods[value] }));

export function StatsReport({ filters }: ReportProps) {
  return (
    <Loaded query={useReport<Stats>("/reports/stats", filters)}>
      {({ days, hourly, figures, tiles, sections, chart, method }) => (
        <>
          <Tiles tiles={tiles} />
          <Panel title={days} hint={words.stats.byArrival}>
            {figures.reviews + figures.questions === 0 ? (
              <Empty title={words.stats.nothing} />
            ) : (
              <ChartWithTable chart={chart} table={rowsOfChart(chart, words.columns[hourly ? "hour" : "day"])} />
            )}
          </Panel>
          {sections.map((section) => (
            <Panel key={section.title} title={section.title}>
              <Tiles tiles={section.tiles} />
            </Panel>
          ))}
          <details>
            <summary>{words.stats.explain}</summary>
            <p className="prose">{method}</p>
          </details>
        </>
      )}
    </Loaded>
  );
}
