import { boolean, index, pgTable, primaryKey, smallint, text } from "drizzle-orm/pg-core";
import type { Language } from "../../domain/shops.ts";
import { caseId } from "./cases.ts";
import { moment, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { replyId } from "./replies.ts";
import { alerts } from "./shops.ts";

const personId = () =>
  wholeNumber()
    .notNull()
    .references(() => members.id, { onDelete: "cascade" });

/** A person's confirmed address, and what goes there when. */
export const mailboxes = pgTable("mailboxes", {
  personId: personId().primaryKey(),
  address: text().notNull(),
  language: text().$type<Language>().notNull(),
  /** What is mailed even while Telegram reaches the person. */
  urgent: boolean().notNull().default(false),
  alarms: boolean().notNull().default(false),
  digest: boolean().notNull().default(false),
  /** Hours in the workspace's time zone, between which only what is urgent is mailed. */
  quietFrom: smallint(),
  quietUntil: smallint(),
  /** Set while something waits to be mailed. */
  dueAt: moment(),
  sentAt: moment(),
  failingSince: moment(),
});
export type Mailbox = typeof mailboxes.$inferSelect;

/** They move with the application's own when the clock is set back. */
export const MAIL_TIMERS = [mailboxes.dueAt, mailboxes.sentAt];

/** An address that has been sent a code, and gets nothing else until the person types it. */
export const mailCodes = pgTable("mail_codes", {
  personId: personId().primaryKey(),
  address: text().notNull(),
  language: text().$type<Language>().notNull(),
  codeHash: text().notNull(),
  tries: smallint().notNull().default(0),
  expiresAt: moment().notNull(),
});

/** The person has been mailed that this item is urgent. */
export const mailedItems = pgTable("mailed_items", { replyId: replyId(), personId: personId() }, (table) => [
  primaryKey({ columns: [table.replyId, table.personId] }),
  index("mailed_items_person").on(table.personId),
]);

/** The latest occasion on which the person was mailed this chat or claim. */
export const mailedCases = pgTable(
  "mailed_cases",
  { caseId: caseId(), personId: personId(), occasion: moment().notNull() },
  (table) => [primaryKey({ columns: [table.caseId, table.personId] }), index("mailed_cases_person").on(table.personId)],
);

/** The person has been mailed this alert, and is owed its end. */
export const mailedAlerts = pgTable(
  "mailed_alerts",
  {
    alertId: wholeNumber()
      .notNull()
      .references(() => alerts.id, { onDelete: "cascade" }),
    personId: personId(),
  },
  (table) => [primaryKey({ columns: [table.alertId, table.personId] })],
);
