import { uniqBy } from "es-toolkit";
import { flag } from "../replies/draft.ts";
import type { Flag } from "../replies/reasons.ts";
import { countShared } from "../text/content-words.ts";
import { fold } from "../text/fold.ts";
import { readingsOf } from "../text/morphology.ts";

const WORD = /[\p{L}\d]+/gu;
const MOST_QUOTED = 3;

/** Dictionaries find a proper name only when it is capitalised. */
function formsOf(word: string): Set<string> {
  const capitalised = word.charAt(0).toUpperCase() + word.slice(1);
  return new Set([word, ...[...readingsOf(word), ...readingsOf(capitalised)].map(({ lemma }) => lemma)]);
}

/** A word given in its dictionary form means that word: «мыло» is soap, and no form of «мыть». */
function meaningsOf(word: string): Set<string> {
  return readingsOf(word).some(({ lemma, known }) => known && lemma === word) ? new Set([word]) : formsOf(word);
}

/** The stop words and phrases that stand in these texts, as whole words in any form, quoted as they are written. */
export function stopWordsIn(texts: readonly string[], stopWords: readonly string[]): Flag[] {
  if (stopWords.length === 0) return [];
  const quotes = texts.flatMap((text) => quotesIn(text, stopWords));
  return [...new Set(quotes)].slice(0, MOST_QUOTED).map((quote) => flag("stop_word", quote));
}

function quotesIn(text: string, stopWords: readonly string[]): string[] {
  const folded = fold(text);
  const words = [...folded.text.matchAll(WORD)].map(({ 0: word, index }) => ({
    forms: formsOf(word),
    start: index,
    end: index + word.length,
  }));
  return stopWords.flatMap((phrase) => {
    const parts = (fold(phrase).text.match(WORD) ?? []).map(meaningsOf);
    const at = words.findIndex((_, first) =>
      parts.every((part, offset) => countShared(part, words[first + offset]?.forms ?? new Set()) > 0),
    );
    const [first, last] = [words[at], words[at + parts.length - 1]];
    return first && last ? [folded.quote(first.start, last.end)] : [];
  });
}

/** The entries of a typed list, without repeats. */
export function readStopWords(typed: string): string[] {
  const entries = typed.split(/[,;\n]/).map((entry) => entry.replace(/\s+/g, " ").trim());
  return uniqBy(
    entries.filter((entry) => /[\p{L}\d]/u.test(entry)),
    (entry) => fold(entry).text,
  );
}
