import { and, desc, eq, gt, isNull, or, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Asked } from "../../domain/facts/buyer-name.ts";
import { type Fact, forAnyBuyer } from "../../domain/facts/fact.ts";
import { type Db, NOW } from "../database.ts";
import { prepared } from "../prepared.ts";
import { facts } from "../schema/facts.ts";
import { replies } from "../schema/replies.ts";

const MOST_FACTS_READ = 500;
export interface FactInForce extends Fact {
  id: number;
  answerVersion: number;
}

export const isInForce = and(
  isNull(facts.removedAt),
  isNull(facts.doubtedAt),
  or(isNull(facts.expiresAt), gt(facts.expiresAt, NOW)),
);

const inForce = prepared((db) => {
  const { id, answerVersion, question, answer } = facts;
  return db
    .select({ id, answerVersion, question, answer, product: replies.product, buyerName: replies.buyerName })
    .from(facts)
    .leftJoin(replies, eq(replies.id, facts.replyId))
    .where(
      and(
        eq(facts.shopId, sql.placeholder("shopId")),
        or(isNull(facts.productId), eq(facts.productId, sql.placeholder("productId"))),
        isInForce,
      ),
    )
    .orderBy(isNull(facts.productId), desc(facts.id))
    .limit(MOST_FACTS_READ);
});

/** Looking for names in 500 answers took over 100 ms, and every draft reads the same ones. */
const withoutNames = new LRUCache<string, string>({ max: 10 * MOST_FACTS_READ });

function answerForAnyBuyer(answer: string, asked: Asked): string {
  const key = [answer, asked.text, asked.product, asked.buyerName].join("\0");
  const found = withoutNames.get(key) ?? forAnyBuyer(answer, asked);
  withoutNames.set(key, found);
  return found;
}

/** The facts in force for a product: its own first, then the shop's, each newest first. None addresses its first buyer. */
export async function factsAbout(db: Db, shopId: number, productId: string | null): Promise<FactInForce[]> {
  const found = await inForce(db, { shopId, productId });
  return found.map(({ product, buyerName, ...fact }) => ({
    ...fact,
    answer: answerForAnyBuyer(fact.answer, { text: fact.question, product: product ?? "", buyerName: buyerName ?? "" }),
  }));
}
