import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique, uniqueIndex } from "drizzle-orm/pg-core";
import type { MarketplaceName, MessageKind } from "../../domain/marketplace.ts";
import type { AlertDetail, AlertTopic, Mode } from "../../domain/shops.ts";
import type { VoiceSettings } from "../../domain/voice/voice.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";

export const workspaces = pgTable(
  "workspaces",
  {
    id: serialId(),
    name: text().notNull(),
    /** The one that the installation's admins own. */
    isDefault: boolean().notNull().default(false),
    /** An IANA name. Quiet hours, digests and the month of a spending cap go by it. */
    timeZone: text().notNull().default("Europe/Moscow"),
    /** Buyers' words are kept out of Telegram, which gets links to the pages in their place. */
    linksOnly: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [uniqueIndex("workspaces_one_default").on(table.isDefault).where(sql`is_default`)],
);

export const workspaceId = () =>
  wholeNumber()
    .notNull()
    .references(() => workspaces.id, { onDelete: "cascade" });

export const shops = pgTable(
  "shops",
  {
    id: serialId(),
    workspaceId: wholeNumber()
      .notNull()
      .references(() => workspaces.id),
    name: text().notNull(),
    marketplace: text().$type<MarketplaceName>().notNull(),
    mode: text().$type<Mode>().notNull(),
    /** An IANA name. The days of its sales and metrics go by it. */
    timeZone: text().notNull().default("Europe/Moscow"),
    /** It has sales from a plain table, so the marketplace's lines must be checked against them. */
    hasPlainSales: boolean().notNull().default(false),
    /** Null, with the token, for a shop fed by files. */
    accountId: text(),
    sealedToken: text(),
    tokenExpiresAt: moment(),
    canPublish: boolean().notNull().default(false),
    /** Older items are backlog that the seller chose to leave. */
    answerFrom: moment(),
    /** Also answer the bare ratings that Wildberries archives. */
    archivedRatings: boolean().notNull().default(false),

    /** How soon a question should have its answer. It turns urgent as that nears. */
    deadlineHours: integer().notNull().default(12),
    /** How many clean answers about a product may go out in a row in one chat with no person. */
    chatAutoLimit: integer().notNull().default(0),
    voice: jsonb().$type<Partial<VoiceSettings>>().notNull().default({}),
    /** When to look next at whether its record has earned a more automatic mode. */
    trustDueAt: createdAt(),
    /** Set while publishing is paused: the person who paused it. */
    pausedBy: wholeNumber(),
    /** New for each pause, so that a button ends only the pause that its message showed. */
    pauseId: text(),
    /** Set while its data is being erased: the name of the owner who deleted it. Nobody has access to it then. */
    deletedBy: text(),
    createdAt: createdAt(),
  },
  (table) => [
    uniqueIndex("shops_name").on(table.workspaceId, sql`lower(name)`),
    // Two shops on one account would each answer the same review.
    unique("shops_account").on(table.marketplace, table.accountId),
  ],
);
export type Shop = typeof shops.$inferSelect;

export const shopId = () =>
  wholeNumber()
    .notNull()
    .references(() => shops.id, { onDelete: "cascade" });

/** A shop's reviews or its questions. They are polled and published apart, because either can fail alone. */
export const feeds = pgTable(
  "feeds",
  {
    id: serialId(),
    shopId: shopId(),
    kind: text().$type<MessageKind>().notNull(),
    dueAt: createdAt(),
    /** When the last poll that succeeded began, and the last one that read far back. */
    polledAt: moment(),
    deepPolledAt: moment(),
    /** The last poll failed. */
    failing: boolean().notNull().default(false),
    /** The time that a notification last brought a poll forward to. */
    hintedAt: moment(),
    /** Publishing backs off, or lets a backlog's replies gather, until then. */
    publishAfter: createdAt(),
    publishFailures: integer().notNull().default(0),
  },
  (table) => [unique("feeds_shop_kind").on(table.shopId, table.kind), index("feeds_due").on(table.dueAt)],
);
export type Feed = typeof feeds.$inferSelect;

/** A review or question that was listed in a form that could not be read. It stays until it is read or deleted. */
export const unreadableItems = pgTable(
  "unreadable_items",
  {
    feedId: wholeNumber()
      .notNull()
      .references(() => feeds.id, { onDelete: "cascade" }),
    /** The marketplace's id, or a digest of the row where not even that could be read. */
    key: text().notNull(),
    keyIsId: boolean().notNull(),
    field: text().notNull(),
    /** How far back the poll that first met it was listing. Null for all that the marketplace keeps. */
    listedFrom: moment(),
    /** One that the lists no longer have is looked up by its id, once after each poll that reads far back. */
    standing: text().$type<"listed" | "unlisted" | "looked_up">().notNull().default("listed"),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.feedId, table.key] })],
);

export const products = pgTable(
  "products",
  {
    shopId: shopId(),
    productId: text().notNull(),
    title: text().notNull(),
    card: text().notNull(),
    /** Empty where the marketplace does not say. */
    brand: text().notNull().default(""),
    category: text().notNull().default(""),
    /** Buyers can order it, as far as the marketplace tells. */
    onSale: boolean().notNull().default(false),
    /** Rises when the card says something else. A draft names the one that it rests on. */
    version: integer().notNull().default(1),
    fetchedAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.shopId, table.productId] })],
);

export const alerts = pgTable(
  "alerts",
  {
    id: serialId(),
    shopId: shopId(),
    topic: text().$type<AlertTopic>().notNull(),
    /** What still has the trouble: reviews, questions, some other work or the shop as a whole. */
    parts: text().array().notNull(),
    detail: jsonb().$type<AlertDetail>(),
    createdAt: createdAt(),
    resolvedAt: moment(),
  },
  (table) => [uniqueIndex("alerts_one_open").on(table.shopId, table.topic).where(sql`resolved_at is null`)],
);
