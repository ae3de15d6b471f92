import type { Saved } from "../app/analytics/analyst/definitions.ts";
import type { CustomAnswer, OpenChoice, Outcome } from "../domain/analyst/outcome.ts";
import { COMPONENTS, type ComponentName, METRICS } from "../domain/metrics/catalogue.ts";
import { CHOICE_NAMES, type Choice, type Definitions } from "../domain/metrics/choices.ts";
import type { MetricPlan } from "../domain/metrics/plan.ts";
import type { Figure, Gap, Note, Refusal, Result, Row } from "../domain/metrics/result.ts";
import { shorten } from "../domain/text/shorten.ts";
import { day } from "./dates.ts";
import {
  daysText,
  dayText,
  definitionsText,
  figureText,
  growthText,
  labelText,
  namesText,
  planText,
} from "./figures.ts";
import { worded } from "./identifiers.ts";
import type { Messages } from "./messages.ts";
import { decimal, percent, whole } from "./numbers.ts";
import { foundText } from "./search.ts";
import { summaryText } from "./studies.ts";

// Code writes every word and number here. These are plain lines, which the command line prints too.

type Paragraphs = string[][];

const filled = (paragraphs: (string | false | null | undefined)[][]): Paragraphs =>
  paragraphs.map((lines) => lines.flatMap((line) => line || [])).filter(({ length }) => length > 0);

const MOST_GAPS = 3;

function gapText(t: Messages, { source, days, shops }: Gap): string {
  return t.analyst.gap(t.analyst.sources[source], namesText(t, days.map(daysText), 2), namesText(t, shops, 2));
}

export function noteText(t: Messages, note: Note): string {
  const { notes } = t.analyst;
  switch (note.kind) {
    case "uncovered":
      return notes.uncovered(gapText(t, note));
    case "preliminary":
      return notes.preliminary(
        t.analyst.sources[note.source],
        namesText(t, note.days.map(daysText)),
        namesText(t, note.shops, 2),
      );
    case "no_sales":
    case "no_customer_ids":
      return notes[note.kind](namesText(t, note.shops));
    case "history_starts":
      return notes.history_starts(dayText(note.day));
    case "immature":
      return notes.immature(dayText(note.after));
    case "undated_returns":
      return notes.undated_returns(whole(t, note.count));
    case "unequal_periods":
      return notes.unequal_periods(...note.days);
    case "fetched_only":
      return notes.fetched_only;
  }
}

export function refusalText(t: Messages, refusal: Refusal): string {
  const { refusals: words, metrics, breakdowns, options, sources } = t.analyst;
  switch (refusal.kind) {
    case "bad_period":
      return words.bad_period(refusal.written);
    case "unknown":
      return `${words.unknown[refusal.what]} «${refusal.written}». ${refusal.known.length > 0 ? words.known(refusal.known.join(", ")) : ""}`.trim();
    case "inapplicable":
      return words.inapplicable(metrics[refusal.metric], breakdowns[refusal.what]);
    case "too_many_rows":
      return words.too_many_rows(refusal.most);
    case "importing":
      return words.importing(refusal.file, refusal.shop);
    case "amount_unknown":
      return words.amount_unknown(options[refusal.money], whole(t, refusal.lines));
    case "no_customer_ids":
      return words.no_customer_ids(namesText(t, refusal.shops));
    case "no_data": {
      const instead = refusal.covered
        ? words.covered(daysText(refusal.covered))
        : refusal.source !== "messages" && words.howToLoad;
      return [words.no_data(sources[refusal.source], daysText(refusal.period)), instead].filter(Boolean).join(" ");
    }
    case "partial_growth":
      return words.partial_growth(
        refusal.gaps
          .slice(0, MOST_GAPS)
          .map((gap) => gapText(t, gap))
          .join("; "),
      );
    default:
      return words[refusal.kind];
  }
}

export type Framed = Pick<
  Result,
  "period" | "shops" | "definitions" | "notes" | "completeUntil" | "categories" | "products"
>;

