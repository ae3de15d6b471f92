import { createRoute, z } from "@hono/zod-openapi";
import { askNow, calculateAsk, listAsks } from "../../../app/analytics/analyst/asking.ts";
import { settleChoices } from "../../../app/analytics/analyst/definitions.ts";
import type { Backend } from "../../../app/app.ts";
import { OUTDATED } from "../../../app/seen.ts";
import { planIn } from "../../../domain/analyst/next-steps.ts";
import { LONGEST_QUESTION } from "../../../domain/analyst/outcome.ts";
import { CHOICE_NAMES, definitionOf } from "../../../domain/metrics/choices.ts";
import { storable } from "../../../domain/text/storable.ts";
import { byId, describedRoutes, idInUrl, json, jsonBody, notFound, outdated, problems, textsFor } from "../context.ts";
import { pageOf } from "../item.ts";
import { answerSchema, offersUnder } from "./answer.ts";
import { answerOf, ownAsk, tags } from "./handling.ts";

const answersSchema = pageOf(answerSchema);
export type Answers = z.infer<typeof answersSchema>;

const listQuery = z.object({ limit: z.coerce.number().int().min(1).max(20).default(5), after: idInUrl.optional() });

const questionSchema = z.object({
  question: z.string().transform(storable).pipe(z.string().trim().min(1).max(LONGEST_QUESTION)),
  follow_up: z.boolean().default(true).describe("It may continue the person's last question of the past two hours"),
});

const chosenSchema = z.object({
  chosen: z
    .array(z.object({ choice: z.enum(CHOICE_NAMES), option: z.string().max(40) }))
    .min(1)
    .max(CHOICE_NAMES.length),
});

const settledSchema = z.object({
  answer: answerSchema,
  outdated: z.boolean().describe("A colleague had settled one otherwise, so nothing was saved and theirs was used"),
});
export type Settled = z.infer<typeof settledSchema>;

export function askRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/analyst/asks", tags, operationId: "listAsks" },
      summary: "The person's own questions and their answers, the newest first",
      request: { query: listQuery },
      responses: { 200: json(answersSchema, "A page"), ...problems() },
    }),
    async (context) => {
      const { limit, after } = context.req.valid("query");
      const asks = await listAsks(app, context.var.actor, limit + 1, after);
      const items = asks.slice(0, limit).map((ask) => answerOf(context, ask));
      return context.json({ items, next: asks.length > limit ? `${items.at(-1)?.id}` : null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/analyst/asks", tags, operationId: "askAnalyst" },
      summary: "Ask in plain words, and wait for the answer. It costs a call to a model",
      request: { body: jsonBody(questionSchema) },
      responses: { 200: json(answerSchema, "The answer"), ...problems(404, 413, 415) },
    }),
    async (context) => {
      const { question, follow_up: followUp } = context.req.valid("json");
      return context.json(answerOf(context, await askNow(app, context.var.actor, question, { followUp })), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/analyst/asks/{id}/choices", tags, operationId: "settleChoices" },
      summary: "Save some of an answer's open choices for the whole workspace, and calculate it again",
      request: { params: byId, body: jsonBody(chosenSchema) },
      responses: {
        200: json(settledSchema, "The answer, or the choices that are left"),
        ...problems(404, 409, 413, 415),
      },
    }),
    async (context) => {
      const { actor } = context.var;
      const ask = await ownAsk(app, context, context.req.valid("param").id);
      const [plan, open] = [planIn(ask), ask.outcome?.kind === "choices" ? ask.outcome.open : []];
      const chosen = context.req.valid("json").chosen.map(({ choice, option }) => {
        const isOffered = open.some((one) => one.choice === choice && one.options.some((its) => its.option === option));
        return isOffered && definitionOf(choice, option);
      });
      if (!plan || !chosen.every(Boolean)) throw outdated(context, textsFor(context).pages.notOffered);
      const overruled = (await settleChoices(app, actor, Object.assign({}, ...chosen))) === OUTDATED;
      return context.json(
        { answer: answerOf(context, await calculateAsk(app, actor, plan, ask.id)), outdated: overruled },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/analyst/asks/{id}/offers", tags, operationId: "takeOffer" },
      summary: "Calculate one of an answer's offers, as a new answer",
      request: {
        params: byId,
        body: jsonBody(z.object({ offer: z.int().min(0).describe("Its place in `offers`, from 0") })),
      },
      responses: { 200: json(answerSchema, "The new answer"), ...problems(404, 413, 415) },
    }),
    async (context) => {
      const ask = await ownAsk(app, context, context.req.valid("param").id);
      const offer = offersUnder(textsFor(context), ask)[context.req.valid("json").offer];
      if (!offer) throw notFound();
      return context.json(answerOf(context, await calculateAsk(app, context.var.actor, offer.plan)), 200);
    },
  );
  return routes;
}
