import { and, asc, eq, lt, type Placeholder, sql } from "drizzle-orm";
import { omit, uniqBy } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import type { Reply } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { productLists, productModes } from "../../../db/schema/voice.ts";
import type { Mode } from "../../../domain/shops.ts";
import { DAY } from "../../../domain/time.ts";
import type { Modes } from "../../../domain/voice/modes.ts";
import { findProducts, type Product } from "../../../domain/voice/products.ts";
import { VOICE_LIMITS, voiceIn } from "../../../domain/voice/voice.ts";
import type { App } from "../../app.ts";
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

export async function productMode(db: Db, shopId: number, productId: string): Promise<Mode | undefined> {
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

/** No mode removes the rule. */
export function setRatingMode(app: App, by: Person, shopId: number, stars: number, seen: string, mode?: Mode) {
  return changeSettings(app, shopId, by, ({ ratingModes }, _, shop) => {
    if (seenRule(shop, ratingModes[stars]) !== seen) return OUTDATED;
    return { ratingModes: mode ? { ...ratingModes, [stars]: mode } : omit(ratingModes, [stars]) };
  });
}

/** No mode removes the rule. `full` when the shop has too many for a new one. */
export async function setProductMode(
  app: App,
  by: Person,
  shopId: number,
  product: Product,
  seen: string,
  mode?: Mode,
) {
  let full = false;
  const changed = await changeSettings(app, shopId, by, async (_, tx, shop) => {
    if (seenRule(shop, await productMode(tx, shopId, product.productId)) !== seen) return OUTDATED;
    await tx.delete(productModes).where(ruleFor(shopId, product.productId));
    if (!mode) return {};
    full = (await tx.$count(productModes, rulesOf(shopId))) >= VOICE_LIMITS.productRules;
    if (!full) await tx.insert(productModes).values({ shopId, ...product, mode });
    return {};
  });
  return changed && { ...changed, full };
}

export async function seenProductRules(db: Db, shopId: number): Promise<string> {
  const { productId, mode } = productModes;
  return seenAs(await db.select({ productId, mode }).from(productModes).where(rulesOf(shopId)).orderBy(asc(productId)));
}

export function clearProductModes(app: App, by: Person, shopId: number, seen: string) {
  return changeSettings(app, shopId, by, async (_, tx) => {
    if ((await seenProductRules(tx, shopId)) !== seen) return OUTDATED;
    await tx.delete(productModes).where(rulesOf(shopId));
    return {};
  });
}

/** The exceptions to the shop's mode. */
export async function countRules({ db }: App, shop: Shop) {
  const voice = voiceIn(shop);
  const ratings = Object.keys(voice.ratingModes).length;
  return { ratings, templates: countApproved(voice), products: await db.$count(productModes, rulesOf(shop.id)) };
}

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

export async function listProductRules({ db }: App, shopId: number, page: number): Promise<ProductList> {
  const rules = await db
    .select()
    .from(productModes)
    .where(rulesOf(shopId))
    .orderBy(asc(productModes.title), asc(productModes.productId))
    .limit(PAGE + 1)
    .offset(page * PAGE);
  return saveList(db, shopId, rules);
}

/** Matched here and not in SQL, where the case of Russian letters depends on how the database was created. */
export async function searchProducts({ db }: App, shop: Shop, query: string): Promise<ProductList> {
  const { productId, title } = products;
  const [rules, known] = await Promise.all([
    db.select().from(productModes).where(rulesOf(shop.id)),
    db.select({ productId, title }).from(products).where(eq(products.shopId, shop.id)).orderBy(asc(title)),
  ]);
  const modes = new Map(rules.map((rule) => [rule.productId, rule.mode]));
  const all = uniqBy([...known, ...rules], (product) => product.productId);
  const found = findProducts(all, query, shop.marketplace);
  return saveList(
    db,
    shop.id,
    found.map((product) => ({ ...product, mode: modes.get(product.productId) })),
  );
}

/** The product at this place in a list that the shop was shown, with its rule as it stands now. */
export async function listedProduct({ db }: App, shopId: number, listId: number, place: number) {
  const [list] = await db
    .select()
    .from(productLists)
    .where(and(eq(productLists.id, listId), eq(productLists.shopId, shopId)));
  const product = list?.products[place];
  return product && { product, mode: await productMode(db, shopId, product.productId) };
}
