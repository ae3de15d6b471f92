// Code finds the contradictions that are exact: one thing with two figures, or both affirmed and denied. The model that
// writes a reply reports those that take a sense of meaning.

import { isEqual } from "es-toolkit";
import { LRUCache } from "lru-cache";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { passagesOf } from "../replies/evidence.ts";
import { isQuotedFrom } from "../replies/quotes.ts";
import { contentWords } from "../text/content-words.ts";
import { isNegative } from "../text/negation.ts";
import { areComparable, type Quantity, quantitiesIn, sameQuantity, unitNamed } from "../text/quantities.ts";
import { parse } from "../text/sentences.ts";
import type { Entry, NewEntry } from "./entry.ts";

/** An entry, and the other entry or the passage of the card that it contradicts. */
export interface Clash {
  entry: Entry;
  against: Entry | string;
}

interface Statement {
  /** The roots of its words, less its figure. Statements are compared only if they have the same. */
  subject: string[];
  figure?: Quantity;
  denies: boolean;
}

/** Thousands of rows about one subject would otherwise each be compared with all the rest. */
const MOST_COMPARED = 10;
/** Such a word makes a figure a limit, and two limits can both hold. */
const LIMITS = new Set("от до не более менее около примерно максимум минимум".split(" "));

function statementOf(passage: string, question: string): Statement | undefined {
  const words = parse(passage).sentences.flatMap((sentence) => sentence.words);
  const [figure, ...more] = quantitiesIn(words).map((found) => ({ ...found, unit: found.unit ?? found.sharedUnit }));
  if (more.length > 0 || (figure && !figure.unit)) return undefined;
  const rest = words.filter((word) => !figure || !(figure.words.includes(word) || unitNamed(word.text)));
  const roots = contentWords(`${question} ${rest.map(({ text }) => text).join(" ")}`);
  const limits = figure ? rest.filter(({ text }) => LIMITS.has(text)).map(({ text }) => text) : [];
  const numbers = question.match(/\d+/g) ?? [];
  if (roots.size === 0) return undefined;
  return { subject: [...roots, ...limits, ...numbers].sort(), figure, denies: isNegative(words) };
}

const statements = new LRUCache<string, Map<string, Statement>>({
  maxSize: 4_000_000,
  sizeCalculation: (_, key) => key.length,
  memoMethod(key) {
    const [question = "", text = ""] = key.split("\0");
    const found = passagesOf(text).map((passage) => [passage, statementOf(passage, question)] as const);
    return new Map(found.flatMap(([passage, statement]) => (statement ? [[passage, statement]] : [])));
  },
});

/** By passage. Every draft reads the same cards and entries, so they are parsed once. */
const statementsIn = (text: string, question = "") => statements.memo(`${question}\0${text}`);

function differ(one: Statement, other: Statement): boolean {
  if (!one.figure || !other.figure) return one.figure === other.figure && one.denies !== other.denies;
  if (!areComparable(one.figure, other.figure)) return false;
  return sameQuantity(one.figure, other.figure) ? one.denies !== other.denies : !one.denies && !other.denies;
}

const sharesTopic = (one: NewEntry, other: NewEntry) => !one.topic || !other.topic || one.topic === other.topic;

/** Whether a person has already been shown this clash. */
export function isKnown({ entry, against }: Clash): boolean {
  if (typeof against === "string")
    return entry.conflicts.some((known) => "passage" in known && known.passage === against);
  const lists = (one: Entry, { id, answerVersion }: Entry) =>
    one.conflicts.some((known) => isEqual(known, { entryId: id, version: answerVersion }));
  return lists(entry, against) && lists(against, entry);
}

/** The exact contradictions among entries that apply to one product, and between them and its card. */
export function clashesAmong(
  entries: readonly Entry[],
  { card, product }: Pick<BuyerMessage, "card" | "product">,
): Clash[] {
  const told = entries.filter(({ kind }) => kind !== "recommendation");
  if (told.length === 0) return [];
  // «Мощность чайника» and «Мощность» are one subject in a kettle's card.
  const name = contentWords(product);
  const subjectOf = ({ subject }: Statement) =>
    subject.filter((root) => !name.has(root)).join(" ") || subject.join(" ");
  const bySubject = new Map<string, { source: Entry | string; statement: Statement }[]>();
  const sameSubject = (statement: Statement) => bySubject.get(subjectOf(statement)) ?? [];
  const note = (source: Entry | string, statement: Statement) =>
    bySubject.set(subjectOf(statement), [...sameSubject(statement).slice(-MOST_COMPARED), { source, statement }]);
  for (const [passage, statement] of statementsIn(card)) note(passage, statement);

  const clashes: Clash[] = [];
  for (const entry of told) {
    const own = [...statementsIn(entry.answer, entry.question).values()];
    const others = own.flatMap((statement) =>
      sameSubject(statement).filter((other) => differ(statement, other.statement)),
    );
    for (const against of new Set(others.map(({ source }) => source))) {
      if (typeof against === "string" || sharesTopic(entry, against)) clashes.push({ entry, against });
    }
    for (const statement of own) note(entry, statement);
  }
  return clashes;
}

/** A model's report counts only if its quote stands in another entry or in the card. */
export function clashQuoted(entry: Entry, quote: string, entries: readonly Entry[], card: string): Clash[] {
  const other = entries.find((one) => one !== entry && isQuotedFrom(quote, one.answer));
  const against = other ?? passagesOf(card).find((passage) => isQuotedFrom(quote, passage));
  return against === undefined || isQuotedFrom(quote, entry.answer) ? [] : [{ entry, against }];
}
