import { uniq, uniqBy } from "es-toolkit";
import type { CasesReport, ChecksReport, Report } from "../app/evaluations/reports.ts";
import type { StyleReport } from "../app/evaluations/style.ts";
import type { Block, Document } from "../documents/document.ts";
import type { Miss } from "../domain/evals/score-case.ts";
import { CASE_TASKS } from "../domain/evals/sets.ts";
import { fromRoubles } from "../domain/models/cost.ts";
import type { FindingKind } from "../domain/replies/reasons.ts";
import type { Estimate } from "../domain/statistics/bootstrap.ts";
import {
  adviceLines,
  chartsOf,
  checkersOf,
  type Figures,
  faultLines,
  namer,
  type Scored,
} from "./evaluation-findings.ts";
import { worded } from "./identifiers.ts";
import type { Messages } from "./messages.ts";
import { nameFor, shortName } from "./models.ts";
import { decimal, percent, roubles, smallRoubles } from "./numbers.ts";

const NONE = "–";

export const section = (heading: string, list: string[]): Block[] => (list.length > 0 ? [{ heading }, { list }] : []);

/** The set, and each run's cost and prompts. */
export function origins(t: Messages, report: Scored): Block[] {
  const runs = report.runs.map(({ id, model, roubles: cost, prompts }) => {
    const versions = Object.entries(prompts).map((entry) => entry.join(" "));
    return `${t.evals.run(id, model)}. ${t.evals.spent(roubles(t, fromRoubles(cost)), versions.join(", "))}`;
  });
  return [{ text: t.evals.set(report.set.name, report.set.version) }, { list: runs }];
}

function opening(t: Messages, report: Scored): Block[] {
  return [
    ...origins(t, report),
    ...section(t.evals.found, faultLines(t, report)),
    ...section(t.evals.recommended, adviceLines(t, report)),
  ];
}

function speed(t: Messages, figures: Figures): string[] {
  const seconds = (ms: number) => t.evals.seconds(decimal(t, ms / 1000, 2));
  return figures
    ? [smallRoubles(t, figures.roublesPerCall), seconds(figures.medianMs), seconds(figures.slowMs)]
    : [NONE, NONE, NONE];
}

function missText(t: Messages, { kind, subject, quote }: Miss): string {
  const what = subject && (kind === "no_answer" ? nameFor(t, subject) : subject);
  return [t.evals.misses[kind], what && `(${what})`, quote && `«${quote}»`].filter(Boolean).join(" ");
}

function casesBlocks(t: Messages, report: CasesReport): Block[] {
  const { evals: words } = t;
  const { columns } = words;
  const name = namer(report);
  const { runs } = report;
  const row = (task: string, run: (typeof runs)[number], figures: Figures | undefined) =>
    figures ? [[task, name(run), `${figures.cases}`, percent(t, figures.rate), ...speed(t, figures)]] : [];
  const title = ({ category }: { category: string }) => worded(words.categories, category);
  const categories = uniqBy(
    runs.flatMap((run) => run.categories),
    ({ task, category }) => `${task} ${category}`,
  ).sort((a, b) => CASE_TASKS.indexOf(a.task) - CASE_TASKS.indexOf(b.task) || title(a).localeCompare(title(b)));
  return [
    { heading: words.byTask },
    {
      head: [columns.task, columns.model, columns.cases, columns.passed, columns.perCall, columns.median, columns.slow],
      rows: [
        ...runs.flatMap((run) => (run.tasks.length > 1 ? row(words.all, run, run.all) : [])),
        ...CASE_TASKS.flatMap((task) =>
          runs.flatMap((run) =>
            row(
              t.models.tasks[task],
              run,
              run.tasks.find((one) => one.task === task),
            ),
          ),
        ),
      ],
    },
    { charts: chartsOf(t, report) },
    { heading: words.byCategory },
    {
      head: [columns.task, columns.category, columns.cases, ...runs.map(name)],
      rows: categories.map(({ task, category }) => {
        const found = runs.map((run) => run.categories.find((one) => one.task === task && one.category === category));
        const cells = found.map((one) =>
          one ? `${percent(t, one.rate)}${one.unsteady > 0 ? ` (${words.unsteady(one.unsteady)})` : ""}` : NONE,
        );
        return [
          t.models.tasks[task],
          title({ category }),
          `${Math.max(...found.map((one) => one?.cases ?? 0))}`,
          ...cells,
        ];
      }),
    },
    { heading: words.failures },
    ...runs.map((run) => ({
      folded: words.failuresOf(name(run), run.failures.length),
      entries: run.failures.map(({ id, task, repetition, buyer, answer, misses }) => [
        `${id}${repetition > 1 ? ` ×${repetition}` : ""} · ${t.models.tasks[task]}: ${misses.map((miss) => missText(t, miss)).join("; ")}`,
        `${words.buyer}: ${buyer || NONE}`,
        `${words.answer}: ${answer || NONE}`,
      ]),
    })),
  ];
}

