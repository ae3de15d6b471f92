import { sql } from "drizzle-orm";
import { check, integer, pgTable } from "drizzle-orm/pg-core";
import { createdAt, moment } from "./columns.ts";

/** One row: the latest time that the database's clock was seen to show. */
export const clock = pgTable(
  "clock",
  {
    id: integer().primaryKey().default(1),
    seenAt: createdAt(),
    /** The last time that it was found set back, and by how much. */
    setBackAt: moment(),
    setBackSeconds: integer(),
  },
  () => [check("clock_one_row", sql`id = 1`)],
);
