import { fold } from "./fold.ts";
import { is, type Word, type Words } from "./sentences.ts";

/** A compiled list of phrases. */
export interface Phrases {
  /** The matched words of each occurrence, without the words that gaps skipped. */
  find(words: Words): Words[];
  occursIn(words: Words): boolean;
  /** Whether this word alone is one of the phrases. */
  has(word: Word | undefined): boolean;
}

interface Step {
  accepts(word: Word): boolean;
  /** How many words may come between the previous step and this one. */
  gap: number;
}

interface Phrase {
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

/**
 * Compiles phrases, separated by commas or line breaks. A line that starts with `|`, `&` or `~` continues a phrase.
 *
 *     вернуть      this word, or any form of it       a|b       either term
 *     =верните     this form only                     a ~ b     up to 3 words between, in one clause
 *     компенс*     any word that starts so            a ~~ b    up to 10 words between
 *     <VERB+futr>  a word with these grammemes        a & b     both in one clause, in any order
 *     #            a number in digits                 a && b    both anywhere in the words searched
 */
export function phrases(source: string): Phrases {
  const all = source
    .replace(/\n\s*\|/g, "|")
    .replace(/\n\s*(?=[&~])/g, " ")
    .split(/[,\n]/)
    .map((phrase) => phrase.trim())
    .filter((phrase) => phrase !== "")
    .map(compilePhrase);

  // Morphology keeps one array of readings per word form, so this cache empties when that one does.
  const openedBy = new WeakMap<object, Phrase[]>();
  const candidates = (word: Word): Phrase[] => {
    let opened = openedBy.get(word.readings);
    if (!opened) {
      opened = all.filter(({ lead }) => lead[0]?.accepts(word));
      openedBy.set(word.readings, opened);
    }
    return opened;
  };
  const matchAt = (words: Words, word: Word, index: number): Words | undefined => {
    for (const phrase of candidates(word)) {
      const match = matchPhrase(phrase, words, index);
      if (match) return match;
    }
    return undefined;
  };

  return {
    find(words) {
      const matches: Words[] = [];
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

/** A list of single words, separated by white space. */
export function wordList(list: string): Phrases {
  return phrases(anyOf(list));
}

function compilePhrase(source: string): Phrase {
  const [lead = [], ...companions] = source.split(/ &&? /).map(compileSteps);
  return { lead, companions, acrossClauses: source.includes(" && ") };
}

function compileSteps(source: string): Step[] {
  const steps: Step[] = [];
  let gap = 0;
  for (const term of source.split(/\s+/)) {
    if (term === "~" || term === "~~") {
      gap = term === "~" ? NEAR : FAR;
    } else {
      steps.push({ accepts: compileTerm(term), gap });
      gap = 0;
    }
  }
  return steps;
}

function compileTerm(term: string): (word: Word) => boolean {
  const forms = new Set<string>();
  const lemmas = new Set<string>();
  const stems: string[] = [];
  const grammemes: string[][] = [];
  for (const option of term.split("|")) {
    if (option.startsWith("<")) grammemes.push(option.slice(1, -1).split("+"));
    else if (option === "#") stems.push(..."0123456789");
    else if (option.endsWith("*")) stems.push(spelling(option.slice(0, -1)));
    else if (option.startsWith("=")) forms.add(spelling(option.slice(1)));
    else lemmas.add(spelling(option));
  }
  return (word) =>
    forms.has(word.text) ||
    lemmas.has(word.text) ||
    word.readings.some(({ lemma, known }, rank) => (known || rank === 0) && lemmas.has(lemma)) ||
    stems.some((stem) => word.text.startsWith(stem) || word.readings[0]?.lemma.startsWith(stem)) ||
    grammemes.some((tags) => is(word, ...tags));
}

/** Folding thousands of plain words would slow down every start. */
function spelling(word: string): string {
  return /^[а-я]+$/.test(word) ? word : fold(word).text;
}

function matchPhrase({ lead, companions, acrossClauses }: Phrase, words: Words, index: number): Words | undefined {
  const match = matchSteps(lead, words, index);
  if (!match || companions.length === 0) return match;
  const scope = words.filter((word) => (acrossClauses || word.clause === match[0]?.clause) && !match.includes(word));
  for (const steps of companions) {
    let found: Word[] | undefined;
    for (let at = 0; at < scope.length && !found; at += 1) found = matchSteps(steps, scope, at);
    if (!found) return undefined;
    match.push(...found);
  }
  return match;
}

function matchSteps(steps: Step[], words: Words, index: number, done = 0): Word[] | undefined {
  const word = words[index];
  if (!word || !steps[done]?.accepts(word)) return undefined;
  const next = steps[done + 1];
  if (!next) return [word];
  for (let at = index + 1; at <= index + 1 + next.gap; at += 1) {
    if (next.gap === NEAR && words[at]?.clause !== word.clause) break;
    const rest = matchSteps(steps, words, at, done + 1);
    if (rest) return [word, ...rest];
  }
  return undefined;
}
