import { z } from "zod";
import { TRIAGE_REASONS } from "./reasons.ts";

export const TOPICS = [
  "quality",
  "defect",
  "damaged",
  "wrong_item",
  "missing_parts",
  "size",
  "smell",
  "description",
  "packaging",
  "delivery",
  "price",
  "payment",
] as const;
export type Topic = (typeof TOPICS)[number];

export const classificationSchema = z.object({
  sentiment: z.enum(["positive", "neutral", "mixed", "negative"]),
  /** Whose problem it is. */
  owner: z.enum(["none", "seller", "marketplace", "both"]),
  topics: z.array(z.enum(TOPICS)),
  /** The trouble is over: the item was replaced, repaired, returned or refused. */
  settled: z.boolean(),
  /** Why a person must see the message; empty when nobody has to. */
  alerts: z.array(z.enum([...TRIAGE_REASONS, "needs_person"])),
});

/** A stored one may lack `settled`. Only a chat's says whether the buyer does nothing but ask about the product. */
export type Classification = Omit<z.infer<typeof classificationSchema>, "settled"> & {
  settled?: boolean;
  productQuestion?: boolean;
};
