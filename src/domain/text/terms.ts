/** One place in a phrase, and the words that fit it. The notation is described in `phrases.ts`. */
import { is, type Word, type Words } from "./sentences.ts";

/** What a splitter may know of a word besides its text. Words with the same `readings` must have the same aliases. */
export interface AnnotatedWord extends Word {
  /** Other spellings that the word is matched under. */
  aliases?: readonly string[];
  markBefore?: string | undefined;
  markAfter?: string | undefined;
}

/** The spellings under which a word of a phrase is looked for. */
export type Spellings = (word: string) => readonly string[];

/** An option that also depends on the word's surroundings. */
interface PlacedKey {
  key: string;
  holds(words: Words, index: number): boolean;
}

/** Options are kept as keys, written like the notation itself: `вернуть`, `=верните`, `компенс*`, `<VERB+futr>`. */
export interface Term {
  keys: ReadonlySet<string>;
  placed: readonly PlacedKey[];
}

const PLACED = /^(?:(\^)|([[<{/#.…]))?([\p{L}\d]+)(?:(\$)|([:.…?]))?$/u;
const DIGITS = [..."0123456789"].map((digit) => `${digit}*`);

/** Every key of every term. A word keeps only the keys that are here, which for most words is one or two. */
const usedKeys = new Set<string>();
const usedGrammemes = new Map<string, string[]>();
let longestKey = 0;
/** Morphology keeps one array of readings per word form, so this cache empties when that one does. */
let keysByForm: WeakMap<object, readonly string[]> | undefined;

export function compileTerm(source: string, spellings: Spellings): Term {
  const keys = new Set<string>();
  const placed: PlacedKey[] = [];
  for (const option of source.split("|")) {
    const [, opens, before, form = option, closes, after] = PLACED.exec(option) ?? [];
    if (form === option) {
      for (const key of keysOfOption(option, spellings)) keys.add(use(key));
      continue;
    }
    const holds = (words: readonly AnnotatedWord[], index: number) => {
      const word = words[index];
      return (
        (!opens || words[index - 1]?.clause !== word?.clause) &&
        (!closes || words[index + 1]?.clause !== word?.clause) &&
        (!before || word?.markBefore === before) &&
        (!after || word?.markAfter === after)
      );
    };
    for (const key of keysOfOption(`=${form}`, spellings)) placed.push({ key: use(key), holds });
  }
  return { keys, placed };
}

function keysOfOption(option: string, spellings: Spellings): readonly string[] {
  if (option.startsWith("<")) return [option];
  if (option === "#") return DIGITS;
  if (option.endsWith("*")) return spellings(option.slice(0, -1)).map((stem) => `${stem}*`);
  if (option.startsWith("=")) return spellings(option.slice(1)).map((form) => `=${form}`);
  return spellings(option);
}

function use(key: string): string {
  if (usedKeys.has(key)) return key;
  usedKeys.add(key);
  if (key.startsWith("<")) usedGrammemes.set(key, key.slice(1, -1).split("+"));
  longestKey = Math.max(longestKey, key.length);
  // Cached words may match the new key, so the cache is dropped.
  keysByForm = undefined;
  return key;
}

/** The keys that this word fits, wherever it stands. */
export function keysOf(word: AnnotatedWord): readonly string[] {
  keysByForm ??= new WeakMap();
  let keys = keysByForm.get(word.readings);
  if (!keys) {
    const { text, readings, aliases = [] } = word;
    const lemmas = readings.filter(({ known }, rank) => known || rank === 0).map(({ lemma }) => lemma);
    const stems = [text, ...lemmas.slice(0, 1), ...aliases].flatMap(stemsOf);
    keys = [
      ...new Set([`=${text}`, text, ...lemmas, ...aliases, ...stems].filter((key) => usedKeys.has(key))),
      ...[...usedGrammemes].filter(([, tags]) => is(word, ...tags)).map(([key]) => key),
    ];
    keysByForm.set(word.readings, keys);
  }
  return keys;
}

function stemsOf(form: string): string[] {
  const stems: string[] = [];
  for (let length = Math.min(form.length, longestKey); length > 0; length -= 1) stems.push(`${form.slice(0, length)}*`);
  return stems;
}

export function fits({ keys, placed }: Term, words: Words, index: number): boolean {
  const word = words[index];
  if (!word) return false;
  const own = keysOf(word);
  for (const key of own) if (keys.has(key)) return true;
  return placed.some(({ key, holds }) => own.includes(key) && holds(words, index));
}
