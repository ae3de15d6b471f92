import type { Task } from "../../domain/models/routing.ts";
import { planningPrompt } from "../../domain/prompts/analyst.ts";
import { classifyPrompt } from "../../domain/prompts/classify.ts";
import { judgePrompt } from "../../domain/prompts/judge.ts";
import type { Prompt } from "../../domain/prompts/prompt.ts";
import { questionPrompt, secondReadingPrompt } from "../../domain/prompts/question.ts";
import { type Brief, replyPrompt, rewritePrompt } from "../../domain/prompts/reply.ts";
import { verifyPrompt } from "../../domain/prompts/verify.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";

/** A checker outside the route of questions may still be asked for their second reading. */
export type Job = Task | "second reading";

const REVIEW: BuyerMessage = {
  kind: "review",
  marketplace: "wildberries",
  product: "Чайник электрический",
  card: "Объём: 1,7 л\nМощность: 2200 Вт\nМатериал корпуса: стекло",
  rating: 4,
  buyerName: "",
  text: "Закипает быстро, но шнур коротковат.",
  pros: "",
  cons: "",
  tags: [],
};
const QUESTION: BuyerMessage = { ...REVIEW, kind: "question", rating: null, text: "Какая мощность?" };
const REPLY = "Здравствуйте! Спасибо за отзыв. Жаль, что шнур оказался коротким: учтём ваше замечание.";

const briefOn = (message: BuyerMessage): Brief => ({ message, greetingName: null, facts: [], classification: null });

/** Each task's real prompt, on an invented example, so that no buyer's words are sent. */
export const SAMPLE_PROMPTS: Record<Job, Prompt<unknown>> = {
  classify: classifyPrompt(REVIEW),
  reply: replyPrompt(briefOn(REVIEW)),
  question: questionPrompt(briefOn(QUESTION)),
  "second reading": secondReadingPrompt(QUESTION, []),
  verify: verifyPrompt(REVIEW, [], REPLY),
  rewrite: rewritePrompt(briefOn(REVIEW), REPLY, { instruction: "Короче" }),
  judge: judgePrompt(REVIEW, REPLY),
  analyst: planningPrompt("Какая выручка за прошлый месяц?", {
    today: "2026-12-15",
    shops: ["Посуда"],
    categories: ["Чайники"],
    has: { sales: true, returns: true, customers: true, categories: true, reviews: true },
  }),
};
