import { type SQLWrapper, sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { Conflict, EntryKind } from "../../domain/knowledge/entry.ts";
import { lowered, searchable, tsvector } from "../text-search.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { replies } from "./replies.ts";
import { shopId } from "./shops.ts";

/** The value of `scope` for an entry about this product, brand or category, of which the others are null. */
export const scopeKey = (productId: SQLWrapper, brand: SQLWrapper, category: SQLWrapper) =>
  sql`coalesce('product:' || ${productId}, 'brand:' || ${lowered(brand)}, 'category:' || ${lowered(category)}, 'shop')`;

export const scopeWord = (shopId: SQLWrapper, scope: SQLWrapper) => sql`md5(${shopId}::text || ' ' || ${scope})`;

/** The same for two entries that differ only in letter case. */
export const wordingKey = (question: SQLWrapper, answer: SQLWrapper) =>
  sql`md5(${lowered(sql`${question} || ' ' || ${answer}`)})`;

/** Postgres would read «S-200» as a negative number, and «стекло/пластик» may be taken for a path. */
const OWN_WORDS = sql`translate(question || ' ' || coalesce(topic, '') || ' ' || answer, '-/', '  ')`;
const OWN_SCOPE = scopeKey(sql`product_id`, sql`brand`, sql`category`);

/** A shop's knowledge: an entry a row, of any kind. */
export const facts = pgTable(
  "facts",
  {
    id: serialId(),
    shopId: shopId(),
    kind: text().$type<EntryKind>().notNull().default("fact"),
    /** At most one of these three is set. With none, the entry is about the whole shop. */
    productId: text(),
    brand: text(),
    category: text(),
    scope: text().notNull().generatedAlwaysAs(OWN_SCOPE),
    /** One of the classifier's topics, or the seller's own words for one. */
    topic: text(),
    /** What a recommendation points to. */
    article: text(),
    /** The product's name when the fact was saved. */
    product: text(),
    /** Empty unless it is the answer to one. */
    question: text().notNull(),
    answer: text().notNull(),
    /** Its words, and its shop and scope as one more, so that one index finds a word among a product's own entries. */
    search: tsvector().generatedAlwaysAs(
      sql`${searchable(OWN_WORDS)} || array_to_tsvector(array[${scopeWord(sql`shop_id`, OWN_SCOPE)}])`,
    ),
    /** What it was found to contradict. They are open while it is in doubt, and settled once a person confirms it. */
    conflicts: jsonb().$type<Conflict[]>().notNull().default([]),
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
    /** The product's card changed, or an answer that gave or cited it did, or it has a conflict. It is out of use until confirmed. */
    doubtedAt: moment(),
    removedAt: moment(),
    createdAt: createdAt(),
  },
  (table) => [
    index("facts_product").on(table.shopId, table.productId),
    index("facts_scope")
      .on(table.shopId, table.scope, table.kind, table.topic, table.id)
      .where(sql`removed_at is null`),
    index("facts_wording")
      .on(table.shopId, table.scope, wordingKey(sql`question`, sql`answer`))
      .where(sql`removed_at is null`),
    // Drafts would otherwise read through the list of pending entries that an import leaves.
    index("facts_search").using("gin", table.search).with({ fastupdate: false }).where(sql`removed_at is null`),
    index("facts_recommended").on(table.shopId, table.article).where(sql`article is not null and removed_at is null`),
    // Deleting a reply looks its facts up, removed ones included.
    index("facts_reply").on(table.replyId),
    uniqueIndex("facts_one_per_reply").on(table.replyId).where(sql`removed_at is null`),
    index("facts_lapsing").on(table.expiresAt).where(sql`not lapsed and removed_at is null`),
    index("facts_doubted").on(table.id).where(sql`doubted_at is not null and removed_at is null`),
  ],
);
export type StoredFact = typeof facts.$inferSelect;

export const factId = () => wholeNumber().references(() => facts.id, { onDelete: "cascade" });

export type FactChange =
  "added" | "corrected" | "confirmed" | "removed" | "restored" | "doubted" | "contradicted" | "released";

export const factHistory = pgTable(
  "fact_history",
  {
    id: serialId(),
    factId: factId().notNull(),
    change: text().$type<FactChange>().notNull(),
    /** The answer after the change. */
    answer: text().notNull(),
    personId: wholeNumber(),
    personName: text(),
    createdAt: createdAt(),
  },
  (table) => [index("fact_history_fact").on(table.factId, table.id)],
);
