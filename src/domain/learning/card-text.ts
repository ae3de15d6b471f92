// Text for a product's card, put together from what the seller has said and from nothing else.

import { type Fact, YES_OR_NO } from "../facts/fact.ts";
import { countShared } from "../text/content-words.ts";
import { covers, disagree, FEWEST_ROOTS, gistOf } from "./gist.ts";

export interface Said extends Fact {
  /** It is a proposal that nobody has accepted yet. */
  proposed: boolean;
}

export interface CardText {
  text: string;
  proposed: boolean;
}

const LONGEST_TEXT = 600;
const MOST_PARTS = 3;

const subjectOf = (text: string, product: string) =>
  new Set([...gistOf(text).roots].filter((root) => !gistOf(product).roots.has(root)));

/** Whether it speaks of most of what a question asks. */
export function answersQuestion(said: Fact, question: string, product: string): boolean {
  const asked = subjectOf(question, product);
  return asked.size > 0 && countShared(asked, gistOf(`${said.question}\n${said.answer}`).roots) > asked.size / 2;
}

/** Whether it shares words with a third of the complaints: two words with each, or the only one. */
export function meetsComplaints(said: Fact, complaints: readonly string[], product: string): boolean {
  const { roots } = gistOf(`${said.question}\n${said.answer}`);
  const subjects = complaints.map((text) => subjectOf(text, product)).filter(({ size }) => size > 0);
  const met = subjects.filter((subject) => countShared(subject, roots) >= Math.min(2, subject.size));
  return met.length > 0 && met.length >= subjects.length / 3;
}

/** A bare answer keeps its question, and a full one loses its «да». */
function standingAlone({ question, answer }: Fact): string {
  const rest = YES_OR_NO.test(answer) ? answer.replace(/^\p{L}+[,.!]\s+/u, "") : answer;
  if (gistOf(rest).roots.size < FEWEST_ROOTS) return `${question} ${answer}`.trim();
  return rest.charAt(0).toUpperCase() + rest.slice(1);
}

/** Takes the best first. Nothing is cut short, since the end of a text may be its condition. */
export function cardTextOf(candidates: readonly Said[]): CardText | undefined {
  const parts: Said[] = [];
  const textOf = (said: readonly Said[]) => said.map(standingAlone).join("\n");
  for (const said of candidates) {
    const isNew = !parts.some((part) => covers(part, said) || disagree(part, said));
    if (isNew && parts.length < MOST_PARTS && textOf([...parts, said]).length <= LONGEST_TEXT) parts.push(said);
  }
  return parts.length > 0 ? { text: textOf(parts), proposed: parts.some(({ proposed }) => proposed) } : undefined;
}
