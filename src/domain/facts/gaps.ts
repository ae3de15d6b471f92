import { contentWords, countShared } from "../text/content-words.ts";

interface AskedInput {
  /** Tells one product of one shop from another. */
  productKey: string;
  product: string;
  text: string;
  /** The card did not answer it, whether or not a fact did. Null for a question of the shop's history. */
  cardGap: boolean | null;
}

/** Questions about one product that ask the same thing, newest first. */
type Gap<Question> = [Question, ...Question[]];

/** Two questions have the same subject if they share this fraction of the shorter one's words. */
const SAME_SUBJECT = 0.6;

/**
 * What buyers keep asking that cards don't say, most asked first. Takes questions newest first, and then those of the
 * history. These were never compared with a card, so they add to a gap's count and open none.
 */
export function rankGaps<Question extends AskedInput>(questions: readonly Question[]): Gap<Question>[] {
  const byProduct = new Map<string, { words: Set<string>; asked: Gap<Question> }[]>();
  for (const question of questions) {
    const title = contentWords(question.product);
    const words = new Set([...contentWords(question.text)].filter((root) => !title.has(root)));
    const subjects = byProduct.get(question.productKey) ?? [];
    byProduct.set(question.productKey, subjects);
    const same = subjects.find(
      (subject) => countShared(words, subject.words) / Math.min(words.size, subject.words.size) >= SAME_SUBJECT,
    );
    if (same) same.asked.push(question);
    else if (question.cardGap !== null) subjects.push({ words, asked: [question] });
  }
  return [...byProduct.values()]
    .flat()
    .map(
      ({ asked: [latest, ...earlier] }): Gap<Question> => [
        latest,
        ...earlier.filter(({ cardGap }) => cardGap !== false),
      ],
    )
    .filter(([latest]) => latest.cardGap) // If the card answered the latest asking, it has been mended since.
    .sort((a, b) => b.length - a.length);
}
