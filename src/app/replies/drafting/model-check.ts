import { differenceBy } from "es-toolkit";
import type { Fact } from "../../../domain/facts/fact.ts";
import { type Grounds, isDeclared } from "../../../domain/knowledge/check.ts";
import { placedText } from "../../../domain/knowledge/placed.ts";
import { secondReadingPrompt } from "../../../domain/prompts/question.ts";
import { grounded, verifyPrompt } from "../../../domain/prompts/verify.ts";
import { groundAnswer, plainlyDiffer } from "../../../domain/replies/answers.ts";
import { type BuyerMessage, buyerWords } from "../../../domain/replies/buyer-message.ts";
import { flag } from "../../../domain/replies/draft.ts";
import type { Finding, Flag } from "../../../domain/replies/reasons.ts";
import type { NoAnswer, Route } from "../../../models/gateway.ts";

/** What a model that has not seen the draft makes of a question. */
export interface SecondReading {
  /** Absent when it found no evidence, or gave no usable answer. */
  text?: string;
  /** It found evidence for every part. */
  complete: boolean;
  failure?: NoAnswer;
}

export async function readAgain(
  route: Route,
  message: BuyerMessage,
  facts: readonly Fact[],
  writer?: string,
): Promise<SecondReading> {
  const read = await route(secondReadingPrompt(message, facts, writer));
  if (!read.ok) return { complete: false, failure: read.cause };
  const answer = read.answer && groundAnswer(read.answer, message, facts);
  return { text: answer?.text, complete: answer?.unanswered.length === 0 };
}

interface UnderCheck {
  message: BuyerMessage;
  facts: readonly Fact[];
  reply: string;
  praise?: boolean;
  unanswered?: readonly string[];
  reading?: SecondReading;
  parts?: Pick<Grounds, "ownWords" | "placed">;
}

interface ModelCheck {
  findings: Finding[];
  /** Set when the second reading does not bear the reply out. It quotes that reading. */
  disagreement?: Flag;
  /** Set when a check gave no verdict that can be trusted. That is never a pass. */
  failure?: NoAnswer;
}

/** Has a model check a reply against its evidence, its buyer and the second reading, if there was one. */
export async function modelCheck(route: Route, subject: UnderCheck): Promise<ModelCheck> {
  const { message, facts, reply, praise, unanswered, reading, parts = { ownWords: reply, placed: [] } } = subject;
  const placed = parts.placed.map(placedText);
  const checked = await route(
    verifyPrompt(message, facts, reply, { praise, unanswered, placed, secondReading: reading?.text }),
  );
  const { findings, whole, disagrees } = grounded(checked.ok ? checked.answer : [], reply);
  const unconfirmed =
    reading &&
    !reading.failure &&
    (!reading.complete || disagrees || plainlyDiffer(buyerWords(message), reply, reading.text ?? ""));
  return {
    findings: findings.filter((found) => !isDeclared(found, parts)),
    disagreement: unconfirmed ? flag("second_reading", reading.text) : undefined,
    failure: checked.ok ? (whole ? reading?.failure : "unusable") : checked.cause,
  };
}

/** The rules' findings, and the model's of any other kind: a person needs to read each objection once. */
export function withModelFindings(byRules: readonly Finding[], byModel: readonly Finding[]): Finding[] {
  return [...byRules, ...differenceBy(byModel, byRules, ({ kind }) => kind)];
}
