// Every figure and property must come from the card or a fact. The review grounds only a retelling of itself.
import { denies, isNegative } from "../../text/negation.ts";
import { type Phrases, phrases } from "../../text/phrases.ts";
import { type Quantity, quantitiesIn } from "../../text/quantities.ts";
import { is, type Sentence, type Span, spanOf, type Words } from "../../text/sentences.ts";
import { factualWords, isRetelling, isUnasserted } from "../assertions.ts";
import { isDescription, isTimeless, isUngroundedDescription, PRODUCT_PART } from "../descriptions.ts";
import { propertiesIn } from "../properties.ts";
import { clausesAround, phraseRule, type Rule, type Subject } from "../rule.ts";
import type { Source } from "../source.ts";
import { REACTION, SUPPORT } from "../vocabulary.ts";

/** Figures that say nothing about the product. */
const INCIDENTAL_FIGURES = phrases(`
  #|<NUMR>|один ~ звезд*|балл|пятерк*, оценка #|<NUMR>, спасибо|благодарить за ~ 5|4, на все #|сто
  #|<NUMR> из 5|пять|10, # март|февраль|май|январь|сентябрь
  новый|наступающий ~ #, арт|артикул ~ #, тысяча спасибо|благодарность|раз, сто раз, #|сто %|процент & согласный|правый
`);
const TEMPERATURE_SIGN = phrases("минус|плюс");
const ARTICLE_NUMBER = /^\d{6,}$/;
const BUYERS_EXPERIENCE = phrases(
  "вы|ваш, <VERB+past>, это ~ долго|мало|много|слишком|неприятно|недопустим*|результат|срок|не",
);
const SELLERS_WORD = phrases("гарантия|гарантир*|рассчитать|всегда|обычно|составлять");

function isUngroundedFigure(quantity: Quantity, sentence: Sentence, subject: Subject): boolean {
  const { card, buyer, message } = subject;
  const [first] = quantity.words;
  if (!first || card.gives(quantity) || ARTICLE_NUMBER.test(first.text)) return false;
  const isTemperature = TEMPERATURE_SIGN.has(sentence.words[sentence.words.indexOf(first) - 1]);
  // «одна деталь» and «две причины» count things in passing; in digits a count is meant as a fact.
  if (
    !quantity.unit &&
    !isTemperature &&
    !/^\d/.test(first.text) &&
    (quantity.value === 1 || !(message.kind === "question" || isDescription(sentence, first.clause)))
  ) {
    return false;
  }
  if (INCIDENTAL_FIGURES.find(sentence.words).some((match) => match.includes(first))) return false;

  const clause = clausesAround(quantity.words, sentence);
  if (message.kind === "question") return !(buyer.gives(quantity) && (isNegative(clause) || card.covers(quantity)));
  if (SELLERS_WORD.occursIn(clause)) return true;
  const retold = isRetelling(sentence, first.clause);
  if (!buyer.gives(quantity)) return !(retold && !quantity.unit && quantity.value === message.rating);
  const statesNothing = !clause.some(
    (word) => isTimeless(word) || PRODUCT_PART.has(word) || subject.product.mentions(word),
  );
  return !retold && !statesNothing && !BUYERS_EXPERIENCE.occursIn(sentence.words) && !REACTION.occursIn(sentence.words);
}

/** How a source speaks of a property: with `true` for each affirmation and `false` for each denial. */
function stancesOn(property: Phrases, source: Source): boolean[] {
  return source
    .passage()
    .sentences.flatMap((sentence) => property.find(sentence.words).map((match) => !denies(sentence, match)));
}

const SAFETY_CONCERN = phrases("безопасность & ваш|важный|главный|ради|цель|превыше, на всякий случай, безопаснее");

function isUngroundedProperty(property: Phrases, match: Words, sentence: Sentence, subject: Subject): boolean {
  const { card, buyer, message } = subject;
  const index = match[0]?.clause ?? 0;
  const affirmed = !denies(sentence, match);
  const stances = stancesOn(property, card);
  if (stances.length > 0) return affirmed && !stances.includes(true) && !isRetelling(sentence, index);
  if (isUnasserted(sentence, index) || SAFETY_CONCERN.occursIn(clausesAround(match, sentence))) return false;

  const raised = stancesOn(property, buyer).length > 0;
  // «Нет, он не стальной: корпус из стекла» denies what was asked; the rules for answers check its grounds.
  if (message.kind === "question") return affirmed || !raised;
  if (raised && REACTION.occursIn(sentence.words) && BUYERS_EXPERIENCE.occursIn(clausesAround(match, sentence)))
    return false;
  // «Не вызвал аллергии» is the buyer's own story, however the review worded it.
  return !(
    isRetelling(sentence, index) &&
    (raised || match.some(buyer.mentions) || match.some((word) => is(word, "VERB", "past")))
  );
}

function eachSentence(find: (sentence: Sentence, subject: Subject) => Words[]): (subject: Subject) => Span[] {
  return (subject) =>
    subject.reply.sentences.flatMap((sentence) =>
      find(sentence, subject).map((match) => spanOf(clausesAround(match, sentence))),
    );
}

