import { partition } from "es-toolkit";
import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Review } from "../items.ts";
import { photoLinks } from "../photos.ts";
import type { SandboxShop } from "../shop.ts";
import type { Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import {
  countQuery,
  DAY_MS,
  inPeriod,
  isEditable,
  moscowTime,
  openCounts,
  page,
  pageQuery,
  productDetails,
} from "./listing.ts";
import { check, checkBody, replyError, serviceError, success } from "./responses.ts";

const ARCHIVED_AFTER_MS = 30 * DAY_MS;
const ANSWER_STATES = { moderation: "reviewRequired", published: "wbRu", rejected: "rejected" };
/** The documents spell «ок» in Cyrillic. */
const FITS = { runs_small: "smaller", true_to_size: "ок", runs_large: "bigger" };
const ORDER_STATUSES = { refused: "rejected", returned: "returned" };

const listQuery = countQuery.extend(pageQuery(5000, 199_990).shape);
const archiveQuery = pageQuery(5000);
const replyBody = z.object({ id: z.string(), text: z.string().min(2).max(5000) });

export const reviewsOf = (shop: SandboxShop) => shop.items().filter((item) => item.kind === "review");

function findReview(shop: SandboxShop, id = ""): Review | undefined {
  const item = shop.findItem(id);
  return item?.kind === "review" ? item : undefined;
}

const isArchived = (review: Review) => review.archived ?? Date.now() - review.createdAt.getTime() > ARCHIVED_AFTER_MS;

/** `isAnswered` means processed: an archived review counts, with or without a reply. */
const isProcessed = (shop: SandboxShop, review: Review) => shop.showsReply(review) || isArchived(review);

function reviewsWhere(shop: SandboxShop, isAnswered: boolean): Review[] {
  return reviewsOf(shop).filter((review) => isProcessed(shop, review) === isAnswered);
}

function present(c: Context, shop: SandboxShop, reviews: Review[]) {
  const additions = reviewsOf(shop).filter((review) => review.parentId);
  const followUps = new Map(additions.map((review) => [review.parentId, review.id]));
  return reviews.map((review) => {
    const [reply] = shop.readableReplies(review);
    const { size = "0", colour = "", fit, outcome } = review.purchase ?? {};
    const photos = photoLinks(c, review).map((link) => ({ fullSize: link, miniSize: link }));
    return {
      id: review.id,
      text: review.text,
      pros: review.pros,
      cons: review.cons,
      productValuation: review.rating,
      createdDate: shop.shownTime(review, moscowTime),
      answer: reply ? { text: reply.text, state: ANSWER_STATES[reply.status], editable: isEditable(reply) } : null,
      state: reply ? "wbRu" : "none",
      productDetails: { ...productDetails(shop, shop.product(review.productId)), size },
      photoLinks: photos.length > 0 ? photos : null,
      video: null,
      wasViewed: review.viewed,
      userName: review.buyerName,
      orderStatus: outcome ? ORDER_STATUSES[outcome] : "buyout",
      matchingSize: fit ? FITS[fit] : "",
      bables: review.tags.length > 0 ? review.tags : null,
      color: colour,
      parentFeedbackId: review.parentId ?? null,
      childFeedbackId: followUps.get(review.id) ?? null,
    };
  });
}

export function reviewRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  const read = guard("read", "feedbacks", "feedbacks");
  const write = guard("write", "feedbacks", "feedbacks");

  app.get("/api/v1/feedbacks", read, (c) => {
    const { shop, settings } = c.var.account;
    const query = check(listQuery, c.req.query());
    if (!query.ok) return serviceError(c, 400, query.reason);
    const [answered, unanswered] = partition(reviewsOf(shop), (review) => isProcessed(shop, review));
    const listed = (review: Review) =>
      settings.bareRatingsListed === "processed" ||
      review.text ||
      review.pros ||
      review.cons ||
      shop.showsReply(review);
    const matching = (query.value.isAnswered ? answered.filter(listed) : unanswered).filter((review) =>
      inPeriod(review, query.value),
    );
    return success(c, {
      countUnanswered: unanswered.length,
      countArchive: answered.length,
      feedbacks: present(c, shop, page(matching, query.value)),
    });
  });

  app.get("/api/v1/feedbacks/archive", read, (c) => {
    const { shop } = c.var.account;
    const query = check(archiveQuery, c.req.query());
    if (!query.ok) return serviceError(c, 400, query.reason);
    return success(c, { feedbacks: present(c, shop, page(reviewsWhere(shop, true), query.value)) });
  });

  app.get("/api/v1/feedback", read, (c) => {
    const { shop } = c.var.account;
    const review = findReview(shop, c.req.query("id"));
    const [row] = present(c, shop, review ? [review] : []);
    return row ? success(c, row) : serviceError(c, 422, "the review could not be fetched");
  });

  app.get("/api/v1/feedbacks/count", read, (c) => {
    const query = check(countQuery, c.req.query());
    if (!query.ok) return serviceError(c, 400, query.reason);
    const reviews = reviewsWhere(c.var.account.shop, query.value.isAnswered);
    return success(c, reviews.filter((review) => inPeriod(review, query.value)).length);
  });

  app.get("/api/v1/feedbacks/count-unanswered", read, (c) =>
    success(c, openCounts(reviewsWhere(c.var.account.shop, false))),
  );

  app.on(["POST", "PATCH"], "/api/v1/feedbacks/answer", write, async (c) => {
    const { shop, settings } = c.var.account;
    const body = await checkBody(c, replyBody);
    if (!body.ok) return replyError(c, body.reason);
    const { id, text } = body.value;
    const edit = c.req.method === "PATCH";
    shop.writes.push({ itemId: id, text, edit });

    // A wrong id and a spent edit both get a 204: only reading back tells the truth.
    const review = findReview(shop, id);
    if (!review || c.var.fault === "false_success") return c.body(null, 204);
    const [reply] = review.replies;
    if (edit) {
      if (reply && isEditable(reply)) shop.editReply(reply, text);
    } else if (!reply) {
      if (!isArchived(review) || settings.archivedReply === "accepted") shop.addReply(review, text);
    } else if (settings.duplicateReply === "overwritten") {
      shop.overwriteReply(reply, text);
    } else if (settings.duplicateReply === "refused") {
      return replyError(c, "the review already has a reply");
    }
    return c.body(null, 204);
  });

  return app;
}
