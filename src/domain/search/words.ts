import { fold } from "../text/fold.ts";

/** Letters and digits are separate words, so «500мл» is «500 мл», and «AB123» is «AB-123». */
const WORD = /\p{L}[\p{L}\p{M}\u00ad\u200b-\u200d\u2060]*|\p{Nd}+/gu;
const PLAIN = /^[А-я\d]+$/;
const LONGEST_WORD = 64;
/** Postgres numbers 16,383 places in a text, which the buyer's words, the reply and a draft share. */
const MOST_WORDS = 3000;

export interface Word {
  /** In one spelling, with nothing but letters or digits. */
  text: string;
  start: number;
  end: number;
}

/** Splits texts and queries alike. */
export function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: written, index } of text.matchAll(WORD)) {
    const folded = PLAIN.test(written) ? written.toLowerCase() : fold(written).text.replace(/[^\p{L}\p{Nd}]/gu, "");
    const cut = folded.length > LONGEST_WORD ? [...folded].slice(0, LONGEST_WORD).join("") : folded;
    if (cut && words.push({ text: cut, start: index, end: index + written.length }) === MOST_WORDS) break;
  }
  return words;
}

/** Gives a word's stem. It knows only the words that it was made for. */
export type Stemmer = (word: string) => string;
