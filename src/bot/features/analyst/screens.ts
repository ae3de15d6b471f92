import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Ask } from "../../../app/analytics/analyst/asks.ts";
import { type Chart, chartPng } from "../../../documents/chart.ts";
import { planIn, reshapingsOf } from "../../../domain/analyst/next-steps.ts";
import type { Outcome } from "../../../domain/analyst/outcome.ts";
import { CHOICE_NAMES } from "../../../domain/metrics/choices.ts";
import { BREAKDOWNS, COMPARISONS, isOverTime, type MetricPlan } from "../../../domain/metrics/plan.ts";
import type { Result } from "../../../domain/metrics/result.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { toWorkbook } from "../../../tables/table-writer.ts";
import { componentLines, offerText, optionText, outcomeText } from "../../../wording/analyst-answers.ts";
import { daysText, labelText } from "../../../wording/figures.ts";
import type { Messages } from "../../../wording/messages.ts";
import { customTable, resultTable, sqlText } from "../../../wording/report-files.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";

export const forAnalysts = (name: string) => ({ name, permission: "analyse" }) as const;
export const choicePart = z.enum(CHOICE_NAMES);

/** An ask, a choice, and the place of its option. */
export const CHOOSE = defineButton(forAnalysts("askChoose"), wholeNumber, choicePart, wholeNumber);
export const FIRST_OPTIONS = defineButton(forAnalysts("askFirst"), wholeNumber);
export const OFFER = defineButton(forAnalysts("askOffer"), wholeNumber, wholeNumber);
export const RESHAPE = defineButton(forAnalysts("askReshape"), wholeNumber, z.enum([...BREAKDOWNS, ...COMPARISONS]));
export const DETAILS = defineButton(forAnalysts("askDetails"), wholeNumber);

const ROWS = { usual: 12, most: 25, charted: 8 };

function chartOf(t: Messages, { metric, unit, by, rows = [], earlier, period }: Result): Chart | undefined {
  const overTime = isOverTime(by);
  const shown = overTime ? rows : rows.slice(0, ROWS.charted);
  // Products' names are too long to tell apart under a bar.
  if (!by || by === "product" || shown.filter(({ value }) => value !== null).length < 2) return undefined;
  const compact = (value: number) =>
    value.toLocaleString(t.reports.locale, { notation: "compact", maximumFractionDigits: 2 });
  const format =
    unit === "share" ? (value: number) => `${compact(100 * value)}%` : unit === "count" ? undefined : compact;
  const before =
    earlier && shown.some((row) => typeof row.earlier === "number")
      ? [{ name: earlier.period.from, values: shown.map((row) => row.earlier ?? null) }]
      : [];
  return {
    kind: overTime && shown.length > 14 ? "lines" : "bars",
    title: `${t.analyst.metrics[metric]}${unit === "money" ? ", ₽" : unit === "minutes" ? `, ${t.reports.units.minute}` : ""}`,
    labels: shown.map(({ label }) => labelText(t, by, label)),
    series: [{ name: period.from, values: shown.map(({ value }) => value) }, ...before],
    format,
  };
}

function reshapings(t: Messages, id: number, plan: MetricPlan, result: Result) {
  const { breakdowns, comparisons } = reshapingsOf(plan, result);
  return [
    ...chunk(
      breakdowns.map((by) => RESHAPE.labelled(t.analyst.breakdowns[by], id, by)),
      2,
    ),
    comparisons.map((against) => RESHAPE.labelled(t.analyst.periods[against], id, against)),
  ];
}

function buttonsFor(t: Messages, id: number, outcome: Outcome, plan: MetricPlan | undefined) {
  if ("offers" in outcome) {
    return outcome.offers.map((offer, at) => [OFFER.labelled(oneLine(offerText(t, outcome, offer, plan), 60), id, at)]);
  }
  if (outcome.kind === "choices" && plan) {
    const options = outcome.open.flatMap(({ choice, options: all }) =>
      all.map((option, at) => [CHOOSE.labelled(optionText(t, plan, option), id, choice, at)]),
    );
    return outcome.open.length > 1
      ? [...options, [FIRST_OPTIONS.labelled(`✔️ ${t.analyst.firstOptions}`, id)]]
      : options;
  }
  const details = [DETAILS.labelled(t.analyst.details, id)];
  if (outcome.kind === "answer" && plan) return [...reshapings(t, id, plan, outcome.result), details];
  return outcome.kind === "table" ? [details] : [];
}

export async function outcomeScreen(t: Messages, ask: Ask): Promise<Screen> {
  const { id, outcome = null } = ask;
  if (!outcome) return { body: t.refusals.stale_button };
  const plan = planIn(ask);
  const [[heading = "", ...opening] = [], ...rest] = outcomeText(
    t,
    outcome,
    plan,
    Math.min(plan?.top ?? ROWS.usual, ROWS.most),
  );
  const offering = "offers" in outcome && outcome.kind !== "clarify" && outcome.offers.length > 0;
  const headed = outcome.kind === "answer" || outcome.kind === "choices" ? FormattedString.b(heading) : heading;
  const chart = outcome.kind === "answer" && chartOf(t, outcome.result);
  return {
    body: lines([lines([headed, ...opening]), ...rest.map((part) => lines(part)), offering && t.analyst.offer], "\n\n"),
    buttons: keyboard(...buttonsFor(t, id, outcome, plan)),
    files: chart ? [{ name: "chart.png", bytes: await chartPng(chart) }] : [],
  };
}

/** The components, the SQL, and every row. */
export async function detailsScreen(t: Messages, outcome: Outcome | null): Promise<Screen | undefined> {
  if (outcome?.kind === "table") {
    const files =
      outcome.rows.length > ROWS.usual ? [{ name: "rows.xlsx", bytes: await toWorkbook(customTable(t, outcome)) }] : [];
    return { body: FormattedString.pre(outcome.sql, "sql"), files };
  }
  if (outcome?.kind !== "answer") return undefined;
  const { result } = outcome;
  const periods = [result, ...(result.earlier ? [result.earlier] : [])];
  return {
    body: lines(
      [
        ...periods.map((one) => lines([FormattedString.b(daysText(one.period)), ...componentLines(t, one)])),
        t.analyst.detailsNote,
      ],
      "\n\n",
    ),
    files: [
      { name: `${result.metric}.sql`, bytes: Buffer.from(sqlText(result.sql)) },
      ...(result.rows ? [{ name: `${result.metric}.xlsx`, bytes: await toWorkbook(resultTable(t, result)) }] : []),
    ],
  };
}
