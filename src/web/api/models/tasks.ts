import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { currentMember } from "../../../app/access/members.ts";
import type { Backend } from "../../../app/app.ts";
import { loadSwitchboard } from "../../../app/evaluations/switchboard.ts";
import { routeHistory, setRoute, undoRoute } from "../../../app/models/switch-routes.ts";
import { LONGEST_CHAIN, TASKS } from "../../../domain/models/routing.ts";
import { describedRoutes, json, jsonBody, outdated, problem, problems, textsFor } from "../context.ts";
import { forAdmins, modelIds, refusedAs } from "./shared.ts";
import { asChange, asPreview, asTask, changeSchema, previewSchema, taskField, taskSchema } from "./task.ts";

const params = z.object({ task: taskField });
const models = modelIds(LONGEST_CHAIN);
const seen = z.int().min(0).describe("The id of the task's last change when you looked, or 0");
const changed = { 200: json(changeSchema, "It holds in all workers"), ...problems(409, 413, 415, 422) };

async function changeOf(context: Context, switching: ReturnType<typeof setRoute>) {
  const words = textsFor(context).models;
  const outcome = await switching.catch(refusedAs("unavailable", words.unavailable));
  if (outcome === "stale") throw outdated(context, words.stale);
  if (typeof outcome === "string") throw problem(422, outcome, words[outcome]);
  return asChange(outcome);
}

/** Each task's chain, and switching it. */
export function taskRoutes(app: Backend) {
  const routes = describedRoutes();
  const common = forAdmins(app, "Models");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/models/tasks", operationId: "listModelTasks", ...common },
      summary: "Each task's models, with their health and scores",
      responses: { 200: json(z.object({ items: z.array(taskSchema) }), "Every task"), ...problems() },
    }),
    async (context) => {
      const { actor } = context.var;
      const [board, { timeZone }] = await Promise.all([loadSwitchboard(app, actor), currentMember(app, actor)]);
      const standings = await Promise.all(TASKS.map(board.task));
      return context.json({ items: standings.map((one) => asTask(textsFor(context), one, timeZone)) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/models/tasks/{task}/preview", operationId: "previewSwitch", ...common },
      summary: "What another chain would change. Nothing is switched",
      request: { params, body: jsonBody(z.object({ models })) },
      responses: { 200: json(previewSchema, "The comparisons and warnings"), ...problems(413, 415, 422) },
    }),
    async (context) => {
      const [{ actor }, { task }, t] = [context.var, context.req.valid("param"), textsFor(context)];
      const { models: chain } = context.req.valid("json");
      // Read first, so that a change made meanwhile makes the preview stale.
      const [last] = await routeHistory(app, actor, task, 1);
      const { catalogue, preview } = await loadSwitchboard(app, actor);
      if (!chain.every((model) => catalogue.some(({ id }) => id === model))) {
        throw problem(422, "unavailable", t.models.unavailable);
      }
      return context.json(asPreview(t, preview(task, chain), last?.id ?? 0), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/models/tasks/{task}", operationId: "switchModels", ...common },
      summary: "Set a task's chain, the primary first",
      request: { params, body: jsonBody(z.object({ models, seen })) },
      responses: changed,
    }),
    async (context) => {
      const [{ task }, body] = [context.req.valid("param"), context.req.valid("json")];
      const switching = setRoute(app, context.var.actor, task, body.models, body.seen);
      return context.json(await changeOf(context, switching), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/models/tasks/{task}/undo", operationId: "undoSwitch", ...common },
      summary: "Take back a task's last change",
      request: { params, body: jsonBody(z.object({ seen })) },
      responses: changed,
    }),
    async (context) => {
      const [{ task }, body] = [context.req.valid("param"), context.req.valid("json")];
      return context.json(await changeOf(context, undoRoute(app, context.var.actor, task, body.seen)), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/models/changes", operationId: "listModelChanges", ...common },
      summary: "The latest switches, the newest first",
      request: { query: z.object({ limit: z.coerce.number().int().min(1).max(200).default(20) }) },
      responses: { 200: json(z.object({ items: z.array(changeSchema) }), "The changes"), ...problems() },
    }),
    async (context) => {
      const changes = await routeHistory(app, context.var.actor, undefined, context.req.valid("query").limit);
      return context.json({ items: changes.map(asChange) }, 200);
    },
  );
  return routes;
}
