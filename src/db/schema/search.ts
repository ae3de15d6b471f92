import { index, pgTable } from "drizzle-orm/pg-core";
import { tsvector } from "../text-search.ts";
import { moment, wholeNumber } from "./columns.ts";
import { replyId } from "./replies.ts";

/** An item's masked words. They are apart from `replies`, whose many updates would each have to write a text index. */
export const searchEntries = pgTable(
  "search_entries",
  {
    replyId: replyId().primaryKey(),
    shopId: wholeNumber().notNull(),
    writtenAt: moment().notNull(),
    terms: tsvector().notNull(),
  },
  (table) => [
    index("search_entries_newest").on(table.shopId, table.writtenAt, table.replyId),
    // Every search reads through the list of new entries, which by default grows to 4 MB.
    index("search_entries_terms").using("gin", table.terms).with({ gin_pending_list_limit: 512 }),
  ],
);

/** Items whose entries are out of date. Triggers on `replies` add them, and with no key an addition never waits. */
export const searchBacklog = pgTable(
  "search_backlog",
  { replyId: replyId(), shopId: wholeNumber().notNull() },
  (table) => [
    index("search_backlog_shop").on(table.shopId, table.replyId),
    index("search_backlog_reply").on(table.replyId),
  ],
);
