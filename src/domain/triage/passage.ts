import { groupBy } from "es-toolkit";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { type Folded, fold } from "../text/fold.ts";
import { type Reading, readingsOf } from "../text/morphology.ts";
import type { AnnotatedWord } from "../text/terms.ts";
import { soundOf, undisguise } from "./spelling.ts";

export interface Word extends AnnotatedWord {
  /** The indexes of the word and of its sentence in the passage. Clauses are numbered through the passage too. */
  position: number;
  sentence: number;
}

/** Positions of words in a passage, both ends included. */
export interface Span {
  first: number;
  last: number;
}

type Setting = Pick<BuyerMessage, "kind" | "rating"> & Partial<Pick<BuyerMessage, "product" | "cons">>;

const WORD_SHAPES = {
  spacedLetters: String.raw`\p{L}(?:[ ._-]\p{L}(?!\p{L})){3,30}`,
  phone: String.raw`\+?\d(?:[ ()-]{0,2}\d){10,11}`,
  starredOut: String.raw`\*{3,}`,
  plainOrMasked: String.raw`[\p{L}\d]+(?:[*@#$%]+\p{L}+){0,4}(?:\*{2,})?`,
};
const WORD = new RegExp(Object.values(WORD_SHAPES).join("|"), "gu");
/** The stars of «**ожог**» mask no letters. */
const EMPHASIS = /(?<![\p{L}*])\*\*(\p{L}[^*]{0,1000})\*\*(?![\p{L}*])/gu;
const SENTENCE_BREAK = /[.!?…\n]/;
const CLAUSE_BREAK = /[,;:()—–\p{Extended_Pictographic}]|\s-|-\s/u;
const CONTRASTS = new Set(["но", "а", "зато", "однако", "хотя"]);
const QUOTED_NEIGHBOURS = 4;
const LONGEST_QUOTE = 200;

/** A buyer's text as words, grouped into sentences and clauses. */
export class Passage {
  readonly words: readonly Word[];
  readonly sentences: readonly Word[][];
  readonly setting: Setting;
  readonly #folded: Folded;

  constructor(text: string, setting: Setting) {
    this.setting = setting;
    this.#folded = fold(text);
    this.words = [...split(this.#folded.text)];
    this.sentences = Object.values(groupBy(this.words, (word) => word.sentence));
  }

  wordsOf({ first, last }: Span): Word[] {
    return this.words.slice(first, last + 1);
  }

  /** Up to `reach` words of the same sentence or clause before a span, nearest first. */
  before({ first }: Span, reach: number, within: "sentence" | "clause" = "sentence"): Word[] {
    const own = this.words[first]?.[within];
    return this.words
      .slice(Math.max(0, first - reach), first)
      .filter((word) => word[within] === own)
      .reverse();
  }

  after({ last }: Span, reach: number, within: "sentence" | "clause" = "sentence"): Word[] {
    const own = this.words[last]?.[within];
    return this.words.slice(last + 1, last + 1 + reach).filter((word) => word[within] === own);
  }

  /** The span as the buyer typed it, with enough of its clause to make sense on a card. */
  quote(span: Span): string {
    const first = this.before(span, QUOTED_NEIGHBOURS, "clause").at(-1) ?? this.words[span.first];
    const last = this.after(span, QUOTED_NEIGHBOURS, "clause").at(-1) ?? this.words[span.last];
    return first && last ? [...this.#folded.quote(first.start, last.end)].slice(0, LONGEST_QUOTE).join("") : "";
  }
}

export function isContrast(word: Word): boolean {
  return CONTRASTS.has(word.text);
}

function* split(folded: string): Generator<Word> {
  const matches = [...folded.replace(EMPHASIS, "  $1  ").matchAll(WORD)];
  let sentence = 0;
  let clause = 0;
  let end = 0;
  for (const [position, { 0: typed, index: start }] of matches.entries()) {
    const gap = folded.slice(end, start);
    end = start + typed.length;
    const text = undisguise(typed.replace(/[ ._()-]/g, ""));
    if (SENTENCE_BREAK.test(gap)) sentence++;
    if (SENTENCE_BREAK.test(gap) || CLAUSE_BREAK.test(gap) || CONTRASTS.has(text)) clause++;

    const markBefore = gap.at(-1);
    const markAfter = folded.slice(end, matches[position + 1]?.index).trimStart()[0];
    yield { text, ...interpret(text), position, sentence, clause, start, end, markBefore, markAfter };
  }
}

type Interpretation = Pick<Word, "readings" | "aliases">;

/** Morphology keeps one array of readings per word form, so this cache empties when that one does. */
const interpretations = new WeakMap<object, Interpretation>();

function interpret(text: string): Interpretation {
  if (!/^[а-я]+$/.test(text)) return { readings: [] };
  const readings = readingsOf(text);
  let interpretation = interpretations.get(readings);
  if (!interpretation) {
    // Only a word that the dictionary lacks is matched by sound: «поделка» is no misspelling of «подделка».
    interpretation = readings.some(({ known }) => known) ? dictionaryWord(readings) : unknownWord(text, readings);
    interpretations.set(readings, interpretation);
  }
  return interpretation;
}

/** Only a word with no other reading counts as an imperative: «пришли» and «мой» could be ones too. */
function dictionaryWord(readings: readonly Reading[]): Interpretation {
  const isImperative = ({ tags }: Reading) => tags.has("impr") && tags.has("excl");
  const known = readings.filter((reading) => reading.known);
  const score = known.every(isImperative) ? 1 : 0;
  return { readings: known.map((reading) => (isImperative(reading) ? { ...reading, score } : reading)) };
}

/** A guess gives grammar but no certain lemma: it can lose what looked like a prefix, and become another word. */
function unknownWord(text: string, guesses: readonly Reading[]): Interpretation {
  const lemmas = guesses
    .slice(0, 1)
    .map(({ lemma }) => lemma)
    .filter((lemma) => lemma.startsWith(text.slice(0, 3)));
  return {
    readings: guesses.map((guess) => ({ ...guess, lemma: text, score: 0 })),
    aliases: [text, ...lemmas].map(soundOf),
  };
}
