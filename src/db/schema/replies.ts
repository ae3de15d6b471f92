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
import { FROM_FILE } from "../../domain/history.ts";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { Basis } from "../../domain/replies/basis.ts";
import type { Classification } from "../../domain/replies/classification.ts";
import type { ReplyEvent, State } from "../../domain/replies/lifecycle.ts";
import type { Purchase } from "../../domain/replies/purchase.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { shopId } from "./shops.ts";

/** A buyer's review or question, and how far our reply to it has come. */
export const replies = pgTable(
  "replies",
  {
    id: serialId(),
    shopId: shopId(),
    kind: text().$type<MessageKind>().notNull(),
    externalId: text().notNull(),
    productId: text(),
    product: text().notNull(),
    rating: smallint(),
    buyerName: text().notNull(),
    text: text().notNull(),
    pros: text().notNull(),
    cons: text().notNull(),
    tags: jsonb().$type<string[]>().notNull(),
    photos: jsonb().$type<string[]>().notNull(),
    purchase: jsonb().$type<Purchase>(),
    /** The external id of the review that this one adds to. */
    parentId: text(),
    archived: boolean().notNull().default(false),
    /**
     * It is the shop's history, and takes no event: `answered_elsewhere` if the seller replied, and else `dismissed`.
     * Its `createdAt` is when it was written, and its `stateSince` when it was imported.
     */
    imported: boolean().notNull().default(false),
    /** Changes when the buyer edits their words or stars. */
    fingerprint: text().notNull(),
    writtenAt: moment().notNull(),
    classification: jsonb().$type<Classification>(),
    /** Whether the card failed to answer a question about the product. Null for anything else. */
    cardGap: boolean(),

    state: text().$type<State>().notNull().default("received"),
    revision: integer().notNull().default(0),
    revisionFloor: integer().notNull().default(0),
    approvedRevision: integer(),
    maybeSent: boolean().notNull().default(false),
    correctedText: text(),
    /** Rises with every event, so that slow work can tell that it was overtaken. */
    version: integer().notNull().default(0),
    stateSince: createdAt(),
    /** The newest revision's `RISK` level, which orders the queue. */
    risk: smallint().notNull().default(RISK.flagged),
    /** Out of the queue until then. */
    snoozedUntil: moment(),
    approvedAt: moment(),
    /** When a worker should next act; null while nothing is up to a worker. */
    dueAt: moment(),
    /** Times that the current step was put off. */
    tries: integer().notNull().default(0),
    /** The seller's wish for a rewrite in progress. */
    instruction: text(),
    /** The seller's reply as last seen on the marketplace, ours or not. */
    postedText: text(),
    postedEditable: boolean().notNull().default(false),
    inModeration: boolean().notNull().default(false),
    /** When the item was last looked up because a poll could not tell whether it still waits, or still exists. */
    lookedUpAt: moment(),
    /** When the item was found deleted after it had been answered or skipped. Before that, its state is `withdrawn`. */
    deletedAt: moment(),
    /** When the buyer's words, name and photos were deleted. The emptied review must not be taken for a bare rating. */
    expiredAt: moment(),
    createdAt: createdAt(),
  },
  (table) => [
    unique("replies_item").on(table.shopId, table.kind, table.externalId),
    index("replies_due").on(table.shopId, table.state, table.dueAt).where(sql`due_at is not null`),
    index("replies_to_draft").on(table.shopId, table.dueAt, table.id).where(sql`state in ('received', 'drafting')`),
    index("replies_held").on(table.shopId, table.id).where(sql`state = 'awaiting_approval'`),
    index("replies_with_person")
      .on(table.shopId, table.risk, table.writtenAt)
      .where(sql`state in ('awaiting_approval', 'awaiting_facts', 'needs_attention')`),
    index("replies_received").on(table.shopId, table.createdAt),
    index("replies_written").on(table.shopId, table.writtenAt),
    // With the stars in it, a product's rating is counted without reading its reviews.
    index("replies_product")
      .on(table.shopId, table.productId, table.writtenAt, table.rating)
      .where(sql`kind = 'review' and state <> 'withdrawn' and deleted_at is null`),
    index("replies_from_files")
      .on(table.shopId, table.writtenAt)
      .where(sql.raw(`external_id like '${FROM_FILE}%'`)),
    index("replies_approved").on(table.shopId, table.approvedAt).where(sql`approved_at is not null`),
    index("replies_examples")
      .on(table.shopId, table.approvedAt)
      .where(sql.raw(`approved_at is not null and risk = ${RISK.flagged} and revision > 1`)),
    index("replies_gaps").on(table.shopId, table.writtenAt).where(sql`card_gap is not null`),
    index("replies_archived").on(table.shopId, table.state).where(sql`archived`),
    index("replies_expiring")
      .on(table.shopId, table.stateSince)
      .where(sql`expired_at is null and state in ('published', 'dismissed', 'answered_elsewhere', 'withdrawn')`),
    check(
      "replies_imported_closed",
      sql`not imported or (state in ('answered_elsewhere', 'dismissed') and due_at is null)`,
    ),
    check("replies_send_approved", sql`state not in ('approved', 'sending') or approved_revision = revision`),
  ],
);
export type Reply = typeof replies.$inferSelect;

export const replyId = () =>
  wholeNumber()
    .notNull()
    .references(() => replies.id, { onDelete: "cascade" });

/** Never updated until the buyer's texts expire: an approval names one of these. */
export const revisions = pgTable(
  "revisions",
  {
    replyId: replyId(),
    number: integer().notNull(),
    text: text(),
    flags: jsonb().$type<Flag[]>().notNull(),
    source: text().$type<"model" | "template" | "person">().notNull(),
    model: text(),
    /** A person wrote this text, or the one that a model reworded into it. */
    fromPerson: boolean().notNull().default(false),
    basis: jsonb().$type<Basis>().notNull().default({}),
    createdAt: createdAt(),
  },
  (table) => [
    primaryKey({ columns: [table.replyId, table.number] }),
    index("revisions_over_budget").on(table.replyId).where(sql`flags @> '[{"kind": "over_budget"}]'`),
  ],
);
export type Revision = typeof revisions.$inferSelect;

export const attempts = pgTable(
  "attempts",
  {
    id: serialId(),
    replyId: replyId(),
    revision: integer().notNull(),
    /** Stays `unknown` if the worker dies. */
    outcome: text().$type<"accepted" | "refused" | "not_sent" | "unknown">().notNull().default("unknown"),
    postedId: text(),
    createdAt: createdAt(),
    closedAt: moment(),
  },
  (table) => [
    // Queues run a stalled job again. This is what stops the second send.
    uniqueIndex("attempts_one_open").on(table.replyId).where(sql`closed_at is null`),
    index("attempts_reply").on(table.replyId),
    foreignKey({
      name: "attempts_revision",
      columns: [table.replyId, table.revision],
      foreignColumns: [revisions.replyId, revisions.number],
    }).onDelete("cascade"),
  ],
);

export const auditEvents = pgTable(
  "audit_events",
  {
    id: serialId(),
    replyId: replyId(),
    event: text().$type<ReplyEvent["type"]>().notNull(),
    state: text().$type<State>().notNull(),
    revision: integer().notNull(),
    /** Null when a worker acted. */
    personId: wholeNumber(),
    personName: text(),
    createdAt: createdAt(),
  },
  (table) => [index("audit_events_reply").on(table.replyId, table.id)],
);
