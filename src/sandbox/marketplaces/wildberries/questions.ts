import { Hono } from "hono";
import { z } from "zod";
import type { PostedReply, Question } from "../items.ts";
import type { SandboxShop } from "../shop.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import {
  countQuery,
  inPeriod,
  isEditable,
  nanosecondTime,
  openCounts,
  page,
  pageQuery,
  productDetails,
} from "./listing.ts";
import { check, checkBody, serviceError, success } from "./responses.ts";

const MAX_REACH = 10_000;

const listQuery = countQuery
  .extend(pageQuery(MAX_REACH).shape)
  .refine(({ take, skip }) => take + skip <= MAX_REACH, `take and skip together may not exceed ${MAX_REACH}`);

const state = z.enum(["wbRu", "none"]);
const patchBody = z.union([
  z.object({ id: z.string(), answer: z.object({ text: z.string() }), state }),
  z.object({ id: z.string(), wasViewed: z.boolean() }),
  // A common mistake, which Wildberries reports as a success while saving nothing.
  z.object({ id: z.string(), text: z.string(), state }),
]);

export const questionsOf = (shop: SandboxShop) => shop.items().filter((item) => item.kind === "question");

function findQuestion(shop: SandboxShop, id = ""): Question | undefined {
  const item = shop.findItem(id);
  return item?.kind === "question" ? item : undefined;
}

/** An answer has no state field, so one that moderators rejected is simply absent. */
function shownAnswer({ shop, settings }: Account, question: Question): PostedReply | undefined {
  return shop
    .readableReplies(question)
    .find(
      ({ status }) => status === "published" || (status === "moderation" && settings.answersInModeration === "shown"),
    );
}

function questionsWhere(account: Account, isAnswered: boolean): Question[] {
  return questionsOf(account.shop).filter(
    (question) => (question.hidden || shownAnswer(account, question) !== undefined) === isAnswered,
  );
}

function present(account: Account, question: Question) {
  const answer = shownAnswer(account, question);
  const stateIfShown = answer ? "wbRu" : "suppliersPortalSynch";
  return {
    id: question.id,
    text: question.text,
    createdDate: account.shop.shownTime(question, nanosecondTime),
    state: question.hidden ? "none" : stateIfShown,
    answer: answer
      ? { text: answer.text, editable: isEditable(answer), createDate: nanosecondTime(answer.createdAt) }
      : null,
    productDetails: productDetails(account.shop, account.shop.product(question.productId)),
    wasViewed: question.viewed,
    isWarned: false,
  };
}

export function questionRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  const read = guard("read", "feedbacks", "feedbacks");

  app.get("/api/v1/questions", read, (c) => {
    const { account } = c.var;
    const query = check(listQuery, c.req.query());
    if (!query.ok) return serviceError(c, 400, query.reason);
    const matching = questionsWhere(account, query.value.isAnswered).filter((item) => inPeriod(item, query.value));
    return success(c, {
      countUnanswered: questionsWhere(account, false).length,
      countArchive: questionsWhere(account, true).length,
      questions: page(matching, query.value).map((question) => present(account, question)),
    });
  });

  app.get("/api/v1/question", read, (c) => {
    const question = findQuestion(c.var.account.shop, c.req.query("id"));
    if (!question) return serviceError(c, 422, "the question could not be fetched");
    return success(c, present(c.var.account, question));
  });

  app.get("/api/v1/questions/count", read, (c) => {
    const query = check(countQuery, c.req.query());
    if (!query.ok) return serviceError(c, 400, query.reason);
    const questions = questionsWhere(c.var.account, query.value.isAnswered);
    return success(c, questions.filter((question) => inPeriod(question, query.value)).length);
  });

  app.get("/api/v1/questions/count-unanswered", read, (c) =>
    success(c, openCounts(questionsWhere(c.var.account, false))),
  );

  app.patch("/api/v1/questions", guard("write", "feedbacks", "feedbacks"), async (c) => {
    const { shop, settings } = c.var.account;
    const checked = await checkBody(c, patchBody);
    if (!checked.ok) return serviceError(c, 400, checked.reason);
    const body = checked.value;
    if ("text" in body) {
      shop.writes.push({ itemId: body.id, text: body.text, edit: false });
      return success(c, null);
    }

    const question = findQuestion(shop, body.id);
    if (!question) return serviceError(c, 404, "there is no such question");
    const saves = c.var.fault !== "false_success";
    if ("wasViewed" in body) {
      if (saves) question.viewed = body.wasViewed;
      return success(c, null);
    }

    const { text } = body.answer;
    if (body.state === "wbRu" && (text.length < 2 || text.length > settings.maxAnswerLength)) {
      return serviceError(c, 400, `an answer takes 2 to ${settings.maxAnswerLength} characters`);
    }
    const [answer] = question.replies;
    shop.writes.push({ itemId: question.id, text, edit: answer !== undefined });
    if (!saves) return success(c, null);

    if (body.state === "none") {
      question.hidden = true;
    } else if (!answer) {
      question.hidden = false;
      shop.addReply(question, text);
    } else if (answer.text !== text || settings.duplicateAnswer === "spends_edit") {
      if (!isEditable(answer)) return serviceError(c, 422, "the answer can no longer be edited");
      shop.editReply(answer, text);
    }
    return success(c, null);
  });

  return app;
}
