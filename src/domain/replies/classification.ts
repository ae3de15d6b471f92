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
] as const;
export type Topic = (typeof TOPICS)[number];

export const classificationSchema = z.object({
  sentiment: z.enum(["positive", "neutral", "mixed", "negative"]),
  /** Whose problem it is. */
  owner: z.enum(["none", "seller", "marketplace", "both"]),
  topics: z.array(z.enum(TOPICS)),
  /** Why a person must see the review; empty when nobody has to. */
  alerts: z.array(z.enum(TRIAGE_REASONS)),
});

export type Classification = z.infer<typeof classificationSchema>;
