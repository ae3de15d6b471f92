import { denies } from "../text/negation.ts";
import { type Quantity, quantitiesIn, sameQuantity } from "../text/quantities.ts";
import { type Passage, parse, type Word } from "../text/sentences.ts";
import { isAbbreviation, synonymGroupsOf } from "./synonyms.ts";

/** A text that a reply may lean on. */
export interface Source {
  passage(): Passage;
  /** Whether it has this word in any form, a word of the same root, or a synonym. */
  mentions(word: Word): boolean;
  /** Whether it has this word, and denies it every time. */
  onlyDenies(word: Word): boolean;
  /** Whether it has this very word, in any form, and never denies it. */
  onlyAffirms(word: Word): boolean;
  quantities(): Quantity[];
  gives(quantity: Quantity): boolean;
  /** Whether the figure lies within one of its ranges or limits, as 44 does in «42–48». */
  covers(quantity: Quantity): boolean;
}

/** Letters that two words must share to count as one root: fewer would join «стирка» and «стиль». */
const ROOT_LENGTH = 5;
const ENDING = /(?:ться|ть|(?:[ое]в|ян|н)?[ыио]й|ние|к?[аяоеыиь])$/;
const PREFIX = /^(?:авто|само|водо|влаго|термо|электро|анти|пере|под|при|про|раз|рас|вы|за|на|не|от|по)(?=.{5})/;
/** The year of a date such as «12.2027» is no figure of its own. */
const YEAR = /^20\d\d$/;
const RANGE = /(\d{1,6})(?:[^\d\n]{0,12}до \+?|\s?[-–—]\s?)(\d{1,6})|(до|от|с) [+-]?(\d{1,6})/g;

/** Cards are long and most replies never lean on them, so the text is parsed only when a rule asks. */
export function sourceOf(original: string): Source {
  const passage = once(() => parse(original));
  const keys = once(() => new Set(passage().sentences.flatMap(({ words }) => words.flatMap(keysOf))));
  const quantities = once(() => passage().sentences.flatMap(({ words }) => quantitiesIn(words)));
  const denials = (isSought: (word: Word) => boolean) =>
    passage().sentences.flatMap((sentence) => sentence.words.filter(isSought).map((word) => denies(sentence, [word])));
  return {
    passage,
    quantities,
    mentions: (word) => keysOf(word).some((key) => keys().has(key)),
    onlyDenies(word) {
      const found = denials((other) => areRelated(word, other));
      return found.length > 0 && !found.includes(false);
    },
    onlyAffirms(word) {
      const found = denials((other) => other.readings[0]?.lemma === word.readings[0]?.lemma);
      return found.length > 0 && !found.includes(true);
    },
    gives: (quantity) =>
      quantities().some((given) => sameQuantity(given, quantity)) ||
      (YEAR.test(String(quantity.value)) && passage().text.includes(`.${quantity.value}`)),
    covers: ({ value }) =>
      [...passage().text.matchAll(RANGE)].some(([, low, high, side, limit]) => {
        if (side) return side === "до" ? value <= Number(limit) : value >= Number(limit);
        return value >= Number(low) && value <= Number(high);
      }),
  };
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

export function areRelated(a: Word, b: Word): boolean {
  const keys = keysOf(a);
  return keysOf(b).some((key) => keys.includes(key));
}

const keysByForm = new WeakMap<object, string[]>();

/** Two words are related when they have a key in common. */
function keysOf(word: Word): string[] {
  let keys = keysByForm.get(word.readings);
  if (!keys) {
    const lemmas = word.readings
      .filter(({ known }, rank) => rank === 0 || (known && !isAbbreviation(word)))
      .map(({ lemma }) => lemma);
    const roots = lemmas.flatMap((lemma) => [lemma, lemma.replace(PREFIX, "")]).map(rootOf);
    keys = [...new Set([word.text, ...lemmas, ...roots, ...synonymGroupsOf(word)])];
    keysByForm.set(word.readings, keys);
  }
  return keys;
}

function rootOf(lemma: string): string {
  const stem = lemma.replace(ENDING, "").replace(/ь$/, "");
  return stem.length < 3 ? lemma : stem.slice(0, ROOT_LENGTH);
}
