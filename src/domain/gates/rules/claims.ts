// Every figure and property must come from the card or a fact. The review grounds only a retelling of itself.
import { denies } from "../../text/negation.ts";
import { type Phrases, phrases } from "../../text/phrases.ts";
import { quantitiesIn } from "../../text/quantities.ts";
import { clausesAround, is, type Sentence, type Span, spanOf, type Words } from "../../text/sentences.ts";
import { isRetelling, isUnasserted } from "../assertions.ts";
import { borrowedFigures } from "../borrowed-figures.ts";
import { isUngroundedDescription } from "../descriptions.ts";
import { BUYERS_EXPERIENCE, isUngroundedFigure } from "../figures.ts";
import { type Property, propertiesIn } from "../properties.ts";
import type { Rule, Subject } from "../rule.ts";
import type { Source } from "../source.ts";
import { REACTION } from "../vocabulary.ts";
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

/** The particular figures and properties that a reply makes up. */
export function inventionsIn(subject: Subject): Span[] {
  return [...figures(subject), ...properties(subject), ...borrowedFigures(subject, "false_claim")];
}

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
    name: "a description in words that the card doesn't have",
    kind: "false_claim",
    catches: "Ткань не выгорает на солнце.",
    allows: { text: "За лето не выгорела.", reply: "Рады, что ткань не выгорает." },
    find: eachSentence((sentence, subject) =>
      sentence.clauses.filter((clause) => isUngroundedDescription(clause, sentence, subject)),
    ),
  },
  INVENTED_CAUSE,
];
