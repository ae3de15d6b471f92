import { basename } from "node:path";
import { createRoute, z } from "@hono/zod-openapi";
import type { Actor } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import { compareRuns } from "../../../app/evaluations/comparisons.ts";
import { runsReport } from "../../../app/evaluations/stored-runs.ts";
import { SCORED_TASKS } from "../../../domain/evals/sets.ts";
import { reportFile, reportSections } from "../../../wording/evaluation-pages.ts";
import type { Messages } from "../../../wording/messages.ts";
import { comparisonLines } from "../../../wording/models.ts";
import { byId, describedRoutes, idInUrl, json, problem, problems, textsFor } from "../context.ts";
import { fileOf, fileQuery, sendFile } from "../downloads.ts";
import { findEvaluation } from "./evaluations.ts";
import { asComparison, asModel, comparisonSchema, forAdmins, modelSchema, refusedAs } from "./shared.ts";

const task = z.enum(SCORED_TASKS);
const lines = z.array(z.string());

const blockSchema = z.union([
  z.object({ text: z.string() }),
  z.object({ list: lines }),
  z.object({ head: lines, rows: z.array(lines) }),
  z.object({ charts: z.array(z.object({ title: z.string(), svg: z.string() })) }),
  z.object({ folded: z.string(), entries: z.array(lines) }),
]);
const reportSchema = z.object({
  simulated: z.boolean().describe("A stand-in gave the answers, which say nothing of a real model"),
  recommended: z.array(z.object({ task, models: z.array(modelSchema).describe("The primary first, or none") })),
  sections: z.array(z.object({ title: z.string(), blocks: z.array(blockSchema) })),
});
const comparedSchema = z.object({
  comparison: comparisonSchema,
  details: lines,
  worse: lines.describe("The cases in which A did worse"),
  better: lines,
  unpaired: z.int().describe("Cases left out, as only one run has answered them"),
  needed: z.object({ difference: z.number(), cases: z.number() }).describe("To tell this difference from none"),
});

export type ReportBlock = z.infer<typeof blockSchema>;
export type EvaluationReport = z.infer<typeof reportSchema>;
export type ComparedRuns = z.infer<typeof comparedSchema>;

/** What evaluations have found. */
export function findingRoutes(app: Backend) {
  const routes = describedRoutes();
  const common = forAdmins(app, "Evaluations");

  async function reportOf(t: Messages, actor: Actor, id: number) {
    const { state, runIds } = await findEvaluation(app, actor, id);
    // Runs are scored when they stop, so until then the recommendation would not match the tables.
    if (state === "running") throw problem(409, "running", t.models.api.stillRunning);
    return runsReport(app, actor, runIds);
  }

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/evaluations/{id}/report", operationId: "getEvaluationReport", ...common },
      summary: "The report of an evaluation that has ended",
      request: { params: byId },
      responses: { 200: json(reportSchema, "The report"), ...problems(404, 409, 422) },
    }),
    async (context) => {
      const t = textsFor(context);
      const report = await reportOf(t, context.var.actor, context.req.valid("param").id);
      const advice = report.kind === "judge" ? [] : report.recommended;
      const recommended = advice.map(({ task, chain }) => ({ task, models: chain.map(asModel) }));
      return context.json({ simulated: report.simulated, recommended, sections: await reportSections(t, report) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/evaluations/{id}/file", operationId: "downloadEvaluationReport", ...common },
      summary: "The same as one HTML file",
      request: { params: byId, query: fileQuery.pick({ language: true }) },
      responses: { 200: fileOf("html"), ...problems(404, 409, 422) },
    }),
    async (context) => {
      const [{ id }, { language }] = [context.req.valid("param"), context.req.valid("query")];
      const t = textsFor(context, language);
      const { name, bytes } = await reportFile(t, id, await reportOf(t, context.var.actor, id));
      return sendFile(basename(name, ".html"), "html", bytes);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/evaluation-comparison", operationId: "compareEvaluationRuns", ...common },
      summary: "Run A against run B, on the cases of one set that both answered",
      request: { query: z.object({ a: idInUrl, b: idInUrl, task: task.optional() }) },
      responses: { 200: json(comparedSchema, "The paired comparison"), ...problems(422) },
    }),
    async (context) => {
      const [t, { a, b, task }] = [textsFor(context), context.req.valid("query")];
      const compared = await compareRuns(app, context.var.actor, a, b, { task, style: false }).catch(
        refusedAs("incomparable", t.models.api.incomparable),
      );
      const { worse, better, unpaired, needed } = compared;
      const details = comparisonLines(t, compared);
      return context.json({ comparison: asComparison(compared), details, worse, better, unpaired, needed }, 200);
    },
  );
  return routes;
}
