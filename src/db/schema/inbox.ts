import { integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { QueueFilter } from "../../domain/queue.ts";
import { cases } from "./cases.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { replies, replyId } from "./replies.ts";
import { shops } from "./shops.ts";

/** A person who is going through the queue. Until `keptUntil` their item is offered to nobody else. */
export const queuePlaces = pgTable("queue_places", {
  personId: wholeNumber()
    .primaryKey()
    .references(() => members.id, { onDelete: "cascade" }),
  filter: text().$type<QueueFilter>().notNull(),
  shopId: wholeNumber().references(() => shops.id, { onDelete: "cascade" }),
  /** Both are null while the next item is owed. */
  replyId: wholeNumber().references(() => replies.id, { onDelete: "set null" }),
  caseId: wholeNumber().references(() => cases.id, { onDelete: "set null" }),
  keptUntil: moment().notNull(),
});
export type QueuePlace = typeof queuePlaces.$inferSelect;

/** The drafts that a preview showed. Approving it approves these revisions and no others. */
export const previews = pgTable("previews", {
  id: serialId(),
  personId: wholeNumber()
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
  drafts: jsonb().$type<{ replyId: number; revision: number }[]>().notNull(),
  createdAt: createdAt(),
});

/** A person who has begun to change this revision, in any front end. Colleagues leave it alone for a while. */
export const editors = pgTable(
  "editors",
  {
    replyId: replyId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    revision: integer().notNull(),
    since: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.replyId, table.personId] })],
);
