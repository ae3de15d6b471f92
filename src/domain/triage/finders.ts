/** Ways to find words in a buyer's text. The notation of phrases is described in `text/phrases.ts`. */
import { anyOf, compilePhrases } from "../text/phrases.ts";
import type { Passage, Span, Word } from "./passage.ts";
import { spellingsOf } from "./spelling.ts";

/** A phrase found in a passage. */
export interface Hit extends Span {
  /** The words that the phrase stepped over. */
  skipped: Word[];
}

export type Finder = (passage: Passage) => Hit[];

/** Finds phrases inside a sentence, however their words are disguised or misspelt. */
export function anyPhrase(source: string): Finder {
  const compiled = compilePhrases(source, spellingsOf);
  return (passage) =>
    passage.sentences
      .flatMap((words) => compiled.find(words))
      .map((match) => {
        const positions = match.map((word) => word.position);
        const span = { first: Math.min(...positions), last: Math.max(...positions) };
        return { ...span, skipped: passage.wordsOf(span).filter((word) => !match.includes(word)) };
      });
}

export function wordsWhere(test: (word: Word) => boolean): Finder {
  return ({ words }) => words.filter(test).map(({ position }) => ({ first: position, last: position, skipped: [] }));
}

/** Finds single words by their shape, for what no list can hold: obscene coinages, phone numbers. */
export function wordsShaped(...shapes: RegExp[]): Finder {
  return wordsWhere(({ text }) => shapes.some((shape) => shape.test(text)));
}

/** A test for one word, from a list of terms. */
export function wordIn(list: string): (word: Word | undefined) => boolean {
  return compilePhrases(anyOf(list), spellingsOf).has;
}
