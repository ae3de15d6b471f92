import { z } from "zod";
import type { PostedReply } from "../../domain/replies/posted.ts";
import { readPurchase } from "../../domain/replies/purchase.ts";
import { id, label, listOf, requiredText, stars, text, time } from "../fields.ts";
import type { Item } from "../marketplace.ts";
import { wordsInPlace } from "../unreadable.ts";

export interface Row {
  item: Item;
  replies: PostedReply[];
  /** The seller declined the question in the cabinet, which hides it. */
  hidden: boolean;
}

const common = {
  id,
  text,
  createdDate: time,
  productDetails: z.object({ nmId: id.nullish(), productName: text, size: label }).nullish(),
  answer: z.object({ text: requiredText, state: z.string().nullish(), editable: z.boolean().nullish() }).nullish(),
};
type Common = z.infer<z.ZodObject<typeof common>>;

function itemOf(row: Common) {
  return {
    externalId: row.id,
    productId: row.productDetails?.nmId ?? null,
    product: row.productDetails?.productName ?? "",
    writtenAt: row.createdDate,
    text: row.text,
  };
}

function repliesOf({ answer }: Common, status: PostedReply["status"]): PostedReply[] {
  return answer?.text ? [{ id: null, text: answer.text, status, editable: answer.editable ?? false }] : [];
}

const ANSWER_STATES: Record<string, PostedReply["status"]> = { wbRu: "published", rejected: "rejected" };

const OTHER_PROSE = ["pros", "cons", "bables", "userName", "answer", "productDetails", "subjectName", "color"];

export const ROWS = {
  review: wordsInPlace(["text"], OTHER_PROSE)
    .pipe(
      z.object({
        ...common,
        pros: text,
        cons: text,
        userName: text,
        parentFeedbackId: text,
        productValuation: stars,
        color: label,
        matchingSize: label,
        orderStatus: label,
        bables: z.array(text).nullish(),
        photoLinks: z
          .array(z.object({ fullSize: text }))
          .nullish()
          .catch(null),
      }),
    )
    .transform(
      (row): Row => ({
        item: {
          ...itemOf(row),
          kind: "review",
          rating: row.productValuation,
          buyerName: row.userName,
          parentId: row.parentFeedbackId || undefined,
          pros: row.pros,
          cons: row.cons,
          tags: row.bables ?? [],
          photos: row.photoLinks?.map((photo) => photo.fullSize) ?? [],
          purchase: readPurchase({
            size: row.productDetails?.size,
            colour: row.color,
            fit: row.matchingSize,
            outcome: row.orderStatus,
          }),
        },
        replies: repliesOf(row, ANSWER_STATES[row.answer?.state ?? ""] ?? "moderation"),
        hidden: false,
      }),
    ),
  question: z.object({ ...common, text: requiredText, state: z.string().nullish() }).transform(
    (row): Row => ({
      item: { ...itemOf(row), kind: "question", rating: null, buyerName: "", pros: "", cons: "", tags: [], photos: [] },
      // An answer has no state of its own. The question's state turns once the answer is visible.
      replies: repliesOf(row, row.state === "suppliersPortalSynch" ? "moderation" : "published"),
      hidden: row.state === "none",
    }),
  ),
};

/** The service can report an error inside HTTP 200. */
export function envelope<Data>(data: z.ZodType<Data>) {
  return z.object({ data, error: z.literal(false).nullish() });
}

const rows = listOf(z.unknown());
export const LISTS = {
  review: z.object({ data: z.object({ feedbacks: rows }) }).transform(({ data }) => data.feedbacks),
  question: z.object({ data: z.object({ questions: rows }) }).transform(({ data }) => data.questions),
};

export const errorSchema = z.object({ error: z.boolean().nullish(), errorText: text, detail: text, title: text });

export const sellerSchema = z.object({ name: text, tradeMark: text });

export const cardsPageSchema = z.object({
  cards: rows,
  cursor: z.object({ updatedAt: z.string().nullish(), nmID: z.number().nullish() }).nullish(),
});
