import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, smallint, text } from "drizzle-orm/pg-core";
import type { Purpose } from "../../domain/models/budget.ts";
import type { ModelOptions, Price, ProviderName } from "../../domain/models/catalogue.ts";
import type { Task } from "../../domain/models/routing.ts";
import { cases } from "./cases.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { replies } from "./replies.ts";
import { shops, workspaceId, workspaces } from "./shops.ts";

export const modelRoutes = pgTable("model_routes", {
  task: text().$type<Task>().primaryKey(),
  models: jsonb().$type<string[]>().notNull(),
});

/** Every change of a route. An undoing is a change too. */
export const routeChanges = pgTable("route_changes", {
  id: serialId(),
  task: text().$type<Task>().notNull(),
  before: jsonb().$type<string[]>().notNull(),
  after: jsonb().$type<string[]>().notNull(),
  /** The admin's name and Telegram id, or null for the command line. */
  byName: text(),
  byId: wholeNumber(),
  undoes: wholeNumber(),
  createdAt: createdAt(),
});

/** The catalogue: what providers list, and what admins have set. Rows are never deleted. */
export const models = pgTable("models", {
  /** Stands for the id in a button, which has no room for it. */
  key: serialId(),
  id: text().notNull().unique(),
  provider: text().$type<ProviderName>().notNull(),
  name: text().notNull(),
  price: jsonb().$type<Price>(),
  foreign: boolean().notNull(),
  reasons: boolean().notNull(),
  options: jsonb().$type<ModelOptions>().notNull().default({}),
  vanishedAt: moment(),
  createdAt: createdAt(),
});

export const catalogueSyncs = pgTable("catalogue_syncs", {
  provider: text().$type<ProviderName>().primaryKey(),
  dueAt: moment().notNull(),
  /** When it last gave a list. */
  listedAt: moment(),
});

/** The ledger. A row is written before its call, so one that stays `started` was cut off by a crash. */
export const modelCalls = pgTable(
  "model_calls",
  {
    id: serialId(),
    /** Null for the installation's own calls. */
    workspaceId: wholeNumber().references(() => workspaces.id, { onDelete: "cascade" }),
    purpose: text().$type<Purpose | "evaluations" | "probes">().notNull(),
    shopId: wholeNumber().references(() => shops.id, { onDelete: "set null" }),
    replyId: wholeNumber().references(() => replies.id, { onDelete: "set null" }),
    /** The reply's version when it was drafted: an answer is reused only within the same round of drafting. */
    replyVersion: integer(),
    /** The chat or claim whose words its answer may repeat. */
    caseId: wholeNumber().references(() => cases.id, { onDelete: "set null" }),
    task: text().notNull(),
    model: text().notNull(),
    fallback: boolean().notNull().default(false),
    simulated: boolean().notNull().default(false),
    promptHash: text().notNull(),
    outcome: text().notNull().default("started"),
    inputTokens: integer(),
    cachedTokens: integer(),
    outputTokens: integer(),
    costNanoroubles: wholeNumber().notNull().default(0),
    /** The provider reported no usage, so the tokens and the cost were worked out from the lengths of the texts. */
    estimated: boolean().notNull().default(false),
    latencyMs: integer(),
    answer: text(),
    createdAt: createdAt(),
  },
  (table) => [
    index("model_calls_reply").on(table.replyId).where(sql`reply_id is not null`),
    index("model_calls_case").on(table.caseId, table.id).where(sql`case_id is not null`),
    index("model_calls_time").on(table.createdAt),
    index("model_calls_workspace").on(table.workspaceId, table.createdAt),
  ],
);

/** A workspace's limits for one purpose, and the ledger's running total for the month. All in nanoroubles. */
export const budgets = pgTable(
  "budgets",
  {
    workspaceId: workspaceId(),
    purpose: text().$type<Purpose>().notNull(),
    /** An admin's limit; null for the installation's default. */
    ceiling: wholeNumber(),
    /** The owner's own limit; null for the ceiling. */
    ownCap: wholeNumber(),
    spent: wholeNumber().notNull().default(0),
    /** From then on `spent` belongs to a past month. */
    monthEndsAt: moment().notNull(),
    /** The last warning to the owners: its percentage or 0, and the cap that it was a percentage of. */
    warnedPercent: smallint().notNull().default(0),
    warnedCap: wholeNumber().notNull().default(0),
    /** The cap was reached, and nobody has yet been told that there is room again. */
    stopped: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.purpose] })],
);

/** Mirrors MONTHLY_BUDGET_ROUBLES, so that every process and every query goes by the same ceiling. */
export const defaultCeilings = pgTable("default_ceilings", {
  purpose: text().$type<Purpose>().primaryKey(),
  ceiling: wholeNumber().notNull(),
});
