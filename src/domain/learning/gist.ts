// Compares what the seller has said by its roots, figures and denials.

import { isSubset, uniq } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { type Fact, YES_OR_NO } from "../facts/fact.ts";
import { wording } from "../replies/quotes.ts";
import { contentWords, countShared } from "../text/content-words.ts";
import { isNegative } from "../text/negation.ts";
import { parse } from "../text/sentences.ts";

interface Gist {
  roots: ReadonlySet<string>;
  /** Numbers, and sizes such as «XL», in order. */
  figures: string[];
  denies: boolean;
  /** It takes its sense from the question, as «Да, подойдёт» and «40 см» do. */
  needsQuestion: boolean;
}

/** An answer with fewer roots says nothing alone. */
export const FEWEST_ROOTS = 3;
/** The share of their roots that two texts have in common if they are about the same thing. */
export const SAME_MATTER = 0.6;
/** A text may have one root in five that is not in what it repeats. */
const REPEATED = 0.8;
const SIZE = /(?<![\p{L}\d-])(?:X{0,3}[SL]|M)(?![\p{L}\d-])/gu;

const gists = new LRUCache<string, Gist>({
  maxSize: 2_000_000,
  sizeCalculation: (_, text) => text.length + 50,
  memoMethod(text) {
    const roots = contentWords(text);
    return {
      roots,
      figures: uniq([...(wording(text).match(/\d[\d.]*/g) ?? []), ...(text.match(SIZE) ?? [])]),
      denies: parse(text).sentences.some(({ words }) => isNegative(words)),
      needsQuestion: roots.size < FEWEST_ROOTS || YES_OR_NO.test(text),
    };
  },
});

export const gistOf = (text: string) => gists.memo(text);

/** From 0 to 1. */
export function likeness(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const shared = countShared(one, other);
  return one.size + other.size === 0 ? 1 : shared / (one.size + other.size - shared);
}

function asksTheSame(one: Fact, other: Fact): boolean {
  const [a, b] = [gistOf(one.question), gistOf(other.question)];
  return likeness(a.roots, b.roots) >= REPEATED && a.figures.join() === b.figures.join();
}

/** Whether `known` already says all that `fresh` does. */
export function covers(known: Fact, fresh: Fact): boolean {
  const [old, added] = [gistOf(known.answer), gistOf(fresh.answer)];
  if (added.roots.size < FEWEST_ROOTS && !asksTheSame(known, fresh)) return false;
  const isRepeated = countShared(added.roots, old.roots) >= REPEATED * added.roots.size;
  return isRepeated && old.denies === added.denies && isSubset(old.figures, added.figures);
}

/** Whether two answers give one thing different figures, or affirm and deny it. */
export function disagree(one: Fact, other: Fact): boolean {
  const [a, b] = [gistOf(one.answer), gistOf(other.answer)];
  // The sizes for a height of 170 and of 180 may well differ.
  if (gistOf(one.question).figures.join() !== gistOf(other.question).figures.join()) return false;
  if ((a.needsQuestion || b.needsQuestion) && !asksTheSame(one, other)) return false;
  const isBare = a.roots.size < FEWEST_ROOTS && b.roots.size < FEWEST_ROOTS;
  if (!isBare && likeness(a.roots, b.roots) < SAME_MATTER) return false;
  return a.denies !== b.denies || !(isSubset(a.figures, b.figures) || isSubset(b.figures, a.figures));
}
