import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import { pause, pauseView, resume } from "../../../app/replies/publishing/pause.ts";
import { OUTDATED } from "../../../app/seen.ts";
import { describedRoutes, idInUrl, json, jsonBody, outdated, problem, problems, textsFor } from "../context.ts";
import { DONE, operations, seen } from "./common.ts";

const query = z.object({ shop: idInUrl.optional().describe("A shop's id. By default, all of the person's") });
const recall = z.boolean().describe("Return the approved replies to the queue, in place of sending them");

const pauseSchema = z
  .object({
    shops: z.array(z.string()).describe("The names of those that are paused"),
    may_resume: z.boolean().describe("A manager ends only their own pause"),
    ready: z.int().describe("The approved replies that resuming would send"),
    seen: z.string(),
  })
  .openapi("Pause");

export type Pause = z.infer<typeof pauseSchema>;

export function pauseRoutes(app: Backend) {
  const routes = describedRoutes();
  const deciders = operations(app, "decide");

  routes.openapi(
    createRoute({
      ...deciders("get", "/pause", "getPause", "Where publishing is stopped"),
      request: { query },
      responses: { 200: json(pauseSchema, "The pause"), ...problems(404) },
    }),
    async (context) => {
      const view = await pauseView(app, context.var.actor, context.req.valid("query").shop);
      return context.json({ shops: view.shops, may_resume: view.mayResume, ready: view.ready, seen: view.seen }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...deciders("post", "/pause", "pausePublishing", "Stop publishing. Once this answers, no further send begins"),
      request: { query },
      responses: { ...DONE, ...problems(404) },
    }),
    async (context) => {
      await pause(app, context.var.actor, context.req.valid("query").shop);
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...deciders("post", "/resume", "resumePublishing", "End the pause that was read"),
      request: { query, body: jsonBody(z.object({ recall, seen })) },
      responses: { ...DONE, ...problems(404, 409) },
    }),
    async (context) => {
      const body = context.req.valid("json");
      const outcome = await resume(app, context.var.actor, body.recall, body.seen, context.req.valid("query").shop);
      if (outcome === OUTDATED) throw outdated(context);
      if (outcome === "nothing_theirs") throw problem(409, outcome, textsFor(context).pause.nothingToResume);
      return context.body(null, 204);
    },
  );
  return routes;
}
