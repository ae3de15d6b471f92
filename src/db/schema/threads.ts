import { boolean, integer, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import type { Attachment } from "../../domain/cases/case.ts";
import type { Author, ChatOrder, ThreadType } from "../../domain/chats/thread.ts";
import { caseId } from "./cases.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";

/** A buyer's chat. */
export const threads = pgTable("threads", {
  caseId: caseId().primaryKey(),
  type: text().$type<ThreadType>().notNull(),
  closed: boolean().notNull().default(false),
  order: jsonb().$type<ChatOrder>(),
  /** The buyer's messages up to this id were answered by us, or skipped. */
  settledUpTo: wholeNumber().notNull().default(0),
  /** Replies that have gone out with no person since a person last wrote or approved one. */
  autoInRow: integer().notNull().default(0),
  /** When news of it was last stored. */
  readAt: createdAt(),
});
export type Thread = typeof threads.$inferSelect;

export const threadMessages = pgTable(
  "thread_messages",
  {
    id: serialId(),
    caseId: caseId(),
    externalId: text().notNull(),
    author: text().$type<Author>().notNull(),
    ours: boolean().notNull().default(false),
    /** Personal data is hidden before it is stored, since Ozon forbids keeping it. */
    text: text().notNull(),
    attachments: jsonb().$type<Attachment[]>().notNull(),
    sentAt: moment().notNull(),
    /** Its text and attachments were deleted. The row stays, so that the message is not taken for new. */
    expired: boolean().notNull().default(false),
  },
  (table) => [unique("thread_messages_once").on(table.caseId, table.externalId)],
);
export type StoredMessage = typeof threadMessages.$inferSelect;
