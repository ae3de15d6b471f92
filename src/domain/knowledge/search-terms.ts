import { uniqBy } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { contentLemma } from "../text/content-words.ts";
import { formsOf } from "../text/morphology.ts";

/** A longer message has said what it is about by then. */
const MOST_WORDS = 32;
/** Long words that begin alike are mostly of one family: «подключается», «подключить» and «подключение». */
const FAMILY = { from: 8, letters: 6 };

const forms = new LRUCache<string, string>({ max: 5000, memoMethod: (word) => formsOf(word).join(" ") });

/** For each word that says what a text is about: all its forms, and the beginning that its family shares, if it is long. */
export function searchTerms(text: string): { forms: string[]; beginnings: string[] } {
  const written =
    text
      .toLowerCase()
      .replaceAll("ё", "е")
      .match(/[\p{L}\d]{1,40}(?:\.\d+)?/gu) ?? [];
  const words = written.flatMap((word) => {
    const lemma = contentLemma(word);
    return lemma ? { word, lemma } : [];
  });
  const sought = uniqBy(words, ({ lemma }) => lemma).slice(0, MOST_WORDS);
  return {
    forms: sought.map(({ word }) => forms.memo(word)),
    beginnings: sought.map(({ lemma }) =>
      /^[а-я]+$/.test(lemma) && lemma.length >= FAMILY.from ? lemma.slice(0, FAMILY.letters) : "",
    ),
  };
}
