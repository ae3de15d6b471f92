import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, smallint, text, unique } from "drizzle-orm/pg-core";
import type { QueueFilter } from "../../domain/queue.ts";
import type { Language } from "../../domain/shops.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { factId } from "./facts.ts";
import { members } from "./people.ts";
import { replies, replyId } from "./replies.ts";
import { alerts, shops } from "./shops.ts";

export const chats = pgTable("chats", {
  id: wholeNumber().primaryKey(),
  language: text().$type<Language>().notNull().default("ru"),
  /** Nothing is sent until then: Telegram said to wait, or the chat cannot be reached. */
  sendAfter: createdAt(),
  /** Whether cards and summaries come unasked. An owner with managers may do without. */
  pushes: boolean().notNull().default(true),
  reminders: boolean().notNull().default(true),
  /** Hours in the workspace's time zone, between which only what is urgent comes unasked. */
  quietFrom: smallint(),
  quietUntil: smallint(),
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
    sentAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.chatId, table.messageId] }),
    index("cards_reply").on(table.replyId, table.chatId),
    index("cards_outdated").on(table.chatId).where(sql`shown_version < wanted_version`),
  ],
);

/** When a chat, or a topic in it, last got a summary of what waits. */
export const summaries = pgTable(
  "summaries",
  { chatId: wholeNumber().notNull(), topicId: integer().notNull(), sentAt: createdAt() },
  (table) => [primaryKey({ columns: [table.chatId, table.topicId] })],
);

/** A person who is going through the queue. Until `keptUntil` their item is offered to nobody else. */
export const queuePlaces = pgTable("queue_places", {
  personId: wholeNumber()
    .primaryKey()
    .references(() => members.id, { onDelete: "cascade" }),
  filter: text().$type<QueueFilter>().notNull(),
  shopId: wholeNumber().references(() => shops.id, { onDelete: "cascade" }),
  /** Null while the next item is owed. */
  replyId: wholeNumber().references(() => replies.id, { onDelete: "set null" }),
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

/** The bot has asked a person to type something, in the message with this id. */
export const prompts = pgTable(
  "prompts",
  {
    chatId: wholeNumber().notNull(),
    messageId: integer().notNull(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    purpose: text().notNull(),
    /** What the text is for, in the form that its purpose defines. */
    subject: jsonb().notNull(),
    /** Set when the text is for a reply, which others then leave alone for a while. */
    replyId: wholeNumber().references(() => replies.id, { onDelete: "cascade" }),
    revision: integer(),
    /** A later prompt came, so this one takes only a message that replies to it. */
    overtaken: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.chatId, table.messageId] }), index("prompts_reply").on(table.replyId)],
);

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
    /** Emptied once it is sent. */
    content: jsonb(),
    /** Comes in quiet hours too. */
    urgent: boolean().notNull(),
    createdAt: createdAt(),
    sentAt: moment(),
  },
  (table) => [
    unique("notices_once").on(table.personId, table.kind, table.key),
    index("notices_unsent").on(table.personId).where(sql`sent_at is null`),
  ],
);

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

/** An update from Telegram, stored before Telegram is told that it arrived. */
export const updates = pgTable(
  "updates",
  {
    id: serialId(),
    key: text().notNull().unique("updates_once"),
    /** Encrypted, since a message may hold a token. Emptied once it is handled. */
    sealed: text(),
    /** How many starts of the bot have found it unhandled. */
    restarts: smallint().notNull().default(0),
    /** A handler that must not run twice has begun. */
    begun: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [index("updates_time").on(table.createdAt)],
);