function checksBlocks(t: Messages, report: ChecksReport): Block[] {
  const { columns, checkers: words } = t.evals;
  const checkers = checkersOf(t, report);
  const fraction = ({ count, of }: { count: number; of: number }) => (of > 0 ? `${count}/${of}` : NONE);
  const shared = (part: { count: number; of: number }) =>
    part.of > 0 ? `${fraction(part)} ${percent(t, part.count / part.of)}` : NONE;
  const named = (found: readonly FindingKind[]) => found.map((kind) => t.reasons[kind]).join("; ");
  const kinds = uniq(checkers.flatMap(({ figures }) => figures.kinds.map(({ kind }) => kind))).sort();
  return [
    { heading: columns.checker },
    { text: words.about },
    {
      head: [
        columns.checker,
        columns.score,
        columns.caught,
        columns.falseAlarms,
        columns.planted,
        columns.natural,
        columns.failed,
        columns.perCall,
        columns.median,
        columns.slow,
      ],
      rows: checkers.map(({ name, figures: { score, caught, falseAlarms, planted, natural, failed }, run = null }) => [
        name,
        score === null ? NONE : percent(t, score),
        ...[caught, falseAlarms].map(shared),
        ...[planted, natural, failed].map(fraction),
        ...speed(t, run),
      ]),
    },
    { charts: chartsOf(t, report) },
    { heading: words.byKind },
    {
      head: [columns.kind, ...checkers.map(({ name }) => name)],
      rows: kinds.map((kind) => [
        t.reasons[kind],
        ...checkers.map(({ figures }) => {
          const found = figures.kinds.find((one) => one.kind === kind);
          return found ? `${fraction(found.caught)} · ${found.falseAlarms.count}` : NONE;
        }),
      ]),
    },
    { heading: words.mistakes },
    ...checkers.slice(0, report.runs.length + 1).map(({ name, figures: { mistakes } }) => ({
      folded: t.evals.failuresOf(name, mistakes.length),
      entries: mistakes.map(({ id, reply, violations, found }) => [
        `${id}: ${violations.length > 0 ? words.missed(named(violations)) : words.falseAlarm(named(found) || columns.failed)}`,
        reply,
      ]),
    })),
  ];
}

function styleBlocks(t: Messages, { runs, judges }: StyleReport): Block[] {
  const { columns, judges: words } = t.evals;
  const estimate = (one: Estimate | null) =>
    one
      ? `${decimal(t, one.value, 2, true)} (${decimal(t, one.low, 2, true)} … ${decimal(t, one.high, 2, true)})`
      : NONE;
  const measured = judges.filter(({ answers }) => answers > 0);
  return [
    { heading: words.means },
    {
      head: [columns.run, columns.model, columns.blind, ...judges.map(({ model }) => shortName(model))],
      rows: runs.map(({ id, model, blind, judged }) => [
        `${id}`,
        model,
        blind === null ? NONE : decimal(t, blind, 2),
        ...judges.map((judge) => {
          const given = judged.find((one) => one.judge === judge.model);
          return given ? `${decimal(t, given.mean, 2)} (${given.scored}/${given.of})` : NONE;
        }),
      ]),
    },
    { heading: words.trust },
    measured.length === 0
      ? { text: words.noBlind }
      : {
          head: [columns.judge, columns.answers, columns.cases, columns.correlation, columns.inflation, columns.favour],
          rows: measured.map((one) => [
            shortName(one.model),
            `${one.answers}`,
            `${one.cases}`,
            ...[one.correlation, one.inflation, one.favour].map(estimate),
          ]),
        },
    {
      list: [
        ...judges.flatMap(({ model, favoursOwn }) => (favoursOwn ? words.favours(shortName(model)) : [])),
        words.limit,
      ],
    },
  ];
}

export function details(t: Messages, report: Report): Block[] {
  if (report.kind === "judge") return styleBlocks(t, report);
  return report.kind === "cases" ? casesBlocks(t, report) : checksBlocks(t, report);
}

export function documentOf(t: Messages, report: Report): Document {
  const blocks = [...(report.kind === "judge" ? [] : opening(t, report)), ...details(t, report)];
  return {
    title: t.evals.titles[report.kind],
    language: t.reports.locale,
    blocks: [report.simulated && { text: t.evals.simulated }, ...blocks],
  };
}
