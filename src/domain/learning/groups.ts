// Groups past answers, so that a model reads once what the seller has said many times.

import { sumBy } from "es-toolkit";
import { grouped } from "../grouped.ts";
import { wording } from "../replies/quotes.ts";
import { Alike, alike, type Several } from "./alike.ts";
import { disagree, gistOf, SAME_MATTER } from "./gist.ts";
import { carriesInstruction, type PastAnswer } from "./past-answer.ts";

/** Answers that say one thing in nearly the same words, newest first. */
type Wording = Several<PastAnswer>;

/** The answers on one matter, for one product or for several that got the same answer. */
export interface Group {
  answers: PastAnswer[];
  /** Those that the model reads, newest first, each through its `sample`. */
  shown: { sample: PastAnswer; answers: Wording }[];
  /** Those that a newer answer exactly contradicts. */
  outdated: PastAnswer[];
}

const NEARLY_IDENTICAL = 0.75;
const SAME_SUBJECT = 0.5;
const STEPS_AT_ONCE = 200;
const MOST_SHOWN = 3;
const MOST_SAMPLES_TRIED = 5;

/** Nobody asked for what was said under praise. */
export const timesAsked = (answers: readonly PastAnswer[]) => sumBy(answers, ({ praise }) => Number(!praise));

export const newestFirst = (a: PastAnswer, b: PastAnswer) => +b.writtenAt - +a.writtenAt || b.id - a.id;

/** What a question is about, besides the product. */
function subjectOf({ kind, question, product }: PastAnswer): Set<string> {
  const title = gistOf(product).roots;
  return new Set(kind === "question" ? [...gistOf(question).roots].filter((root) => !title.has(root)) : []);
}

/** The part of a question that must be the same for its answer to mean the same. */
function senseOf(past: PastAnswer): string {
  if (past.kind === "review") return "review";
  const subject = gistOf(past.answer).needsQuestion ? [...subjectOf(past)].sort() : [];
  return [...gistOf(past.question).figures, ...subject].join();
}

/** Reviews ramble, so they are told apart by the seller's answer. */
function matterOf(past: PastAnswer) {
  if (past.kind === "review") return { exact: "review", roots: gistOf(past.answer).roots };
  return { exact: gistOf(past.question).figures.join(), roots: subjectOf(past) };
}

function wordingsIn(answers: readonly PastAnswer[]): Wording[] {
  return alike(answers, NEARLY_IDENTICAL, (past) => {
    const { roots, figures, denies } = gistOf(past.answer);
    return { exact: [senseOf(past), denies, ...figures].join(" "), roots };
  });
}

/** One changed word may be what sets two products apart, so across products only the very same words count. */
const sameWords = ([newest]: Wording) => `${senseOf(newest)} ${wording(newest.answer)}`;

/** A group before its texts have been screened, which takes too long to do for those that no model will read. */
export interface Matter {
  wordings: Wording[];
  answers: PastAnswer[];
}

/**
 * The matters that no run has paid for, the most asked first. Takes answers newest first. It is seconds of work for a large
 * shop, so it awaits `pause` every so often.
 */
export async function newMatters(answers: readonly PastAnswer[], pause: () => Promise<void>): Promise<Matter[]> {
  const ofProducts = new Alike<{ newest: Wording; earlier: Wording[] }>(SAME_SUBJECT, ({ newest }) => ({
    exact: sameWords(newest),
    roots: subjectOf(newest[0]),
  }));
  let steps = 0;
  for (const own of grouped(answers, ({ productId }) => productId).values()) {
    const ofProduct = new Alike(SAME_MATTER, matterOf);
    for (const past of own) {
      ofProduct.add(past);
      if (++steps % STEPS_AT_ONCE === 0) await pause();
    }
    for (const same of ofProduct.sets) {
      const [newest, ...earlier] = wordingsIn(same);
      // More of an answer that has been read is nothing new.
      if (newest && !newest.some(({ learned }) => learned)) ofProducts.add({ newest, earlier });
      if (++steps % STEPS_AT_ONCE === 0) await pause();
    }
  }
  const matters: (Matter & { asked: number })[] = [];
  for (const same of ofProducts.sets) {
    const all = [...same.map(({ newest }) => newest), ...same.flatMap(({ earlier }) => earlier)];
    const wordings = [...grouped(all, sameWords).values()].map((one) => one.flat().sort(newestFirst) as Wording);
    matters.push({ wordings, answers: wordings.flat(), asked: timesAsked(wordings.flat()) });
    if (++steps % STEPS_AT_ONCE === 0) await pause();
  }
  return matters.sort((a, b) => b.asked - a.asked || b.answers.length - a.answers.length);
}

/** Chooses what the model reads: the newest wording and the most frequent. Undefined if no text is safe to show it. */
export function groupOf({ wordings: [newest, ...earlier], answers }: Matter): Group | undefined {
  if (!newest) return undefined;
  const isOutdated = ([past]: Wording) => disagree(newest[0], past);
  const standing = earlier.filter((one) => !isOutdated(one)).sort((a, b) => b.length - a.length);
  const others = standing.slice(0, MOST_SHOWN - 1).sort(([a], [b]) => newestFirst(a, b));
  const shown = [newest, ...others].flatMap((same) => {
    const sample = same.slice(0, MOST_SAMPLES_TRIED).find((past) => !carriesInstruction(past));
    return sample ? { sample, answers: same } : [];
  });
  return shown.length > 0 ? { answers, shown, outdated: earlier.filter(isOutdated).flat() } : undefined;
}
