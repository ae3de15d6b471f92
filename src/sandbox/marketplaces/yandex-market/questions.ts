import { Hono } from "hono";
import { z } from "zod";
import type { Question } from "../items.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { HOUR_MS, monthsBefore, moscowTime, page } from "./listing.ts";
import { hourly } from "./quotas.ts";
import { alone, checkBody, int64, refuse, setOf, success } from "./responses.ts";
import { createReply, deleteReply, editReply, findEntries, presentEntry } from "./threads.ts";

const PATH = "/v1/businesses/:businessId/goods-questions";
const DAY_MS = 24 * HOUR_MS;
const NO_VOTES = { likes: 0, dislikes: 0 };

const date = z.iso.date().transform(Date.parse).optional();
const listBody = z.object({
  questionIds: setOf(int64, 50),
  dateFrom: date,
  dateTo: date,
  needAnswer: z.boolean().optional(),
  sort: z.enum(["CREATED_AT_DESC", "CREATED_AT_ASC"]).optional(),
});
const answersBody = z.object({ questionId: int64.optional(), answerIds: setOf(int64, 50) });

const text = z.string().min(1).max(5000);
const answer = z.object({ id: int64, type: z.literal("ANSWER") });
const updateBody = z.discriminatedUnion("operationType", [
  z.object({
    operationType: z.literal("CREATE"),
    parentEntityId: z.object({ id: int64, type: z.literal("QUESTION") }),
    text,
  }),
  z.object({ operationType: z.literal("UPDATE"), entityId: answer, text }),
  z.object({ operationType: z.literal("DELETE"), entityId: answer }),
]);

function matching({ shop, settings }: Account, filter: z.output<typeof listBody>): Question[] {
  if (settings.idsReach === "any_age") alone(filter, "questionIds");
  const anyAge = filter.questionIds && settings.idsReach === "any_age";
  const dayOf = (ms: number) => Math.floor((ms + settings.utcOffsetHours * HOUR_MS) / DAY_MS) * DAY_MS;
  const { dateTo: to = dayOf(Date.now()), dateFrom: from = monthsBefore(to, 1) } = filter;
  if (from > to || from < monthsBefore(to, 1)) refuse(400, "the period must run forwards, for one month at most");

  const leftOut = settings.questionDates === "exclusive" ? [from, filter.dateTo] : [];
  const inPeriod = (day: number) => from <= day && day <= to && !leftOut.includes(day);
  const isOpen = (question: Question) => shop.readableReplies(question).every(({ status }) => status === "rejected");
  return shop
    .items()
    .filter((item) => item.kind === "question")
    .filter(({ hidden, createdAt }) => !hidden && (anyAge || inPeriod(dayOf(createdAt.getTime()))))
    .filter(({ id }) => filter.questionIds?.includes(id) ?? true)
    .filter((question) => !filter.needAnswer || isOpen(question));
}

/** Nothing here tells whether the question has been answered. */
function present({ shop }: Account, question: Question) {
  return {
    questionIdentifiers: { id: BigInt(question.id), offerId: question.productId },
    businessId: Number(shop.businessId),
    text: question.text,
    createdAt: shop.shownTime(question, moscowTime),
    votes: NO_VOTES,
    author: { type: "USER" },
  };
}

export function questionRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post(PATH, guard("read", "communication", hourly(1000)), async (c) => {
    const { account } = c.var;
    const filter = await checkBody(c, listBody);
    const all = matching(account, filter);
    const { rows, paging } = page(c, all, { newestFirst: filter.sort !== "CREATED_AT_ASC" });
    return success({ questions: rows.map((question) => present(account, question)), paging, totalCount: all.length });
  });

  app.post(`${PATH}/answers`, guard("read", "communication", hourly(1000)), async (c) => {
    const { account } = c.var;
    const filter = await checkBody(c, answersBody);
    alone(filter, "answerIds");
    const { rows, paging } = page(c, findEntries(account, "question", filter.questionId, filter.answerIds));
    const answers = rows.map((entry) => ({
      ...presentEntry(account, entry),
      questionId: BigInt(entry.item.id),
      createdAt: moscowTime(entry.createdAt),
      votes: NO_VOTES,
    }));
    return success({ answers, paging });
  });

  app.post(`${PATH}/update`, guard("write", "communication", hourly(500)), async (c) => {
    const body = await checkBody(c, updateBody);
    const done = ({ id }: { id: string }) => success({ entity: { id: BigInt(id), type: "ANSWER" } });
    if (body.operationType === "CREATE") return done(createReply(c.var, "question", body.parentEntityId.id, body.text));
    if (body.operationType === "UPDATE") return done(editReply(c.var, "question", body.entityId.id, body.text));
    deleteReply(c.var, "question", body.entityId.id);
    return done(body.entityId);
  });

  return app;
}
