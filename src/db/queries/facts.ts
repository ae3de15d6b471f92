import { and, gt, isNull, or, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Asked } from "../../domain/facts/buyer-name.ts";
import { forAnyBuyer } from "../../domain/facts/fact.ts";
import type { Entry } from "../../domain/knowledge/entry.ts";
import { NOW } from "../database.ts";
import { facts } from "../schema/facts.ts";
import { replies } from "../schema/replies.ts";

export const isCurrent = and(isNull(facts.removedAt), or(isNull(facts.expiresAt), gt(facts.expiresAt, NOW)));
export const isInForce = and(isCurrent, isNull(facts.doubtedAt));

/** What `asEntry` needs, for a query of `facts` with the `replies` that they came from. */
export const ENTRY_COLUMNS = {
  id: facts.id,
  kind: facts.kind,
  productId: facts.productId,
  brand: facts.brand,
  category: facts.category,
  topic: facts.topic,
  article: facts.article,
  question: facts.question,
  answer: facts.answer,
  answerVersion: facts.answerVersion,
  conflicts: facts.conflicts,
  doubted: sql<boolean>`${facts.doubtedAt} is not null`,
  product: replies.product,
  buyerName: replies.buyerName,
};

/** Looking for names is slow, and every draft reads the same answers. */
const withoutNames = new LRUCache<string, string>({ max: 5000 });

function answerForAnyBuyer(answer: string, asked: Asked): string {
  const key = [answer, asked.text, asked.product, asked.buyerName].join("\0");
  const found = withoutNames.get(key) ?? forAnyBuyer(answer, asked);
  withoutNames.set(key, found);
  return found;
}

/** An answer that was remembered from a reply must not address its first buyer. Other entries stay as they were typed. */
export function asEntry({
  product,
  buyerName,
  ...entry
}: Entry & { product: string | null; buyerName: string | null }) {
  if (entry.question === "" || entry.kind !== "fact") return entry;
  const asked = { text: entry.question, product: product ?? "", buyerName: buyerName ?? "" };
  return { ...entry, answer: answerForAnyBuyer(entry.answer, asked) };
}
