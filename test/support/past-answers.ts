import { addPast } from "../../src/sandbox/marketplaces/history.ts";
import { daysAgo as before, load } from "./history.ts";

/** Has a shop load past items that the seller has answered: `{ product, text, reply, rating?, daysAgo?, buyerName? }`. */
export async function giveHistory(rig, shop, items) {
  for (const { product, text, reply, rating, daysAgo = 30, buyerName } of items) {
    const written = { productId: product.id, text, createdAt: before(daysAgo) };
    addPast(shop, rating ? { review: { ...written, rating, buyerName }, reply } : { question: written, reply });
  }
  await load(rig, shop);
}
