import { fileURLToPath } from "node:url";
import { readJsonLines, realReviews, referenceDir } from "../../test/support/reference.ts";
import { seeded } from "../support/random.ts";

const caseSet = (name) => readJsonLines(fileURLToPath(new URL(`../../evals/cases/${name}.jsonl`, import.meta.url)));

/** Real reviews where the reference data is at hand, and otherwise the evaluations' own, which hold more complaints. */
export const REVIEWS = seeded(1).shuffled(
  (referenceDir ? realReviews() : [...caseSet("complaints"), ...caseSet("praise-and-risks")]).filter(
    ({ rating }) => rating,
  ),
);
export const WITH_TEXT = REVIEWS.filter(({ text, pros, cons }) => text || pros || cons);

/** Wildberries archives what is older than 30 days. */
const SPREAD_MS = 25 * 86_400_000;
/** Few sellers have a product for every review. */
const MOST_PRODUCTS = 50;

let taken = 0;
/** The next reviews with text, going round when they run out. */
export const next = (count) => Array.from({ length: count }, () => WITH_TEXT[taken++ % WITH_TEXT.length]);

export function stock(shop, reviews, mostProducts = MOST_PRODUCTS) {
  const products = new Map();
  for (const [index, { rating, text, pros, cons, buyer_name, product, card }] of reviews.entries()) {
    const [title, description] = [product || "Товар", card ?? ""];
    const key = title + description;
    if (!products.has(key) && products.size < mostProducts) products.set(key, shop.addProduct({ title, description }));
    shop.addReview({
      productId: (products.get(key) ?? shop.products()[index % products.size]).id,
      rating,
      text: text ?? "",
      pros: pros ?? "",
      cons: cons ?? "",
      buyerName: buyer_name ?? "",
      createdAt: Date.now() - 60_000 - (index * SPREAD_MS) / reviews.length,
    });
  }
}
