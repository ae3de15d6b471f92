import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import type { BuyerComment, PostedReply, Review } from "../items.ts";
import { photoLinks } from "../photos.ts";
import type { Account, Authorized, OzonShop } from "./account.ts";
import { guard } from "./gateway.ts";
import { findReply, inPeriod, page, sorted, statusCounts, utcTime } from "./listing.ts";
import {
  bodyOf,
  int64Number,
  int64String,
  moment,
  refusal,
  settableStatus,
  sortDirection,
  success,
} from "./responses.ts";

const limit = z.int().min(20).max(100);
const period = { published_from: moment.optional(), published_to: moment.optional() };
const reviewId = z.string().min(1);

// Unknown fields are refused, so that `filter` for `filters` fails instead of listing everything.
const listBody = z.strictObject({
  limit,
  last_id: z.string().optional(),
  sort_dir: sortDirection.default("ASC"),
  filters: z
    .strictObject({
      ...period,
      status: z.enum(["ALL", ...settableStatus.options]).default("ALL"),
      order_status: z.enum(["ALL", "DELIVERED", "CANCELLED"]).default("ALL"),
      skus: z.array(int64String).max(1000).default([]),
    })
    .prefault({}),
});
const commentsBody = z
  .strictObject({
    limit,
    offset: z.int().min(0).default(0),
    sort_dir: sortDirection.default("ASC"),
    review_id: reviewId.optional(),
    filter: z.strictObject({ ...period, sku: int64Number.optional() }).prefault({}),
  })
  .refine((body) => !body.review_id !== !body.filter.sku, "give either review_id or filter.sku");
const createBody = z.strictObject({
  review_id: reviewId,
  text: z.string().min(1),
  mark_review_as_processed: z.boolean().default(false),
  parent_comment_id: z.string().optional(),
});
const deleteBody = z.strictObject({ comment_id: z.string().min(1), sku: int64Number });
const statusBody = z.strictObject({ review_ids: z.array(reviewId).min(1).max(100), status: settableStatus });

const reviewsOf = (shop: OzonShop) => shop.items().filter((item) => item.kind === "review");

function findReview(shop: OzonShop, id: string): Review {
  const item = shop.findItem(id);
  if (item?.kind !== "review") throw refusal(404, "GetReviewByUUID: content not found");
  return item;
}

const orderStatusOf = ({ purchase }: Review) => (purchase?.outcome === "refused" ? "CANCELLED" : "DELIVERED");

function present(shop: OzonShop, review: Review) {
  const published = shop.readableReplies(review).filter(({ status }) => status === "published");
  return {
    id: review.id,
    sku: BigInt(review.productId),
    text: review.text,
    rating: review.rating,
    published_at: shop.shownTime(review, utcTime),
    status: shop.statusOf(review),
    order_status: orderStatusOf(review),
    is_rating_participant: true,
    comments_amount: published.length + review.comments.length,
    photos_amount: review.photos,
    videos_amount: 0,
  };
}

function commentsOn({ shop, settings }: Account, review: Review): (PostedReply | BuyerComment)[] {
  const listed = ({ status }: PostedReply) => status !== "moderation" || settings.pendingComments === "listed";
  return [...review.comments, ...shop.readableReplies(review).filter(listed)];
}

function presentComment(comment: PostedReply | BuyerComment) {
  const status = "status" in comment ? comment.status : undefined;
  return {
    id: comment.id,
    text: comment.text,
    published_at: utcTime(comment.createdAt),
    parent_comment_id: "",
    is_owner: status !== undefined,
    is_official: status !== undefined,
    is_published: status === undefined || status === "published",
    is_rejected: status === "rejected",
    deviation_reason: status === "rejected" ? "Нарушены правила публикации" : "",
    likes_amount: 0,
    dislikes_amount: 0,
  };
}

export function reviewRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  const guarded = guard("review");

  app.post("/v2/review/list", guarded, async (c) => {
    const { shop } = c.var.account;
    const { filters, ...query } = await bodyOf(c, listBody);
    const matching = reviewsOf(shop).filter(
      (review) =>
        (filters.order_status === "ALL" || filters.order_status === orderStatusOf(review)) &&
        (filters.status === "ALL" || filters.status === shop.statusOf(review)) &&
        (filters.skus.length === 0 || filters.skus.includes(review.productId)) &&
        inPeriod(review, filters.published_from, filters.published_to),
    );
    const { rows, ...cursor } = page(matching, query);
    return success(c, { reviews: rows.map((review) => present(shop, review)), ...cursor });
  });

  app.post("/v2/review/info", guarded, async (c) => {
    const { shop } = c.var.account;
    const review = findReview(shop, (await bodyOf(c, z.strictObject({ review_id: reviewId }))).review_id);
    const photos = photoLinks(c, review).map((url) => ({ url, width: 900, height: 1200 }));
    return success(c, { ...present(shop, review), photos, videos: [], likes_amount: 0, dislikes_amount: 0 });
  });

  app.post("/v2/review/count", guarded, (c) => {
    const reviews = reviewsOf(c.var.account.shop);
    return success(c, { total: reviews.length, ...statusCounts(c.var.account.shop, reviews) });
  });

  app.post("/v2/review/change-status", guarded, async (c) => {
    const { shop } = c.var.account;
    const body = await bodyOf(c, statusBody);
    const reviews = reviewsOf(shop).filter(({ id }) => body.review_ids.includes(id));
    if (c.var.fault !== "false_success") for (const review of reviews) shop.setStatus(review, body.status);
    return c.body(null, 200);
  });

  app.post("/v1/review/comment/list", guarded, async (c) => {
    const { account } = c.var;
    const { review_id, filter, limit, offset, sort_dir } = await bodyOf(c, commentsBody);
    const reviews = review_id
      ? [findReview(account.shop, review_id)]
      : reviewsOf(account.shop).filter(({ productId }) => productId === filter.sku);
    const matching = reviews
      .flatMap((review) => commentsOn(account, review))
      .filter((comment) => inPeriod(comment, filter.published_from, filter.published_to));
    const comments = sorted(matching, sort_dir).slice(offset, offset + limit);
    return success(c, { comments: comments.map(presentComment), offset: comments.length });
  });

  app.post("/v1/review/comment/create", guarded, async (c) => {
    const { shop, settings } = c.var.account;
    const { review_id, text, mark_review_as_processed } = await bodyOf(c, createBody);
    if (text.length > settings.maxCommentLength) {
      throw refusal(400, `a comment takes up to ${settings.maxCommentLength} characters`);
    }
    const review = findReview(shop, review_id);
    if (review.text.trim() === "") throw refusal(400, "createComment: cannot comment on empty review");
    if (shop.delayedReviews.has(review.id)) throw refusal(400, "createComment: publish delayed");

    shop.writes.push({ itemId: review.id, text, edit: false });
    if (c.var.fault === "false_success") return success(c, { comment_id: randomUUID() });
    if (mark_review_as_processed) shop.setStatus(review, "PROCESSED");
    // Nothing looks for an earlier comment: a resend is a second public one.
    return success(c, { comment_id: shop.addReply(review, text).id });
  });

  app.post("/v2/review/comment/delete", guarded, async (c) => {
    const { shop } = c.var.account;
    const body = await bodyOf(c, deleteBody);
    const [review, reply] = findReply(reviewsOf(shop), body.comment_id, body.sku);
    if (c.var.fault !== "false_success") shop.deleteReply(review, reply);
    return c.body(null, 200);
  });

  return app;
}
