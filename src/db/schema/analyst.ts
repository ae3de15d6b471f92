import { sql } from "drizzle-orm";
import { index, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Meaning, Outcome } from "../../domain/analyst/outcome.ts";
import type { Choice } from "../../domain/metrics/choices.ts";
import type { Receipts } from "../../domain/review-files.ts";
import { createdAt, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { workspaceId } from "./shops.ts";

/** How a workspace has settled each open choice. */
export const definitions = pgTable(
  "definitions",
  {
    workspaceId: workspaceId(),
    choice: text().$type<Choice>().notNull(),
    option: text().notNull(),
    /** Null for the command line. */
    author: text(),
    savedAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.choice] })],
);

/** A question to the analyst, or a metric picked by buttons. It is due until it has an outcome. */
export const asks = pgTable(
  "asks",
  {
    id: serialId(),
    workspaceId: workspaceId(),
    /** Null for the command line. */
    personId: wholeNumber().references(() => members.id, { onDelete: "cascade" }),
    question: text().notNull(),
    meaning: jsonb().$type<Meaning>(),
    outcome: jsonb().$type<Outcome>(),
    /** The shops that the outcome may tell of. */
    shopIds: wholeNumber().array().notNull().default(sql`'{}'`),
    receipts: jsonb().$type<Receipts>(),
    createdAt: createdAt(),
  },
  (table) => [
    index("asks_person").on(table.personId, table.id),
    index("asks_due").on(table.id).where(sql`outcome is null and person_id is not null`),
  ],
);
export type Ask = typeof asks.$inferSelect;
