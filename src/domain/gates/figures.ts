// Decides whether a figure in a reply is the card's, the buyer's own, or made up.
import { isNegative } from "../text/negation.ts";
import { type Phrases, phrases } from "../text/phrases.ts";
import { areComparable, magnitudeOf, type Quantity } from "../text/quantities.ts";
import { clausesAround, is, isImperative, type Sentence, type Words } from "../text/sentences.ts";
import { isRetelling } from "./assertions.ts";
import { comparisons } from "./card-ranges.ts";
import { figuresOf, MOST_FIGURES } from "./characteristics.ts";
import { DESCRIPTION } from "./descriptions.ts";
import type { Subject } from "./rule.ts";
import { GOODS, REACTION, WISH, withGoverning } from "./vocabulary.ts";

/** Figures that say nothing about the product. */
const INCIDENTAL_FIGURES = phrases(`
  #|<NUMR>|один ~ звезд*|балл|пятерк*, оценка #|<NUMR>, спасибо|благодарить за ~ 5|4, на все #|сто
  #|<NUMR> из 5|пять|10, # март|февраль|май|январь|сентябрь
  # мая|апрель|июнь|июль|август|октябрь|ноябрь|декабрь, 24 7
  обещанн* три, семь раз|бед|пятница, два сапог|заяц, в два счет, сто лет в обед, на седьмой небо, тридевять
  новый|наступающий|наступать ~ #, арт|артикул ~ #, тысяча спасибо|благодарность|раз, сто раз, #|сто %|процент & согласный|правый
`);
/** Counting what the card lists, or what to order, adds nothing to the card: «всего два ингредиента». */
const LISTED_THINGS = phrases(
  "<NUMR> ~ ингредиент|компонент|составляющая|вариант|способ|вещь|пункт|материал|волокно|продукт, всего <NUMR>, заказать|взять|брать|купить|добавить|оформить ~ <NUMR>",
);
const SIZING = phrases("маломер*|большемер*, размер больше|меньше");
const PAIRS = phrases("#|<NUMR> пара|=пар|лист");
const TEMPERATURE_SIGN = phrases("минус|плюс");
/** The most figures tried as operands. With more, almost any figure can be derived from some pair. */
const MOST_OPERANDS = 3;
export const BUYERS_EXPERIENCE = phrases(
  "вы|ваш, <VERB+past+indc>, =это ~ долго|мало|много|слишком|неприятно|недопустим*|результат|срок|не",
);
const YOURS = phrases("ваш");
const SELLERS_WORD = phrases("гарантия|гарантир*|рассчитать|всегда|обычно|составлять");
const THEREFORE = phrases("поэтому|значит|итого|хватить|получиться|получаться|выходить, в сумма, то есть, так что");
const HOW_TO = phrases("возврат|заявка|шаг|инструкция|так");
const ABOUT_THE_MODEL = phrases(`${GOODS}|наш|штатный|норма|стандарт*|показатель|ресурс|характеристика`);

/** An answer may set the buyer's figure against the card's, or work out a third from the two. */
function followsFromFigures(quantity: Quantity, clause: Words, { reply, card, buyer }: Subject): boolean {
  const cited = figuresOf(reply)
    .slice(0, MOST_FIGURES)
    .flatMap(({ quantities }) => quantities.filter(card.gives));
  const cardHas = (list: Phrases) => card.passage().sentences.some(({ words }) => list.occursIn(words));
  if (buyer.gives(quantity)) {
    const isCompared = cited.some((other) => !quantity.unit || areComparable(other, quantity));
    return isCompared || isNegative(clause) || comparisons(buyer, card).length > 0;
  }
  if (!quantity.unit) {
    if (THEREFORE.occursIn(clause) || LISTED_THINGS.occursIn(clause)) return true;
    // A card counts in pairs or sheets, and an answer singly or in pages.
    if (card.gives({ ...quantity, value: quantity.value / 2 }) && cardHas(PAIRS)) return true;
    // «Ношу 38» is answered with «берите 39-й» when the card says how the sizes run.
    if (buyer.quantities().some(({ value }) => Math.abs(value - quantity.value) <= 2) && cardHas(SIZING)) return true;
  }
  const operands = [...cited, ...buyer.quantities()].slice(0, MOST_OPERANDS).map(magnitudeOf);
  const results = operands.flatMap((a, index) =>
    operands.slice(0, index).flatMap((b) => [a + b, Math.abs(a - b), a * b, a / b, b / a]),
  );
  return cited.length > 0 && results.some((result) => result === magnitudeOf(quantity) || result === quantity.value);
}

/** The numbers of steps: «1. Откройте заказ», «2) выберите товар». */
function isListNumber({ unit, value, words: [first] }: Quantity, { words, clauses }: Sentence): boolean {
  if (!first || unit || value > 9 || !/^\d$/.test(first.text)) return false;
  const standsAlone = clauses[first.clause]?.length === 1;
  const next = words[words.indexOf(first) + 1];
  return isImperative(next) || (standsAlone && (words.length === 1 || HOW_TO.occursIn(words)));
}

export function isUngroundedFigure(quantity: Quantity, sentence: Sentence, subject: Subject): boolean {
  const { card, buyer, message } = subject;
  const [first] = quantity.words;
  if (!first || card.gives(quantity) || /^\d{6,}$/.test(first.text)) return false;
  const isTemperature = TEMPERATURE_SIGN.has(sentence.words[sentence.words.indexOf(first) - 1]);
  const speaksOfModel =
    DESCRIPTION.occursIn(sentence.clauses[first.clause] ?? []) ||
    (buyer.gives(quantity) && !is(first, "Anum") && ABOUT_THE_MODEL.occursIn(sentence.words));
  const isSpelt = !/^\d/.test(first.text);
  // Thanks may use a figure playfully («после пяти лет»). The checking model can tell that from a claim.
  const isPlay = isSpelt && message.rating === 5 && (quantity.value === 1 || buyer.gives(quantity));
  if (isPlay && !speaksOfModel && !SELLERS_WORD.occursIn(sentence.words)) return false;
  // «одна деталь» and «две причины» count things in passing; in digits a count is meant as a fact.
  if (
    !quantity.unit &&
    !isTemperature &&
    isSpelt &&
    (quantity.value === 1 || !(message.kind === "question" || speaksOfModel))
  ) {
    return false;
  }
  if (INCIDENTAL_FIGURES.find(sentence.words).some((match) => match.includes(first))) return false;

  const clause = clausesAround(quantity.words, sentence);
  if (message.kind === "review" && isListNumber(quantity, sentence)) return false;
  if (WISH.occursIn(withGoverning(sentence, first.clause)) && !SELLERS_WORD.occursIn(clause)) return false;
  if (message.kind === "question") return !followsFromFigures(quantity, clause, subject);
  if (YOURS.has(sentence.words[sentence.words.indexOf(first) - 1]) && buyer.gives(quantity)) return false;
  if (SELLERS_WORD.occursIn(clause)) return true;
  const retold = isRetelling(sentence, first.clause);
  if (!buyer.gives(quantity)) return !(retold && !quantity.unit && quantity.value === message.rating);
  const statesNothing =
    !ABOUT_THE_MODEL.occursIn(sentence.words) &&
    !clause.some(
      (word) => is(word, "VERB", "3per") || is(word, "ADJS") || is(word, "PRTS") || subject.product.mentions(word),
    );
  return !retold && !statesNothing && !BUYERS_EXPERIENCE.occursIn(sentence.words) && !REACTION.occursIn(sentence.words);
}
