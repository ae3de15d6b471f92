// Why buyers return products. Claims are counted beside reviews' complaints, and never among them.

import { and, count, desc, eq, gte, inArray, ne, type SQL, sql } from "drizzle-orm";
import { groupBy, sumBy, uniq } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { caseProductName, productOfCase } from "../../../db/queries/cases.ts";
import { cases } from "../../../db/schema/cases.ts";
import { claims } from "../../../db/schema/claims.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import type { Topic } from "../../../domain/replies/classification.ts";
import { DAY } from "../../../domain/time.ts";
import type { Caller } from "../../access/caller.ts";

/** The classifier's `topic`, or else the reason that the buyer picked on the marketplace, or neither. */
export interface ClaimReason {
  topic: Topic | null;
  picked: string;
  claims: number;
}

/** The kind is written out for the partial indexes. */
const claimsOfLast = (days: number) => and(sql`${cases.kind} = 'claim'`, gte(cases.writtenAt, inSeconds(-days * DAY)));

function countedClaims(db: Db, which: SQL | undefined) {
  const topics = sql<Topic[]>`coalesce(${cases.classification} -> 'topics', '[]')`;
  return db
    .select({
      ...{ shopId: shops.id, shop: shops.name, productId: cases.productId, topics, picked: claims.reason },
      ...{ title: sql<string>`max(${caseProductName})`, claims: count() },
    })
    .from(cases)
    .innerJoin(claims, eq(claims.caseId, cases.id))
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .leftJoin(products, productOfCase)
    .where(which)
    .groupBy(shops.id, cases.productId, topics, claims.reason)
    .orderBy(shops.id, cases.productId, topics, claims.reason);
}
type Counted = Awaited<ReturnType<typeof countedClaims>>;

/** The total, and its reasons from the most frequent. One claim may have several topics. */
function tally(rows: Counted) {
  const each = rows.flatMap(({ topics, picked, claims }): ClaimReason[] =>
    topics.length > 0
      ? uniq(topics).map((topic) => ({ topic, picked: "", claims }))
      : [{ topic: null, picked, claims }],
  );
  const reasons = Object.values(groupBy(each, ({ topic, picked }) => `${topic} ${picked}`)).flatMap((same) =>
    same[0] ? { ...same[0], claims: sumBy(same, ({ claims }) => claims) } : [],
  );
  return { claims: sumBy(rows, ({ claims }) => claims), reasons: reasons.sort((a, b) => b.claims - a.claims) };
}

/** A review is public, but a claim is not, so only those who answer buyers get its words. They are stored masked. */
async function quotesOf(db: Db, by: Caller, which: SQL | undefined, most: number) {
  if (!by.may("decide")) return [];
  const quoted = await db
    .select({ writtenAt: cases.writtenAt, words: cases.text })
    .from(cases)
    .where(and(which, ne(cases.text, "")))
    .orderBy(desc(cases.writtenAt))
    .limit(most);
  return quoted.map((quote) => ({ ...quote, rating: null }));
}

interface Wanted {
  days: number;
  quotes: number;
}

const ofProduct = (shopId: number, productId: string, days: number) =>
  and(eq(cases.shopId, shopId), eq(cases.productId, productId), claimsOfLast(days));

export async function claimsOfProduct(db: Db, by: Caller, shopId: number, productId: string, { days, quotes }: Wanted) {
  const which = ofProduct(shopId, productId, days);
  return { ...tally(await countedClaims(db, which)), quotes: await quotesOf(db, by, which, quotes) };
}

/** Every product with a claim, from the most claimed. The first `most` that have an article come with quotes. */
export async function claimsOfShops(
  db: Db,
  by: Caller,
  shopIds: number[],
  { days, quotes, most }: Wanted & { most: number },
) {
  const rows = await countedClaims(db, and(inArray(cases.shopId, shopIds), claimsOfLast(days)));
  const byProduct = Object.values(groupBy(rows, ({ shopId, productId }) => JSON.stringify([shopId, productId])))
    .flatMap((same) => {
      if (!same[0]) return [];
      const { shopId, shop, productId, title } = same[0];
      return { shopId, shop, productId, title: productId === null ? "" : title, ...tally(same) };
    })
    .sort((a, b) => b.claims - a.claims);
  const worst = byProduct
    .flatMap(({ productId, ...one }) => (productId === null ? [] : { ...one, productId }))
    .slice(0, most)
    .map(async (one) => ({
      ...one,
      quotes: await quotesOf(db, by, ofProduct(one.shopId, one.productId, days), quotes),
    }));
  return { ...tally(rows), byProduct, products: await Promise.all(worst) };
}
