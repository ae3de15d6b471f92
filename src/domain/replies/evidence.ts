import { sumBy, uniq } from "es-toolkit";
import { contentWords, countShared } from "../text/content-words.ts";
import { shorten } from "../text/shorten.ts";
import type { BuyerMessage } from "./buyer-message.ts";
import { wording } from "./quotes.ts";

const SENTENCES = new Intl.Segmenter("ru", { granularity: "sentence" });
/** The function words that deny a statement or limit it to some cases. */
const QUALIFIERS = new Set("не нет ни нельзя без кроме только лишь если при после когда пока".split(" "));

/** A text's sentences and characteristics, which are the smallest pieces that can stand as evidence. */
export function passagesOf(text: string): string[] {
  return text
    .split("\n")
    .flatMap((line) => Array.from(SENTENCES.segment(line), ({ segment }) => segment.trim()))
    .filter(Boolean);
}

interface Excerpt {
  /** The text whose subject decides which passages are kept. */
  about: string;
  limit: number;
  /** Leaves out the passages that share no word with it, even if there is room. */
  onlyRelated?: boolean;
}

/** A whole card, or, if that is over the limit, its passages that share most words with a text, wherever they stand. */
export function excerptOf({ card, product }: BuyerMessage, { about, limit, onlyRelated = false }: Excerpt): string {
  if (card.length <= limit) return card;
  // The words of the product's name are in too many passages to count.
  const name = contentWords(product);
  const sought = new Set([...contentWords(about)].filter((root) => !name.has(root)));
  const ranked = passagesOf(card)
    .map((text, place) => ({ text: shorten(text, limit), place, shared: countShared(sought, contentWords(text)) }))
    .filter(({ shared }) => shared > 0 || !onlyRelated)
    .sort((a, b) => b.shared - a.shared);
  let room = limit + 1;
  const kept = ranked.filter(({ text }) => {
    const fits = text.length < room;
    if (fits) room -= text.length + 1;
    return fits;
  });
  return kept
    .sort((a, b) => a.place - b.place)
    .map(({ text }) => text)
    .join("\n");
}

export interface Evidence<Source> {
  /** Where the quoted passages stand. */
  sources: Source[];
  /** Whole passages that have a "not" or an "only if" which the quote left behind. */
  clipped: string[];
}

const padded = (text: string) => ` ${wording(text)} `;
export const qualifiersIn = (words: string) => sumBy(words.split(" "), (word) => Number(QUALIFIERS.has(word)));

/** Makes a function that widens a model's quote to whole passages. It gives undefined for words that no source has. */
export function evidenceFinder<Source>(sources: readonly Source[], textOf: (source: Source) => string) {
  const passages = sources.flatMap((source) =>
    passagesOf(textOf(source)).map((text) => ({ source, text, words: padded(text) })),
  );
  const everything = `${passages.map(({ words }) => words.trimEnd()).join("")} `;

  function passagesWith(piece: string) {
    const whole = passages.filter(({ words }) => words === piece);
    if (whole.length > 0) return whole;
    const around = passages.filter(({ words }) => words.includes(piece));
    if (around.length > 0) return around;
    // Models run neighbouring characteristics together on one line.
    return everything.includes(piece) ? passages.filter(({ words }) => piece.includes(words)) : [];
  }

  return (quote: string): Evidence<Source> | undefined => {
    const pieces = passagesOf(quote)
      .flatMap((passage) => passage.split(/…|\.{3}|;/))
      .map(padded)
      .filter((piece) => piece.trim() !== "");
    const found = pieces.map(passagesWith);
    if (found.length === 0 || found.some((places) => places.length === 0)) return undefined;
    const isClipped = (passage: (typeof passages)[number]) => {
      const quoted = pieces.filter((_, index) => found[index]?.includes(passage));
      return qualifiersIn(passage.words) > sumBy(uniq(quoted), qualifiersIn);
    };
    const clipped = found.filter((places) => places.every(isClipped));
    return {
      sources: uniq(found.flat().map(({ source }) => source)),
      clipped: uniq(clipped.flatMap((places) => places[0]?.text ?? [])),
    };
  };
}
