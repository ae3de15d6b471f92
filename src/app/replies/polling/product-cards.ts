import { and, eq, gt, isNull, lt, or } from "drizzle-orm";
import { difference, uniq } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { openParts, raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { productOfReply } from "../../../db/queries/replies.ts";
import { voidDrafts } from "../../../db/queries/void-drafts.ts";
import { facts } from "../../../db/schema/facts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { type Feed, products, type Shop } from "../../../db/schema/shops.ts";
import { alertDetail } from "../../../domain/shops.ts";
import { HOUR } from "../../../domain/time.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { type Marketplace, MarketplaceError, type ProductCard } from "../../../marketplaces/marketplace.ts";
import type { Unreadable } from "../../../marketplaces/unreadable.ts";
import type { App } from "../../app.ts";
import { cardChanged, voidDraftsOn } from "../../knowledge/facts/withdraw.ts";
import { type CardChange, cardChange, sharesSubject } from "../../shops/card-change.ts";
import { changedShape } from "../../shops/connect.ts";

/** A new question is answered from its card, so that is read afresh. */
const CARD_LIFE_SECONDS = { review: 6 * HOUR, question: 0 };

/** Cards that could not be read are asked for again beside others, so that their alert ends after an upgrade. */
const CARDS_RETRIED = 3;

/** Fetches the cards that a feed's new items need, then lets those items be drafted. */
export async function releaseWithCards(app: App, marketplace: Marketplace, shop: Shop, feed: Feed): Promise<void> {
  const { db } = app;
  const { shopId, kind } = feed;
  const held = and(
    eq(replies.shopId, shopId),
    eq(replies.kind, kind),
    eq(replies.state, "received"),
    gt(replies.dueAt, NOW),
  );
  const stale = await db
    .selectDistinct({ productId: replies.productId })
    .from(replies)
    .leftJoin(products, productOfReply)
    .where(and(held, or(isNull(products.fetchedAt), lt(products.fetchedAt, inSeconds(-CARD_LIFE_SECONDS[kind])))));
  const productIds = stale.flatMap(({ productId }) => productId ?? []);

  try {
    if (productIds.length > 0) await refreshCards(app, marketplace, shop, productIds);
  } catch (error) {
    if (!(error instanceof MarketplaceError)) throw error;
    app.log.warn({ shopId, err: error }, "could not fetch product cards");
    const lasting = await alertOnCards(db, shopId, error);
    // A review can be answered without its card. A question waits for the next poll to try again.
    if (!lasting && kind === "question") return;
  }
  // Items are drafted in the order of their due times, and none is earlier than the shop's creation.
  const aheadOfBacklog = shop.createdAt;
  const isFirstPoll = feed.polledAt === null;
  await db
    .update(replies)
    .set({ dueAt: isFirstPoll ? NOW : aheadOfBacklog })
    .where(held);
}

/** Tells the owners of a failure that will not pass by itself. False for any other. */
export async function alertOnCards(db: Db, shopId: number, error: MarketplaceError): Promise<boolean> {
  const changed = changedShape(error);
  if (changed) await raiseAlert(db, shopId, "cards_unreadable", "cards", changed);
  else if (error.problem === "retired") await raiseAlert(db, shopId, "retired", "cards");
  else if (error.problem === "token") await raiseAlert(db, shopId, "no_cards");
  else return false;
  return true;
}

/** The products whose cards could not be read when they were last fetched. */
export async function unreadCards(db: Db, shopId: number): Promise<string[]> {
  const parts = await openParts(db, shopId, "cards_unreadable");
  return parts.flatMap((part) => /^card:(.*)/s.exec(part)?.[1] ?? []);
}

export async function refreshCards(
  { db }: App,
  marketplace: Marketplace,
  shop: Shop,
  wanted: string[],
  retried = CARDS_RETRIED,
): Promise<void> {
  const shopId = shop.id;
  const unreadBefore = await unreadCards(db, shopId);
  const productIds = uniq([...wanted, ...unreadBefore.slice(0, retried)]);
  const unreadable: Unreadable[] = [];
  const found = await marketplace.productCards(productIds, (row) => unreadable.push(row));
  const cards = new Map(found.map((card) => [card.productId, card]));
  const unread = productIds.flatMap((productId) => {
    // A row without an id could be any missing product's.
    const row = cards.has(productId) ? undefined : unreadable.find(({ id = productId }) => id === productId);
    return row ? { productId, field: row.field, count: 1 } : [];
  });
  for (const { productId } of unread) {
    await raiseAlert(db, shopId, "cards_unreadable", `card:${productId}`, alertDetail(unread));
  }
  // A card that can't be read is not gone, so what is stored of it stands.
  for (const productId of difference(
    productIds,
    unread.map((card) => card.productId),
  )) {
    if (unreadBefore.includes(productId)) await resolveAlerts(db, shopId, ["cards_unreadable"], `card:${productId}`);
    await db.transaction((tx) => storeCard(tx, shop, productId, cards.get(productId)));
  }
  await resolveAlerts(db, shopId, ["no_cards"]);
  await resolveAlerts(db, shopId, ["retired", "cards_unreadable"], "cards");
}

/** A product that is gone is stored as an empty card, so that it is not asked for again with every review. */
async function storeCard(tx: Db, shop: Shop, productId: string, found: ProductCard | undefined): Promise<void> {
  const shopId = shop.id;
  const key = and(eq(products.shopId, shopId), eq(products.productId, productId));
  const [before] = await tx.select().from(products).where(key);
  const { title = "", brand = "", category = "" } = found ?? before ?? {};
  const { text = "", details = [], onSale = false } = found ?? {};
  const now = { title, card: text, brand, category, onSale };
  await tx
    .insert(products)
    .values({ shopId, productId, ...now })
    .onConflictDoUpdate({ target: [products.shopId, products.productId], set: { ...now, fetchedAt: NOW } });
  if (before?.onSale && !onSale) await voidRecommending(tx, shopId, productId);
  if (before) await applyCardChange(tx, shopId, productId, cardChange(before, { title, text, details }));
  if (voiceIn(shop, before ?? null).signature !== voiceIn(shop, now).signature) await signAgain(tx, shopId, productId);
}

/** The card came after its drafts, or now names another brand. */
async function signAgain(tx: Db, shopId: number, productId: string): Promise<void> {
  const shop = await lockShop(tx, shopId);
  if (shop) await voidDrafts(tx, shop, eq(replies.productId, productId));
}

async function voidRecommending(tx: Db, shopId: number, article: string): Promise<void> {
  const shop = await lockShop(tx, shopId);
  const recommendations = await tx
    .select({ id: facts.id })
    .from(facts)
    .where(and(eq(facts.shopId, shopId), eq(facts.article, article), isNull(facts.removedAt)));
  if (shop) await voidDraftsOn(tx, shop, recommendations);
}

/** Doubts the facts that a card may now contradict, and drafts its waiting questions from what it now says. */
async function applyCardChange(tx: Db, shopId: number, productId: string, { rewritten, added }: CardChange) {
  if (!rewritten && added.length === 0) return;
  await cardChanged(tx, { shopId, productId, rewritten }, (fact) => rewritten || sharesSubject(fact, added));
}
