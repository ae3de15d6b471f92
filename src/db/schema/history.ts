import { boolean, index, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { MessageKind } from "../../domain/marketplace.ts";
import { moment } from "./columns.ts";
import { shopId } from "./shops.ts";

/** How far a shop's past reviews and questions have been read: once in full, and then in rounds over the latest days. */
export const historyLoads = pgTable(
  "history_loads",
  {
    shopId: shopId().primaryKey(),
    /** The round under way reads everything, and the owners are told when it ends. */
    loading: boolean().notNull().default(false),
    /** When the round under way began, and how far back it reads. Null reads everything. */
    beganAt: moment(),
    readsFrom: moment(),
    /** The list being read, and the adapter's place in it. Null between rounds. */
    list: text(),
    cursor: jsonb(),
    /** Null while there is nothing to do. */
    dueAt: moment(),
    /** Rises with each step and each request, so that a step which was overtaken records nothing. */
    turn: integer().notNull().default(0),
    /** Why the last step failed, and how many have in a row. */
    trouble: text().$type<"no_access" | "failing">(),
    failures: integer().notNull().default(0),
    /** What the last full round went without: the keys of items that could not be read, and kinds that were refused. */
    unreadable: jsonb().$type<string[]>().notNull().default([]),
    refused: jsonb().$type<MessageKind[]>().notNull().default([]),
    /** When the last full round ended. */
    loadedAt: moment(),
    /** When the last round that ended had begun, and the last one that read far back. */
    caughtUpAt: moment(),
    deepAt: moment(),
  },
  (table) => [index("history_loads_due").on(table.dueAt)],
);
export type HistoryLoad = typeof historyLoads.$inferSelect;
