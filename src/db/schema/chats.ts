import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Language } from "../../domain/shops.ts";
import { createdAt, wholeNumber } from "./columns.ts";
import { factId } from "./facts.ts";
import { replies, replyId } from "./replies.ts";
import { alerts } from "./shops.ts";

export const chats = pgTable("chats", {
  id: wholeNumber().primaryKey(),
  language: text().$type<Language>().notNull().default("ru"),
  /** Nothing is sent until then: Telegram said to wait, or the chat cannot be reached. */
  sendAfter: createdAt(),
});

/** A Telegram message that shows one revision of a reply. */
export const cards = pgTable(
  "cards",
  {
    chatId: wholeNumber().notNull(),
    messageId: integer().notNull(),
    replyId: replyId(),
    revision: integer().notNull(),
    /** The reply's version that the message shows, and the one it should show. */
    shownVersion: integer().notNull(),
    wantedVersion: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.chatId, table.messageId] }),
    index("cards_reply").on(table.replyId, table.chatId),
    index("cards_outdated").on(table.chatId).where(sql`shown_version < wanted_version`),
  ],
);

/** The bot has asked a person to type a reply, a wish or a fact, in the message with this id. */
export const pendingEdits = pgTable(
  "pending_edits",
  {
    chatId: wholeNumber().notNull(),
    messageId: integer().notNull(),
    personId: wholeNumber().notNull(),
    purpose: text().$type<"edit" | "rewrite" | "fact">().notNull(),
    replyId: wholeNumber().references(() => replies.id, { onDelete: "cascade" }),
    factId: factId(),
    /** The reply's revision or the fact's version. */
    revision: integer().notNull(),
    /** A later prompt came, so this one takes only a message that replies to it. */
    overtaken: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.chatId, table.messageId] }), index("pending_edits_reply").on(table.replyId)],
);
export type PendingEdit = typeof pendingEdits.$inferSelect;

export const alertDeliveries = pgTable(
  "alert_deliveries",
  {
    alertId: wholeNumber()
      .notNull()
      .references(() => alerts.id, { onDelete: "cascade" }),
    chatId: wholeNumber().notNull(),
    /** The chat has also been told that the trouble is over. */
    resolved: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.alertId, table.chatId] })],
);

/** The chat was asked to confirm this fact after it was put in doubt. */
export const doubtDeliveries = pgTable(
  "doubt_deliveries",
  { factId: factId().notNull(), chatId: wholeNumber().notNull(), askedAt: createdAt() },
  (table) => [primaryKey({ columns: [table.factId, table.chatId] })],
);
