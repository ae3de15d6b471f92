import { sumBy } from "es-toolkit";
import type { Preview, TaskStanding } from "../app/evaluations/switchboard.ts";
import type { Catalogued } from "../app/models/catalogue.ts";
import type { Costs, CostView } from "../app/models/costs.ts";
import type { RouteChange } from "../app/models/routes.ts";
import type { Comparison } from "../domain/evals/compare.ts";
import { isNote, type Warning } from "../domain/evals/evidence.ts";
import { rateOf, type Score } from "../domain/evals/scores.ts";
import { PROVIDERS, providerOf, retirementOf } from "../domain/models/catalogue.ts";
import { toRoubles } from "../domain/models/cost.ts";
import { healthOf } from "../domain/models/health.ts";
import { shorten } from "../domain/text/shorten.ts";
import { day, dayAndTime } from "./dates.ts";
import type { Messages } from "./messages.ts";
import { decimal, percent, roubles, smallRoubles, whole } from "./numbers.ts";

// Plain lines, which the command line prints too.

const MOST_COST_ROWS = 15;
/** With fewer cases on which two runs disagree, a bootstrap's interval is too narrow. */
const FEWEST_DISAGREEMENTS = 10;

const PROVIDER_PREFIX = new RegExp(`^(${PROVIDERS.join("|")}):`);

export const shortName = (id: string) => shorten(id.split("/").at(-1)?.replace(PROVIDER_PREFIX, "") ?? id, 40);

/** For a list to choose from: two providers can offer one model. */
export const withProvider = (id: string) => `${shortName(id)} · ${providerOf(id)}`;

export const chainText = ({ models }: Messages, chain: readonly string[], name = (id: string) => id) =>
  chain.map(name).join(" → ") || models.noModel;

export const ifSimulated = ({ models }: Messages, simulated?: boolean) => (simulated ? ` [${models.simulated}]` : "");

const ifEstimated = ({ models }: Messages, estimated: boolean) => (estimated ? ` [${models.estimated}]` : "");

/** Any outcome, obstacle, task or purpose in words. One that has none is shown by its code. */
export function nameFor({ models }: Messages, code: string): string {
  const names: Record<string, string> = {
    ...models.outcomes,
    ...models.obstacles,
    ...models.tasks,
    ...models.purposes,
  };
  return names[code] ?? code;
}

export const scoreText = (t: Messages, score: Score) =>
  `${percent(t, rateOf(score))}${ifSimulated(t, score.simulated)}`;

function differenceText(
  t: Messages,
  { difference, low, high }: Pick<Comparison, "difference" | "low" | "high">,
): string {
  const points = (fraction: number) => decimal(t, 100 * fraction, 1, true);
  return t.models.difference(points(difference), points(low), points(high));
}

export function comparisonLines(t: Messages, compared: Comparison & { simulated: boolean }, mostIds = 5): string[] {
  const { a, b, n, verdict, worse, better, simulated } = compared;
  const disagreements = worse.length + better.length;
  const ids = [...worse.slice(0, mostIds), ...(worse.length > mostIds ? ["…"] : [])].join(", ");
  return [
    `${t.models.paired(percent(t, a), percent(t, b), n)}${ifSimulated(t, simulated)}`,
    `${differenceText(t, compared)}: ${t.models.verdicts[verdict]}`,
    ...(verdict !== "indistinguishable" && disagreements < FEWEST_DISAGREEMENTS ? [t.models.rough(disagreements)] : []),
    ...(worse.length > 0 ? [t.models.gotWorse(worse.length, ids)] : []),
  ];
}

export function warningText(t: Messages, warning: Warning): string {
  const { warnings } = t.models;
  if (warning.kind === "no_fallback") return warnings.no_fallback();
  const name = shortName(warning.model);
  if (warning.kind !== "worse") return warnings[warning.kind](name);
  return warnings.worse(name, differenceText(t, warning.comparison) + ifSimulated(t, warning.comparison.simulated));
}

const warningLine = (t: Messages, warning: Warning) => `${isNote(warning) ? "ℹ️" : "⚠️"} ${warningText(t, warning)}`;

type Standing = TaskStanding["chain"][number];

const MARKS = { down: "🔴", idle: "⚪", unsteady: "🟡", up: "🟢" };

export const healthMark = (standing: Standing | undefined) => MARKS[healthOf(standing)];

/** What is known of a model in a chain: its troubles, its past day and its score. */
export function standingLines(t: Messages, standing: Standing, timeZone: string): string[] {
  const { models: words } = t;
  const { obstacle, paused, retiresOn, day: past, tested } = standing;
  const troubles = [
    obstacle && words.obstacles[obstacle],
    paused && words.paused,
    past && past.lastOutcome !== "ok" && words.failing(nameFor(t, past.lastOutcome)),
    retiresOn && words.retires(retiresOn),
  ].filter(Boolean);
  const cost =
    typeof past?.costPerCall === "number"
      ? `, ${words.perCall(smallRoubles(t, toRoubles(past.costPerCall)))}${ifEstimated(t, past.estimated)}`
      : "";
  const details = [
    troubles.join("; "),
    past
      ? `${words.day(whole(t, past.calls), whole(t, past.failed))}${cost}${ifSimulated(t, past.simulated)}`
      : words.idle,
    tested && words.scored(scoreText(t, tested.score), tested.runId, tested.set.name, day(tested.at, timeZone)),
  ];
  return details.flatMap((line) => line || []);
}

