import { sql } from "drizzle-orm";
import { index, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { Task } from "../../domain/models/routing.ts";
import { createdAt, serialId, wholeNumber } from "./columns.ts";
import { replies } from "./replies.ts";
import { shops } from "./shops.ts";

export const modelRoutes = pgTable("model_routes", {
  task: text().$type<Task>().primaryKey(),
  models: jsonb().$type<string[]>().notNull(),
});

/** The ledger. A row is written before its call, so one that stays `started` was cut off by a crash. */
export const modelCalls = pgTable(
  "model_calls",
  {
    id: serialId(),
    shopId: wholeNumber().references(() => shops.id, { onDelete: "set null" }),
    replyId: wholeNumber().references(() => replies.id, { onDelete: "set null" }),
    /** The reply's version when it was drafted: an answer is reused only within the same round of drafting. */
    replyVersion: integer(),
    task: text().$type<Task>().notNull(),
    model: text().notNull(),
    promptHash: text().notNull(),
    outcome: text().notNull().default("started"),
    inputTokens: integer(),
    cachedTokens: integer(),
    outputTokens: integer(),
    costNanoroubles: wholeNumber().notNull().default(0),
    latencyMs: integer(),
    answer: text(),
    createdAt: createdAt(),
  },
  (table) => [
    index("model_calls_reply").on(table.replyId).where(sql`reply_id is not null`),
    index("model_calls_time").on(table.createdAt),
  ],
);
