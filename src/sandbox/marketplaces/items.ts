import { z } from "zod";

export const id = z.union([z.string().min(1), z.int()]).transform(String);
export const moment = z.union([z.date(), z.string(), z.number()]).pipe(z.coerce.date());

const size = z.strictObject({ label: z.string(), russian: z.string(), chestCm: z.int().positive().optional() });
const parcel = z.strictObject({ lengthCm: z.int(), widthCm: z.int(), heightCm: z.int(), grams: z.int() });

/** Each marketplace shows only those parts that its documents list. */
export const purchaseInput = z.strictObject({
  size: z.string().max(100).optional(),
  colour: z.string().max(100).optional(),
  fit: z.enum(["runs_small", "true_to_size", "runs_large"]).optional(),
  outcome: z.enum(["refused", "returned"]).optional(),
});

const availability = z.enum(["on_sale", "sold_out", "hidden", "archived"]);

export const productInput = z.strictObject({
  id: id.optional(),
  title: z.string().min(1),
  description: z.string().default(""),
  characteristics: z.record(z.string(), z.string()).default(() => ({})),
  vendorCode: z.string().optional(),
  brand: z.string().optional(),
  category: z.string().optional(),
  availability: availability.default("on_sale"),
  sizes: z.array(size).default(() => []),
  parcel: parcel.optional(),
  warrantyMonths: z.int().positive().optional(),
});

const reviewContent = z.strictObject({
  rating: z.int().min(1).max(5),
  text: z.string(),
  pros: z.string(),
  cons: z.string(),
  tags: z.array(z.string()),
  buyerName: z.string(),
  /** How many are attached. */
  photos: z.int().min(0),
  /** Left out, the marketplace decides by the review's age. */
  archived: z.boolean().optional(),
  purchase: purchaseInput.optional(),
});

const origin = { id: id.optional(), productId: id.optional(), createdAt: moment.optional() };

export const itemChanges = reviewContent.partial();
export const reviewInput = itemChanges.extend({
  ...origin,
  rating: reviewContent.shape.rating,
  parentId: id.optional(),
});
export const questionInput = z.strictObject({ ...origin, text: z.string().min(1) });

export interface Product {
  id: string;
  title: string;
  description: string;
  characteristics: Record<string, string>;
  vendorCode: string;
  /** Left out, it is the shop's name, except on Ozon. */
  brand?: string;
  /** Left out, it is that of the product's latest order. */
  category?: string;
  /** On Wildberries "archived" is the trash, and a card shows neither of the other ways off sale. */
  availability: z.output<typeof availability>;
  sizes: z.output<typeof size>[];
  /** The product in its package. */
  parcel?: z.output<typeof parcel>;
  warrantyMonths?: number;
  updatedAt: Date;
}

export interface PostedReply {
  id: string;
  text: string;
  status: "moderation" | "published" | "rejected";
  edits: number;
  createdAt: Date;
}

/** What another buyer wrote under a review, or in answer to a question. */
export interface BuyerComment {
  id: string;
  text: string;
  createdAt: Date;
}

/** Given in place of a malformed item's time. */
export const MALFORMED_TIME = "the day before";

interface ItemBase {
  id: string;
  productId: string;
  text: string;
  createdAt: Date;
  viewed: boolean;
  /** The seller's. */
  replies: PostedReply[];
  comments: BuyerComment[];
}

export interface Review extends ItemBase, z.output<typeof reviewContent> {
  kind: "review";
  parentId?: string;
}

export interface Question extends ItemBase {
  kind: "question";
  /** The seller declined it, so buyers no longer see it. */
  hidden: boolean;
}

export type Item = Review | Question;
