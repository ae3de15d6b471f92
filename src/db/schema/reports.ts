import { sql } from "drizzle-orm";
import { boolean, check, index, integer, pgTable, primaryKey, smallint, text, uniqueIndex } from "drizzle-orm/pg-core";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { feeds, shopId } from "./shops.ts";

/** What a person gets unasked, and when. The row appears once they have a shop to hear about. */
export const subscriptions = pgTable(
  "subscriptions",
  {
    personId: wholeNumber()
      .primaryKey()
      .references(() => members.id, { onDelete: "cascade" }),
    /** Null until they choose: owners get reports, and others don't. */
    wanted: boolean(),
    hour: smallint().notNull(),
    /** The zone that the due times were worked out in. */
    timeZone: text().notNull(),
    digestAt: moment().notNull(),
    worstAt: moment().notNull(),
    /** Where the last digest ended, and the next begins. */
    toldUntil: createdAt(),
  },
  (table) => [index("subscriptions_due").on(table.digestAt)],
);

/** The last time that a product's complaints were reported as a spike. */
export const spikes = pgTable(
  "spikes",
  { shopId: shopId(), productId: text().notNull(), toldAt: createdAt() },
  (table) => [primaryKey({ columns: [table.shopId, table.productId] })],
);

/** A time when a feed went unread or, with no feed, when the bot itself was down. */
export const outages = pgTable(
  "outages",
  {
    id: serialId(),
    feedId: wholeNumber().references(() => feeds.id, { onDelete: "cascade" }),
    startedAt: moment().notNull(),
    endedAt: moment(),
  },
  (table) => [
    uniqueIndex("outages_one_open").on(table.feedId).where(sql`ended_at is null`),
    index("outages_ended").on(table.endedAt),
  ],
);

/** One row: when the alarms were last checked. */
export const watch = pgTable(
  "watch",
  {
    id: integer().primaryKey().default(1),
    /** The last round of checks. */
    checkedAt: createdAt(),
    /** Rounds have followed each other without a gap since then. */
    awakeSince: createdAt(),
    spikesAt: createdAt(),
    /** Telegram has not answered the bot since then. */
    telegramDownSince: moment(),
  },
  () => [check("watch_one_row", sql`id = 1`)],
);
