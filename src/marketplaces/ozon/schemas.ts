import { z } from "zod";
import type { PostedReply } from "../../domain/replies/posted.ts";
import { readPurchase } from "../../domain/replies/purchase.ts";
import { id, label, listOf, requiredText, stars, text, time } from "../fields.ts";
import type { Item } from "../marketplace.ts";
import { wordsInPlace } from "../unreadable.ts";

const NAMELESS = /^пользователь\s+ozon$/i;

/** A SKU or a category. It stays text here, and goes back to Ozon as a bigint. */
export const int64 = id.pipe(z.string().regex(/^[1-9]\d{0,18}$/));

/** Ozon's documents and its service disagree on the letter case of types and statuses. */
export const lowerCase = text.transform((name) => name.toLowerCase());

/** A missing or odd count proves nothing, so only a plain zero means that nobody has replied. */
const mayHaveReplies = z
  .unknown()
  .optional()
  .transform((count) => count !== 0 && count !== "0");

const common = { id, text, published_at: time };

/** Ozon gives neither the product's name nor these parts of a review. */
const absentFields = () => ({ product: "", pros: "", cons: "", tags: [] });

/** A list's row and a single item have the same shape, except that only the latter links to photos. */
export const ITEMS = {
  review: wordsInPlace(["text"])
    .pipe(
      z.object({
        ...common,
        sku: int64.nullable().catch(null),
        rating: stars,
        order_status: label,
        comments_amount: mayHaveReplies,
        photos_amount: z.coerce.number().catch(0),
        photos: z.array(z.object({ url: text })).catch([]),
      }),
    )
    .transform(
      (row): Item => ({
        ...absentFields(),
        kind: "review",
        externalId: row.id,
        productId: row.sku,
        writtenAt: row.published_at,
        rating: row.rating,
        buyerName: "",
        text: row.text,
        photos: row.photos.map(({ url }) => url).filter(Boolean),
        ...(row.photos_amount > 0 && row.photos.length === 0 && { photosUnlinked: true }),
        purchase: readPurchase({ outcome: row.order_status }),
        commented: row.comments_amount,
      }),
    ),
  question: z
    .object({ ...common, text: requiredText, sku: int64, author_name: text, answers_count: mayHaveReplies })
    .transform(
      (row): Item => ({
        ...absentFields(),
        kind: "question",
        externalId: row.id,
        productId: row.sku,
        writtenAt: row.published_at,
        rating: null,
        buyerName: NAMELESS.test(row.author_name) ? "" : row.author_name,
        text: row.text,
        photos: [],
        commented: row.answers_count,
      }),
    ),
};

const cursor = { has_next: z.boolean().nullish(), last_id: text };

export const PAGES = {
  review: z
    .object({ ...cursor, reviews: listOf(z.unknown()) })
    .transform(({ reviews, ...page }) => ({ ...page, rows: reviews })),
  question: z
    .object({ ...cursor, questions: listOf(z.unknown()) })
    .transform(({ questions, ...page }) => ({ ...page, rows: questions })),
};

const flag = z.boolean().nullish();

const sellerComment = z
  .object({ id, text, is_owner: z.literal(true), is_published: flag, is_rejected: flag })
  .transform((row): PostedReply => {
    const unlessRejected = row.is_published ? "published" : "moderation";
    return { id: row.id, text: row.text, status: row.is_rejected ? "rejected" : unlessRejected, editable: true };
  });
const buyerComment = z.object({ is_owner: z.literal(false) }).transform(() => null);

/** One comment that may be the seller's and cannot be read fails the whole page. */
export const commentsSchema = z.object({ comments: listOf(z.union([sellerComment, buyerComment])) });

const ANSWER_STATES: Record<string, PostedReply["status"]> = {
  PUBLISHED: "published",
  MODERATION_FAILED: "rejected",
  DUPLICATE: "rejected",
};

export interface Answer extends PostedReply {
  author: string;
}

const answer = z.object({ id, text, author_name: text, status_publication: text }).transform(
  (row): Answer => ({
    id: row.id,
    text: row.text,
    status: ANSWER_STATES[row.status_publication] ?? "moderation",
    editable: true,
    author: row.author_name,
  }),
);

export const answersSchema = z.object({ answers: listOf(answer), last_id: text });

export const sellerSchema = z.object({ company: z.object({ name: text }).nullish() });

export const CREATED_IDS = {
  review: z.object({ comment_id: id }).transform((body) => body.comment_id),
  question: z.object({ answer_id: id }).transform((body) => body.answer_id),
};
