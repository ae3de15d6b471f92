import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import type { BuyerComment, PostedReply, Question } from "../items.ts";
import type { Account, Authorized, OzonShop } from "./account.ts";
import { guard } from "./gateway.ts";
import { findReply, inPeriod, page, statusCounts, utcTime } from "./listing.ts";
import { bodyOf, int64Number, moment, refusal, settableStatus, sortDirection, success } from "./responses.ts";

const NAMELESS = "Пользователь OZON";
const ANSWER_STATES = { moderation: "AWAITING_MODERATION", published: "PUBLISHED", rejected: "MODERATION_FAILED" };

const questionId = z.string().min(1);
const listBody = z.strictObject({
  limit: z.int().min(1).max(100).default(10),
  last_id: z.string().optional(),
  sort_dir: sortDirection.default("DESC"),
  filter: z
    .strictObject({
      status: z.enum(["ALL", "UNPROCESSED", ...settableStatus.options]).default("ALL"),
      date_from: moment.optional(),
      date_to: moment.optional(),
    })
    .prefault({}),
});
const target = { question_id: questionId, sku: int64Number };
const answersBody = z.strictObject({ ...target, last_id: z.string().optional() });
const createBody = z.strictObject({ ...target, text: z.string().min(2).max(3000) });
const deleteBody = z.strictObject({ answer_id: z.string().min(1), sku: int64Number });
const statusBody = z.strictObject({ question_ids: z.array(questionId).min(1), status: settableStatus });

const questionsOf = (shop: OzonShop) => shop.items().filter((item) => item.kind === "question");

function findQuestion(shop: OzonShop, { question_id, sku }: { question_id: string; sku?: string }): Question {
  const item = shop.findItem(question_id);
  if (item?.kind !== "question") throw refusal(404, "there is no such question");
  if (sku !== undefined && sku !== item.productId) throw refusal(400, "the question is about another sku");
  return item;
}

function present(shop: OzonShop, question: Question) {
  const published = shop.readableReplies(question).filter(({ status }) => status === "published");
  const productUrl = `https://shop.invalid/product/${question.productId}`;
  return {
    id: question.id,
    sku: BigInt(question.productId),
    text: question.text,
    author_name: NAMELESS,
    published_at: shop.shownTime(question, utcTime),
    status: shop.statusOf(question),
    answers_count: published.length + question.comments.length,
    product_url: productUrl,
    question_link: `${productUrl}/questions/${question.id}`,
  };
}

/** Only the name tells the seller's answer from a buyer's. */
function presentAnswer(
  { shop, settings, duplicates }: Account,
  question: Question,
  answer: PostedReply | BuyerComment,
) {
  const state = "status" in answer ? ANSWER_STATES[answer.status] : "PUBLISHED";
  return {
    id: answer.id,
    question_id: question.id,
    sku: BigInt(question.productId),
    text: answer.text,
    author_name: "status" in answer ? (settings.answersSignedAs ?? shop.name) : NAMELESS,
    published_at: utcTime(answer.createdAt),
    status_publication: duplicates.has(answer.id) ? "DUPLICATE" : state,
  };
}

export function questionRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  const guarded = guard("question");

  app.post("/v1/question/list", guarded, async (c) => {
    const { shop } = c.var.account;
    const { filter, ...query } = await bodyOf(c, listBody);
    const statuses = filter.status === "UNPROCESSED" ? ["NEW", "VIEWED"] : [filter.status];
    const matching = questionsOf(shop)
      .filter((question) => filter.status === "ALL" || statuses.includes(shop.statusOf(question)))
      .filter((question) => inPeriod(question, filter.date_from, filter.date_to));
    const { rows, ...cursor } = page(matching, query);
    return success(c, { questions: rows.map((question) => present(shop, question)), ...cursor });
  });

  app.post("/v1/question/info", guarded, async (c) => {
    const { shop } = c.var.account;
    return success(c, present(shop, findQuestion(shop, await bodyOf(c, z.strictObject({ question_id: questionId })))));
  });

  app.post("/v1/question/count", guarded, (c) => {
    const questions = questionsOf(c.var.account.shop);
    const counts = statusCounts(c.var.account.shop, questions);
    return success(c, { all: questions.length, unprocessed: counts.new + counts.viewed, ...counts });
  });

  app.post("/v1/question/change-status", guarded, async (c) => {
    const { shop } = c.var.account;
    const body = await bodyOf(c, statusBody);
    const questions = questionsOf(shop).filter(({ id }) => body.question_ids.includes(id));
    if (c.var.fault !== "false_success") for (const question of questions) shop.setStatus(question, body.status);
    return c.body(null, 200);
  });

  app.post("/v1/question/answer/list", guarded, async (c) => {
    const { account } = c.var;
    const body = await bodyOf(c, answersBody);
    const question = findQuestion(account.shop, body);
    const { rows, last_id } = page([...question.comments, ...account.shop.readableReplies(question)], {
      limit: account.settings.answersPerPage,
      last_id: body.last_id,
      sort_dir: "ASC",
    });
    return success(c, { answers: rows.map((answer) => presentAnswer(account, question, answer)), last_id });
  });

  app.post("/v1/question/answer/create", guarded, async (c) => {
    const { shop, settings, duplicates } = c.var.account;
    const { text, ...where } = await bodyOf(c, createBody);
    const question = findQuestion(shop, where);
    shop.writes.push({ itemId: question.id, text, edit: false });
    if (c.var.fault === "false_success") return success(c, { answer_id: randomUUID() });

    const repeated = question.replies.some((reply) => reply.text === text);
    const answer = shop.addReply(question, text);
    if (repeated && settings.repeatedAnswer === "duplicate") {
      answer.status = "rejected";
      duplicates.add(answer.id);
    }
    if (settings.answeredQuestion === "processed") shop.setStatus(question, "PROCESSED");
    return success(c, { answer_id: answer.id });
  });

  app.post("/v1/question/answer/delete", guarded, async (c) => {
    const { shop } = c.var.account;
    const body = await bodyOf(c, deleteBody);
    const [question, answer] = findReply(questionsOf(shop), body.answer_id, body.sku);
    if (c.var.fault !== "false_success") shop.deleteReply(question, answer);
    return c.body(null, 200);
  });

  return app;
}
