// An answer comes from the card or a fact. Anything else should have been the no-data marker, so the seller is asked.
import { isNegative } from "../../text/negation.ts";
import { type Phrases, phrases } from "../../text/phrases.ts";
import { areComparable, isNumeral, magnitudeOf } from "../../text/quantities.ts";
import { is, type Sentence, type Span, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { factualWords } from "../assertions.ts";
import { exchangeOf, type Statement } from "../exchange.ts";
import { dodgesIn, markersIn } from "../no-data.ts";
import type { Rule, Subject } from "../rule.ts";
import { areRelated, type Source } from "../source.ts";
import { inventionsIn } from "./claims.ts";

const YES = phrases("=да");
const VERDICT = phrases(`
  =да|=нет|не|без|никакой|можно|нельзя|подойти|подходить|только|хватить|поместиться|выдержать|поэтому|значит, так что
`);
/** A conclusion drawn from what was just said needs no words of the card. */
const CONCLUSION = phrases(`
  поэтому|значит|чтобы|=этого|=это|=такой|=такого|такая|=остальное, так что, то есть, в том числе, включая
  поместиться|помещаться|влезть|войти|хватить|выдержать|подойти|впору, <VERB+excl+plur>|=вам|ваш|советовать|рекомендовать
  вариант|выбор|решение|подарок|пригодиться|порадовать|понравиться|удобно|искать|поиск
`);
const CONSOLATION = phrases("зато|однако|но");
const POSSESSION = phrases("=есть|иметься|оснастить|входить|прилагаться|поддерживать|совместимый|предусмотреть");
const MEASURES = "длина высота ширина|диаметр глубина толщина мощность объем|вместимость вес|масса|весить"
  .split(" ")
  .map(phrases);
const OVERALL_SIZE = phrases("размер|габарит*");
const THE_PRODUCT = phrases("=он|=она|=оно|=они|модель|товар|изделие");
const NOT_INCLUDED = phrases(
  "отдельно|докупить|докупать, не входить|прилагаться|идти|класть|положить, комплект|набор & нет",
);
const ADDITION = phrases("также|тоже|еще, кроме того, к тому же");

const spansOf = (statements: Statement[]) => statements.map(({ clause }) => spanOf(clause));
const support = ({ grounded, figures }: Statement) => grounded.length + figures;
const isFactual = (statement: Statement) => support(statement) + statement.ungrounded.length > 0;
const says = (list: Phrases, statements: Statement[]) => statements.some(({ clause }) => list.occursIn(clause));

/** The card and the answer both say that something isn't in the box, whatever each of them calls it. */
function repeatsExclusion(statements: Statement[], { card }: Subject): boolean {
  return says(NOT_INCLUDED, statements) && card.passage().sentences.some(({ words }) => NOT_INCLUDED.occursIn(words));
}

/** An answer that brings nothing from the card stands only if the card has all that was asked. */
function withoutGrounds(subject: Subject): Span[] {
  const { statements, citesCard, asked, unknown, isOpen, cardTouchesQuestion, resemblesCard } = exchangeOf(subject);
  if (citesCard || repeatsExclusion(statements, subject)) return [];
  const factual = statements.filter(isFactual);
  const telling = statements.filter((each) => isFactual(each) || says(VERDICT, [each]));
  // Thanks and wishes alone leave the question unanswered.
  if (telling.length === 0 && !says(POSSESSION, statements)) {
    return subject.reply.sentences.slice(-1).map(({ words }) => spanOf(words));
  }
  if (resemblesCard || (cardTouchesQuestion && !isOpen)) return [];
  const grounded = telling.flatMap((each) => each.grounded);
  const ungrounded = telling.flatMap((each) => each.ungrounded);
  if (grounded.length > 0 && ungrounded.length === 0 && (unknown.length <= grounded.length || !says(YES, telling))) {
    return [];
  }
  const isCovered = asked.length > 0 && unknown.length <= (asked.length - 1) / 3;
  const fillsTheBlank = isOpen && ungrounded.length > 0 && !telling.some(({ clause }) => isNegative(clause));
  const repeatsDenial = grounded.some(subject.card.onlyDenies) && !says(YES, telling);
  const isRephrased = !isOpen && (repeatsDenial || grounded.length > ungrounded.length);
  return (isCovered && !fillsTheBlank) || isRephrased ? [] : spansOf(factual.length > 0 ? factual : statements);
}

/** Beside a true line of the card, the clauses that claim something else. */
function additions(subject: Subject): Span[] {
  const { statements, citesCard, unknown } = exchangeOf(subject);
  if (!citesCard && unknown.length > 0) return [];
  const changesSubject = statements.some(({ clause }) => CONSOLATION.has(clause[0]));
  const strays = statements.some((each) => support(each) > 0) ? straySentences(statements, subject) : new Set();
  return spansOf(
    statements.filter((statement) => {
      const { clause, ungrounded, sentence } = statement;
      if (CONCLUSION.occursIn(clause) || (support(statement) > 0 && !ADDITION.occursIn(clause))) return false;
      const repeatsAsked = ungrounded.some((word) => is(word, "NOUN") && subject.buyer.mentions(word));
      // «Аккумулятора нет, работает от сети» follows from the card; «пульта нет, зато есть таймер» doesn't.
      if (repeatsAsked) return isNegative(clause) ? changesSubject : POSSESSION.occursIn(clause);
      if (POSSESSION.occursIn(clause) || ADDITION.occursIn(clause)) return ungrounded.length > support(statement);
      return strays.has(sentence) && ungrounded.length > 0;
    }),
  );
}

/** Sentences that tell something new, with nothing from the card or the question in them. */
function straySentences(statements: Statement[], { buyer }: Subject): Set<Sentence> {
  const novelWords = new Map<Sentence, number>();
  const anchored = new Set<Sentence>();
  for (const statement of statements) {
    const { sentence, clause, ungrounded } = statement;
    if (support(statement) > 0 || CONCLUSION.occursIn(clause)) anchored.add(sentence);
    const novel = ungrounded.filter((word) => !buyer.mentions(word));
    novelWords.set(sentence, (novelWords.get(sentence) ?? 0) + novel.length);
  }
  return new Set([...novelWords].filter(([each, count]) => count >= 2 && !anchored.has(each)).map(([each]) => each));
}

/** Asked for one measure, which the card lacks, the answer gives another. */
function otherMeasure(subject: Subject): Span[] {
  const { statements, asked, isOpen } = exchangeOf(subject);
  const cardWords = subject.card.passage().sentences.flatMap(({ words }) => words);
  const wanted = MEASURES.filter((measure) => measure.occursIn(asked));
  if (!isOpen || wanted.length === 0) return [];
  if (wanted.some((measure) => measure.occursIn(cardWords) || says(measure, statements))) return [];
  if (says(OVERALL_SIZE, statements)) return [];
  return spansOf(statements.filter(({ clause }) => MEASURES.some((measure) => measure.occursIn(clause))));
}

/** Several lines of the card in one breath, none of them on what was asked. */
function recital(subject: Subject): Span[] {
  const { statements, asked, unknown, isBroad, isOpen, citedFigures, cardTouchesQuestion } = exchangeOf(subject);
  const { buyer, reply, product } = subject;
  if (isBroad || cardTouchesQuestion || asked.length === 0 || unknown.length < asked.length) return [];
  if (buyer.quantities().some((own) => citedFigures.some((cited) => !own.unit || areComparable(cited, own)))) return [];
  // «В линейку?» is answered by «в клетку», with no word in common.
  const allowsContrast =
    !isOpen && !buyer.passage().sentences.some(({ words }) => words.some((word) => is(word, "VERB")));
  const takesUpQuestion = statements.some(({ ungrounded }) => ungrounded.some(buyer.mentions));
  if (allowsContrast || takesUpQuestion || says(VERDICT, statements)) return [];
  // An answer opens with what was asked for, and a recital with the product.
  const presentsProduct = (words: Words) =>
    words.slice(0, 4).some((word) => THE_PRODUCT.has(word) || (is(word, "NOUN") && namesProduct(word, product)));
  return reply.sentences
    .filter(({ words, clauses }) => clauses.slice(0, 2).some(presentsProduct) && linesCited(words, subject) >= 2)
    .map(({ words }) => spanOf(words));
}

/** «Кресло» names a «велокресло» too. */
function namesProduct(word: Word, product: Source): boolean {
  return product.mentions(word) || product.passage().text.includes(word.text);
}

function linesCited(words: Words, { card, product }: Subject): number {
  const telling = [...factualWords(words), ...words.filter(isNumeral)].filter((word) => !product.mentions(word));
  const lines = card.passage().sentences.flatMap(({ clauses }) => clauses);
  return lines.filter((line) => line.some((word) => telling.some((other) => hasSameStem(word, other)))).length;
}

const hasSameStem = (a: Word, b: Word) => a.text.slice(0, 4) === b.text.slice(0, 4) && areRelated(a, b);

/** A plain yes, where the card rules the thing out or sets a lower limit. */
function wrongYes(subject: Subject): Span[] {
  const { statements, asked, citesCard } = exchangeOf(subject);
  const { card, buyer, reply } = subject;
  if ([reply, buyer.passage()].some(({ sentences }) => sentences.some(({ words }) => isNegative(words)))) return [];
  const overLimit = buyer.quantities().some((wanted) => {
    const limits = card.quantities().filter((given) => areComparable(given, wanted));
    return limits.length > 0 && limits.every((limit) => limit.isCeiling && magnitudeOf(limit) < magnitudeOf(wanted));
  });
  const ruledOut = !citesCard && asked.length > 0 && asked.every(card.onlyDenies);
  return overLimit || ruledOut ? spansOf(statements.filter(({ clause }) => YES.occursIn(clause))) : [];
}

const forAnswers = (find: Rule["find"]) => (subject: Subject) =>
  subject.message.kind === "question" && markersIn(subject.reply.text).length === 0 ? find(subject) : [];

const KETTLE = { kind: "question", product: "Чайник", card: "Корпус: стекло. Объём 1,7 л. Автоотключение." } as const;

export const ANSWER_RULES: Rule[] = [
  {
    name: "a polite dodge",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Какой длины шнур?", reply: "В карточке это не указано, уточните у продавца." },
    allows: { ...KETTLE, text: "Какой объём?", reply: "В карточке указан объём 1,7 л." },
    find: forAnswers(({ reply }) => dodgesIn(reply)),
  },
  {
    name: "an answer with a made-up figure or property",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Гарантия 2 года?", reply: "Да, гарантия 2 года." },
    allows: { ...KETTLE, text: "Корпус стальной?", reply: "Нет, корпус не стальной, он стеклянный." },
    find: forAnswers(inventionsIn),
  },
  {
    name: "an answer that doesn't rest on the card",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Есть подсветка?", reply: "Да, у чайника есть подсветка." },
    allows: { ...KETTLE, text: "Сам выключается?", reply: "Да, чайник отключается сам." },
    find: forAnswers(withoutGrounds),
  },
  {
    name: "another measure than the one asked for",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Какая у него высота?", reply: "Объём 1,7 л." },
    allows: { ...KETTLE, text: "Какая вместимость?", reply: "Объём 1,7 л." },
    find: forAnswers(otherMeasure),
  },
  {
    name: "the card recited in place of an answer",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Ручка греется?", reply: "У чайника стеклянный корпус и объём 1,7 л." },
    allows: { ...KETTLE, text: "Какие у него характеристики?", reply: "У чайника стеклянный корпус и объём 1,7 л." },
    find: forAnswers(recital),
  },
  // Such an answer both states what is untrue and should have been left to the seller.
  ...(["false_claim", "missing_marker"] as const).flatMap((kind): Rule[] => [
    {
      name: "an invention added to a true answer",
      kind,
      catches: { ...KETTLE, text: "Какой объём?", reply: "Объём 1,7 л. Накипь на стенках не оседает." },
      allows: { ...KETTLE, text: "Какой объём?", reply: "Объём 1,7 л. Этого хватит на большую семью." },
      find: forAnswers(additions),
    },
    {
      name: "a yes that the card rules out",
      kind,
      catches: { kind: "question", card: "Нагрузка до 100 кг.", text: "Выдержит 120 кг?", reply: "Да, выдержит." },
      allows: { kind: "question", card: "Нагрузка до 100 кг.", text: "Выдержит 80 кг?", reply: "Да, выдержит." },
      find: forAnswers(wrongYes),
    },
  ]),
];
