// The only file that knows `az`, which is old enough to need replacing one day.
import Az from "az";
import { memoize, range, uniq } from "es-toolkit";

await new Promise<void>((resolve, reject) => Az.Morph.init((error) => (error ? reject(error) : resolve())));

/** One way to understand a word form. */
export interface Reading {
  /** The dictionary form, with ё written as е. */
  lemma: string;
  /** OpenCorpora grammemes, such as `VERB`, `1per`, `plur`, `futr`, `Name`. */
  tags: ReadonlySet<string>;
  score: number;
  /** False when the reading is a guess from the word's ending. */
  known: boolean;
}

/** No Russian word is longer, and guessing at long strings is slow. */
const LONGEST_WORD = 32;
const CACHED_WORDS = 50_000;
const cache = new Map<string, readonly Reading[]>();

/** `az` has one object for each of its few thousand tags, so all words can share their sets. */
const grammemesOf = memoize(
  (tag: Record<string, unknown>): ReadonlySet<string> => new Set(Object.keys(tag).filter((key) => tag[key] === true)),
);

/** The readings of a word, likeliest first. Proper names are found only when the word is capitalised. */
export function readingsOf(word: string): readonly Reading[] {
  if (word.length > LONGEST_WORD) return [];
  let readings = cache.get(word);
  if (!readings) {
    readings = parsesOf(word).map((parse) => ({
      // A guess at a hyphenated word has no dictionary form.
      lemma: ((parse.normalize() || { word }).word ?? word).replaceAll("ё", "е"),
      tags: grammemesOf(parse.tag),
      score: parse.score,
      known: parse.parser === "Dictionary",
    }));
    if (cache.size >= CACHED_WORDS) cache.clear();
    cache.set(word, readings);
  }
  return readings;
}

/** A word as written, and every form of its likeliest reading: «швы» gives «шов», and «дети» gives «ребенок». */
export function formsOf(word: string): string[] {
  const [parse] = word.length > LONGEST_WORD ? [] : parsesOf(word);
  const count = parse?.parser === "Dictionary" ? (parse.formCnt ?? 0) : 0;
  const forms = range(count).map((form) => (parse?.inflect(form) || { word }).word);
  return uniq([word, ...forms].map((form) => form.replaceAll("ё", "е")));
}

/** `az` reads a doubled letter as a stutter, «нее» as «не». That suits only a word it doesn't know as written. */
function parsesOf(word: string) {
  const asWritten = Az.Morph(word, { stutter: 0 });
  return asWritten.some((parse) => parse.parser === "Dictionary") ? asWritten : Az.Morph(word);
}