function modelLines(t: Messages, standing: Standing, place: number, timeZone: string): string[] {
  return [
    `${healthMark(standing)} ${t.models.place(place)}: ${standing.model}`,
    ...standingLines(t, standing, timeZone).map((line) => `    ${line}`),
  ];
}

export function changeLine(
  t: Messages,
  { createdAt, byName, before, after, undoes }: RouteChange,
  timeZone: string,
): string {
  const [from, to] = [chainText(t, before, shortName), chainText(t, after, shortName)];
  return t.models.change(dayAndTime(createdAt, timeZone), byName ?? t.models.commandLine, from, to, undoes !== null);
}

export function adviceText(t: Messages, { chain, among, set, simulated }: NonNullable<TaskStanding["recommended"]>) {
  return t.models.recommended(chainText(t, chain, shortName), among, set.name) + ifSimulated(t, simulated);
}

/** Paragraphs. */
export function taskText(t: Messages, standing: TaskStanding, timeZone: string): string[][] {
  const { models: words } = t;
  const { task, chain, leftOut, fallbacks, warnings, recommended, lastChange } = standing;
  return [
    chain.length > 0 ? chain.flatMap((one, place) => modelLines(t, one, place, timeZone)) : [words.noModel],
    leftOut.map(({ model, obstacle }) => words.leftOut(model, words.obstacles[obstacle ?? "no_key"])),
    fallbacks > 0 ? [words.fallbacks(whole(t, fallbacks))] : [],
    warnings.map((warning) => warningLine(t, warning)),
    recommended ? [`⭐ ${adviceText(t, recommended)}`] : [],
    task === "judge" ? [words.judgeNote] : [],
    task === "analyst" ? [words.analystNote] : [],
    lastChange ? [`${words.lastChange}: ${changeLine(t, lastChange, timeZone)}`] : [],
  ].filter(({ length }) => length > 0);
}

/** How a model that would come into a chain compares. */
export function figuresOfChange(t: Messages, { comparison, costs: [ours, theirs] }: Preview["changes"][number]) {
  const { models: words } = t;
  if (!comparison) return [words.noComparison];
  const priced = (cost = 0) => smallRoubles(t, toRoubles(cost));
  return [...comparisonLines(t, comparison), words.perCall(words.against(priced(ours), priced(theirs)))];
}

export function previewText(t: Messages, { before, after, changes, warnings }: Preview): string[][] {
  const { models: words } = t;
  return [
    [`${words.before}: ${chainText(t, before)}`, `${words.after}: ${chainText(t, after)}`],
    ...changes.map((change) => [
      `${words.against(shortName(change.model), shortName(change.against))}:`,
      ...figuresOfChange(t, change),
    ]),
    warnings.map((warning) => warningLine(t, warning)),
  ].filter(({ length }) => length > 0);
}

/** A model's price and whatever is set or known of it. */
export function entryFacts(t: Messages, entry: Catalogued): string[] {
  const { catalogue: words } = t.models;
  const { price = entry.price, reasoningOff = entry.reasons, outputCap, api = "openai" } = entry.options;
  const retiresOn = retirementOf(entry);
  return [
    price && words.price(smallRoubles(t, price.input), smallRoubles(t, price.output)),
    reasoningOff && words.reasoningOff,
    outputCap && words.outputCap(outputCap),
    api !== "openai" && words.api(api),
    retiresOn && t.models.retires(retiresOn),
  ].flatMap((fact) => fact || []);
}

export function syncLine(
  t: Messages,
  { provider, listed, failure }: { provider: string; listed: number; failure?: string },
): string {
  const { catalogue: words } = t.models;
  if (!failure) return words.synced(provider, listed);
  return failure === "unknown_model" && provider !== "cloudru"
    ? words.noList(provider)
    : words.notSynced(provider, nameFor(t, failure));
}

/** Why the true cost may differ. */
export function costDoubts(t: Messages, { unbilled, estimatedCalls }: Costs): string[] {
  const { costs: words } = t.models;
  return [
    ...(estimatedCalls > 0 ? [words.estimated(whole(t, estimatedCalls))] : []),
    ...(unbilled > 0 ? [words.unbilled(whole(t, unbilled))] : []),
  ];
}

export function costTotals(t: Messages, costs: Costs): string[] {
  const total = t.models.costs.total(roubles(t, costs.cost), whole(t, costs.calls));
  return [total + ifSimulated(t, costs.simulated), ...costDoubts(t, costs)];
}

export const costName = (t: Messages, view: CostView, name: string | null) =>
  name === null ? t.models.costs.noShop : view === "task" ? nameFor(t, name) : name;

export function costLines(t: Messages, costs: Costs, view: CostView, most = MOST_COST_ROWS): string[] {
  const { costs: words } = t.models;
  const line = (name: string, { cost, calls, estimatedCalls }: Pick<Costs, "cost" | "calls" | "estimatedCalls">) =>
    words.row(name, roubles(t, cost), whole(t, calls), smallRoubles(t, toRoubles(cost / calls))) +
    ifEstimated(t, estimatedCalls > 0);
  const rest = costs[view].slice(most);
  const others = {
    cost: sumBy(rest, (row) => row.cost),
    calls: sumBy(rest, (row) => row.calls),
    estimatedCalls: sumBy(rest, (row) => row.estimatedCalls),
  };
  return [
    ...costs[view].slice(0, most).map((row) => line(costName(t, view, row.name), row)),
    ...(rest.length > 0 ? [line(words.others(rest.length), others)] : []),
  ];
}
