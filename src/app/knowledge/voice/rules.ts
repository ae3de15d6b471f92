import { and, asc, eq, lt, type Placeholder, sql } from "drizzle-orm";
import { omit, uniqBy } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import type { Reply } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { productLists, productModes } from "../../../db/schema/voice.ts";
import type { Mode } from "../../../domain/shops.ts";
import { DAY } from "../../../domain/time.ts";
import type { Modes } from "../../../domain/voice/modes.ts";
import { findProducts, type Product } from "../../../domain/voice/products.ts";
import { VOICE_LIMITS, voiceIn } from "../../../domain/voice/voice.ts";
import { procedure, shopMutation, shopQuery } from "../../access/use-case.ts";
import { OUTDATED, seenAs } from "../../seen.ts";
import { countApproved } from "./approvals.ts";
import { seenRule } from "./seen.ts";
import { changeSettings } from "./settings.ts";

// Modes for one rating or one product, as exceptions to the shop's.

const PAGE = 8;

const rulesOf = (shopId: number | Placeholder) => eq(productModes.shopId, shopId);
const ruleFor = (shopId: number | Placeholder, productId: string | Placeholder) =>
  and(rulesOf(shopId), eq(productModes.productId, productId));

const ruleOf = prepared((db) =>
  db
    .select({ mode: productModes.mode })
    .from(productModes)
    .where(ruleFor(sql.placeholder("shopId"), sql.placeholder("productId"))),
);

async function productMode(db: Db, shopId: number, productId: string): Promise<Mode | undefined> {
  const [rule] = await ruleOf(db, { shopId, productId });
  return rule?.mode;
}

export async function modesOf(db: Db, shop: Shop, { rating, productId }: Reply): Promise<Modes> {
  return {
    shop: shop.mode,
    rating: voiceIn(shop).ratingModes[rating ?? 0],
    product: productId === null ? undefined : await productMode(db, shop.id, productId),
  };
}

/** Omitting `mode` removes the rule. */
export const setRatingMode = shopMutation("manage", (app, by, shop, stars: number, seen: string, mode?: Mode) => {
  return changeSettings(app, by, shop, ({ ratingModes }) => {
    if (seenRule(shop, ratingModes[stars]) !== seen) return OUTDATED;
    return { ratingModes: mode ? { ...ratingModes, [stars]: mode } : omit(ratingModes, [stars]) };
  });
});

/** Omitting `mode` removes the rule. The result is `full` when the shop has too many rules to add one. */
export const setProductMode = shopMutation(
  "manage",
  async (app, by, shop, product: Product, seen: string, mode?: Mode) => {
    const { db } = app;
    let full = false;
    const changed = await changeSettings(app, by, shop, async () => {
      if (seenRule(shop, await productMode(db, shop.id, product.productId)) !== seen) return OUTDATED;
      await db.delete(productModes).where(ruleFor(shop.id, product.productId));
      if (!mode) return {};
      full = (await db.$count(productModes, rulesOf(shop.id))) >= VOICE_LIMITS.productRules;
      if (!full) await db.insert(productModes).values({ shopId: shop.id, ...product, mode });
      return {};
    });
    return { ...changed, full };
  },
);

async function seenProductRules(db: Db, shopId: number): Promise<string> {
  const { productId, mode } = productModes;
  return seenAs(await db.select({ productId, mode }).from(productModes).where(rulesOf(shopId)).orderBy(asc(productId)));
}

export const clearProductModes = shopMutation("manage", (app, by, shop, seen: string) => {
  return changeSettings(app, by, shop, async () => {
    if ((await seenProductRules(app.db, shop.id)) !== seen) return OUTDATED;
    await app.db.delete(productModes).where(rulesOf(shop.id));
    return {};
  });
});

/** The exceptions to the shop's mode. */
export const countRules = shopQuery("manage", async ({ db }, _, shop) => {
  const voice = voiceIn(shop);
  const ratings = Object.keys(voice.ratingModes).length;
  return { ratings, templates: countApproved(voice), products: await db.$count(productModes, rulesOf(shop.id)) };
});

export interface ProductList {
  id: number;
  products: (Product & { mode?: Mode })[];
  more: boolean;
}

async function saveList(db: Db, shopId: number, found: ProductList["products"]): Promise<ProductList> {
  const shown = found.slice(0, PAGE);
  await db
    .delete(productLists)
    .where(and(eq(productLists.shopId, shopId), lt(productLists.createdAt, inSeconds(-DAY))));
  const [saved] = await db
    .insert(productLists)
    .values({ shopId, products: shown.map(({ productId, title }) => ({ productId, title })) })
    .returning({ id: productLists.id });
  if (!saved) throw new TypeError("The insert returned no row");
  return { id: saved.id, products: shown, more: found.length > PAGE };
}

const sortedRules = (db: Db, shopId: number) =>
  db.select().from(productModes).where(rulesOf(shopId)).orderBy(asc(productModes.title), asc(productModes.productId));

export const listProductRules = shopMutation("manage", async ({ db }, _, { id: shopId }, page: number) => {
  const rules = await sortedRules(db, shopId)
    .limit(PAGE + 1)
    .offset(page * PAGE);
  return { ...(await saveList(db, shopId, rules)), seen: await seenProductRules(db, shopId) };
});

/** Matched here and not in SQL, where the case of Russian letters depends on how the database was created. */
async function matchingProducts(db: Db, shop: Shop, words: string): Promise<ProductList["products"]> {
  const { productId, title } = products;
  const [rules, known] = await Promise.all([
    db.select().from(productModes).where(rulesOf(shop.id)),
    db.select({ productId, title }).from(products).where(eq(products.shopId, shop.id)).orderBy(asc(title)),
  ]);
  const modes = new Map(rules.map((rule) => [rule.productId, rule.mode]));
  const all = uniqBy([...known, ...rules], (product) => product.productId);
  const found = findProducts(all, words, shop.marketplace);
  return found.map((product) => ({ ...product, mode: modes.get(product.productId) }));
}

export const searchProducts = procedure("manage", async ({ db }, by, shopId: number, words: string) => {
  const shop = await by.shop(db, shopId, "manage");
  return saveList(db, shop.id, await matchingProducts(db, shop, words));
});

/** Every product that has a rule or, with `words`, those that match them. It stores no list for buttons. */
export const productRules = shopQuery("manage", async ({ db }, _, shop, words?: string) => {
  // Read first, so that it never covers a rule that is newer than the list.
  const seen = await seenProductRules(db, shop.id);
  const found: ProductList["products"] = await (words ? matchingProducts(db, shop, words) : sortedRules(db, shop.id));
  return { products: found, seen };
});

/** The product at this place in a list that the shop was shown, with its rule as it stands now. */
export const listedProduct = shopQuery("manage", async ({ db }, _, { id: shopId }, listId: number, place: number) => {
  const [list] = await db
    .select()
    .from(productLists)
    .where(and(eq(productLists.id, listId), eq(productLists.shopId, shopId)));
  const product = list?.products[place];
  return product && { product, mode: await productMode(db, shopId, product.productId) };
});
