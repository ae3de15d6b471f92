import type { MarketplaceName } from "../marketplace.ts";
import { PROFILES } from "../marketplace.ts";
import { fold } from "../text/fold.ts";

export interface Product {
  productId: string;
  /** Empty when only the article is known. */
  title: string;
}

/** The product with this article, or else those with all these words, or else an article that has had no review yet. */
export function findProducts(known: readonly Product[], query: string, marketplace: MarketplaceName): Product[] {
  const exact = known.filter(({ productId }) => productId === query);
  if (exact.length > 0) return exact;
  const words = fold(query).text.split(/\s+/);
  const named = known.filter(({ productId, title }) => {
    const { text } = fold(`${title} ${productId}`);
    return words.every((word) => text.includes(word));
  });
  return named.length === 0 && PROFILES[marketplace].article.test(query) ? [{ productId: query, title: "" }] : named;
}
