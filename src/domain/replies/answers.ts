import { uniq } from "es-toolkit";
import type { Fact } from "../facts/fact.ts";
import { isNegative } from "../text/negation.ts";
import { areComparable, quantitiesIn, sameQuantity } from "../text/quantities.ts";
import { parse } from "../text/sentences.ts";
import type { BuyerMessage } from "./buyer-message.ts";
import { evidenceFinder } from "./evidence.ts";

/** A model's answer to a question, with a quote for each thing that was asked. The quote is empty where it found none. */
export interface ModelAnswer {
  parts: { question: string; quote: string }[];
  answer: string;
}

export interface GroundedAnswer<Cited extends Fact = Fact> {
  text: string;
  /** The parts of the question that have no evidence. */
  unanswered: string[];
  /** Passages that were quoted without their "not" or "only if". */
  clipped: string[];
  cited: Cited[];
  /** The card alone answers every part. */
  fromCard: boolean;
}

/** Looks each part's quote up in the card and the facts. Undefined when no part has evidence. */
export function groundAnswer<Cited extends Fact>(
  { parts, answer }: ModelAnswer,
  { product, card }: BuyerMessage,
  facts: readonly Cited[],
): GroundedAnswer<Cited> | undefined {
  const evidenceFor = evidenceFinder<Cited | "card">(["card", ...facts], (source) =>
    source === "card" ? `${product}\n${card}` : source.answer,
  );
  const found = parts.map(({ quote }) => evidenceFor(quote));
  const evidence = found.filter((one) => one !== undefined);
  if (evidence.length === 0) return undefined;
  return {
    text: answer,
    unanswered: parts.filter((_, index) => !found[index]).map(({ question }) => question),
    clipped: uniq(evidence.flatMap(({ clipped }) => clipped)),
    cited: uniq(evidence.flatMap(({ sources }) => sources)).filter((source): source is Cited => source !== "card"),
    fromCard: found.every((one) => one?.sources.includes("card")),
  };
}

/** The first «да» or «нет» that stands alone between punctuation marks. */
const VERDICT = /(?:^|[.!?,]\s*)(да|нет)(?=\s*(?:[.!,—–-]|$))/iu;

const wordsOf = (text: string) => parse(text).sentences.flatMap(({ words }) => words);
const figuresOf = (text: string) => parse(text).sentences.flatMap(({ words }) => quantitiesIn(words));

/** Whether two answers to one question differ in a way that code can see. Any other difference is for a model to judge. */
export function plainlyDiffer(question: string, one: string, other: string): boolean {
  const verdicts = [one, other].flatMap((text) => VERDICT.exec(text)?.[1]?.toLowerCase() ?? []);
  // «Не линяет?» is rightly answered by both «да» and «нет», and two questions may be answered in either order.
  const takesOneVerdict = !isNegative(wordsOf(question)) && question.split(/\?+\s*\p{L}| и | или /u).length === 1;
  if (takesOneVerdict && uniq(verdicts).length > 1) return true;

  const asked = figuresOf(question);
  const [ours = [], theirs = []] = [one, other].map((text) =>
    figuresOf(text).filter((figure) => !asked.some((own) => sameQuantity(own, figure))),
  );
  const pairs = ours.flatMap((a) => theirs.map((b) => [a, b] as const));
  // Beside a yes or a no, a figure is only a reason, and each answer may give another.
  return (
    verdicts.length === 0 && pairs.some(([a, b]) => areComparable(a, b)) && !pairs.some(([a, b]) => sameQuantity(a, b))
  );
}
