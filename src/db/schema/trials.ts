import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, smallint, text, uuid } from "drizzle-orm/pg-core";
import type { ModelRequest, Outcome } from "../../domain/models/calls.ts";
import type { Model } from "../../domain/models/catalogue.ts";
import type { Citation } from "../../domain/studies/terms.ts";
import type { Halts, TrialKind, TrialState } from "../../domain/trials.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { workspaces } from "./shops.ts";

/** A frozen plan of pinned calls. Money is in nanoroubles. */
export const trials = pgTable(
  "trials",
  {
    id: serialId(),
    kind: text().$type<TrialKind>().notNull(),
    /** Whose budget pays; null for the installation. */
    workspaceId: wholeNumber().references(() => workspaces.id, { onDelete: "cascade" }),
    /** Who waits for it in Telegram. Workers run only these; a command runs its own. */
    askedBy: wholeNumber(),
    /** With their prices and options as they were. */
    models: jsonb().$type<Model[]>().notNull(),
    estimate: wholeNumber().notNull(),
    cap: wholeNumber().notNull(),
    state: text().$type<TrialState>().notNull().default("running"),
    /** The models that could not go on, and why. */
    halts: jsonb().$type<Halts>().notNull().default({}),
    /** How many times it has been resumed. */
    resumes: integer().notNull().default(0),
    stopAsked: boolean().notNull().default(false),
    /** Who holds the lease: one process at a time runs a trial. */
    runner: uuid(),
    leaseUntil: moment(),
    createdAt: createdAt(),
  },
  (table) => [index("trials_running").on(table.id).where(sql`state = 'running'`)],
);

/** One planned call, and its answer once it has one. An answer is written once. */
export const trialCalls = pgTable(
  "trial_calls",
  {
    trialId: wholeNumber()
      .notNull()
      .references(() => trials.id, { onDelete: "cascade" }),
    /** A hash of the plan, the system or model, the task, the subject and the repetition. */
    key: text().notNull(),
    position: integer().notNull(),
    model: text().notNull(),
    /** In a study. */
    system: text(),
    task: text().notNull(),
    /** What is asked about, such as a case's id. */
    subject: text().notNull(),
    repetition: smallint().notNull(),
    request: jsonb().$type<ModelRequest>().notNull(),
    /** The length of the request's messages. */
    characters: integer().notNull(),
    /** The most that unbilled tries may have cost: those that timed out, were cut off by a crash, or are in flight. */
    unbilled: wholeNumber().notNull().default(0),
    /** The total cost of all tries. */
    cost: wholeNumber().notNull().default(0),
    /** Null until the model has answered, well or badly. */
    outcome: text().$type<Outcome>(),
    text: text(),
    /** A study's request as it went over the wire. */
    sent: text(),
    response: text(),
    answeredBy: text(),
    citations: jsonb().$type<Citation[]>(),
    inputTokens: integer(),
    outputTokens: integer(),
    latencyMs: integer(),
    simulated: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.trialId, table.key] })],
);
export type Trial = typeof trials.$inferSelect;
