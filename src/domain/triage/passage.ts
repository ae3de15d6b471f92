import type { BuyerMessage } from "../replies/buyer-message.ts";
import { type Folded, fold } from "../text/fold.ts";
import { type Reading, readingsOf } from "../text/morphology.ts";
import { soundOf, undisguise } from "./spelling.ts";

export interface Word {
  form: string;
  readings: readonly Reading[];
  /** Every term of the phrase notation that this word answers to. */
  keys: readonly string[];
  sentence: number;
  clause: number;
  /** Offsets in the folded text. */
  start: number;
  end: number;
}

/** Positions of words in a passage, both ends included. */
export interface Span {
  first: number;
  last: number;
}

type Setting = Pick<BuyerMessage, "kind" | "rating"> & { product?: string };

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
const COMMAND = undisguise("<command>");
const REQUEST = undisguise("<request>");
const LONGEST_STEM = 16;
const QUOTED_NEIGHBOURS = 4;
const LONGEST_QUOTE = 200;

/** A buyer's text as words, grouped into sentences and clauses and indexed for phrase search. */
export class Passage {
  readonly words: Word[] = [];
  readonly setting: Setting;
  readonly #folded: Folded;
  readonly #positions = new Map<string, number[]>();

  constructor(text: string, setting: Setting) {
    this.setting = setting;
    this.#folded = fold(text);
    for (const word of split(this.#folded.text)) {
      for (const key of word.keys) {
        const positions = this.#positions.get(key) ?? [];
        positions.push(this.words.length);
        this.#positions.set(key, positions);
      }
      this.words.push(word);
    }
  }

  positionsOf(key: string): readonly number[] {
    return this.#positions.get(key) ?? [];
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
  return CONTRASTS.has(word.form);
}

function* split(text: string): Generator<Word> {
  const matches = [...text.replace(EMPHASIS, "  $1  ").matchAll(WORD)];
  let sentence = 0;
  let clause = 0;
  let end = 0;
  for (const [position, { 0: typed, index: start }] of matches.entries()) {
    const gapBefore = position === 0 ? `\n${text.slice(0, start)}` : text.slice(end, start);
    end = start + typed.length;
    const next = matches[position + 1];
    const gapAfter = next ? text.slice(end, next.index) : `${text.slice(end)}\n`;

    const form = undisguise(typed.replace(/[ ._()-]/g, ""));
    const opens = isBreak(gapBefore) || CONTRASTS.has(form);
    if (SENTENCE_BREAK.test(gapBefore)) sentence++;
    if (opens) clause++;

    const readings = /^[а-я]+$/.test(form) ? readingsOf(form) : [];
    const keys = [
      ...spellingKeys(form, readings),
      ...moodKeys(readings),
      ...punctuationKeys(form, gapBefore, gapAfter),
    ];
    yield { form, readings, keys, sentence, clause, start, end };
  }
}

/** Only a word with no other reading counts as an imperative: «пришли» and «мой» could be ones too. */
function moodKeys(readings: readonly Reading[]): string[] {
  const known = readings.filter((reading) => reading.known);
  if (known.length === 0 || !known.every(({ tags }) => tags.has("impr") && tags.has("excl"))) return [];
  return [known.some(({ tags }) => tags.has("sing")) ? COMMAND : REQUEST];
}

function isBreak(gap: string): boolean {
  return SENTENCE_BREAK.test(gap) || CLAUSE_BREAK.test(gap);
}

function spellingKeys(form: string, readings: readonly Reading[]): string[] {
  const keys = [`=${form}`, form, ...stemsOf(form)];
  const lemmas = readings.filter((reading) => reading.known).map((reading) => reading.lemma);
  // Only a word that the dictionary lacks is heard by ear: «поделка» is no misspelling of «подделка».
  if (lemmas.length > 0) return [...new Set([...keys, ...lemmas])];
  // A guessed lemma can lose what looked like a prefix, and become another word.
  const guesses = readings.map((guess) => guess.lemma).filter((lemma) => lemma.startsWith(form.slice(0, 3)));
  const sounds = [form, ...guesses].map(soundOf);
  return [...new Set([...keys, ...[...sounds, ...stemsOf(soundOf(form))].map((sound) => `≈${sound}`)])];
}

function stemsOf(form: string): string[] {
  return Array.from({ length: Math.min(form.length, LONGEST_STEM) }, (_, last) => `${form.slice(0, last + 1)}*`);
}

function punctuationKeys(form: string, gapBefore: string, gapAfter: string): string[] {
  const markBefore = gapBefore.at(-1)?.trim();
  const markAfter = gapAfter.trimStart().at(0);
  return [
    ...(markBefore ? [markBefore + form, `${markBefore}*`] : []),
    ...(markAfter && markAfter !== "*" ? [form + markAfter] : []),
    ...(isBreak(gapBefore) ? [`^${form}`] : []),
    ...(isBreak(gapAfter) ? [`${form}$`] : []),
  ];
}
