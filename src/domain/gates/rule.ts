import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { FindingKind } from "../replies/reasons.ts";
import type { Phrases } from "../text/phrases.ts";
import { clausesAround, type Passage, type Sentence, type Span, spanOf, type Words } from "../text/sentences.ts";
import type { Complaints } from "./complaints.ts";
import type { SellerAction } from "./seller-actions.ts";
import type { Source } from "./source.ts";

/** A reply and its circumstances, analysed once for all the rules. */
export interface Subject {
  /** The reply as written. */
  raw: string;
  reply: Passage;
  message: BuyerMessage;
  /** What the reply says that the seller's side does, did or will do. */
  sellerActions: readonly SellerAction[];
  /** What the seller vouches for: the product's name, its card and the confirmed facts. */
  card: Source;
  /** The product's name alone. */
  product: Source;
  buyer: Source;
  complaints: Complaints;
  /** The reply gives the seller's own advice or action. */
  remedied?: boolean;
  /** The only name that the reply may greet by, or null for none. When absent, the message's own name decides. */
  greetingName?: string | null;
}

/** A reply, with the fields of the buyer's message that matter to it. */
export type Example = string | ({ reply: string } & Partial<BuyerMessage>);

export interface Rule {
  name: string;
  kind: FindingKind;
  catches: Example;
  /** A near miss, which the whole gate must pass. */
  allows: Example;
  /** The rule only compares words with the card, so it is skipped when models check the answer (`readByModels`). */
  guesses?: true;
  /** What it finds may be fine in a chat, where the checking model tells which is which. */
  publicOnly?: true;
  /** The offending parts of the folded reply. */
  find(subject: Subject): Span[];
}

/** The span reported when the fault is an omission, so there is nothing to quote. */
export const NO_SPAN: Span = { start: -1, end: -1 };

interface PhraseRule extends Omit<Rule, "find"> {
  says: Phrases;
  /** Clears a match when found in the match's own clauses. */
  unless?: Phrases;
  /** Clears a match when found anywhere in its sentence. */
  unlessSentence?: Phrases;
  /** Any further condition on a match. */
  when?(match: Words, sentence: Sentence, subject: Subject): boolean;
}

/** A rule that looks for phrases, and quotes the clauses that hold them. */
export function phraseRule({ says, unless, unlessSentence, when, ...rule }: PhraseRule): Rule {
  return {
    ...rule,
    find: (subject) =>
      subject.reply.sentences.flatMap((sentence) =>
        says
          .find(sentence.words)
          .filter((match) => !unless?.occursIn(clausesAround(match, sentence)))
          .filter(() => !unlessSentence?.occursIn(sentence.words))
          .filter((match) => when?.(match, sentence, subject) ?? true)
          .map((match) => spanOf(clausesAround(match, sentence))),
      ),
  };
}

/** A rule that keeps silent about any words that one of the others objects to. */
export function yieldingTo(others: readonly Rule[], rule: Rule): Rule {
  return {
    ...rule,
    find(subject) {
      const spans = rule.find(subject);
      const taken = spans.length > 0 ? others.flatMap((other) => other.find(subject)) : [];
      return spans.filter(({ start, end }) => !taken.some((other) => other.start < end && start < other.end));
    },
  };
}

/** The places where a global pattern matches a text. */
export function matchesOf(pattern: RegExp, text: string): (Span & { text: string })[] {
  return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    text: found,
    start: index,
    end: index + found.length,
  }));
}
