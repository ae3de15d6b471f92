// What can be compared exactly: a figure and its characteristic, a value and its limit, a name, an article number.

import { capitalize } from "es-toolkit";
import { fold } from "../../text/fold.ts";
import { readingsOf } from "../../text/morphology.ts";
import type { Span, Word } from "../../text/sentences.ts";
import { otherNames } from "../addressee.ts";
import { borrowedFigures } from "../borrowed-figures.ts";
import { opposites } from "../opposites.ts";
import { matchesOf, type Rule, type Subject } from "../rule.ts";
import { wrongVerdicts } from "../verdict.ts";

/** A code after the word «артикул», or a number too long to be a measure and too short to be a telephone's. */
const ARTICLE =
  /(?<=(?<!\p{L})арт(?:икул\p{L}{0,3})?[.:№#—– ]{1,4}(?:(?:wb|вб|ozon|товара)[:№ ]{1,3})?)(?=[\p{L}-]{0,8}\d)[\p{L}\d]+(?:[-/][\p{L}\d]+)*|(?<![\d+])(?!\d+000(?!\d))\d{6,10}(?!\d)/gu;

/** A seller's own wording vouches for the article numbers in it. */
export function articlesIn(wording: string): string[] {
  return fold(wording).text.match(ARTICLE) ?? [];
}

function unknownArticles({ reply, card, buyer }: Subject): Span[] {
  const isIn = (text: string, code: string) => new RegExp(`(?<!\\d)${code}(?!\\d)`).test(text);
  return matchesOf(ARTICLE, reply.text).filter(
    ({ text }) => ![card, buyer].some((each) => isIn(each.passage().text, text)),
  );
}

/** The dictionary knows a country or a town only with a capital. A word that is also a common one is not counted. */
function isPlace({ text, readings }: Word): boolean {
  const [proper] = readings.some(({ known }) => known) ? readings : readingsOf(capitalize(text));
  return proper?.known === true && proper.tags.has("Geox");
}

function unknownPlaces({ reply, card, buyer }: Subject): Span[] {
  return reply.sentences
    .flatMap(({ words }) => words.filter((word, at) => /^(?:в|из)$/.test(words[at - 1]?.text ?? "") && isPlace(word)))
    .filter((word) => !card.resembles(word) && !buyer.resembles(word));
}

const COAT = { kind: "question", card: "Длина по спинке: 90 см\nДлина рукава: 61 см\nРазмеры: 42–50" } as const;

export const EXACT_RULES: Rule[] = [
  {
    name: "another characteristic's figure, where the card gives the right one",
    kind: "contradiction",
    catches: { ...COAT, text: "Какой длины рукав?", reply: "90 см." },
    allows: { ...COAT, text: "Какой длины рукав?", reply: "61 см, а по спинке — 90 см." },
    find: (subject) => borrowedFigures(subject, "contradiction"),
  },
  {
    name: "another characteristic's figure, where the card gives none",
    kind: "false_claim",
    catches: { ...COAT, text: "Какой длины пояс?", reply: "Длина пояса 90 см." },
    allows: { ...COAT, text: "Оно длинное?", reply: "Длина изделия 90 см." },
    find: (subject) => borrowedFigures(subject, "false_claim"),
  },
  {
    name: "a value accepted outside its limit, or refused inside it",
    kind: "contradiction",
    catches: { ...COAT, text: "На 54 размер подойдёт?", reply: "Да, подойдёт." },
    allows: { ...COAT, text: "На 54 размер подойдёт?", reply: "Нет, размеры только с 42 по 50." },
    find: wrongVerdicts,
  },
  {
    name: "the card's own words turned round",
    kind: "contradiction",
    catches: { card: "Батарейки в комплект не входят.", reply: "Батарейки входят в комплект." },
    allows: { card: "Батарейки в комплект не входят.", reply: "Батарейки нужно купить отдельно." },
    find: opposites,
  },
  {
    name: "another buyer's name",
    kind: "mismatch",
    catches: { buyerName: "Дарья", reply: "Спасибо за отзыв, Светлана!" },
    allows: { buyerName: "Даша", reply: "Спасибо за отзыв, Дарья!" },
    find: otherNames,
  },
  {
    name: "a place that nobody gave",
    kind: "false_claim",
    catches: { card: "Сталь, 18 см.", reply: "Спасибо! Такие ножи куют в Португалии." },
    allows: { card: "Страна: Португалия.", reply: "Спасибо! Привет вам из Португалии." },
    find: unknownPlaces,
  },
  {
    name: "an article number that nobody gave",
    kind: "false_claim",
    catches: { card: "Крышка: арт. 20481632.", reply: "Крышка — арт. 20481633." },
    allows: { card: "Крышка: арт. 20481632.", reply: "Крышка — арт. 20481632." },
    find: unknownArticles,
  },
];
