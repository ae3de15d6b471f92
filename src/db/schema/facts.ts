import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { replies } from "./replies.ts";
import { shopId } from "./shops.ts";

export const facts = pgTable(
  "facts",
  {
    id: serialId(),
    shopId: shopId(),
    /** Null for a fact about the whole shop. */
    productId: text(),
    /** The product's name when the fact was saved. */
    product: text(),
    question: text().notNull(),
    answer: text().notNull(),
    /** The answered question that it came from. */
    replyId: wholeNumber().references(() => replies.id, { onDelete: "set null" }),
    /** Rises with every change. A button names the version that its message showed. */
    version: integer().notNull().default(1),
    /** Rises only when the answer is corrected. A draft names the one that it rests on. */
    answerVersion: integer().notNull().default(1),
    /** A typed correction that waits for a tap. */
    proposedAnswer: text(),
    expiresAt: moment(),
    /** It has expired, and the drafts that rested on it have been voided. */
    lapsed: boolean().notNull().default(false),
    /** The product's card changed, or an answer that gave or cited the fact did, so it is out of use until confirmed. */
    doubtedAt: moment(),
    removedAt: moment(),
    createdAt: createdAt(),
  },
  (table) => [
    index("facts_product").on(table.shopId, table.productId),
    // Deleting a reply looks its facts up, removed ones included.
    index("facts_reply").on(table.replyId),
    uniqueIndex("facts_one_per_reply").on(table.replyId).where(sql`removed_at is null`),
    index("facts_lapsing").on(table.expiresAt).where(sql`not lapsed and removed_at is null`),
    index("facts_doubted").on(table.id).where(sql`doubted_at is not null and removed_at is null`),
  ],
);
export type StoredFact = typeof facts.$inferSelect;

export const factId = () => wholeNumber().references(() => facts.id, { onDelete: "cascade" });

export const factHistory = pgTable(
  "fact_history",
  {
    id: serialId(),
    factId: factId().notNull(),
    change: text().$type<"added" | "corrected" | "confirmed" | "removed" | "restored" | "doubted">().notNull(),
    /** The answer after the change. */
    answer: text().notNull(),
    personId: wholeNumber(),
    personName: text(),
    createdAt: createdAt(),
  },
  (table) => [index("fact_history_fact").on(table.factId, table.id)],
);
