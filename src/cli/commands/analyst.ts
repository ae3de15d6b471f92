import { kebabCase, omit, pick } from "es-toolkit";
import { OPERATOR } from "../../app/access/actor.ts";
import { askAndWait } from "../../app/analytics/analyst/asking.ts";
import { ownDefinitions, redefine } from "../../app/analytics/analyst/definitions.ts";
import { measureExactly } from "../../app/analytics/analyst/exact-metric.ts";
import type { Backend } from "../../app/app.ts";
import { LONGEST_QUESTION } from "../../domain/analyst/outcome.ts";
import { CHOICE_NAMES, type Choice, type Definitions } from "../../domain/metrics/choices.ts";
import { METRIC_NAMES, type MetricName, type MetricPlan } from "../../domain/metrics/plan.ts";
import { Refused } from "../../domain/metrics/result.ts";
import { storable } from "../../domain/text/storable.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import {
  componentLines,
  definitionLines,
  noteText,
  outcomeText,
  refusalText,
  resultText,
} from "../../wording/analyst-answers.ts";
import { planText } from "../../wording/figures.ts";
import { MESSAGES } from "../../wording/messages.ts";
import { print, printJson, printParagraphs } from "../output.ts";
import { itemParagraphs, pageOf } from "./search.ts";

const { en } = MESSAGES;

const FIRST_ITEMS = 10;

interface Showing {
  json?: boolean;
  sql?: boolean;
}

type MetricOptions = Showing &
  Definitions &
  Pick<MetricPlan, "against" | "category" | "product" | "by"> & {
    shop?: string[];
    from?: string;
    to?: string;
    period?: string;
  };

function periodIn({ from, to, period }: MetricOptions): string {
  if (period && !from && !to) return period;
  if (period || !from || !to) throw new UserError("Give both --from and --to, or else --period.");
  if (from > to) throw new UserError(`--from ${from} is after --to ${to}.`);
  return `${from}..${to}`;
}

export async function metric(name: MetricName | undefined, options: MetricOptions): Promise<void> {
  if (!name) return print(...METRIC_NAMES.map((one) => `${one.padEnd(21)}${en.analyst.metrics[one]}`));
  const plan = { metric: name, period: periodIn(options), ...pick(options, ["against", "category", "product", "by"]) };
  await withApp(async (app) => {
    const result = await measureExactly(app, OPERATOR, plan, pick(options, CHOICE_NAMES), options.shop).catch((error) =>
      Promise.reject(error instanceof Refused ? new UserError(refusalText(en, error.refusal)) : error),
    );
    if (!options.json) {
      printParagraphs([...resultText(en, result, Infinity), componentLines(en, result)]);
      if (options.sql) console.log(`\n${result.sql.join(";\n\n")};`);
      return;
    }
    printJson(omit(result, options.sql ? ["blind"] : ["blind", "sql"]));
    for (const note of result.notes) console.error(noteText(en, note));
  });
}

async function define(app: Backend, given: Partial<Definitions>[]): Promise<void> {
  const chosen: Partial<Definitions> = Object.assign({}, ...given);
  for (const choice of CHOICE_NAMES) if (chosen[choice]) await redefine(app, OPERATOR, choice, pick(chosen, [choice]));
}

export async function ask(
  typed: string,
  options: Showing & { followUp?: boolean; define?: Partial<Definitions>[] },
): Promise<void> {
  const question = storable(typed).trim();
  if (question === "" || question.length > LONGEST_QUESTION)
    throw new UserError(`A question has from 1 to ${LONGEST_QUESTION} characters.`);
  const t = /[а-яё]{3}/i.test(question.replace(/[«"].*?[»"]/g, "")) ? MESSAGES.ru : en;
  await withApp(async (app) => {
    await define(app, options.define ?? []);
    const { meaning, outcome } = await askAndWait(app, OPERATOR, question, {
      followUp: options.followUp === true,
    });
    if (outcome.kind === "failed")
      throw new UserError(en.analyst.failures[outcome.cause].replace("/metrics", "otklik metric"));
    const plan = meaning?.kind === "metric" ? meaning.plan : undefined;
    const page = outcome.kind === "found" ? await pageOf(app, outcome.request, { limit: FIRST_ITEMS }) : undefined;
    if (options.json) return printJson({ ...outcome, plan, items: page?.items });

    const offers = "offers" in outcome ? outcome.offers.map((offer) => `• ${planText(t, offer)}`) : [];
    printParagraphs([
      ...outcomeText(t, outcome, plan, plan?.top ?? 50),
      ...(offers.length > 0 ? [[t.analyst.offer, ...offers]] : []),
      ...(page ? await itemParagraphs(app, t, page.items) : []),
    ]);
    if (outcome.kind === "choices") {
      const choices = outcome.open.map(
        ({ choice, options: all }) => `${kebabCase(choice)}=${all.map(({ option }) => option).join("|")}`,
      );
      console.error(`\nAsk again with --define ${choices.join(",")}`);
    }
    if (options.sql && outcome.kind === "answer")
      console.log(`\n${componentLines(t, outcome.result).join("\n")}\n\n${outcome.result.sql.join(";\n\n")};`);
    if (options.sql && outcome.kind === "table") print("", outcome.sql);
  });
}

export function definitions(
  chosen: Partial<Definitions>[] = [],
  { forget = [] }: { forget?: Choice[] },
): Promise<void> {
  return withApp(async (app) => {
    for (const choice of forget) await redefine(app, OPERATOR, choice, undefined);
    await define(app, chosen);
    const lines = definitionLines(
      en,
      await ownDefinitions(app, OPERATOR),
      Intl.DateTimeFormat().resolvedOptions().timeZone,
    );
    print(...lines.map((line, at) => `${kebabCase(CHOICE_NAMES[at] ?? "").padEnd(12)}${line}`));
  });
}
