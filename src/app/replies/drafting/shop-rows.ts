import { and, eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Db } from "../../../db/database.ts";
import { knowledgeOf } from "../../../db/queries/find-entries.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { isPlaced } from "../../../domain/knowledge/entry.ts";
import type { Knowledge } from "../../../domain/knowledge/offer.ts";
import type { ReviewRow } from "../../../domain/review-files.ts";
import type { Branded, Voice } from "../../../domain/voice/voice.ts";
import { procedure } from "../../access/use-case.ts";
import { voiceOf } from "../../knowledge/voice/voice.ts";
import { shopNamed } from "../../shops/find-shop.ts";

/** A file's row with what a shop adds to it. */
export interface ShopRow {
  row: ReviewRow;
  voice?: Voice;
  knowledge?: Knowledge;
}

/** Makes a function that gives a row the shop's voice and knowledge, and the stored card of its product if it has none. */
export async function rowsOfShop(db: Db, shop: Shop): Promise<(row: ReviewRow) => Promise<ShopRow>> {
  const voices = new LRUCache<string, Promise<Voice>, Branded>({
    max: 1000,
    memoMethod: (_, __, { context }) => voiceOf(db, shop, context),
  });
  const cards = new LRUCache({
    max: 1000,
    memoMethod: (productId: string) =>
      db
        .select()
        .from(products)
        .where(and(eq(products.shopId, shop.id), eq(products.productId, productId)))
        .execute(),
  });

  return async (row) => {
    const { about, pointers, message } = row;
    const productId = about?.sku || pointers?.article || null;
    const [stored] = productId === null ? [] : await cards.memo(productId);
    const [brand, category] = [stored?.brand || about?.brand, stored?.category || about?.category];
    const context = { brand: brand ?? "", category: stored?.category, onSale: stored?.onSale };
    const voice = await voices.memo(JSON.stringify(context), { context });
    const find = knowledgeOf(db, shop, { productId, brand, category });
    const known = { product: message.product || (stored?.title ?? ""), card: message.card || (stored?.card ?? "") };
    const filled = { ...row, message: { ...message, ...known } };
    if (message.marketplace === shop.marketplace) return { row: filled, voice, knowledge: find };
    // Returns, promises and article numbers differ between marketplaces, so the shop's are used only for its own.
    const knowledge: Knowledge = (need) => find({ ...need, kinds: need.kinds.filter((kind) => !isPlaced({ kind })) });
    return { row: filled, voice: { ...voice, returnWording: "" }, knowledge };
  };
}

export const namedShopRows = procedure("operate", async (app, by, name: string) => {
  const shop = await shopNamed(app, by, name);
  return { marketplace: shop.marketplace, inShop: await rowsOfShop(app.db, shop) };
});