export function scopeLines(t: Messages, { period, shops, categories, products }: Framed) {
  const { analyst: words } = t;
  return [
    `${daysText(period)} · ${shops.length > 3 ? words.allShops(shops.length) : shops.join(", ")}`,
    categories && words.category(namesText(t, categories)),
    products && words.product(namesText(t, products)),
  ];
}

export const methodLines = (t: Messages, { definitions, completeUntil }: Framed) => [
  Object.keys(definitions).length > 0 && t.analyst.counted(definitionsText(t, definitions)),
  completeUntil && t.analyst.fresh(dayText(completeUntil)),
];

function footing(t: Messages, framed: Framed) {
  const { notes } = framed;
  const ofKind = (wanted: Note["kind"]) => notes.filter(({ kind }) => kind === wanted);
  const hidden = [...ofKind("uncovered").slice(MOST_GAPS), ...ofKind("preliminary").slice(MOST_GAPS)];
  const shown = notes.filter((note) => !hidden.includes(note));
  return [
    [...shown.map((note) => `⚠️ ${noteText(t, note)}`), hidden.length > 0 && `⚠️ … ${t.analyst.andMore(hidden.length)}`],
    methodLines(t, framed),
  ];
}

/** A share that moves from 10% to 12% has gained two points, and "20%" would mislead. */
function changeText(
  t: Messages,
  { unit }: Result,
  { value, earlier, growth }: Pick<Row, "value" | "earlier" | "growth">,
) {
  if (value === null || typeof earlier !== "number") return undefined;
  if (unit === "share") return t.analyst.points(decimal(t, 100 * (value - earlier), 1, true));
  if (unit === "stars") return `${decimal(t, value - earlier, 2, true)}★`;
  return typeof growth === "number" ? growthText(t, growth) : undefined;
}

/** What stands beside a row's figure: its share of the whole, the counts behind it, and its change. */
export function rowAsides(t: Messages, result: Result, row: Row) {
  const { units_returned: returned, units_sold: sold, rated } = row.components;
  // A rate from a small sample is unreliable, so each row shows the counts behind it.
  const base =
    result.metric === "return_rate" && returned !== undefined
      ? t.reports.outOf(whole(t, returned), whole(t, sold ?? 0))
      : rated && `${whole(t, rated)}×`;
  return { share: row.share !== undefined && percent(t, row.share), base, change: changeText(t, result, row) };
}

function rowText(t: Messages, result: Result, row: Row): string {
  const aside = Object.values(rowAsides(t, result, row))
    .filter(Boolean)
    .join(", ");
  return `${labelText(t, result.by, row.label)}: ${figureText(t, result.unit, row.value)}${aside && ` (${aside})`}`;
}

export const valueText = (t: Messages, { unit, value }: Result) =>
  value === null ? t.analyst.nothingToDivide : figureText(t, unit, value);

export function comparisonLines(t: Messages, result: Result) {
  const { unit, value, earlier, growth } = result;
  const change = earlier && changeText(t, result, { value, growth, earlier: earlier.value });
  return [
    earlier && t.analyst.against(daysText(earlier.period), figureText(t, unit, earlier.value)),
    change && t.analyst.growth(change),
  ];
}

export function resultText(t: Messages, result: Result, mostRows: number): Paragraphs {
  const { analyst: words } = t;
  const { metric, rows = [], by } = result;
  return filled([
    [`${words.metrics[metric]}: ${valueText(t, result)}`, ...scopeLines(t, result)],
    comparisonLines(t, result),
    [
      by && rows.length > 0 && `${words.metrics[metric]} ${words.breakdowns[by]}:`,
      ...rows.slice(0, mostRows).map((row) => rowText(t, result, row)),
      rows.length > mostRows && `… ${words.andMore(rows.length - mostRows)}`,
    ],
    ...footing(t, result),
  ]);
}

export function componentLines(t: Messages, { components }: Figure): string[] {
  return (Object.entries(components) as [ComponentName, number][]).map(
    ([name, amount]) => `${t.analyst.components[name]}: ${figureText(t, COMPONENTS[name].unit, amount)}`,
  );
}

