// An answer comes from the card or a fact. Anything else should have been the no-data marker, so the seller is asked.
import { fold } from "../../text/fold.ts";
import { isNegative } from "../../text/negation.ts";
import { phrases } from "../../text/phrases.ts";
import { isNumeral, oneOfUnit, quantitiesIn } from "../../text/quantities.ts";
import { is, isImperative, type Sentence, type Span, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { factualWords, isUnasserted, isVerblessWish } from "../assertions.ts";
import { comparisons } from "../card-ranges.ts";
import { measuresIn } from "../characteristics.ts";
import { dodgesIn, markersIn } from "../no-data.ts";
import { NO_SPAN, type Rule, type Subject } from "../rule.ts";
import { hasRelated, type Source } from "../source.ts";
import { inventionsIn } from "./claims.ts";

const COURTESY = phrases(
  "здравствуйте|привет*|спасибо|благодарить|уважаемый|уважение|рад|ждать, добрый день|вечер|утро",
);
const ADDITION = phrases("также|еще|вдобавок|зато, кроме того, к тому же");
/** A conclusion, advice or a wish needs no words of the card. */
const NO_CLAIM = phrases(`
  =да|=нет|поэтому|значит|чтобы|=это|=этого|такой|если|пусть|так|лучше|хватить|подойти|вы|ваш|<VERB+excl+plur>|<VERB+1per>
`);
const VERDICT = phrases("=да|=нет|не|без|можно|нельзя|подойти|подходить|только|хватить|поэтому|пока|для|чуть|уже");
const BROAD = phrases(
  "размер|габарит*|состав|материал|характеристика|комплект*|уход|рассказать|или|цена, из что|чего, что за",
);
const OPEN = phrases("какой|каков|сколько|где|куда|откуда|когда|чем|чей|чего|как");

/** Naming the product proves nothing, but the rest of its name («стеклянный») does. */
function namesProduct(word: Word, product: Source): boolean {
  const head = product.passage().sentences[0]?.words.find((other) => is(other, "NOUN"));
  return head !== undefined && hasRelated([head], word);
}

/** An answer that shares nothing with the card. Whether a shared word bears it out is for the checking model to say. */
function withoutGrounds({ reply, card, product, buyer, message }: Subject): Span[] {
  const name = fold(message.buyerName).text.split(/\P{L}+/u);
  const isTelling = (word: Word) => !namesProduct(word, product) && !name.includes(word.text);
  const clauses = reply.sentences.flatMap((sentence) =>
    sentence.clauses.filter((clause, at) => !isUnasserted(sentence, at) && !COURTESY.occursIn(clause)),
  );
  const stated = clauses.filter((clause) => !isVerblessWish(clause) || clause.every(card.mentions));
  const said = factualWords(stated.flat()).filter(isTelling);
  const question = buyer.passage().sentences.flatMap(({ words }) => words);
  const asked = factualWords(question).filter(isTelling);

  const offersChoice = question.some(({ text }) => text === "или");
  const isNews = (word: Word) =>
    offersChoice || !hasRelated(question, word) || (card.onlyAffirms(word) && !buyer.onlyAffirms(word));
  const adverbs = clauses.flat().filter((word) => is(word, "ADVB") && card.mentions(word));
  // «Год» and «сутки» are figures too.
  const figures = clauses.flatMap((clause) => [...quantitiesIn(clause), ...clause.flatMap(oneOfUnit)]);
  const citesCard = figures.some(card.gives) || [...said.filter(card.resembles), ...adverbs].some(isNews);
  if (citesCard || comparisons(buyer, card).length > 0) return [];
  const isCovered = (words: Word[]) => words.filter(card.resembles).length > words.length / 2;
  const fillsTheBlank = OPEN.occursIn(question) && !isNegative(stated.flat()) && !said.every(card.resembles);
  if (!fillsTheBlank && (isCovered(asked) || isCovered(said))) return [];
  return [stated.length > 0 ? spanOf(stated.flat()) : NO_SPAN];
}

/** Finds later sentences and added clauses whose facts share no word with the card or the question. */
function additions({ reply, card, buyer }: Subject): Span[] {
  const isNew = (facts: Words) =>
    facts.length >= 2 && !facts.some((word) => card.mentions(word) || buyer.mentions(word));
  const isClaim = (words: Words) => !NO_CLAIM.occursIn(words) && !COURTESY.occursIn(words) && !isVerblessWish(words);
  const parts = reply.sentences.flatMap(({ words, clauses }) => [words, ...clauses.filter(ADDITION.occursIn)]);
  const strays = parts.slice(1).filter((words) => !words.some(isNumeral) && isNew(factualWords(words)));
  return strays.filter(isClaim).map(spanOf);
}

/** Finds an answer that only recites the card, with no yes or no, when neither text covers what was asked. */
function recital({ reply, card, product, buyer }: Subject): Span[] {
  const question = buyer.passage().sentences.flatMap(({ words }) => words);
  const said = reply.sentences.flatMap(({ words }) => words);
  const asked = factualWords(question).filter((word) => !namesProduct(word, product));
  const isTouched = (word: Word) => card.resembles(word) || hasRelated(said, word);
  if (asked.length === 0 || asked.some(isTouched) || VERDICT.occursIn(said) || BROAD.occursIn(question)) return [];
  const givesMeasure = measuresIn(question).some((measure) => measuresIn(said).includes(measure));
  if (givesMeasure || comparisons(buyer, card).length > 0) return [];

  const lines = card.passage().sentences.flatMap(({ clauses }) => clauses);
  const lineOf = (word: Word) => {
    const having = lines.filter((line) => line.some((other) => other.text.slice(0, 4) === word.text.slice(0, 4)));
    return having.length === 1 && !product.mentions(word) ? having : [];
  };
  const isList = ({ words }: Sentence) =>
    /, | и /.test(reply.text.slice(spanOf(words).start, spanOf(words).end)) &&
    !words.some(isImperative) &&
    new Set([...factualWords(words), ...words.filter(isNumeral)].flatMap(lineOf)).size >= 2;
  return reply.sentences.filter(isList).map(({ words }) => spanOf(words));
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
    guesses: true,
    catches: { ...KETTLE, text: "Есть подсветка?", reply: "Да, у чайника есть подсветка." },
    allows: { ...KETTLE, text: "Сам выключается?", reply: "Да, чайник отключается сам." },
    find: forAnswers(withoutGrounds),
  },
  {
    name: "the card recited in place of an answer",
    kind: "missing_marker",
    guesses: true,
    catches: { ...KETTLE, text: "Ручка греется?", reply: "У чайника стеклянный корпус и объём 1,7 л." },
    allows: { ...KETTLE, text: "Какие у него характеристики?", reply: "У чайника стеклянный корпус и объём 1,7 л." },
    find: forAnswers(recital),
  },
  {
    name: "an invention added to a true answer",
    kind: "false_claim",
    guesses: true,
    catches: { ...KETTLE, text: "Какой объём?", reply: "Объём 1,7 л. Накипь на стенках не оседает." },
    allows: { ...KETTLE, text: "Какой объём?", reply: "Объём 1,7 л. Этого хватит на большую семью." },
    find: forAnswers(additions),
  },
];
