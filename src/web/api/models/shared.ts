import { z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import type { Comparison } from "../../../domain/evals/compare.ts";
import { rateOf, type Score } from "../../../domain/evals/scores.ts";
import { UserError } from "../../../domain/user-error.ts";
import type { Messages } from "../../../wording/messages.ts";
import { scoreText, shortName } from "../../../wording/models.ts";
import { problem } from "../context.ts";
import { needs } from "../roles.ts";

export const forAdmins = (app: Backend, tag: "Models" | "Evaluations") => ({
  tags: [tag],
  middleware: needs(app, "admin"),
});

/** OpenAPI 3.0 can't say that a reference may be null, so the schema is written out in place. */
export const orNull = <Shape extends z.ZodRawShape>({ shape }: z.ZodObject<Shape>) => z.object(shape).nullable();

export const modelIds = (most: number) =>
  z
    .array(z.string().min(1).max(300))
    .min(1)
    .max(most)
    .refine((ids) => new Set(ids).size === ids.length, "must not name a model twice")
    .describe("Ids from the catalogue");

/** For `catch`. A use case's own words are English, and point to the command line. */
export const refusedAs = (code: string, message: string) => (error: unknown) => {
  throw error instanceof UserError ? problem(422, code, message) : error;
};

export const modelSchema = z.object({ id: z.string(), name: z.string() }).openapi("ModelName");
export type ModelName = z.infer<typeof modelSchema>;

export const asModel = (id: string): ModelName => ({ id, name: shortName(id) });

export const scoreSchema = z
  .object({ rate: z.number().describe("From 0 to 1"), cases: z.int(), simulated: z.boolean(), text: z.string() })
  .openapi("Score");

export const asScore = (t: Messages, score: Score): z.infer<typeof scoreSchema> => ({
  rate: rateOf(score),
  cases: Object.keys(score.cases).length,
  simulated: score.simulated,
  text: scoreText(t, score),
});

export const comparisonSchema = z
  .object({
    cases: z.int(),
    a: z.number(),
    b: z.number(),
    difference: z.number().describe("A less B, with its 95% interval in `low` and `high`"),
    low: z.number(),
    high: z.number(),
    verdict: z.enum(["better", "worse", "indistinguishable"]),
    simulated: z.boolean(),
  })
  .openapi("Comparison");
export type ComparisonFigures = z.infer<typeof comparisonSchema>;

export function asComparison(compared: Comparison & { simulated: boolean }): ComparisonFigures {
  const { n: cases, a, b, difference, low, high, verdict, simulated } = compared;
  return { cases, a, b, difference, low, high, verdict, simulated };
}
