import { range, uniq } from "es-toolkit";
import { formsOf, readingsOf } from "../text/morphology.ts";
import { type Stemmer, wordsIn } from "./words.ts";

/** Phrases that must all be there. A phrase is words side by side, often just one, and a word is any of its forms. */
export type Query = string[][][];

const QUOTED = /(["«“„][^"«»“”„]*["»”“])/u;
/** What stands inside an article, a number or a word such as «серо-голубой». */
const JOINER = /^[-‑./_'’]?$/;

/** A reading this much less likely than the first is left out: «для» is hardly ever a form of «длить». */
const UNLIKELY = 0.1;

/** «Села» belongs to both «село» and «сесть». */
function lemmasOf(word: string): string[] {
  const readings = readingsOf(word).filter(({ known }) => known);
  return uniq(readings.filter(({ score }) => score >= UNLIKELY * (readings[0]?.score ?? 0)).map(({ lemma }) => lemma));
}

function isVerb(lemma: string, aspect: "perf" | "impf"): boolean {
  const [reading] = readingsOf(lemma);
  return reading?.known === true && reading.tags.has(aspect);
}

/**
 * «По-» mostly changes a verb's aspect alone: «линять» and «полинять», «рваться» and «порваться». Other prefixes change
 * its meaning, as in «работать» and «разработать».
 */
function bothAspects(lemma: string): string[] {
  const plain = isVerb(lemma, "perf") ? lemma.replace(/^по/, "") : lemma;
  // «Помочь» is not a form of «мочь».
  const paired = plain !== "мочь" && isVerb(plain, "impf") && isVerb(`по${plain}`, "perf");
  return paired ? [plain, `по${plain}`] : [lemma];
}

const allForms = (word: string) => uniq([word, ...lemmasOf(word).flatMap(bothAspects)].flatMap(formsOf));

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
