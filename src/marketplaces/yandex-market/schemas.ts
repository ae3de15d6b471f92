import { z } from "zod";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { PostedReply } from "../../domain/replies/posted.ts";
import { id, requiredText, stars, text, time } from "../fields.ts";
import type { Item } from "../marketplace.ts";
import { wordsInPlace } from "../unreadable.ts";

/** Whether this text can be sent back as one of Market's ids, which are positive 64-bit numbers. */
export const isMarketId = (value: string) => /^[1-9]\d{0,18}$/.test(value) && BigInt(value) < 2n ** 63n;

export const marketId = id.refine(isMarketId);

export interface Row {
  item: Item;
  /** The row itself shows that the seller has not replied. */
  untouched: boolean;
}

const WORDS = ["description.comment", "description.advantages", "description.disadvantages"];

const review = wordsInPlace(WORDS, ["author", "identifiers"])
  .pipe(
    z.object({
      feedbackId: marketId,
      createdAt: time,
      needReaction: z.boolean().nullish(),
      identifiers: z.object({ offerId: text }).nullish(),
      author: text.catch(""),
      description: z.object({ advantages: text, disadvantages: text, comment: text }).nullish(),
      media: z
        .object({ photos: z.array(text).nullish() })
        .nullish()
        .catch(null),
      statistics: z.object({ rating: stars, commentsCount: z.number().nullish() }),
    }),
  )
  .transform(
    ({ description, statistics, ...row }): Row => ({
      item: {
        kind: "review",
        externalId: row.feedbackId,
        productId: row.identifiers?.offerId || null,
        product: "",
        writtenAt: row.createdAt,
        rating: statistics.rating,
        buyerName: row.author,
        text: description?.comment ?? "",
        pros: description?.advantages ?? "",
        cons: description?.disadvantages ?? "",
        tags: [],
        photos: row.media?.photos ?? [],
        commented: statistics.commentsCount !== 0,
      },
      // The count may leave out a reply that is in moderation, but writing one marks the review as read.
      untouched: statistics.commentsCount === 0 && row.needReaction === true,
    }),
  );

const question = z
  .object({
    questionIdentifiers: z.object({ id: marketId, offerId: text }),
    createdAt: time,
    text: requiredText,
    author: z.object({ name: text }).nullish().catch(null),
  })
  .transform(
    (row): Row => ({
      item: {
        kind: "question",
        externalId: row.questionIdentifiers.id,
        productId: row.questionIdentifiers.offerId || null,
        product: "",
        writtenAt: row.createdAt,
        rating: null,
        buyerName: row.author?.name ?? "",
        text: row.text,
        pros: "",
        cons: "",
        tags: [],
        photos: [],
      },
      untouched: false,
    }),
  );

export const ROWS: Record<MessageKind, z.ZodType<Row>> = { review, question };

/** Tells which item a malformed row stands for. */
export const ID_PATHS: Record<MessageKind, string> = { review: "feedbackId", question: "questionIdentifiers.id" };

const OTHER_AUTHORS = ["USER", "VENDOR", "BRAND"];
const STATUSES: Record<string, PostedReply["status"]> = { PUBLISHED: "published", BANNED: "rejected" };

/** A review's comments or a question's answers, of which the seller's own direct replies are kept. */
export const repliesSchema = z
  .array(
    z.object({
      id: marketId.nullish(),
      text,
      status: text,
      canModify: z.boolean().nullish(),
      parentId: id.nullish(),
      author: z.object({ type: text }).nullish(),
    }),
  )
  .transform((rows) =>
    rows
      .filter(({ status, parentId }) => status !== "DELETED" && !Number(parentId))
      .filter(({ author }) => !OTHER_AUTHORS.includes(author?.type ?? ""))
      .map(
        (row): PostedReply => ({
          id: row.id ?? null,
          text: row.text,
          status: STATUSES[row.status] ?? "moderation",
          editable: Boolean(row.id && row.canModify),
          ...(row.author?.type === "BUSINESS" ? {} : { authorUnknown: true }),
        }),
      ),
  );

const posted = z.object({ id: marketId }).transform((row) => row.id);
const entity = z.object({ entity: posted }).transform((result) => result.entity);

export const writtenSchema = z.object({
  status: z.string().nullish(),
  result: z.union([entity, posted]).nullish().catch(null),
  errors: z
    .array(z.object({ code: text, message: text }))
    .nullish()
    .catch(null),
});

export const campaignsSchema = z.object({
  campaigns: z.array(
    z.object({ business: z.object({ id: id.nullish(), name: text }).nullish(), apiAvailability: text }),
  ),
});
