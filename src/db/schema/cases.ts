// What a buyer's chat and a return claim share: a place in the inbox, revisions, and attempts to send.

import { sql } from "drizzle-orm";
import {
  boolean,
  check,
  foreignKey,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  smallint,
  text,
  unique,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import type { CaseKind, Deadline } from "../../domain/cases/case.ts";
import type { ChatEvent } from "../../domain/chats/lifecycle.ts";
import type { Decision } from "../../domain/claims/claim.ts";
import type { ClaimEvent } from "../../domain/claims/lifecycle.ts";
import type { Basis } from "../../domain/replies/basis.ts";
import type { Classification } from "../../domain/replies/classification.ts";
import type { State } from "../../domain/replies/lifecycle.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { shopId } from "./shops.ts";

/** A shop's chats or its claims. They are polled apart from each other and from reviews, since each needs its own right. */
export const caseFeeds = pgTable(
  "case_feeds",
  {
    id: serialId(),
    shopId: shopId(),
    kind: text().$type<CaseKind>().notNull(),
    dueAt: createdAt(),
    /** The adapter's place in the feed. */
    cursor: jsonb(),
    /** Stored threads may lack their later messages, so none is drafted. */
    partial: boolean().notNull().default(false),
    /** When the last poll that succeeded ended. */
    polledAt: moment(),
    /** Every poll since then has failed. */
    failingSince: moment(),
    /** When the poll that a marketplace's push last asked for was due. */
    hintedAt: moment(),
    /** What was written earlier is a backlog. */
    startedAt: createdAt(),
  },
  (table) => [unique("case_feeds_shop_kind").on(table.shopId, table.kind), index("case_feeds_due").on(table.dueAt)],
);
export type CaseFeed = typeof caseFeeds.$inferSelect;

export const cases = pgTable(
  "cases",
  {
    id: serialId(),
    shopId: shopId(),
    kind: text().$type<CaseKind>().notNull(),
    externalId: text().notNull(),
    /** What the adapter needs beside the id. */
    address: jsonb().$type<Record<string, string>>().notNull().default({}),
    productId: text(),
    product: text().notNull().default(""),
    orderId: text(),
    /** A claim's words, or those of a chat's latest turn, with personal data hidden. */
    text: text().notNull().default(""),
    /** When the claim was made, or the first message of that turn was written. */
    writtenAt: moment().notNull(),
    deadline: moment(),
    deadlineSource: text().$type<Deadline["source"]>(),
    classification: jsonb().$type<Classification>(),

    state: text().$type<State>().notNull(),
    revision: integer().notNull().default(0),
    revisionFloor: integer().notNull().default(0),
    approvedRevision: integer(),
    maybeSent: boolean().notNull().default(false),
    /** Rises with every event, so that slow work can tell that it was overtaken. */
    version: integer().notNull().default(0),
    stateSince: createdAt(),
    risk: smallint().notNull().default(RISK.chat),
    snoozedUntil: moment(),
    /** When a worker should next act; null while nothing is up to a worker. */
    dueAt: moment(),
    tries: integer().notNull().default(0),
    /** The seller's wish for a rewrite in progress. */
    instruction: text(),
    /** When its words and attachments were deleted. A chat that goes on is in use again. */
    expiredAt: moment(),
    /** Expiry looks at the case once this is older than the retention. Null while it holds nothing to delete. */
    keptSince: moment().defaultNow(),
    createdAt: createdAt(),
  },
  (table) => [
    unique("cases_item").on(table.shopId, table.kind, table.externalId),
    index("cases_due").on(table.dueAt).where(sql`due_at is not null`),
    index("cases_open")
      .on(table.shopId, table.state)
      .where(sql`state not in ('published', 'answered_elsewhere', 'withdrawn')`),
    index("cases_with_person")
      .on(table.shopId)
      .where(sql`state in ('awaiting_approval', 'awaiting_facts', 'needs_attention')`),
    index("cases_order").on(table.shopId, table.orderId),
    index("cases_claims").on(table.shopId, table.writtenAt).where(sql`kind = 'claim'`),
    index("cases_product_claims").on(table.shopId, table.productId, table.writtenAt).where(sql`kind = 'claim'`),
    index("cases_changed").on(table.shopId, table.stateSince),
    index("cases_kept").on(table.shopId, table.keptSince).where(sql`kept_since is not null`),
    check("cases_send_approved", sql`state not in ('approved', 'sending') or approved_revision = revision`),
  ],
);
export type Case = typeof cases.$inferSelect;

export const caseId = () =>
  wholeNumber()
    .notNull()
    .references(() => cases.id, { onDelete: "cascade" });

/** What a person was shown. A claim's has no text. */
export const caseRevisions = pgTable(
  "case_revisions",
  {
    caseId: caseId(),
    number: integer().notNull(),
    text: text(),
    flags: jsonb().$type<Flag[]>().notNull(),
    source: text().$type<"model" | "template" | "person">().notNull(),
    model: text(),
    fromPerson: boolean().notNull().default(false),
    basis: jsonb().$type<Basis>().notNull().default({}),
    /** The id of the last message that was stored when it was written. */
    readUpTo: wholeNumber().notNull().default(0),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.caseId, table.number] })],
);
export type CaseRevision = typeof caseRevisions.$inferSelect;

export const caseAttempts = pgTable(
  "case_attempts",
  {
    id: serialId(),
    caseId: caseId(),
    revision: integer().notNull(),
    /** Stays `unknown` if the worker dies. */
    outcome: text().$type<"accepted" | "refused" | "not_sent" | "unknown">().notNull().default("unknown"),
    /** What was sent on a claim. */
    decision: jsonb().$type<Decision>(),
    createdAt: createdAt(),
    closedAt: moment(),
    /** When the marketplace showed it. */
    seenAt: moment(),
  },
  (table) => [
    // Queues run a stalled job again. This is what stops the second send.
    uniqueIndex("case_attempts_one_open").on(table.caseId).where(sql`closed_at is null`),
    index("case_attempts_case").on(table.caseId),
    foreignKey({
      name: "case_attempts_revision",
      columns: [table.caseId, table.revision],
      foreignColumns: [caseRevisions.caseId, caseRevisions.number],
    }).onDelete("cascade"),
  ],
);

export const caseEvents = pgTable(
  "case_events",
  {
    id: serialId(),
    caseId: caseId(),
    event: text().$type<(ChatEvent | ClaimEvent)["type"]>().notNull(),
    state: text().$type<State>().notNull(),
    revision: integer().notNull(),
    /** Null when a worker acted. */
    personId: wholeNumber(),
    personName: text(),
    /** What a person approved on a claim. */
    decision: jsonb().$type<Decision>(),
    /** The case's `writtenAt` at the time, from which a reply's delay is counted. */
    writtenAt: moment().notNull(),
    createdAt: createdAt(),
  },
  (table) => [index("case_events_case").on(table.caseId, table.id), index("case_events_time").on(table.createdAt)],
);

/** A person who has begun to change this revision. Colleagues leave it alone for a while. */
export const caseEditors = pgTable("case_editors", {
  caseId: caseId().primaryKey(),
  personId: wholeNumber()
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
  revision: integer().notNull(),
  since: createdAt(),
});
