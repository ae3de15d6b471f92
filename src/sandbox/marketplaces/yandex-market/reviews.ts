import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Review } from "../items.ts";
import { photoLinks } from "../photos.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { monthsBefore, moscowTime, page } from "./listing.ts";
import { hourly } from "./quotas.ts";
import { alone, checkBody, int64, refuse, setOf, success } from "./responses.ts";
import { createReply, deleteReply, type Entry, editReply, findEntries, findItem, presentEntry } from "./threads.ts";

const PATH = "/v2/businesses/:businessId/goods-feedback";

const instant = z.iso.datetime({ offset: true }).transform(Date.parse).optional();
const listBody = z.object({
  feedbackIds: setOf(int64, 50),
  dateTimeFrom: instant,
  dateTimeTo: instant,
  reactionStatus: z.enum(["ALL", "NEED_REACTION"]).optional(),
  ratingValues: setOf(z.int(), 5),
  offerIds: setOf(z.string().min(1), 20),
  paid: z.boolean().optional(),
});
const commentsBody = z.object({ feedbackId: int64.optional(), commentIds: setOf(int64, 50) });
const updateBody = z.object({
  feedbackId: int64,
  comment: z.object({
    id: int64.optional(),
    parentId: z.never("the stand-in keeps no replies to comments").optional(),
    text: z.string().min(1).max(4096),
  }),
});

function matching({ shop, settings }: Account, filter: z.output<typeof listBody>): Review[] {
  alone(filter, "feedbackIds");
  // By default the period ends now, and so takes in what was written this very millisecond.
  const { dateTimeTo: to = Date.now() + 1, dateTimeFrom: from = monthsBefore(to, 6) } = filter;
  if (from > to || from < monthsBefore(to, 6)) refuse(400, "the period must run forwards, for six months at most");
  const anyAge = filter.feedbackIds && settings.idsReach === "any_age";
  return shop
    .items()
    .filter((item) => item.kind === "review")
    .filter(({ createdAt }) => anyAge || (from < createdAt.getTime() && createdAt.getTime() < to))
    .filter(({ id }) => filter.feedbackIds?.includes(id) ?? true)
    .filter(({ rating }) => filter.ratingValues?.includes(rating) ?? true)
    .filter(({ productId }) => filter.offerIds?.includes(productId) ?? true)
    .filter(({ viewed }) => !filter.paid && !(viewed && filter.reactionStatus === "NEED_REACTION"));
}

/** Whatever is empty is left out altogether. */
function present(c: Context, { shop, settings }: Account, review: Review) {
  const { id, text, pros, cons } = review;
  const counted = shop
    .readableReplies(review)
    .filter(({ status }) => settings.countedReplies === "all" || status === "published");
  const photos = photoLinks(c, review);
  const description = { advantages: pros || undefined, disadvantages: cons || undefined, comment: text || undefined };
  return {
    feedbackId: BigInt(id),
    createdAt: shop.shownTime(review, moscowTime),
    needReaction: !review.viewed,
    identifiers: { offerId: review.productId },
    author: review.buyerName || undefined,
    description: text || pros || cons ? description : undefined,
    media: photos.length > 0 ? { photos } : undefined,
    statistics: { rating: review.rating, commentsCount: counted.length + review.comments.length },
  };
}

const presentComment = (account: Account, entry: Entry) => ({
  ...presentEntry(account, entry),
  feedbackId: BigInt(entry.item.id),
});

export function reviewRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post(PATH, guard("read", "communication", hourly(5000)), async (c) => {
    const { account } = c.var;
    const { rows, paging } = page(c, matching(account, await checkBody(c, listBody)), { newestFirst: true });
    return success({ feedbacks: rows.map((review) => present(c, account, review)), paging });
  });

  app.post(`${PATH}/comments`, guard("read", "communication", hourly(5000)), async (c) => {
    const { account } = c.var;
    const filter = await checkBody(c, commentsBody);
    alone(filter, "commentIds");
    const { rows, paging } = page(c, findEntries(account, "review", filter.feedbackId, filter.commentIds));
    return success({ comments: rows.map((entry) => presentComment(account, entry)), paging });
  });

  app.post(`${PATH}/comments/update`, guard("write", "communication", hourly(1000)), async (c) => {
    const { account } = c.var;
    const { feedbackId, comment } = await checkBody(c, updateBody);
    if (comment.id === undefined) {
      return success(presentComment(account, createReply(c.var, "review", feedbackId, comment.text)));
    }
    if (!findItem(account, "review", feedbackId).replies.some(({ id }) => id === comment.id)) {
      refuse(404, "this review has no such reply of the seller's");
    }
    return success(presentComment(account, editReply(c.var, "review", comment.id, comment.text)));
  });

  app.post(`${PATH}/comments/delete`, guard("write", "communication", hourly(1000)), async (c) => {
    deleteReply(c.var, "review", (await checkBody(c, z.object({ id: int64 }))).id);
    return success();
  });

  app.post(`${PATH}/skip-reaction`, guard("write", "communication", hourly(500)), async (c) => {
    const { feedbackIds } = await checkBody(c, z.object({ feedbackIds: setOf(int64, 50) }));
    const reviews = feedbackIds?.map((id) => findItem(c.var.account, "review", id)) ?? refuse(400, "give feedbackIds");
    if (c.var.fault !== "false_success") for (const review of reviews) review.viewed = true;
    return success();
  });

  return app;
}
