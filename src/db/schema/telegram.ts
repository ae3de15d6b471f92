import { sql } from "drizzle-orm";
import {
  boolean,
  check,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  smallint,
  text,
  unique,
} from "drizzle-orm/pg-core";
import type { Decision } from "../../domain/claims/claim.ts";
import type { SearchRequest } from "../../domain/search/request.ts";
import type { Language } from "../../domain/shops.ts";
import { caseId, cases } from "./cases.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { factId } from "./facts.ts";
import { fileJobs } from "./files.ts";
import { members } from "./people.ts";
import { replies } from "./replies.ts";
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

/** The version of a card that a person has just tapped, and that must show the result at once. */
export const TAPPED = -1;

/** A row is about a reply or a case, and has the id of one. */
const replyOrCase = () => ({
  replyId: wholeNumber().references(() => replies.id, { onDelete: "cascade" }),
  caseId: wholeNumber().references(() => cases.id, { onDelete: "cascade" }),
});
const oneOfThem = sql`(reply_id is null) <> (case_id is null)`;

/** A Telegram message that shows one revision of a reply, a chat or a claim. */
export const draftCards = pgTable(
  "cards",
  {
    chatId: wholeNumber().notNull(),
    messageId: integer().notNull(),
    ...replyOrCase(),
    revision: integer().notNull(),
    /** The version that the message shows, and the one it should show, which triggers on `replies` and `cases` set. */
    shownVersion: integer().notNull(),
    wantedVersion: integer().notNull(),
    /** For a case's card that came unasked, the case's risk then. Such cards are limited in number. */
    pushedRisk: smallint(),
    sentAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.chatId, table.messageId] }),
    index("cards_reply").on(table.replyId, table.chatId),
    index("cards_case").on(table.caseId, table.chatId).where(sql`case_id is not null`),
    index("cards_pushed").on(table.chatId, table.sentAt).where(sql`pushed_risk is not null`),
    check("cards_subject", oneOfThem),
    index("cards_outdated").on(table.chatId).where(sql`shown_version < wanted_version`),
  ],
);

/** The chat in which a person asked for a change to this revision. It is owed the card of the next one. */
export const draftCardRequests = pgTable(
  "card_requests",
  { ...replyOrCase(), revision: integer().notNull(), chatId: wholeNumber().notNull(), createdAt: createdAt() },
  (table) => [
    unique("card_requests_reply").on(table.replyId),
    unique("card_requests_case").on(table.caseId),
    check("card_requests_subject", oneOfThem),
  ],
);

/** The decision on a claim that a person was last asked to confirm, since its comment doesn't fit in a button. */
export const claimConfirmations = pgTable(
  "claim_confirmations",
  {
    caseId: caseId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    revision: integer().notNull(),
    decision: jsonb().$type<Decision>().notNull(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.caseId, table.personId] })],
);

/** When a chat, or a topic in it, last got a summary of what waits. */
export const summaries = pgTable(
  "summaries",
  {
    chatId: wholeNumber().notNull(),
    topicId: integer().notNull(),
    sentAt: createdAt(),
    /** A summary stood in for the cards of the urgent cases that were due by then. */
    casesUpTo: moment(),
  },
  (table) => [primaryKey({ columns: [table.chatId, table.topicId] })],
);

/** The bot has asked a person to type something, in the message with this id. */
export const inputRequests = pgTable(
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
    /** Set when the text is for a reply or a case. */
    ...replyOrCase(),
    revision: integer(),
    /** A later input request came, so this one takes only a message that replies to it. */
    overtaken: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.chatId, table.messageId] }), index("prompts_reply").on(table.replyId)],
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

/** The group that gets a shop's cards. With none, they go to the private chats of those who decide. */
export const shopGroups = pgTable("shop_groups", {
  shopId: wholeNumber()
    .primaryKey()
    .references(() => shops.id, { onDelete: "cascade" }),
  chatId: wholeNumber().notNull(),
  /** The topic in that group, or 0 for none. */
  topicId: integer().notNull(),
});

/** Where Telegram keeps an uploaded file, and the one message that shows how far the work on it has come. */
export const fileMessages = pgTable("file_messages", {
  jobId: wholeNumber()
    .primaryKey()
    .references(() => fileJobs.id, { onDelete: "cascade" }),
  telegramFileId: text().notNull(),
  messageId: integer().notNull(),
  shownVersion: integer().notNull().default(0),
  shownAt: createdAt(),
  /** While a download or a send keeps failing: since when, how many times, and when to try again. */
  failingSince: moment(),
  tries: integer().notNull().default(0),
  dueAt: createdAt(),
});

/** They move with the application's own when the clock is set back. */
export const TELEGRAM_TIMERS = [chats.sendAfter, fileMessages.dueAt];

/** The search that a message shows, since its words don't fit in a button. */
export const searchScreens = pgTable(
  "search_screens",
  {
    id: serialId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    request: jsonb().$type<SearchRequest>().notNull(),
    /** Where each page after the first begins. */
    cursors: text().array().notNull().default(sql`'{}'`),
    createdAt: createdAt(),
  },
  (table) => [index("search_screens_created").on(table.createdAt)],
);
