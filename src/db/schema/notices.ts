import { sql } from "drizzle-orm";
import { boolean, index, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";

/** A one-off message for a person, such as a digest. It goes with the person's membership. */
export const notices = pgTable(
  "notices",
  {
    id: serialId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    kind: text().notNull(),
    /** A notice of the same kind and key is sent once. */
    key: text(),
    /** Emptied once the bot has sent it or, if mail and the pages tell it too, after a week. */
    content: jsonb(),
    /** Comes in quiet hours too. */
    urgent: boolean().notNull(),
    createdAt: createdAt(),
    sentAt: moment(),
    /** When it was mailed, or found to be older than the person's wish for mail. */
    mailedAt: moment(),
  },
  (table) => [
    unique("notices_once").on(table.personId, table.kind, table.key),
    index("notices_unsent").on(table.personId).where(sql`sent_at is null`),
  ],
);
