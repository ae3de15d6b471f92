import { createRoute, z } from "@hono/zod-openapi";
import { uniq } from "es-toolkit";
import type { Actor } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import {
  type Evaluation,
  evaluationProgress,
  resumeEvaluation,
  stopEvaluation,
} from "../../../app/evaluations/run-evaluations.ts";
import type { Run } from "../../../app/evaluations/runs.ts";
import { recentEvaluations } from "../../../app/evaluations/stored-runs.ts";
import { SCOPES } from "../../../domain/evals/scopes.ts";
import { fromRoubles } from "../../../domain/models/cost.ts";
import type { TrialState } from "../../../domain/trials.ts";
import { evals } from "../../../wording/en/evals.ts";
import { progressLines } from "../../../wording/evaluation-findings.ts";
import type { Messages } from "../../../wording/messages.ts";
import { money, moneySchema, roublesField } from "../budget/figures.ts";
import { byId, describedRoutes, idInUrl, json, jsonBody, notFound, problem, problems, textsFor } from "../context.ts";
import { pageOf } from "../item.ts";
import { asModel, asScore, forAdmins, modelSchema, orNull, scoreSchema } from "./shared.ts";

const FIELDS = {
  id: z.int(),
  state: z.enum(Object.keys(evals.chat.states) as TrialState[]),
  created_at: z.iso.datetime(),
  models: z.array(modelSchema),
};

const runSchema = z
  .object({
    id: z.int(),
    kind: z.enum(["cases", "checks", "judge"]),
    model: modelSchema,
    set: z.object({ name: z.string(), version: z.string() }),
    tasks: z.array(z.string()),
    scores: z.array(z.object({ scope: z.enum(SCOPES), score: scoreSchema })),
  })
  .openapi("EvaluationRun");
const listSchema = pageOf(z.object({ ...FIELDS, runs: z.array(runSchema) }));
const progressSchema = z
  .object({
    ...FIELDS,
    stopping: z.boolean(),
    planned: z.int(),
    answered: z.int(),
    spent: moneySchema,
    cap: moneySchema,
    cap_to_resume: orNull(moneySchema).describe("Should see it through, if it has ended early"),
    details: z.array(z.string()),
    run_ids: z.array(z.int()),
  })
  .openapi("Evaluation");

export type EvaluationRun = z.infer<typeof runSchema>;
export type Evaluations = z.infer<typeof listSchema>;
export type EvaluationProgress = z.infer<typeof progressSchema>;

function asRun(t: Messages, { id, kind, model, set, prompts, scores }: Run): EvaluationRun {
  return {
    ...{ id, kind, model: asModel(model), set: { name: set.name, version: set.version } },
    tasks: Object.keys(prompts).sort(),
    scores: SCOPES.flatMap((scope) => (scores[scope] ? { scope, score: asScore(t, scores[scope]) } : [])),
  };
}

function asProgress(t: Messages, trial: Evaluation): EvaluationProgress {
  const { id, state, planned, answered, capToResume } = trial;
  return {
    ...{ id, state, created_at: trial.createdAt.toISOString(), models: trial.models.map((one) => asModel(one.id)) },
    ...{ stopping: state === "running" && trial.stopAsked, planned, answered },
    ...{ spent: money(t, trial.spent), cap: money(t, trial.cap) },
    cap_to_resume: capToResume === undefined ? null : money(t, capToResume),
    details: progressLines(t, trial),
    run_ids: trial.runIds,
  };
}

export async function findEvaluation(app: Backend, actor: Actor, id: number): Promise<Evaluation> {
  const trial = await evaluationProgress(app, actor, id);
  if (!trial) throw notFound();
  return trial;
}

/** Following evaluations, stopping them and going on. */
export function evaluationRoutes(app: Backend) {
  const routes = describedRoutes();
  const common = forAdmins(app, "Evaluations");
  const progress = json(progressSchema, "How it stands");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/evaluations", operationId: "listEvaluations", ...common },
      summary: "Evaluations with their runs, the newest first",
      request: { query: z.object({ limit: idInUrl.max(50).default(20), after: idInUrl.optional() }) },
      responses: { 200: json(listSchema, "A page"), ...problems() },
    }),
    async (context) => {
      const { limit, after } = context.req.valid("query");
      const found = await recentEvaluations(app, context.var.actor, limit + 1, after);
      const items = found.slice(0, limit).map(({ id, state, createdAt, runs }) => ({
        ...{ id, state, created_at: createdAt.toISOString() },
        models: uniq(runs.map(({ model }) => model)).map(asModel),
        runs: runs.map((run) => asRun(textsFor(context), run)),
      }));
      return context.json({ items, next: found.length > limit ? `${items.at(-1)?.id}` : null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/evaluations/{id}", operationId: "getEvaluation", ...common },
      summary: "An evaluation's progress",
      request: { params: byId },
      responses: { 200: progress, ...problems(404) },
    }),
    async (context) => {
      const trial = await findEvaluation(app, context.var.actor, context.req.valid("param").id);
      return context.json(asProgress(textsFor(context), trial), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/evaluations/{id}/stop", operationId: "stopEvaluation", ...common },
      summary: "Stop once the calls in flight are answered",
      request: { params: byId },
      responses: { 200: progress, ...problems(404) },
    }),
    async (context) => {
      const [{ actor }, { id }] = [context.var, context.req.valid("param")];
      await stopEvaluation(app, actor, id);
      return context.json(asProgress(textsFor(context), await findEvaluation(app, actor, id)), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/evaluations/{id}/resume", operationId: "resumeEvaluation", ...common },
      summary: "Ask only the calls that have no answer",
      request: { params: byId, body: jsonBody(z.object({ cap: roublesField.describe("The most to spend in all") })) },
      responses: { 200: progress, ...problems(404, 409, 413, 415) },
    }),
    async (context) => {
      const [{ actor }, { id }, t] = [context.var, context.req.valid("param"), textsFor(context)];
      const resumed = await resumeEvaluation(app, actor, id, fromRoubles(context.req.valid("json").cap));
      const trial = await findEvaluation(app, actor, id);
      if (!resumed) throw problem(409, "not_stopped", t.models.api.notStopped);
      return context.json(asProgress(t, trial), 200);
    },
  );
  return routes;
}
