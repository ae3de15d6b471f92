export const MARKETPLACES = ["wildberries", "ozon", "yandex_market"] as const;
export type MarketplaceName = (typeof MARKETPLACES)[number];

export const MESSAGE_KINDS = ["review", "question"] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

export const MARKETPLACE_TITLES: Record<MarketplaceName, string> = {
  wildberries: "Wildberries",
  ozon: "Ozon",
  yandex_market: "Яндекс Маркет",
};

/** Stands in wherever a marketplace publishes no limit. */
const CAUTIOUS_MAX = 1000;

const REPLY_LENGTHS: Record<MarketplaceName, Record<MessageKind, { min: number; max: number }>> = {
  wildberries: { review: { min: 2, max: 5000 }, question: { min: 2, max: CAUTIOUS_MAX } },
  ozon: { review: { min: 2, max: CAUTIOUS_MAX }, question: { min: 2, max: 3000 } },
  yandex_market: { review: { min: 1, max: 4096 }, question: { min: 1, max: 5000 } },
};

/** Compare with `String.length`: no marketplace says what it counts, and UTF-16 units are never fewer than letters. */
export function replyLength(marketplace: MarketplaceName, kind: MessageKind): { min: number; max: number } {
  return REPLY_LENGTHS[marketplace][kind];
}
