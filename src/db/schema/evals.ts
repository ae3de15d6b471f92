import { jsonb, pgTable, real, text, unique } from "drizzle-orm/pg-core";
import type { RunKind, Scores } from "../../domain/evals/scores.ts";
import type { SetContent } from "../../domain/evals/sets.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { trials } from "./trials.ts";

/** Each version of each set that has been run, so that a report never depends on a file. */
export const evalSets = pgTable(
  "eval_sets",
  {
    id: serialId(),
    name: text().notNull(),
    /** A hash of the content. */
    version: text().notNull(),
    content: jsonb().$type<SetContent>().notNull(),
    usedAt: moment().notNull().defaultNow(),
  },
  (table) => [unique("eval_sets_version").on(table.name, table.version)],
);

/** One model's part in a trial, scored by one version of a set. */
export const evalRuns = pgTable("eval_runs", {
  id: serialId(),
  kind: text().$type<RunKind>().notNull(),
  trialId: wholeNumber()
    .notNull()
    .references(() => trials.id),
  model: text().notNull(),
  setId: wholeNumber()
    .notNull()
    .references(() => evalSets.id),
  /** The version of each task's prompt. */
  prompts: jsonb().$type<Record<string, string>>().notNull(),
  /** The run whose answers this one scores again, or judges. */
  basedOn: wholeNumber(),
  /** Worked out from the stored answers whenever the trial stops. */
  scores: jsonb().$type<Scores>().notNull().default({}),
  createdAt: createdAt(),
});
export type EvalRun = typeof evalRuns.$inferSelect;

/** Answers handed out under a code, and the style scores that came back. */
export const blindScores = pgTable(
  "blind_scores",
  {
    code: text().primaryKey(),
    runId: wholeNumber()
      .notNull()
      .references(() => evalRuns.id),
    caseId: text().notNull(),
    score: real(),
  },
  (table) => [unique("blind_scores_answer").on(table.runId, table.caseId)],
);
