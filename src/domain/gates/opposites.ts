// Finds a clause that takes the card's own words and adds or drops their «не».
import { isNegative } from "../text/negation.ts";
import { phrases } from "../text/phrases.ts";
import { is, type Span, spanOf, type Word, type Words } from "../text/sentences.ts";
import { factualWords, isNeutral, isRetelling, isUnasserted } from "./assertions.ts";
import type { Subject } from "./rule.ts";

const PRESENCE = phrases("=есть|иметься|входить|прилагаться|идти|можно|поддерживать|предусмотреть");
const ABSENCE = phrases("нет|нельзя|отсутствовать, не входить|прилагаться|поддерживать|предусмотреть");
/** With one of these the clause speaks of another case than the card does. */
const OTHER_CASE = phrases("отдельно|только|лишь|другой|для|при|без|кроме|больше|второй|запасной|сменный|#");

const lemmaOf = (word: Word) => word.readings[0]?.lemma ?? "";

export function opposites({ reply, card, product, message }: Subject): Span[] {
  const affirms = (lemma: string) =>
    card.passage().sentences.some(({ words }) => words.some((word) => lemmaOf(word) === lemma) && !isNegative(words));
  const flipsAdjective = (word: Word) => {
    const lemma = lemmaOf(word);
    const opposite = lemma.startsWith("не") ? lemma.slice(2) : `не${lemma}`;
    return is(word, "ADJF") && !isNeutral(word) && affirms(opposite) && !affirms(lemma);
  };
  const isOpposite = (clause: Words) => {
    if (OTHER_CASE.occursIn(clause)) return false;
    const facts = factualWords(clause).filter((word) => !product.mentions(word) && !ABSENCE.has(word));
    if (facts.length === 0) return false;
    // Under a review, «а чай нет» and the like are banter more often than claims.
    if (isNegative(clause))
      return (
        message.kind === "question" &&
        ABSENCE.occursIn(clause) &&
        facts.every((word) => card.onlyAffirms(word) && affirms(lemmaOf(word)))
      );
    return (
      (PRESENCE.occursIn(clause) && facts.every(card.onlyDenies)) ||
      (message.kind === "question" && facts.some(flipsAdjective))
    );
  };
  return reply.sentences
    .flatMap((sentence) =>
      sentence.clauses.filter(
        (clause, at) => isOpposite(clause) && !isUnasserted(sentence, at) && !isRetelling(sentence, at),
      ),
    )
    .map(spanOf);
}
