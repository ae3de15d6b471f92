import { z } from "@hono/zod-openapi";
import type { Ask } from "../../../app/analytics/analyst/asks.ts";
import { planIn, reshapingsOf } from "../../../domain/analyst/next-steps.ts";
import type { Outcome } from "../../../domain/analyst/outcome.ts";
import { CHOICE_NAMES } from "../../../domain/metrics/choices.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { offerText, optionText } from "../../../wording/analyst-answers.ts";
import { outcomeDisplay } from "../../../wording/analyst-display.ts";
import { planText } from "../../../wording/figures.ts";
import type { PageMessages } from "../../../wording/page-messages.ts";
import { notFound } from "../context.ts";
import { chartSchema } from "../reports/parts.ts";

const lines = z.array(z.string());

export const displaySchema = z.object({
  title: z.string().describe("The metric's name, or empty"),
  value: z.number().nullable().describe("Money is in roubles, and a share is a fraction"),
  figure: z.string().nullable().describe("The value in words. Null where no metric was calculated"),
  scope: lines.describe("The days, shops and filters"),
  text: lines.describe("Paragraphs: a comparison, a question back, or why there is no figure"),
  warnings: lines.describe("What a reader must know before trusting the figure"),
  method: lines.describe("The definitions used, and how far the data is complete"),
  chart: chartSchema.nullable(),
  table: z
    .object({ columns: lines, rows: z.array(lines), more: z.boolean().describe("Rows were left out") })
    .nullable(),
  components: z.array(z.object({ period: z.string(), lines })),
  sql: z.string().nullable(),
});

const KINDS = [
  ...["answer", "table", "choices", "clarify", "found", "studied"],
  ...["refused", "declined", "not_searched", "failed"],
] as const satisfies Outcome["kind"][];

export const answerSchema = displaySchema
  .extend({
    id: z.int(),
    kind: z.enum(KINDS).describe("A `table` is unverified, since a model wrote its query"),
    question: z.string().describe("As it was asked, or the metric that was picked"),
    asked_at: z.iso.datetime(),
    choices: z
      .array(
        z.object({
          choice: z.enum(CHOICE_NAMES),
          title: z.string(),
          options: z.array(z.object({ option: z.string(), label: z.string() })),
        }),
      )
      .describe("The definitions that must be settled first"),
    offers: lines.describe("Near questions, which need no model"),
  })
  .openapi("AnalystAnswer");
export type Answer = z.infer<typeof answerSchema>;

/** The plans that an answer leads on to. */
export function offersUnder(t: PageMessages, ask: Ask): { label: string; plan: MetricPlan }[] {
  const [{ outcome }, plan] = [ask, planIn(ask)];
  if (outcome && "offers" in outcome)
    return outcome.offers.map((offer) => ({ label: offerText(t, outcome, offer, plan), plan: offer }));
  if (outcome?.kind !== "answer" || !plan) return [];
  const { breakdowns, comparisons } = reshapingsOf(plan, outcome.result);
  return [
    ...breakdowns.map((by) => ({ label: t.analyst.breakdowns[by], plan: { ...plan, by } })),
    ...comparisons.map((against) => ({ label: t.analyst.periods[against], plan: { ...plan, against } })),
  ];
}

export function asAnswer(t: PageMessages, ask: Ask): Answer {
  const [{ id, outcome }, plan] = [ask, planIn(ask)];
  if (!outcome) throw notFound();
  const choices =
    outcome.kind === "choices" && plan
      ? outcome.open.map(({ choice, options }) => ({
          choice,
          title: t.analyst.choices[choice],
          options: options.map((one) => ({ option: one.option, label: optionText(t, plan, one) })),
        }))
      : [];
  return {
    ...{ id, kind: outcome.kind, asked_at: ask.createdAt.toISOString(), choices },
    question: ask.question || (plan ? planText(t, plan) : ""),
    ...outcomeDisplay(t, outcome, plan),
    offers: offersUnder(t, ask).map(({ label }) => label),
  };
}
