// What a shop already knows, in its entries and its cards.

import { and, desc, eq, inArray, isNull, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { facts } from "../../../db/schema/facts.ts";
import { products } from "../../../db/schema/shops.ts";
import { anyForm } from "../../../db/text-search.ts";
import { type Scope, WHOLE_SHOP } from "../../../domain/knowledge/entry.ts";
import { covers } from "../../../domain/learning/gist.ts";
import type { Catalogue, Proposal } from "../../../domain/learning/proposal.ts";
import { passagesOf } from "../../../domain/replies/evidence.ts";

const MOST_COMPARED = 100;
/** The cards of more products than this are not read. */
const MOST_CARDS = 20;

export async function catalogueOf(db: Db, shopId: number): Promise<Catalogue> {
  const { productId, brand, category } = products;
  const rows = await db.select({ productId, brand, category }).from(products).where(eq(products.shopId, shopId));
  return new Map(rows.map((row) => [row.productId, row]));
}

/** The entries that share most words with it, of those about its products or about more than one product. */
function nearestEntries(db: Db, shopId: number, { question, answer, productIds }: Proposal) {
  const words = anyForm(sql`${`${question} ${answer}`}::text`);
  const { productId, brand, category } = facts;
  return db
    .select({ question: facts.question, answer: facts.answer, productId, brand, category })
    .from(facts)
    .where(
      and(
        eq(facts.shopId, shopId),
        isNull(facts.removedAt),
        sql`(${isNull(productId)} or ${inArray(productId, productIds)}) and ${facts.search} @@ ${words}`,
      ),
    )
    .orderBy(desc(sql`ts_rank(${facts.search}, ${words})`))
    .limit(productIds.length + MOST_COMPARED);
}

/** The scopes in which an entry or a card already says what a proposal does. */
export async function knownIn(db: Db, shopId: number, proposal: Proposal): Promise<Scope[]> {
  const entries = (await nearestEntries(db, shopId, proposal)).filter((entry) => covers(entry, proposal));
  if (proposal.kind === "action" || proposal.productIds.length > MOST_CARDS) return entries;
  const cards = await db
    .select()
    .from(products)
    .where(and(eq(products.shopId, shopId), inArray(products.productId, proposal.productIds)));
  const saying = cards.filter(({ card }) =>
    passagesOf(card).some((answer) => covers({ question: "", answer }, proposal)),
  );
  return [...entries, ...saying.map(({ productId }) => ({ ...WHOLE_SHOP, productId }))];
}
