import { type Folded, fold } from "./fold.ts";
import { type Reading, readingsOf } from "./morphology.ts";

/** A range of folded text. */
export interface Span {
  start: number;
  end: number;
}

export interface Word extends Span {
  /** The folded form. */
  text: string;
  readings: readonly Reading[];
  /** The index of the word's clause in its sentence. */
  clause: number;
}

export type Words = readonly Word[];

export interface Sentence {
  words: Words;
  clauses: readonly Words[];
  isQuestion: boolean;
}

export interface Passage extends Folded {
  sentences: readonly Sentence[];
}

const TOKEN = /\d+(?:(?:,\d+){2,}|[.,]\d+)?|\p{L}+|[%₽°]/gu;
const SENTENCE_BREAK = /[.!?\n]/;
const CLAUSE_BREAK = /[,;:()—]|\s[-–]|[-–]\s|\p{Extended_Pictographic}/u;
const ABBREVIATIONS = new Set(["арт", "т", "ул", "тел", "прим", "напр", "ок", "эл", "макс", "кв"]);
const CONJUNCTIONS = new Set(["и", "а", "но", "или", "либо"]);
/** Asides that cut a clause in two: «пришлите, пожалуйста, фото». */
const ASIDES = new Set(["пожалуйста", "конечно", "разумеется", "безусловно", "увы", "кстати", "например", "сожалению"]);
/** Rules compare words within a sentence, so this bound keeps their time linear on text with no full stops. */
const LONGEST_SENTENCE = 70;
/** Below this share a reading is a curiosity, such as «при» as the imperative of «переть». */
const LIKELY_READING = 0.1;

/** Whether some likely reading of the word has all these grammemes. */
export function is(word: Word | undefined, ...tags: string[]): boolean {
  return (word?.readings ?? []).some(
    (reading) => reading.score >= LIKELY_READING && tags.every((tag) => reading.tags.has(tag)),
  );
}

/** A polite command. The singular is left out: «нашли» and «ушли» are such forms too. */
export function isImperative(word: Word | undefined): boolean {
  return is(word, "VERB", "excl", "plur");
}

export function isPredicate(word: Word): boolean {
  const { tags, known } = word.readings[0] ?? {};
  // An unknown word such as «парабенов» is guessed to be a short adjective, and is nearly always a noun.
  if (!known && word.text.endsWith("ов")) return false;
  return ["VERB", "INFN", "PRTS", "ADJS", "PRED"].some((tag) => tags?.has(tag)) || is(word, "VERB", "1per");
}

/** The span from the earliest of these words to the latest. */
export function spanOf(words: Words): Span {
  return { start: Math.min(...words.map((word) => word.start)), end: Math.max(...words.map((word) => word.end)) };
}

/** Folds a text and splits it into sentences, clauses and words. Hyphenated words are split too; asides are dropped. */
export function parse(original: string): Passage {
  const folded = fold(original);
  const sentences: Sentence[] = [];
  let segments: Word[][] = [];
  let length = 0;
  let previous: Word | undefined;

  const endSentence = (punctuation: string) => {
    const clauses = joinAcrossAsides(segments).flatMap(splitAtConjunctions);
    const numbered = clauses.map((words, clause) => words.map((word) => ({ ...word, clause })));
    if (numbered.length > 0) {
      sentences.push({ words: numbered.flat(), clauses: numbered, isQuestion: punctuation.includes("?") });
    }
    segments = [];
    length = 0;
  };

  for (const { text, start } of tokensOf(folded.text)) {
    const gap = folded.text.slice(previous?.end ?? 0, start);
    const abbreviated = ABBREVIATIONS.has(previous?.text ?? "") && gap.trim() === ".";
    if ((SENTENCE_BREAK.test(gap) && !abbreviated) || length >= LONGEST_SENTENCE) endSentence(gap);
    if (segments.length === 0 || CLAUSE_BREAK.test(gap)) segments.push([]);
    previous = { text, start, end: start + text.length, readings: readingsOf(text), clause: 0 };
    segments.at(-1)?.push(previous);
    length += 1;
  }
  endSentence(folded.text.slice(previous?.end ?? 0));
  return { ...folded, sentences };
}

function* tokensOf(folded: string): Generator<{ text: string; start: number }> {
  for (let { 0: token, index: start } of folded.matchAll(TOKEN)) {
    for (const text of token.includes(",") ? numbersIn(token) : [token]) {
      yield { text, start };
      start += text.length + 1;
    }
  }
}

/** «42,44» and «42,44,46» are lists, «1,5» is one number, and «1,5,2» is two, since a list keeps its order. */
function numbersIn(token: string): string[] {
  const parts = token.split(",");
  const steps = parts.slice(1).map((part, index) => Number(part) - Number(parts[index]));
  if (parts.length === 2) return /^[2-9]\d,\d\d$/.test(token) && [1, 2].includes(steps[0] ?? 0) ? parts : [token];
  const isOrdered = parts[0] !== "0" && (steps.every((step) => step > 0) || steps.every((step) => step < 0));
  return isOrdered ? parts : (token.match(/0,\d+|\d+(?:,[27]?5(?!\d))?/g) ?? parts);
}

function joinAcrossAsides(segments: Word[][]): Word[][] {
  const joined: Word[][] = [];
  let afterAside = false;
  for (const segment of segments) {
    const words = segment.filter(
      (word, index) => !ASIDES.has(word.text) && !(word.text === "к" && segment[index + 1]?.text === "сожалению"),
    );
    const last = joined.at(-1);
    if (afterAside && last && !(last.some(isMainVerb) && words.some(isMainVerb))) last.push(...words);
    else if (words.length > 0) joined.push(words);
    afterAside = words.length === 0;
  }
  return joined;
}

function isMainVerb(word: Word): boolean {
  return isPredicate(word) && !is(word, "INFN");
}

/** «учтём замечание и проверим партию» is two clauses; «цвет и размер» is not. */
function splitAtConjunctions(words: Word[]): Word[][] {
  const clauses: Word[][] = [[]];
  // «предложить скидку или бонус не можем»: the infinitive waits for a verb that comes after the conjunction.
  const sharesVerb = (index: number) =>
    !words.slice(0, index).some(isMainVerb) && words.slice(index).some(isMainVerb) && is(words[index + 1], "NOUN");
  words.forEach((word, index) => {
    const joinsClauses =
      CONJUNCTIONS.has(word.text) &&
      !sharesVerb(index) &&
      clauses.at(-1)?.some(isPredicate) &&
      words.slice(index + 1).some(isPredicate);
    if (joinsClauses) clauses.push([]);
    clauses.at(-1)?.push(word);
  });
  return clauses;
}

/** The words of every clause that a match touches. */
export function clausesAround(match: Words, sentence: Sentence): Word[] {
  const clauses = match.map((word) => word.clause);
  return sentence.clauses.slice(Math.min(...clauses), Math.max(...clauses) + 1).flat();
}

/** The words of a sentence up to the end of this word's clause. */
export function leadingUpTo(word: Word | undefined, sentence: Sentence): Word[] {
  return sentence.clauses.slice(0, (word?.clause ?? 0) + 1).flat();
}

/** In order, with those that overlap made one. */
export function mergeOverlaps(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
