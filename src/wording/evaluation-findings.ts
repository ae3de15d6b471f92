import { uniqBy } from "es-toolkit";
import type { CasesReport, ChecksReport } from "../app/evaluations/reports.ts";
import type { Progress } from "../app/models/trials/trials.ts";
import type { Chart } from "../documents/chart.ts";
import type { Fault } from "../domain/evals/faults.ts";
import type { CheckerFigures } from "../domain/evals/mark-checks.ts";
import { CASE_TASKS } from "../domain/evals/sets.ts";
import type { Messages } from "./messages.ts";
import { chainText, ifSimulated, nameFor, shortName } from "./models.ts";
import { roubles, share, smallRoubles, whole } from "./numbers.ts";

// What a run found, as both the chat and the document show it.

export type Scored = CasesReport | ChecksReport;
export type Figures = CasesReport["runs"][number]["all"];

/** With the run's id only where two runs would go by one name. */
export function namer({ runs }: { runs: { id: number; model: string }[] }) {
  const distinct = uniqBy(runs, ({ model }) => shortName(model)).length === runs.length;
  return ({ id, model }: { id: number; model: string }) => (distinct ? shortName(model) : `#${id} ${shortName(model)}`);
}

/** How far it has got and what it has cost, then why that may be inexact, and what halted it. */
export function progressLines(t: Messages, trial: Progress): string[] {
  const { state, answered, planned, spent, unbilled, estimatedCalls, cap, halts } = trial;
  return [
    t.evals.chat.progress(whole(t, answered), whole(t, planned), roubles(t, spent), roubles(t, cap)),
    ...(estimatedCalls > 0 ? [t.models.costs.estimated(`${estimatedCalls}`)] : []),
    ...(state !== "running" && unbilled > 0 ? [t.evals.unbilled(roubles(t, unbilled))] : []),
    ...Object.entries(halts).map(([model, why]) => `${model}: ${nameFor(t, why)}`),
  ];
}

function faultText(t: Messages, fault: Fault): string {
  return t.evals.faults[fault.kind](
    fault.kind === "hidden_tokens" ? whole(t, fault.tokens) : (share(t, fault.count, fault.of) ?? ""),
  );
}

export function faultLines(t: Messages, report: Scored): string[] {
  const name = namer(report);
  return report.runs.flatMap((run) => [
    ...(run.answered < run.planned ? [t.evals.unfinished(name(run), run.answered, run.planned)] : []),
    ...run.faults.map((fault) => `${name(run)} ${faultText(t, fault)}.`),
  ]);
}

export function adviceLines(t: Messages, { recommended }: Scored): string[] {
  return recommended.map(
    ({ task, chain }) =>
      `${t.models.tasks[task]}: ${chain.length > 0 ? chainText(t, chain, shortName) : t.evals.noneFit}`,
  );
}

/** The first chart covers the whole run. */
export function chartsOf(t: Messages, report: Scored): Chart[] {
  const name = namer(report);
  const chart = (
    title: string,
    points: [run: { id: number; model: string }, figures: Figures | undefined][],
  ): Chart[] => {
    const series = points.flatMap(([run, at]) =>
      at ? { name: name(run), at: [at.roublesPerCall, at.rate] as const } : [],
    );
    const axes = {
      format: (rate: number) => `${Number((100 * rate).toFixed(1))}%`,
      formatX: (price: number) => smallRoubles(t, price),
    };
    return series.length > 0
      ? [
          {
            kind: "points",
            title: report.simulated ? title + ifSimulated(t, true) : t.evals.chart(title),
            series,
            ...axes,
          },
        ]
      : [];
  };
  if (report.kind === "checks")
    return chart(
      t.models.tasks.verify,
      report.runs.map((run) => [run, run.figures]),
    );
  const tasks = CASE_TASKS.flatMap((task) =>
    chart(
      t.models.tasks[task],
      report.runs.map((run) => [run, run.tasks.find((one) => one.task === task)]),
    ),
  );
  return tasks.length > 1
    ? [
        ...chart(
          t.evals.all,
          report.runs.map((run) => [run, run.all]),
        ),
        ...tasks,
      ]
    : tasks;
}

export function checkersOf(
  t: Messages,
  report: ChecksReport,
): { name: string; figures: CheckerFigures; run?: Figures }[] {
  const name = namer(report);
  return [
    { name: t.evals.checkers.rules, figures: report.rules },
    ...report.runs.map((run) => ({ name: name(run), figures: run.alone, run: run.figures })),
    ...report.runs.map((run) => ({ name: t.evals.checkers.chain(name(run)), figures: run.chain })),
  ];
}
