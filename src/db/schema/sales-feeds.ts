import { index, integer, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import type { Span } from "../../domain/sales/spans.ts";
import { createdAt, moment, serialId } from "./columns.ts";
import { shopId } from "./shops.ts";

/** A row that could not be read, and the time in which its lines would lie. */
export interface UnreadRow {
  key: string;
  field: string;
  span: Span;
}

/** How far one of a shop's lists of orders, sales or returns has been read. */
export const salesFeeds = pgTable(
  "sales_feeds",
  {
    id: serialId(),
    shopId: shopId(),
    name: text().notNull(),
    /** The adapter's own. Null before the first page. */
    cursor: jsonb(),
    covered: jsonb().$type<Span[]>().notNull().default([]),
    dueAt: createdAt(),
    /** Rises with each step and each new token, so that a step which was overtaken records nothing. */
    turn: integer().notNull().default(0),
    /** Why the last step failed, and how many have in a row. */
    trouble: text().$type<"no_access" | "failing">(),
    failures: integer().notNull().default(0),
    /** Their times are left out of `covered`. */
    unread: jsonb().$type<UnreadRow[]>().notNull().default([]),
    /** Set while there are such rows: when to read the feed anew. */
    rereadAt: moment(),
    succeededAt: moment(),
    caughtUpAt: moment(),
  },
  (table) => [unique("sales_feeds_shop_name").on(table.shopId, table.name), index("sales_feeds_due").on(table.dueAt)],
);
export type SalesFeedRow = typeof salesFeeds.$inferSelect;
