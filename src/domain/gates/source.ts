import { isEqual, once, uniq } from "es-toolkit";
import { denies } from "../text/negation.ts";
import { type Quantity, quantitiesIn, sameQuantity } from "../text/quantities.ts";
import { type Passage, parse, type Word, type Words } from "../text/sentences.ts";
import { factualWords } from "./assertions.ts";
import { isAbbreviation, synonymGroupsOf } from "./synonyms.ts";

/** A text that can ground a reply's claims. */
export interface Source {
  passage(): Passage;
  /** Whether it has this word in any form, a word of the same root, or a synonym. */
  mentions(word: Word): boolean;
  /** A looser test, which also joins «стемнеет» with «темнота», so that a paraphrase gets the benefit of the doubt. */
  resembles(word: Word): boolean;
  /** Whether it has this very word, in any form, and never denies it. */
  onlyAffirms(word: Word): boolean;
  /** Whether it has this word, and denies it every time. */
  onlyDenies(word: Word): boolean;
  quantities(): Quantity[];
  gives(quantity: Quantity): boolean;
}

/** Letters that two words must share to count as one root: fewer would join «стирка» and «стиль». */
const ROOT_LENGTH = 5;
const ENDING = /(?:ться|ть|(?:[ое]в|ян|н)?[ыио]й|ние|к?[аяоеыиь])$/;
const PREFIX = /^(?:авто|само|водо|влаго|термо|электро|анти|пере|под|при|про|раз|рас|вы|за|на|не|от|по)(?=.{5})/;
const ANY_PREFIX = /^(?:не|бе[зс]|одно|дву[хс]?|много|пере|про|при|под|вы|за|на|по|от|с(?=[бгджт]))(?=.{4})/;
/** The year of a date such as «12.2027» is no figure of its own. */
const YEAR = /^20\d\d$/;

/** Cards are long and most replies never lean on them, so the text is parsed only when a rule asks. */
export function sourceOf(original: string): Source {
  const passage = once(() => parse(original));
  const words = once(() => passage().sentences.flatMap((sentence) => sentence.words));
  const keys = once(() => new Set(words().flatMap(keysOf)));
  const stems = once(() => new Set(factualWords(words()).flatMap(stemsOf)));
  const quantities = once(() => passage().sentences.flatMap((sentence) => quantitiesIn(sentence.words)));
  const mentions = (word: Word) => keysOf(word).some((key) => keys().has(key));
  const denials = (word: Word) => {
    const isSame = (other: Word) => other.readings[0]?.lemma === word.readings[0]?.lemma;
    return uniq(passage().sentences.flatMap((each) => each.words.filter(isSame).map((one) => denies(each, [one]))));
  };
  return {
    passage,
    quantities,
    mentions,
    resembles: (word) => mentions(word) || stemsOf(word).some((stem) => stems().has(stem)),
    onlyAffirms: (word) => isEqual(denials(word), [false]),
    onlyDenies: (word) => isEqual(denials(word), [true]),
    gives: (quantity) =>
      quantities().some((given) => sameQuantity(given, { ...quantity, measure: undefined })) ||
      (YEAR.test(String(quantity.value)) && passage().text.includes(`.${quantity.value}`)),
  };
}

export function hasRelated(words: Words, word: Word): boolean {
  const keys = keysOf(word);
  return words.some((other) => keysOf(other).some((key) => keys.includes(key)));
}

const stemsOf = ({ text }: Word) => [text, text.replace(ANY_PREFIX, "")].map((each) => each.slice(0, 4));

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
