import { createRoute, z } from "@hono/zod-openapi";
import type { Actor } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import { quoteEvaluation, startEvaluation } from "../../../app/evaluations/run-evaluations.ts";
import { storedSets } from "../../../app/evaluations/stored-runs.ts";
import { resolveModels } from "../../../app/models/manage-models.ts";
import { kindOf, MOST_MODELS, SCOPES, tasksIn } from "../../../domain/evals/scopes.ts";
import { fromRoubles } from "../../../domain/models/cost.ts";
import type { Messages } from "../../../wording/messages.ts";
import { money, moneySchema, roublesField } from "../budget/figures.ts";
import { describedRoutes, json, jsonBody, notFound, problem, problems, textsFor } from "../context.ts";
import { forAdmins, modelIds, refusedAs } from "./shared.ts";

const scope = z.enum(SCOPES).describe("`all` is every task but `verify`");
const wantedSchema = z.object({
  models: modelIds(MOST_MODELS),
  scope,
  set: z.int().min(1).optional().describe("A stored set's id. By default, the built-in set"),
});
const seen = z.int().min(0).describe("From the quote. It starts one evaluation, so a repeated request pays nothing");
const quoteSchema = z.object({
  calls: z.int(),
  estimate: moneySchema,
  cap: moneySchema.describe("The usual cap for this estimate"),
  set: z.object({ name: z.string(), version: z.string() }),
  seen,
});
const setsSchema = z.object({ items: z.array(z.object({ id: z.int(), name: z.string(), version: z.string() })) });

export type Wanted = z.infer<typeof wantedSchema>;
export type Quote = z.infer<typeof quoteSchema>;
export type StoredSets = z.infer<typeof setsSchema>;

/** Choosing what to evaluate, and agreeing to its price. */
export function quoteRoutes(app: Backend) {
  const routes = describedRoutes();
  const common = forAdmins(app, "Evaluations");

  async function quoteOf(t: Messages, actor: Actor, { models: ids, scope, set: setId }: Wanted) {
    const kind = kindOf(scope);
    // A set of the other kind would quietly make it another evaluation.
    if (setId && !(await storedSets(app, actor, kind)).some(({ id }) => id === setId)) throw notFound();
    const models = await resolveModels(app, actor, ids).catch(refusedAs("unavailable", t.models.unavailable));
    return quoteEvaluation(app, actor, models, { kind, setId, tasks: tasksIn(scope) }).catch(
      refusedAs("no_cases", t.evals.chat.noCases),
    );
  }

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/evaluation-sets", operationId: "listEvaluationSets", ...common },
      summary: "Your own sets that fit a scope, the last used first",
      request: { query: z.object({ scope }) },
      responses: { 200: json(setsSchema, "The sets"), ...problems() },
    }),
    async (context) => {
      const sets = await storedSets(app, context.var.actor, kindOf(context.req.valid("query").scope));
      return context.json({ items: sets.map(({ id, name, version }) => ({ id, name, version })) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/evaluation-quotes", operationId: "quoteEvaluation", ...common },
      summary: "What an evaluation would cost. No model is called",
      request: { body: jsonBody(wantedSchema) },
      responses: { 200: json(quoteSchema, "The quote"), ...problems(404, 413, 415, 422) },
    }),
    async (context) => {
      const t = textsFor(context);
      const { plan, estimate, cap, lastTrial } = await quoteOf(t, context.var.actor, context.req.valid("json"));
      const { name = "", version = "" } = plan.runs[0]?.set ?? {};
      const price = { calls: plan.calls.length, estimate: money(t, estimate), cap: money(t, cap) };
      return context.json({ ...price, set: { name, version }, seen: lastTrial }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/evaluations", operationId: "startEvaluation", ...common },
      summary: "Start a quoted evaluation",
      request: { body: jsonBody(wantedSchema.extend({ cap: roublesField.describe("The most to spend"), seen })) },
      responses: { 200: json(z.object({ id: z.int() }), "It has started"), ...problems(404, 409, 413, 415, 422) },
    }),
    async (context) => {
      const [{ actor }, t] = [context.var, textsFor(context)];
      const { cap, seen: lastTrial, ...wanted } = context.req.valid("json");
      const quote = await quoteOf(t, actor, wanted);
      const started = await startEvaluation(app, actor, { ...quote, cap: fromRoubles(cap), lastTrial });
      if (!started) throw problem(409, "started", t.models.api.startedSince);
      return context.json({ id: started.trialId }, 200);
    },
  );
  return routes;
}
