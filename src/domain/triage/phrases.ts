/**
 * The notation that triage rules are written in. A phrase is a row of whole words inside one sentence:
 *
 *     суд             any form of the word; a form that is not a dictionary form, such as «напиши», is only itself
 *     =развод         this form only
 *     аллерг*         any word that starts so
 *     иск|претензия   either
 *     ^бот  козлы$    this form, opening or closing a clause
 *     system:  [inst  this form, next to this mark
 *     @*              any word right after this mark
 *     <command>       any familiar imperative, «напиши»; <request> is any polite one, «напишите»
 *     a .. b          up to four words between, in one clause
 *     a ... b         up to eight words between, in one sentence
 *     a ~ b c         as `..`, with the two sides in either order
 *     a ~~ b c        as `...`, with the two sides in either order
 *
 * Terms of five letters or more also match their misspellings by ear.
 */
import type { Passage, Span, Word } from "./passage.ts";
import { soundOf, undisguise } from "./spelling.ts";

interface Gap {
  words: number;
  within: "clause" | "sentence";
}

interface Slot {
  terms: ReadonlySet<string>;
  gapBefore: Gap;
}

/** A phrase found in a passage. */
export interface Hit extends Span {
  /** The words that the phrase stepped over. */
  skipped: Word[];
}

export type Finder = (passage: Passage) => Hit[];

const ADJACENT: Gap = { words: 0, within: "sentence" };
const GAPS: Record<string, Gap> = {
  "..": { words: 4, within: "clause" },
  "...": { words: 8, within: "sentence" },
};
const HEARD_BY_EAR = /^[а-я]{5,}\*?$/;

/** A review has a few hundred keys and the rules many thousand terms, so the review's are looked up, once. */
const ROWS_BY_OPENING = new Map<string, Slot[][]>();
let openedIn = new WeakMap<Passage, Set<Slot[]>>();

/** Turns a list laid out with spaces and line breaks into one slot of a phrase. */
export function anyOf(list: string): string {
  return list.trim().split(/\s+/).join("|");
}

/** A test for one word, from a list of terms. */
export function wordIn(list: string): (word: Word | undefined) => boolean {
  const terms = termsOf(anyOf(list));
  return (word) => word !== undefined && fits(word, terms);
}

export function phrases(...notations: string[]): Finder {
  const rows = notations.flatMap(bothOrders).map(slotsOf);
  for (const row of rows) {
    for (const term of row[0]?.terms ?? []) ROWS_BY_OPENING.set(term, [...(ROWS_BY_OPENING.get(term) ?? []), row]);
  }
  openedIn = new WeakMap();
  return (passage) => {
    const opened = rowsOpenedIn(passage);
    return rows.filter((row) => opened.has(row)).flatMap((row) => hitsOf(row, passage));
  };
}

function rowsOpenedIn(passage: Passage): Set<Slot[]> {
  const opened =
    openedIn.get(passage) ??
    new Set(passage.words.flatMap(({ keys }) => keys.flatMap((key) => ROWS_BY_OPENING.get(key) ?? [])));
  openedIn.set(passage, opened);
  return opened;
}

/** Finds single words by their shape, for what no list can hold: obscene coinages, phone numbers. */
export function wordsShaped(...shapes: RegExp[]): Finder {
  return ({ words }) =>
    words.flatMap(({ form }, at) =>
      shapes.some((shape) => shape.test(form)) ? { first: at, last: at, skipped: [] } : [],
    );
}

function bothOrders(notation: string): string[] {
  const [left, sign, right] = notation.split(/ (~~?) /);
  const gap = sign === "~" ? ".." : "...";
  return right === undefined ? [notation] : [`${left} ${gap} ${right}`, `${right} ${gap} ${left}`];
}

function slotsOf(notation: string): Slot[] {
  const parts = notation.split(" ");
  return parts.flatMap((part, at) =>
    GAPS[part] ? [] : { terms: termsOf(part), gapBefore: GAPS[parts[at - 1] ?? ""] ?? ADJACENT },
  );
}

function termsOf(slot: string): Set<string> {
  const terms = slot.replaceAll("ё", "е").split("|").map(undisguise);
  return new Set([...terms, ...terms.filter((term) => HEARD_BY_EAR.test(term)).map((term) => `≈${soundOf(term)}`)]);
}

function fits(word: Word, terms: ReadonlySet<string>): boolean {
  return word.keys.some((key) => terms.has(key));
}

function hitsOf([opening, ...rest]: Slot[], passage: Passage): Hit[] {
  const starts = new Set<number>();
  for (const term of opening?.terms ?? []) {
    for (const position of passage.positionsOf(term)) starts.add(position);
  }
  return [...starts].flatMap((first) => extend({ first, last: first, skipped: [] }, rest, passage) ?? []);
}

function extend(hit: Hit, [slot, ...rest]: Slot[], passage: Passage): Hit | undefined {
  if (!slot) return hit;
  const ahead = passage.after(hit, slot.gapBefore.words + 1, slot.gapBefore.within);
  for (const [distance, word] of ahead.entries()) {
    if (!fits(word, slot.terms)) continue;
    const skipped = [...hit.skipped, ...ahead.slice(0, distance)];
    const whole = extend({ first: hit.first, last: hit.last + distance + 1, skipped }, rest, passage);
    if (whole) return whole;
  }
  return undefined;
}
