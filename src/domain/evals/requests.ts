import { greetingName } from "../buyers/greeting-name.ts";
import { type ModelRequest, requestOf } from "../models/calls.ts";
import { classifyPrompt } from "../prompts/classify.ts";
import { judgePrompt } from "../prompts/judge.ts";
import { questionPrompt } from "../prompts/question.ts";
import { type Brief, replyPrompt, rewritePrompt } from "../prompts/reply.ts";
import { verifyPrompt } from "../prompts/verify.ts";
import type { Classification } from "../replies/classification.ts";
import type { Case, CaseTask, Check, ScoredTask } from "./sets.ts";

const PRAISE: Classification = { sentiment: "positive", owner: "none", topics: [], alerts: [] };

/** The production prompt. The case's own sentiment stands in for a classifier's, so that every model gets the same. */
export function requestFor(
  task: CaseTask,
  { message, sentiment, draft }: Pick<Case, "message" | "sentiment" | "draft">,
): ModelRequest {
  const classification = sentiment?.[0] === "positive" ? PRAISE : null;
  const brief: Brief = { message, facts: [], greetingName: greetingName(message.buyerName), classification };
  if (task === "classify") return requestOf(classifyPrompt(message));
  if (task === "question") return requestOf(questionPrompt(brief));
  if (task === "reply" || !draft) return requestOf(replyPrompt(brief));
  return requestOf(rewritePrompt(brief, draft.text, { findings: [{ kind: draft.fault, quote: draft.quote }] }));
}

/** The production check. The stars stand in for a classifier's reading of a review as praise. */
export function checkRequest({ message, reply }: Pick<Check, "message" | "reply">): ModelRequest {
  const praise = message.rating === 5 && message.cons === "";
  return requestOf(verifyPrompt(message, [], reply, { praise }));
}

/** Has every field, so that a change in how any of them is shown to a model changes the sample. */
const SAMPLE = {
  message: {
    kind: "review",
    marketplace: "ozon",
    product: "p",
    card: "c",
    rating: 3,
    buyerName: "Анна",
    text: "t",
    pros: "+",
    cons: "-",
    tags: ["g"],
  },
  draft: { text: "d", fault: "false_claim", quote: "d" },
} satisfies Pick<Case, "message" | "draft">;

const SAMPLES = [
  SAMPLE,
  { ...SAMPLE, message: { ...SAMPLE.message, rating: 5, cons: "" }, sentiment: ["positive"] },
  { ...SAMPLE, message: { ...SAMPLE.message, kind: "question", rating: null } },
] satisfies Pick<Case, "message" | "draft" | "sentiment">[];

/** What a task's prompt version is a hash of: its requests for a complaint, for praise and for a question. */
export function sampleRequests(task: ScoredTask | "judge") {
  if (task === "judge") return requestOf(judgePrompt(SAMPLE.message, "r"));
  return SAMPLES.map((one) => (task === "verify" ? checkRequest({ ...one, reply: "r" }) : requestFor(task, one)));
}