/** Tidies a cell: Postgres prints a quotient with sixteen decimals, and a date with a time of 00:00:00. */
export function cellText(cell: string | null): string {
  const plain = (cell ?? "–").replace(/ 00:00:00$/, "");
  return /^-?\d+\.\d{5,}$/.test(plain)
    ? `${Number(Number(plain).toFixed(4))}`
    : shorten(plain.replace(/\s+/g, " "), 60);
}

export const columnTitles = (t: Messages, { columns }: CustomAnswer) =>
  columns.map((name) => worded(t.analyst.columns, name));

/** How the columns of a model's query compare with the catalogue's totals. */
export function checkLines(t: Messages, { overlaps }: CustomAnswer): string[] {
  const { analyst: words } = t;
  return overlaps.map(({ component, found, total }) => {
    const [name, { unit }] = [words.components[component], COMPONENTS[component]];
    return found === total
      ? words.matches(name)
      : words.partOf(name, figureText(t, unit, found), figureText(t, unit, total));
  });
}

function tableText(t: Messages, table: CustomAnswer, mostRows: number): Paragraphs {
  const { analyst: words } = t;
  const { rows, more } = table;
  const shown = [columnTitles(t, table), ...rows.slice(0, mostRows)].map((row) => row.map(cellText).join(" · "));
  return filled([
    [words.unverified, ...scopeLines(t, table)],
    rows.length > 0 ? [...shown, (more || rows.length > mostRows) && "…"] : [words.noRows],
    checkLines(t, table),
    ...footing(t, table),
  ]);
}

export function optionText(
  t: Messages,
  { metric, against }: MetricPlan,
  { option, value, growth }: OpenChoice["options"][number],
): string {
  const { unit } = METRICS[metric];
  const change = against && typeof growth === "number" && unit !== "share" ? ` (${growthText(t, growth)})` : "";
  return `${t.analyst.options[option as Definitions[Choice]]}: ${figureText(t, unit, value)}${change}`;
}

/** An offered plan, in what differs from the plan that was asked for, or from another offer. */
export function offerText(
  t: Messages,
  outcome: Outcome & { offers: MetricPlan[] },
  offer: MetricPlan,
  plan?: MetricPlan,
) {
  const other = outcome.kind === "clarify" ? outcome.offers.find((one) => one !== offer) : undefined;
  return planText(t, offer, plan ?? other);
}

/** The first line of the first paragraph is the heading. */
export function outcomeText(t: Messages, outcome: Outcome, plan: MetricPlan | undefined, mostRows: number): Paragraphs {
  const { analyst: words } = t;
  switch (outcome.kind) {
    case "answer":
      return resultText(t, outcome.result, mostRows);
    case "table":
      return tableText(t, outcome, mostRows);
    case "choices":
      return filled([
        [plan && planText(t, plan), words.choose],
        ...outcome.open.map(({ choice, options }) => [
          words.choices[choice],
          ...options.map((option) => plan && `• ${optionText(t, plan, option)}`),
        ]),
        [outcome.open.length > 1 && words.chooseNote],
      ]);
    case "found":
      return filled(foundText(t, outcome));
    case "not_searched":
      return [[t.search.refusals[outcome.refused]]];
    case "studied":
      return outcome.summary ? summaryText(t, outcome.summary) : [[t.studies.none]];
    case "refused":
      return [[refusalText(t, outcome.refusal)]];
    case "declined":
      return [[words.limits[outcome.limit]]];
    case "clarify":
      return [[words.clarify[outcome.about]]];
    case "failed":
      return [[words.failures[outcome.cause]]];
  }
}

export const savedByText = (t: Messages, { author, savedAt }: Saved, timeZone: string) =>
  t.analyst.definitions.by(author ?? t.models.commandLine, day(savedAt, timeZone));

export function definitionLines(t: Messages, saved: readonly Saved[], timeZone: string): string[] {
  const { choices, options, definitions: words } = t.analyst;
  return CHOICE_NAMES.map((choice) => {
    const found = saved.find((one) => one.choice === choice);
    const by = found && savedByText(t, found, timeZone);
    return `${choices[choice]}: ${found ? `${options[found.option as Definitions[Choice]]} (${by})` : words.open}`;
  });
}