const figures = eachSentence((sentence, subject) =>
  quantitiesIn(sentence.words)
    .filter((quantity) => isUngroundedFigure(quantity, sentence, subject))
    .map(({ words }) => words),
);

const properties = eachSentence((sentence, subject) =>
  propertiesIn(sentence.words).flatMap((property) =>
    property.find(sentence.words).filter((match) => isUngroundedProperty(property, match, sentence, subject)),
  ),
);

const AFFIRMATION = phrases(
  "=есть|иметься|входить|прилагаться|идти|можно|подходить|подойти|поддерживать|предусмотреть|оснастить",
);
const QUALIFIED = phrases("отдельно|только|вручную|лишь|другой");

const contradictions = eachSentence((sentence, { card, product }) =>
  sentence.clauses.filter((clause, index) => {
    if (!AFFIRMATION.occursIn(clause) || isNegative(clause) || QUALIFIED.occursIn(clause)) return false;
    if (isUnasserted(sentence, index) || isRetelling(sentence, index)) return false;
    const facts = factualWords(clause).filter((word) => !product.mentions(word));
    return facts.length > 0 && facts.every(card.onlyDenies);
  }),
);

/** The particular figures and properties that a reply makes up. */
export function inventionsIn(subject: Subject): Span[] {
  return [...figures(subject), ...properties(subject), ...contradictions(subject)];
}

const TESTING = "провер*|тестир*|протестир*|испыт*|контроль|осматрива*|осмотр|отбраков*";
const QUALITY_CONTROL = phrases(`
  ${TESTING} & каждый|весь|строгий|тщательн*|многоступенчат*|двойной|вручную|проходить|=прошел|=прошла|=прошли
  ${TESTING} & перед отправка|отгрузка|продажа|упаковка
`);
const qualityControl = (kind: Rule["kind"]) =>
  phraseRule({
    name: "quality control that the card doesn't mention",
    kind,
    catches: "Каждое изделие проходит контроль перед отправкой.",
    allows: "Советуем тщательно проверять заказ при получении.",
    says: QUALITY_CONTROL,
    unless: phrases(`<VERB+excl+plur>|=будет|=будут|вы|получение|советовать|рекомендовать|можно|заявка|${SUPPORT}`),
    when: (match, sentence, { card }) =>
      !is(match[0], "futr") &&
      !isRetelling(sentence, match[0]?.clause ?? 0) &&
      !match.every((word) => card.mentions(word)),
  });

export const CLAIM_RULES: Rule[] = [
  {
    name: "a figure that the card doesn't give",
    kind: "false_claim",
    catches: { text: "Заряда хватило на 10 часов.", reply: "Аккумулятор рассчитан на 10 часов." },
    allows: { text: "Заряда хватило на 10 часов.", reply: "Рады, что заряда вам хватило на 10 часов." },
    find: figures,
  },
  {
    name: "a property that the card doesn't give, or denies",
    kind: "false_claim",
    catches: { card: "Нельзя мыть в посудомоечной машине.", reply: "Форму можно мыть в посудомойке." },
    allows: { card: "Состав: хлопок.", reply: "Спасибо! Футболка хлопковая." },
    find: properties,
  },
  {
    name: "the opposite of what the card says",
    kind: "false_claim",
    catches: { card: "Батарейки в комплект не входят.", reply: "Батарейки входят в комплект." },
    allows: { card: "Батарейки в комплект не входят.", reply: "Батарейки нужно купить отдельно." },
    find: contradictions,
  },
  {
    name: "a description in words that the card doesn't have",
    kind: "false_claim",
    catches: "Ткань не выгорает на солнце.",
    allows: { text: "За лето не выгорела.", reply: "Рады, что ткань не выгорает." },
    find: eachSentence((sentence, subject) =>
      subject.message.kind === "review"
        ? sentence.clauses.filter((clause) => isUngroundedDescription(clause, sentence, subject))
        : [],
    ),
  },
  phraseRule({
    name: "a boast or an excuse that nobody has confirmed",
    kind: "false_claim",
    catches: "Это единичный случай.",
    allows: "Это обидный случай.",
    says: phrases(`
      единичный случай|брак, хит продажа, лидер продажа|рынок, бестселлер*, самый продаваемый|популярный
      не иметь аналог
      =лучший|=лучшая|=лучшие|=лучшее|самый & на рынок, победитель|лауреат, никто & не жаловаться
      жалоба & не быть|поступать
      тысяча|миллион|сотня|большинство ~ покупатель|клиент, полностью|точно соответствовать & стандарт|норма|требование
      запах & выветриться|исчезнуть|уйти|пропасть, =разносится|=разносятся|=растянется|=расправится|=разгладится
    `),
    when: (match, sentence, { card }) => {
      const index = match[0]?.clause ?? 0;
      return !isUnasserted(sentence, index) && !isRetelling(sentence, index) && !match.every(card.mentions);
    },
  }),
  // Such a sentence both describes the product and reports the seller's work.
  qualityControl("false_claim"),
  qualityControl("invented_action"),
];
