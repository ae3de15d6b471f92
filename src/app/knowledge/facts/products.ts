// The products, brands and categories that an entry can be about.

import { createHash } from "node:crypto";
import { and, asc, count, desc, eq, ne, or, type SQL, sql } from "drizzle-orm";
import { products } from "../../../db/schema/shops.ts";
import { anyForm, lowered, searchable } from "../../../db/text-search.ts";
import { searchTerms } from "../../../domain/knowledge/search-terms.ts";
import { DAY, secondsSince } from "../../../domain/time.ts";
import { shopQuery } from "../../access/use-case.ts";

export const LONGEST_QUERY = 200;
const PRODUCTS_OFFERED = 6;
const GROUPS_OFFERED = 12;

/** A `tsquery` for the texts that have all of these words, each in any form. */
export function allWordsOf(words: string): SQL {
  const { forms, beginnings } = searchTerms(words);
  // Words such as «можно» say little in a buyer's message, but a person may seek nothing else.
  const terms = (forms.length > 0 ? forms : words.split(/\s+/)).map((own, at) => ({
    forms: own,
    beginning: beginnings[at] || null,
  }));
  return sql`(select string_agg('(' || concat_ws(' | ', stems.query::text, term.beginning || ':*') || ')', ' & ')::tsquery
    from jsonb_to_recordset(${JSON.stringify(terms)}::text::jsonb) as term (forms text, beginning text),
      lateral (select ${anyForm(sql`term.forms`)} as query) as stems
    where stems.query is not null)`;
}

/** A recommendation is used only while its article is `on_sale`, or `trusted` in a shop that has no token to ask with. */
export type Sale = "on_sale" | "trusted" | "off_sale" | "unknown";

export function saleOf(connected: boolean, product?: { onSale: boolean; fetchedAt: Date } | null): Sale {
  if (!connected) return "trusted";
  if (!product || secondsSince(product.fetchedAt) > DAY) return "unknown";
  return product.onSale ? "on_sale" : "off_sale";
}

/** A few of the products that Otklik has met, by article or by words of the name. With no words, the latest. */
export const findProducts = shopQuery("decide", ({ db }, _by, shop, written: string) => {
  const words = written.trim().slice(0, LONGEST_QUERY);
  const isNamed = eq(products.productId, words);
  const fits = or(
    isNamed,
    sql`${searchable(products.title)} @@ ${allWordsOf(words)}`,
    sql`strpos(${lowered(products.title)}, ${lowered(sql`${words}::text`)}) > 0`,
  );
  return db
    .select({ id: products.productId, title: products.title })
    .from(products)
    .where(and(eq(products.shopId, shop.id), fits))
    .orderBy(desc(isNamed), desc(products.fetchedAt), asc(products.productId))
    .limit(PRODUCTS_OFFERED);
});

/** The brands, or the categories, that most of a shop's products have, among those with `part` in their name. */
export const productGroups = shopQuery("decide", async ({ db }, _by, shop, by: "brand" | "category", part: string) => {
  const name = products[by];
  const fits = sql`strpos(${lowered(name)}, ${lowered(sql`${part.slice(0, LONGEST_QUERY)}::text`)}) > 0`;
  const found = await db
    .select({ name })
    .from(products)
    .where(and(eq(products.shopId, shop.id), ne(name, ""), fits))
    .groupBy(name)
    .orderBy(desc(count()), asc(name))
    .limit(GROUPS_OFFERED);
  return found.map((group) => group.name);
});

const REFERENCE_LENGTH = 16;

/** Short enough for a button, whatever the article. */
export const productReference = (productId: string) =>
  createHash("md5").update(productId).digest("hex").slice(0, REFERENCE_LENGTH);

/** The article that a `productReference` stands for. */
export const referredProduct = shopQuery("decide", async ({ db }, _by, shop, reference: string) => {
  const [found] = await db
    .select({ id: products.productId })
    .from(products)
    .where(
      and(eq(products.shopId, shop.id), sql`left(md5(${products.productId}), ${REFERENCE_LENGTH}::int) = ${reference}`),
    );
  return found?.id;
});

/** A product's name, if Otklik has met it, and whether it could be recommended. */
export const productStanding = shopQuery("decide", async ({ db }, _by, shop, productId: string) => {
  const [found] = await db
    .select()
    .from(products)
    .where(and(eq(products.shopId, shop.id), eq(products.productId, productId)));
  return { title: found?.title ?? "", sale: saleOf(shop.sealedToken !== null, found) };
});
