/**
 * The notation that reply gates and triage rules are written in. Phrases match whole words, and are separated by commas
 * or line breaks. A line that starts with `|`, `&` or `~` continues a phrase.
 *
 *     вернуть       this word, or any form of it        a|b        either term
 *     =верните      this form only                      a ~ b      up to 3 words between, in one clause
 *     компенс*      any word that starts so             a ~~ b     up to 10 words between
 *     <VERB+futr>   a word with these grammemes         a <~> b c  as `~`, with the two sides in either order
 *     #             a number in digits                  a <~~> b   as `~~`, likewise
 *     ^бот          this form, opening a clause         a & b      both in one clause, in any order
 *     козлы$        this form, closing a clause         a && b     both anywhere in the words searched
 *     [inst  user:  this form, next to this mark
 *
 * A mark is one of `[ < { / # . …` before the word, or `: . … ?` after it. Only buyers' words keep their marks.
 */
import { fold } from "./fold.ts";
import type { Word, Words } from "./sentences.ts";
import { compileTerm, fits, keysOf, type Spellings, type Term } from "./terms.ts";

/** A compiled list of phrases. */
export interface Phrases {
  /** The matched words of each occurrence, without the words that gaps skipped. */
  find<W extends Word>(words: readonly W[]): (readonly W[])[];
  occursIn(words: Words): boolean;
  /** Whether this word alone is one of the phrases. */
  has(word: Word | undefined): boolean;
}

interface Step {
  term: Term;
  /** How many words may come between the previous step and this one. */
  gap: number;
}

interface Phrase {
  /** Its place in the list. Of the phrases that match at one word, the earliest is taken. */
  rank: number;
  lead: Step[];
  /** Parts that must also occur, in any order. */
  companions: Step[][];
  acrossClauses: boolean;
}

const NEAR = 3;
const FAR = 10;

/** Joins words, laid out freely, into one term of a phrase. */
export function anyOf(list: string): string {
  return list.trim().split(/\s+/).join("|");
}

/** Compiles phrases for text that `parse` has split. */
export function phrases(source: string): Phrases {
  // Folding thousands of plain words would be slow.
  return compilePhrases(source, (word) => [/^[а-я]+$/.test(word) ? word : fold(word).text]);
}

/** A list of single words, separated by white space. */
export function wordList(list: string): Phrases {
  return phrases(anyOf(list));
}

/** Compiles phrases for words that are spelt some other way than `parse` spells them. */
export function compilePhrases(source: string, spellings: Spellings): Phrases {
  // Compiled on first use, so that a command which checks no text doesn't wait for it.
  let openedBy: Map<string, Phrase[]> | undefined;
  const matchAt = <W extends Word>(words: readonly W[], word: W, index: number): W[] | undefined => {
    openedBy ??= byOpeningKey(compileAll(source, spellings));
    let best: { rank: number; match: W[] } | undefined;
    for (const key of keysOf(word)) {
      for (const phrase of openedBy.get(key) ?? []) {
        if (best && best.rank <= phrase.rank) break;
        const match = matchPhrase(phrase, words, index);
        if (match) best = { rank: phrase.rank, match };
      }
    }
    return best?.match;
  };

  return {
    find<W extends Word>(words: readonly W[]) {
      const matches: W[][] = [];
      words.forEach((word, index) => {
        const match = matchAt(words, word, index);
        if (match) matches.push(match);
      });
      return matches;
    },
    occursIn: (words) => words.some((word, index) => matchAt(words, word, index)),
    has: (word) => word !== undefined && matchAt([word], word, 0) !== undefined,
  };
}

function compileAll(source: string, spellings: Spellings): Phrase[] {
  return source
    .replace(/\n\s*\|/g, "|")
    .replace(/\n\s*(?=[&~])/g, " ")
    .split(/[,\n]/)
    .map((phrase) => phrase.trim())
    .filter((phrase) => phrase !== "")
    .flatMap(inBothOrders)
    .map((phrase, rank) => compilePhrase(phrase, rank, spellings));
}

function inBothOrders(phrase: string): string[] {
  const [left, gap, right] = phrase.split(/ <(~~?)> /);
  return right === undefined ? [phrase] : [`${left} ${gap} ${right}`, `${right} ${gap} ${left}`];
}

function compilePhrase(source: string, rank: number, spellings: Spellings): Phrase {
  const [lead = [], ...companions] = source.split(/ &&? /).map((part) => compileSteps(part, spellings));
  return { rank, lead, companions, acrossClauses: source.includes(" && ") };
}

function compileSteps(source: string, spellings: Spellings): Step[] {
  const steps: Step[] = [];
  let gap = 0;
  for (const term of source.split(/\s+/)) {
    if (term === "~" || term === "~~") {
      gap = term === "~" ? NEAR : FAR;
    } else {
      steps.push({ term: compileTerm(term, spellings), gap });
      gap = 0;
    }
  }
  return steps;
}

function byOpeningKey(all: Phrase[]): Map<string, Phrase[]> {
  const opened = new Map<string, Phrase[]>();
  for (const phrase of all) {
    const { keys = [], placed = [] } = phrase.lead[0]?.term ?? {};
    for (const key of [...keys, ...placed.map(({ key }) => key)]) opened.set(key, [...(opened.get(key) ?? []), phrase]);
  }
  return opened;
}

function matchPhrase<W extends Word>(phrase: Phrase, words: readonly W[], index: number): W[] | undefined {
  const { lead, companions, acrossClauses } = phrase;
  const match = matchSteps(lead, words, index);
  if (!match || companions.length === 0) return match;
  const scope = words.filter((word) => (acrossClauses || word.clause === match[0]?.clause) && !match.includes(word));
  for (const steps of companions) {
    let found: W[] | undefined;
    for (let at = 0; at < scope.length && !found; at += 1) found = matchSteps(steps, scope, at);
    if (!found) return undefined;
    match.push(...found);
  }
  return match;
}

function matchSteps<W extends Word>(steps: Step[], words: readonly W[], index: number, done = 0): W[] | undefined {
  const word = words[index];
  const step = steps[done];
  if (!word || !step || !fits(step.term, words, index)) return undefined;
  const next = steps[done + 1];
  if (!next) return [word];
  for (let at = index + 1; at <= index + 1 + next.gap; at += 1) {
    if (next.gap === NEAR && words[at]?.clause !== word.clause) break;
    const rest = matchSteps(steps, words, at, done + 1);
    if (rest) return [word, ...rest];
  }
  return undefined;
}
