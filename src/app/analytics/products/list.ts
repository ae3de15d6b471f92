import { and, inArray, isNotNull, not, or, type SQL, sql } from "drizzle-orm";
import { complaint } from "../../../db/queries/complaints.ts";
import { hasWholeHistory } from "../../../db/queries/history.ts";
import { replies } from "../../../db/schema/replies.ts";
import { salesProducts } from "../../../db/schema/sales.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { lowered, searchable } from "../../../db/text-search.ts";
import { query } from "../../access/use-case.ts";
import { allWordsOf } from "../../knowledge/facts/products.ts";
import { reviewsOfLast } from "../reports/complaints.ts";
import { reportedShops } from "../reports/stats.ts";

export const PRODUCT_ORDERS = ["reviews", "complaints", "rating", "title"] as const;

const ORDER_BY: Record<(typeof PRODUCT_ORDERS)[number], SQL> = {
  reviews: sql`reviews desc`,
  complaints: sql`complaints desc, reviews desc`,
  rating: sql`rating nulls last, reviews desc`,
  title: sql`title = ''`,
};

interface Wanted {
  shopId?: number;
  /** Part of an article, or words of a name in any form. */
  words?: string;
  days: number;
  order: (typeof PRODUCT_ORDERS)[number];
  limit: number;
  offset: number;
}

type Listed = {
  shopId: number;
  sku: string;
  title: string;
  reviews: number;
  complaints: number;
  rating: number | null;
};

function matches(words: string) {
  const has = (column: SQL) => sql`strpos(${lowered(column)}, ${lowered(sql`${words}::text`)}) > 0`;
  return or(has(sql`sku`), has(sql`title`), sql`${searchable(sql`title`)} @@ ${allWordsOf(words)}`);
}

/**
 * The products that have a card, a review in the period or, for those who may see sales, a sale. Older reviews are not
 * read, so the list does not slow down as they pile up.
 */
export const listProducts = query("see", async (app, by, { shopId, words, days, order, limit, offset }: Wanted) => {
  const { db } = app;
  const scope = await reportedShops(app, by, shopId);
  const reviewed = and(inArray(replies.shopId, scope.ids), isNotNull(replies.productId), reviewsOfLast(days));
  const rows = await db.execute<Listed>(sql`select * from (
      select shop_id::float8 as "shopId", sku, sum(reviews)::int as reviews, sum(complaints)::int as complaints,
        max(rating)::float8 as rating, coalesce((array_agg(title order by place) filter (where title <> ''))[1], '') as title
      from (
        select shop_id, product_id as sku, max(product) as title, 2 as place, count(*) as reviews,
            count(*) filter (where ${complaint}) as complaints, avg(rating) as rating
          from ${replies} where ${reviewed} group by shop_id, product_id
        union all select shop_id, product_id, title, 1, 0, 0, null
          from ${products} where ${inArray(products.shopId, scope.ids)}
        union all select shop_id, sku collate "default", title, 3, 0, 0, null
          from ${salesProducts} where ${inArray(salesProducts.shopId, by.may("analyse") ? scope.ids : [])}
      ) as known group by shop_id, sku
    ) as listed
    where ${words ? matches(words) : sql`true`}
    order by ${ORDER_BY[order]}, title, "shopId", sku limit ${limit + 1} offset ${offset}`);
  const nameOf = (id: number) => scope.shops.find((shop) => shop.id === id)?.name ?? "";
  return {
    items: rows.slice(0, limit).map((row) => ({ ...row, shop: nameOf(row.shopId) })),
    more: rows.length > limit,
    wholeHistory: (await db.$count(shops, and(inArray(shops.id, scope.ids), not(hasWholeHistory)))) === 0,
  };
});
