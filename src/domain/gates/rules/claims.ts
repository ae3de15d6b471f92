// Every figure and property must come from the card or a fact. The review grounds only a retelling of itself.
import { denies, isNegative } from "../../text/negation.ts";
import { type Phrases, phrases } from "../../text/phrases.ts";
import { quantitiesIn } from "../../text/quantities.ts";
import { clausesAround, is, type Sentence, type Span, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { factualWords, isNeutral, isRetelling, isUnasserted } from "../assertions.ts";
import { isUngroundedDescription } from "../descriptions.ts";
import { BUYERS_EXPERIENCE, isUngroundedFigure } from "../figures.ts";
import { type Property, propertiesIn } from "../properties.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import type { Source } from "../source.ts";
import { REACTION, SUPPORT } from "../vocabulary.ts";
import { INVENTED_CAUSE } from "./causes.ts";

/** How a source speaks of a property: with `true` for each affirmation and `false` for each denial. */
function stancesOn(property: Phrases, source: Source): boolean[] {
  return source
    .passage()
    .sentences.flatMap((sentence) => property.find(sentence.words).map((match) => !denies(sentence, match)));
}

/** The words of a property, used for something else. */
const OTHER_SENSES = phrases(`
  на всякий случай, безопаснее, по россия, на природа, гарантия & дать|давать & не, безопасный & поездка|дорога|путь|игра
  <COMP> любой|всякий|весь, лучший ~ сертификат|гарантия
  оригинальный & подарок|идея|решение|применение|способ|упаковка
`);

const EXCEPTION = phrases("исключение");
/** «Мойте руками, а не в посудомойке» promises nothing. */
const ADVICE_AGAINST = phrases("а не, лучше не, не стоить|советовать|рекомендовать");

function isUngroundedProperty(property: Property, match: Words, sentence: Sentence, subject: Subject): boolean {
  const { card, buyer, message } = subject;
  const index = match[0]?.clause ?? 0;
  const affirmed = !denies(sentence, match);
  const stated = stancesOn(property.wording, card);
  const stances = stated.length > 0 ? stated : stancesOn(property.grounds, card);
  const isException = EXCEPTION.occursIn(sentence.words);
  if (stances.length > 0) return affirmed && !isException && !stances.includes(true) && !isRetelling(sentence, index);
  if (isUnasserted(sentence, index) || OTHER_SENSES.occursIn(clausesAround(match, sentence))) return false;

  if (!affirmed && ADVICE_AGAINST.occursIn(clausesAround(match, sentence))) return false;

  const raised = stancesOn(property.wording, buyer).length > 0;
  // «Нет, он не стальной: корпус из стекла» denies what was asked; the rules for answers check its grounds.
  if (message.kind === "question") return affirmed || !(raised || match.some(buyer.mentions));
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
    property.wording.find(sentence.words).filter((match) => isUngroundedProperty(property, match, sentence, subject)),
  ),
);

const AFFIRMATION = phrases(
  "=есть|иметься|входить|прилагаться|идти|можно|подходить|подойти|поддерживать|предусмотреть|оснастить",
);
const QUALIFIED = phrases("отдельно|только|вручную|лишь|другой");

const ABSENCE = phrases(`
  нет|нету|нельзя|отсутствовать, не входить|предусмотреть|прилагаться|поддерживать|поддерживаться|подходить|иметь
`);
const OTHER_CASE = phrases("для|на|при|с|без|от|кроме|больше|второй|запасной|сменный");

const contradictions = eachSentence((sentence, { card, product }) =>
  sentence.clauses.filter((clause, index) => {
    const affirms = AFFIRMATION.occursIn(clause) && !isNegative(clause);
    const rulesOut = ABSENCE.occursIn(clause) && !OTHER_CASE.occursIn(clause) && quantitiesIn(clause).length === 0;
    if (!(affirms || rulesOut) || QUALIFIED.occursIn(clause)) return false;
    if (isUnasserted(sentence, index) || isRetelling(sentence, index)) return false;
    const facts = factualWords(clause).filter((word) => !product.mentions(word) && !ABSENCE.has(word));
    return facts.length > 0 && facts.every(affirms ? card.onlyDenies : card.onlyAffirms);
  }),
);

/** «Несъёмный» where the card says «съёмный», or the other way round. */
const flippedAdjectives = eachSentence((sentence, { card }) => {
  const lemmaOf = (word: Word) => word.readings[0]?.lemma ?? "";
  const cardHas = (lemma: string) =>
    card.passage().sentences.some(({ words }) => !isNegative(words) && words.some((word) => lemmaOf(word) === lemma));
  const isFlipped = (word: Word) => {
    const lemma = lemmaOf(word);
    if (!is(word, "ADJF") || isNeutral(word) || cardHas(lemma)) return false;
    return cardHas(lemma.startsWith("не") ? lemma.slice(2) : `не${lemma}`);
  };
  return sentence.clauses.filter(
    (clause, index) =>
      clause.some(isFlipped) && !isNegative(clause) && !isUnasserted(sentence, index) && !isRetelling(sentence, index),
  );
});

/** The particular figures and properties that a reply makes up. */
export function inventionsIn(subject: Subject): Span[] {
  return [...figures(subject), ...properties(subject), ...contradictions(subject)];
}

const TESTING = "провер*|тестир*|протестир*|испыт*|контроль|осматрива*|осмотр|отбраков*";
const QUALITY_CONTROL = phrases(`
  ${TESTING} & каждый|весь|строгий|тщательн*|многоступенчат*|двойной|вручную|проходить|=прошел|=прошла|=прошли
  ${TESTING} & перед отправка|отгрузка|продажа|упаковка
`);
const SEEMINGLY = phrases("похоже|видимо|значит|кажется");
const THE_BUYER = phrases("=вы");
const qualityControl = (kind: Rule["kind"]) =>
  phraseRule({
    name: "quality control that the card doesn't mention",
    kind,
    catches: "Каждое изделие проходит контроль перед отправкой.",
    allows: "Советуем тщательно проверять заказ при получении.",
    says: QUALITY_CONTROL,
    unless: phrases(
      `<VERB+excl+plur>|=будет|=будут|вы|ваш|время|получение|советовать|рекомендовать|можно|заявка|${SUPPORT}`,
    ),
    when: (match, sentence, { card }) =>
      !is(match[0], "futr") &&
      !SEEMINGLY.occursIn(sentence.words) &&
      !(is(match[0], "VERB", "past") && THE_BUYER.occursIn(sentence.words)) &&
      !isUnasserted(sentence, match[0]?.clause ?? 0) &&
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
    name: "an adjective of the card turned into its opposite",
    kind: "false_claim",
    catches: { card: "Чехол съёмный.", reply: "Чехол несъёмный." },
    allows: { card: "Чехол несъёмный.", reply: "Чехол не съёмный." },
    find: flippedAdjectives,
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
  INVENTED_CAUSE,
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
