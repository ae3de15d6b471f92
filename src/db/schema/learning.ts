import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { Scope } from "../../domain/knowledge/entry.ts";
import type { ProposedKind } from "../../domain/learning/proposal.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { replies, replyId } from "./replies.ts";
import { shopId } from "./shops.ts";

/** Knowledge that waits for a person's word. One that is decided stays, so that it is not proposed again. */
export const proposals = pgTable(
  "proposals",
  {
    id: serialId(),
    shopId: shopId(),
    origin: text().$type<"history" | "edits">().notNull(),
    state: text().$type<"waiting" | "accepted" | "declined">().notNull().default("waiting"),
    /** Rises when its text or scope changes. A button names the version that its message showed. */
    version: integer().notNull().default(1),
    kind: text().$type<ProposedKind>().notNull(),
    topic: text(),
    /** The only column that is made of a buyer's words. */
    question: text().notNull(),
    answer: text().notNull(),
    quote: text().notNull(),
    productIds: jsonb().$type<string[]>().notNull(),
    general: boolean().notNull(),
    /** Null while it is about its own products only. */
    wide: jsonb().$type<Scope>(),
    asked: integer().notNull(),
    replyId: wholeNumber().references(() => replies.id, { onDelete: "set null" }),
    saidAt: moment().notNull(),
    /** Items are only named here, so their texts expire where they are. */
    sourceIds: jsonb().$type<number[]>().notNull(),
    outdatedId: wholeNumber(),
    createdAt: createdAt(),
  },
  (table) => [
    index("proposals_shop").on(table.shopId, table.state, table.asked),
    index("proposals_reply").on(table.replyId),
  ],
);
export type StoredProposal = typeof proposals.$inferSelect;

export type LearningEnd = "done" | "over_price" | "over_budget" | "no_model";

/** A shop's latest run of learning from its past answers. */
export const learningRuns = pgTable(
  "learning_runs",
  {
    shopId: shopId().primaryKey(),
    /** Counts the shop's runs. A yes names the one before it, so a second tap starts nothing. */
    round: integer().notNull(),
    /** Who said yes; null for the command line. */
    personId: wholeNumber(),
    /** As stated, and so far, in nanoroubles. */
    price: wholeNumber().notNull(),
    spent: wholeNumber().notNull().default(0),
    groupsRead: integer().notNull().default(0),
    proposed: integer().notNull().default(0),
    /** Null once it has ended. Whoever works on it keeps this ahead of the clock. */
    dueAt: moment(),
    holder: text(),
    /** Turns taken at it since a group was last read. */
    tries: integer().notNull().default(0),
    ending: text().$type<LearningEnd>(),
  },
  (table) => [index("learning_runs_due").on(table.dueAt).where(sql`due_at is not null`)],
);
export type LearningRun = typeof learningRuns.$inferSelect;

/** The answers whose group a model has been paid to read. */
export const learnedReplies = pgTable("learned_replies", { replyId: replyId().primaryKey() });

/** The latest approval that the search for repeated edits has seen in a shop. */
export const editChecks = pgTable("edit_checks", { shopId: shopId().primaryKey(), seenUntil: moment().notNull() });
