import { z } from "@hono/zod-openapi";
import { isEqual } from "es-toolkit";
import type { Preview, TaskStanding } from "../../../app/evaluations/switchboard.ts";
import type { RouteChange } from "../../../app/models/routes.ts";
import { isNote, type Warning } from "../../../domain/evals/evidence.ts";
import { HEALTHS, healthOf } from "../../../domain/models/health.ts";
import { TASKS } from "../../../domain/models/routing.ts";
import type { Messages } from "../../../wording/messages.ts";
import { adviceText, figuresOfChange, standingLines, warningText } from "../../../wording/models.ts";
import { asComparison, asModel, asScore, comparisonSchema, modelSchema, orNull, scoreSchema } from "./shared.ts";

export const taskField = z.enum(TASKS);
const chainSchema = z.array(modelSchema);
const warningsSchema = z.array(
  z.object({ kind: z.string(), note: z.boolean().describe("Only worth knowing"), text: z.string() }),
);

export const changeSchema = z
  .object({
    id: z.int(),
    task: taskField,
    at: z.iso.datetime(),
    by: z.string().nullable().describe("Null for the command line"),
    before: chainSchema,
    after: chainSchema,
    undo: z.boolean(),
  })
  .openapi("ModelChange");

export const taskSchema = z
  .object({
    task: taskField,
    chain: z
      .array(
        z.object({
          ...modelSchema.shape,
          health: z.enum(HEALTHS).describe("Over the past day"),
          score: orNull(scoreSchema).describe("The latest, with today's prompt"),
          details: z.array(z.string()),
        }),
      )
      .describe("The primary first"),
    left_out: z.array(z.string()).describe("Why each stored model that is not called is not"),
    fallback_answers: z.int().describe("In the past day"),
    warnings: warningsSchema,
    recommended: z.object({ models: z.array(z.string()), in_use: z.boolean(), text: z.string() }).nullable(),
    last_change: orNull(changeSchema),
  })
  .openapi("ModelTask");

export const previewSchema = z.object({
  seen: z.int().describe("Send it with the switch, which is refused if the task has been changed since"),
  before: chainSchema,
  after: chainSchema,
  changes: z.array(
    z.object({
      model: modelSchema,
      against: modelSchema,
      comparison: orNull(comparisonSchema),
      details: z.array(z.string()),
    }),
  ),
  uncompared: z.array(z.string()).describe("Evaluate these to get the comparisons that are missing"),
  warnings: warningsSchema,
});

export type ModelChange = z.infer<typeof changeSchema>;
export type ModelTask = z.infer<typeof taskSchema>;
export type SwitchPreview = z.infer<typeof previewSchema>;

const asWarnings = (t: Messages, warnings: Warning[]) =>
  warnings.map((warning) => ({ kind: warning.kind, note: isNote(warning), text: warningText(t, warning) }));

export function asChange({ id, task, createdAt, byName, before, after, undoes }: RouteChange): ModelChange {
  return {
    ...{ id, task, at: createdAt.toISOString(), by: byName },
    ...{ before: before.map(asModel), after: after.map(asModel), undo: undoes !== null },
  };
}

export function asTask(t: Messages, standing: TaskStanding, timeZone: string): ModelTask {
  const { task, chain, leftOut, fallbacks, warnings, recommended, lastChange } = standing;
  const ids = chain.map(({ model }) => model);
  return {
    task,
    chain: chain.map((one) => ({
      ...asModel(one.model),
      health: healthOf(one),
      score: one.tested ? asScore(t, one.tested.score) : null,
      details: standingLines(t, one, timeZone),
    })),
    left_out: leftOut.map(({ model, obstacle }) => t.models.leftOut(model, t.models.obstacles[obstacle ?? "no_key"])),
    fallback_answers: fallbacks,
    warnings: asWarnings(t, warnings),
    recommended: recommended
      ? { models: recommended.chain, in_use: isEqual(recommended.chain, ids), text: adviceText(t, recommended) }
      : null,
    last_change: lastChange ? asChange(lastChange) : null,
  };
}

export function asPreview(t: Messages, preview: Preview, seen: number): SwitchPreview {
  return {
    seen,
    before: preview.before.map(asModel),
    after: preview.after.map(asModel),
    changes: preview.changes.map((change) => ({
      model: asModel(change.model),
      against: asModel(change.against),
      comparison: change.comparison ? asComparison(change.comparison) : null,
      details: figuresOfChange(t, change),
    })),
    uncompared: preview.uncompared,
    warnings: asWarnings(t, preview.warnings),
  };
}
