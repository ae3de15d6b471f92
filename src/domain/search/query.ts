import { range, uniq } from "es-toolkit";
import { formsOf, readingsOf } from "../text/morphology.ts";
import { type Stemmer, wordsIn } from "./words.ts";

/** Phrases that must all be there. A phrase is words side by side, often just one, and a word is any of its forms. */
export type Query = string[][][];

const QUOTED = /(["«“„][^"«»“”„]*["»”“])/u;
/** What stands inside an article, a number or a word such as «серо-голубой». */
const JOINER = /^[-‑./_'’]?$/;

const isVerb = (word: string, aspect: "perf" | "impf") => {
  const [reading] = readingsOf(word);
  return reading?.known === true && reading.tags.has(aspect);
};

/**
 * «По-» mostly changes a verb's aspect alone: «линять» and «полинять», «порвался» and «рвался». Other prefixes change
 * its meaning, as in «работать» and «разработать».
 */
function otherAspect(word: string): string[] {
  const lemma = readingsOf(word)[0]?.lemma ?? "";
  const plain = isVerb(word, "perf") ? lemma.replace(/^по/, "") : lemma;
  // «Помочь» is not a form of «мочь».
  const paired = plain !== "мочь" && isVerb(plain, "impf") && isVerb(`по${plain}`, "perf");
  return paired ? [plain, `по${plain}`] : [];
}

const allForms = (word: string) => uniq([word, ...otherAspect(word)].flatMap(formsOf));

/** Only quotes and «не» mean anything. Other signs separate words. */
export function parseQuery(typed: string): Query {
  return typed.split(QUOTED).flatMap((part, place) => {
    const phrases: Query = [];
    const words = wordsIn(part);
    for (const [at, word] of words.entries()) {
      const before = words[at - 1];
      const gap = part.slice(before?.end, word.start);
      const decimal = gap === "," && /^\d+$/.test(`${before?.text}${word.text}`);
      const negated = before?.text === "не" && gap.trim() === "";
      if (!before || !(place % 2 === 1 || JOINER.test(gap) || decimal || negated)) phrases.push([]);
      phrases.at(-1)?.push(allForms(word.text));
    }
    return phrases;
  });
}

export const stemmed = (query: Query, stem: Stemmer): Query =>
  query.map((phrase) => phrase.map((forms) => uniq(forms.map(stem))));

/** The start and the end of a match. */
export type Span = [start: number, end: number];

/** Where a text has the phrases of a stemmed query. */
export function matchesIn(text: string, query: Query, stem: Stemmer): Span[] {
  const words = wordsIn(text);
  const stems = words.map((word) => stem(word.text));
  const matched = new Set(
    query.flatMap((phrase) =>
      stems.flatMap((_, at) =>
        phrase.every((forms, next) => forms.includes(stems[at + next] ?? "")) ? range(at, at + phrase.length) : [],
      ),
    ),
  );
  const spans: Span[] = [];
  for (const [at, { start, end }] of words.entries()) {
    const last = matched.has(at - 1) ? spans.at(-1) : undefined;
    if (!matched.has(at)) continue;
    if (last) last[1] = end;
    else spans.push([start, end]);
  }
  return spans;
}
