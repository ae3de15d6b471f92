import { kebabCase, omit, pick } from "es-toolkit";
import { defaultWorkspaceId } from "../../app/access/workspaces.ts";
import { answerAsk, askerDataOf, openAsk } from "../../app/analytics/analyst/asks.ts";
import { forgetDefinition, listDefinitions, saveDefinitions } from "../../app/analytics/analyst/definitions.ts";
import { Measurement } from "../../app/analytics/metrics/measure.ts";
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
import { print, printJson } from "../output.ts";

const { en } = MESSAGES;

function printParagraphs(paragraphs: string[][]): void {
  print(...paragraphs.flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines)));
}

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
  await withApp(async ({ db }) => {
    const all = await askerDataOf(db, { workspaceId: await defaultWorkspaceId(db), personId: null });
    // A script names its shop exactly, where a person in the chat may name a part.
    const chosen = options.shop?.map((wanted) => {
      const found = all.shops.find((shop) => shop.name.toLowerCase() === wanted.trim().toLowerCase());
      if (!found) throw new UserError(`There is no shop called "${wanted}". \`otklik shop list\` shows them.`);
      return found;
    });
    const askerData = { ...all, shops: all.shops.filter((shop) => chosen?.includes(shop) ?? true) };
    const result = await Measurement.of(askerData, plan)
      .then((measurement) => measurement.result(pick(options, CHOICE_NAMES)))
      .catch((error) =>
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

export async function ask(
  typed: string,
  options: Showing & { followUp?: boolean; define?: Partial<Definitions>[] },
): Promise<void> {
  const question = storable(typed).trim();
  if (question === "" || question.length > LONGEST_QUESTION)
    throw new UserError(`A question has from 1 to ${LONGEST_QUESTION} characters.`);
  const t = /[а-яё]{3}/i.test(question.replace(/[«"].*?[»"]/g, "")) ? MESSAGES.ru : en;
  await withApp(async (app) => {
    const asker = { workspaceId: await defaultWorkspaceId(app.db), personId: null };
    await saveDefinitions(app.db, asker.workspaceId, Object.assign({}, ...(options.define ?? [])), null);
    const { meaning, outcome } = await answerAsk(app, await openAsk(app.db, asker, question), {
      followUp: options.followUp === true,
    });
    if (outcome.kind === "failed")
      throw new UserError(en.analyst.failures[outcome.cause].replace("/metrics", "otklik metric"));
    const plan = meaning?.kind === "metric" ? meaning.plan : undefined;
    if (options.json) return printJson({ ...outcome, plan });

    const offers = "offers" in outcome ? outcome.offers.map((offer) => `• ${planText(t, offer)}`) : [];
    printParagraphs([
      ...outcomeText(t, outcome, plan, plan?.top ?? 50),
      ...(offers.length > 0 ? [[t.analyst.offer, ...offers]] : []),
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
  return withApp(async ({ db }) => {
    const workspaceId = await defaultWorkspaceId(db);
    for (const choice of forget) await forgetDefinition(db, workspaceId, choice);
    await saveDefinitions(db, workspaceId, Object.assign({}, ...chosen), null);
    const lines = definitionLines(
      en,
      await listDefinitions(db, workspaceId),
      Intl.DateTimeFormat().resolvedOptions().timeZone,
    );
    print(...lines.map((line, at) => `${kebabCase(CHOICE_NAMES[at] ?? "").padEnd(12)}${line}`));
  });
}
