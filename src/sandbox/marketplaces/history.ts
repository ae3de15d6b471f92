import type { z } from "zod";
import type { Item, questionInput, reviewInput } from "./items.ts";
import type { SandboxShop } from "./shop.ts";

const DAY_MS = 86_400_000;

export type PastInput = ({ review: z.input<typeof reviewInput> } | { question: z.input<typeof questionInput> }) & {
  /** Without one, the item is closed unanswered. */
  reply?: string;
};

/** Adds an item that the seller has dealt with in the cabinet. */
export function addPast(shop: SandboxShop, { reply, ...written }: PastInput): Item {
  const item = "review" in written ? shop.addReview(written.review) : shop.addQuestion(written.question);
  if (reply !== undefined) shop.answerInCabinet(item.id, reply).createdAt = item.createdAt;
  shop.closeInCabinet(item);
  return item;
}

/** Of each hundred reviews, so many have these stars, which average 4.83. */
const STARS = [1, 1, 2, 3, 3, 4, 4, ...Array<number>(93).fill(5)];

/**
 * Adds `count` answered items, spread evenly over the `days` that ended yesterday. Every tenth is a question. With a
 * multiple of 1,000, the reviews' average is exactly 4.83. `write` replaces an item's words or its reply.
 */
export function stockAnswered(
  shop: SandboxShop,
  count: number,
  {
    days = 700,
    write = () => ({}),
  }: {
    days?: number;
    write?(about: { number: number; rating?: number }): { productId?: string; text?: string; reply?: string };
  } = {},
): Item[] {
  const [end, products] = [Date.now() - DAY_MS, shop.products()];
  let reviews = 0;
  return Array.from({ length: count }, (_, number) => {
    // A step that shares no factor with 100 spreads the low ratings out, and still takes each once.
    const rating = number % 10 === 9 ? undefined : STARS[(reviews++ * 37) % STARS.length];
    const { reply = `Спасибо! Это ответ № ${number}.`, ...written } = write({ number, rating });
    const item = {
      productId: products[number % products.length]?.id,
      text: rating ? `Это отзыв № ${number}.` : `Это вопрос № ${number}?`,
      createdAt: new Date(end - Math.round(((count - number) / count) * days * DAY_MS)),
      ...written,
    };
    return addPast(shop, rating ? { review: { ...item, rating }, reply } : { question: item, reply });
  });
}
