import { z } from "zod";
import { MESSAGE_KINDS } from "../marketplace.ts";

export const SEARCH_LIMITS = { characters: 200, words: 12, page: 100, cards: 500 };

/** Whose words: the buyer's, or those of the reply. */
export const SIDES = ["buyer", "reply"] as const;
export type Side = (typeof SIDES)[number];

export const searchRequestSchema = z.object({
  words: z.string(),
  /** By default, all of the actor's. */
  shopIds: z.array(z.int()).optional(),
  kind: z.enum(MESSAGE_KINDS).optional(),
  /** Any of these. */
  stars: z.array(z.int().min(1).max(5)).optional(),
  /** An article, or words of the product's name. */
  product: z.string().optional(),
  /** As `periodOf` reads it, or `all`. */
  period: z.string().optional(),
  /** By default, both. */
  side: z.enum(SIDES).optional(),
});
export type SearchRequest = z.infer<typeof searchRequestSchema>;

export interface SearchRefusal {
  refused: "no_words" | "too_long" | "bad_request" | "bad_period" | "unknown_product" | "broad_product" | "too_many";
}
