import { eq } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { hasMatch, onIndexes, type ShopSearch, stemmerFor } from "../../../db/queries/search.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { dayIn } from "../../../domain/days.ts";
import { named } from "../../../domain/metrics/names.ts";
import { periodOf } from "../../../domain/metrics/periods.ts";
import { parseQuery, type Query, stemmed } from "../../../domain/search/query.ts";
import { SEARCH_LIMITS, type SearchRefusal, type SearchRequest } from "../../../domain/search/request.ts";
import { productTerms, shopTerm, wordTerms } from "../../../domain/search/terms.ts";
import { storable } from "../../../domain/text/storable.ts";
import { indexBatch, shopsToIndex } from "./indexing.ts";

/** How long a search spends on new items before it answers without them. */
const CATCH_UP_MS = 1000;

export type SearchedShop = Pick<Shop, "id" | "timeZone">;

interface Prepared {
  query: Query;
  searches: ShopSearch[];
  /** Some items are not indexed yet, so matches may be missing. */
  indexing: boolean;
}

/** False if some of the backlog is left. */
async function catchUp(db: Db, shopIds: number[]): Promise<boolean> {
  const until = performance.now() + CATCH_UP_MS;
  for (const { id } of await shopsToIndex(db, shopIds)) {
    do if (performance.now() > until) return false;
    while (await indexBatch(db, id));
  }
  return true;
}

/** Ozon's items carry no product name, so the cards are asked too. */
async function cardsNamed(db: Db, shopId: number, written: string): Promise<string[]> {
  const { productId, title } = products;
  const cards = await db.select({ productId, title }).from(products).where(eq(products.shopId, shopId));
  return named(cards, written, (card) => [card.title, card.productId]).map((card) => card.productId);
}

/** Turns a request into a search for each shop. The caller has checked that the shops are the asker's. */
export async function prepareSearch(
  db: Db,
  shops: readonly SearchedShop[],
  request: SearchRequest,
): Promise<Prepared | SearchRefusal> {
  const { words, period = "all" } = request;
  const product = storable(request.product ?? "").trim();
  if (Math.max(words.length, product.length) > SEARCH_LIMITS.characters) return { refused: "too_long" };
  const [asked, title] = [parseQuery(words), parseQuery(product)];
  if (asked.length === 0) return { refused: "no_words" };
  if (asked.flat().length > SEARCH_LIMITS.words) return { refused: "too_long" };
  const daysIn = (timeZone: string) => periodOf(period, dayIn(timeZone, new Date()));
  if (period !== "all" && !daysIn("UTC")) return { refused: "bad_period" };

  const shopIds = shops.map(({ id }) => id);
  const indexing = !(await catchUp(db, shopIds));
  const stem = await stemmerFor(db, [asked, title].flat(3));
  const query = stemmed(asked, stem);
  const searches: ShopSearch[] = [];
  for (const shop of shops) {
    let scope = shopTerm(shop.id);
    if (product) {
      const cards = await cardsNamed(db, shop.id, product);
      if (cards.length > SEARCH_LIMITS.cards) return { refused: "broad_product" };
      scope += ` & ${productTerms([product, ...cards], stemmed(title, stem))}`;
      if (cards.length === 0 && !(await onIndexes(db, (tx) => hasMatch(tx, scope)))) continue;
    }
    searches.push({ shop, terms: `${scope} & ${wordTerms(query, request)}`, days: daysIn(shop.timeZone) });
  }
  // "Nothing found" for a misspelt product would read as "nobody complains of it".
  if (product && searches.length === 0 && !indexing) return { refused: "unknown_product" };
  return { query, searches, indexing };
}
