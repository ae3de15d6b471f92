// Triggers keep these sums in the transaction of each write. A writer replaces the rows of a key with their sum and its
// own change, and passes over those that another has locked, so it never waits. A key can therefore have several rows,
// some negative, and only their sum means anything. A foreign key would make a writer wait, so there is none.
import { index, pgTable, smallint, text } from "drizzle-orm/pg-core";
import { moment, wholeNumber } from "./columns.ts";
import type { modelCalls } from "./models.ts";

/** How many of a product's standing reviews gave each number of stars. */
export const ratingRollups = pgTable(
  "rating_rollups",
  {
    shopId: wholeNumber().notNull(),
    productId: text().notNull(),
    /** The start of the UTC month in which they were written, so that a change of time zone changes no row. */
    month: moment().notNull(),
    stars: smallint().notNull(),
    reviews: wholeNumber().notNull(),
  },
  (table) => [index("rating_rollups_product").on(table.shopId, table.productId, table.month)],
);

/** The ledger by UTC day. A workspace or shop of 0 stands for none. */
export const callRollups = pgTable(
  "call_rollups",
  {
    workspaceId: wholeNumber().notNull(),
    day: moment().notNull(),
    shopId: wholeNumber().notNull(),
    purpose: text().$type<typeof modelCalls.$inferSelect.purpose>().notNull(),
    task: text().notNull(),
    model: text().notNull(),
    calls: wholeNumber().notNull(),
    costNanoroubles: wholeNumber().notNull(),
    /** These three count calls. An unbilled one timed out or has not ended. */
    unbilled: wholeNumber().notNull(),
    estimated: wholeNumber().notNull(),
    simulated: wholeNumber().notNull(),
  },
  (table) => [
    index("call_rollups_workspace").on(table.workspaceId, table.day, table.shopId, table.task),
    index("call_rollups_day").on(table.day),
  ],
);
