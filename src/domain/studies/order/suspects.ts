// Checks what an answer states against the cards.
import { isNegative } from "../../text/negation.ts";
import { phrases, wordList } from "../../text/phrases.ts";
import { areComparable, magnitudeOf, type Quantity, sameQuantity } from "../../text/quantities.ts";
import { is } from "../../text/sentences.ts";
import { type CardFact, type CardFacts, holds } from "./card-facts.ts";
import type { Claim } from "./claims.ts";
import { OFFER_NOUN } from "./mentions.ts";

const SUSPICIONS = [
  "invented_figure",
  "other_offers_value",
  "unknown_field",
  "invented_property",
  "outside_knowledge",
] as const;
export type Suspicion = (typeof SUSPICIONS)[number];

const OUTSIDE = phrases(`
  отзыв|рейтинг|репутаци*|обзор|популярн*|зарекомендова*|славиться|бестселлер|форум|интернет|http|https|www
  известный|проверенн*|надежный|именитый ~ бренд|марка|производитель|фирма, бренд|марка|производитель ~ известный
  оценка покупатель|пользователь, =как =известно|=правило, по ~ опыт, обычно|общеизвестн*, сайт производитель, независимый тест
  покупатель|пользователь|владелец|эксперт ~ хвалить|отмечать|жаловаться|советовать|=довольны
  review|reviews|rating|ratings|reputation|reputable|popular, well known
`);
const DISCLAIMER = phrases(
  "без отзыв|рейтинг|учет|репутация, не учитывать|учесть|использовать|опираться|рассматривать|смотреть",
);
/** These speak of a field and give it no value. */
const WEIGHING = phrases(
  "важн*|нужный|=нужен|если|ли|критери*|приоритет*|требова*|проверить|узнать|сравнить|сравнивать",
);
const HAVING = wordList("=есть иметь иметься оснастить оснащен* оборудован* поддерживать снабжен*");
const NO_PROPERTY = wordList(`
  преимущество недостаток смысл значение риск разница отличие плюс минус выбор данные информация сведение запас
  характеристика параметр соотношение баланс сочетание возможность основание причина все показатель
`);
const ROUGHLY = wordList("около примерно почти порядка приблизительно менее более меньше больше до");
const ROUNDING = 0.1;
const COUNTED = wordList("характеристика параметр критерий поле причина");

const isNear = (figure: number, exact: number, slack: number) => Math.abs(figure - exact) <= slack + 1e-6;

/** «На 500 ₽ дешевле», «на 20% мощнее» and «в 2 раза дольше» follow from two figures of one kind. */
function isWorkedOut(figure: Quantity, { words }: Claim, { facts, given }: CardFacts): boolean {
  if (!words.some((word) => is(word, "COMP") || /^(?:на|раза?|разниц.|эконом.*|запас.*)$/.test(word.text)))
    return false;
  const isRatio = words.some(({ text }) => /^раза?$/.test(text));
  return facts.some(({ field, quantities }) => {
    const peers = facts.filter((fact) => fact.field === field).flatMap((fact) => fact.quantities);
    return quantities.some((one) =>
      [...peers, ...given.filter((other) => areComparable(one, other))].some((other) => {
        const [a, b] = [magnitudeOf(one), magnitudeOf(other)];
        const gap = Math.abs(a - b);
        if (figure.unit?.dimension === "share" && isNear(figure.value, (100 * gap) / b, 1)) return true;
        if (!figure.unit) return isRatio ? isNear(figure.value, a / b, 0.1) : isNear(figure.value, gap, 0);
        return (!one.unit || areComparable(figure, one)) && isNear(magnitudeOf(figure), gap, 0);
      }),
    );
  });
}

function checkFigure(figure: Quantity, claim: Claim, cards: CardFacts): Suspicion | undefined {
  const { words, about } = claim;
  const [first] = figure.words;
  if (!first) return undefined;
  const at = words.indexOf(first);
  const next = words[at + figure.words.length];
  const countsInPassing = !/^\d/.test(first.text) || OFFER_NOUN.has(next) || COUNTED.has(next);
  if (next?.text === "тыс") {
    return checkFigure(
      { ...figure, value: Math.round(figure.value * 1000), words: [...figure.words, next] },
      claim,
      cards,
    );
  }
  const isInCode = words[at - 1]?.end === first.start && next?.start === first.end;
  if (!figure.unit && (countsInPassing || isInCode)) return undefined;

  const slack = ROUGHLY.has(words[at - 1]) ? magnitudeOf(figure) * ROUNDING : 0;
  const agrees = (other: Quantity) =>
    sameQuantity(figure, other) ||
    (areComparable(figure, other) && isNear(magnitudeOf(figure), magnitudeOf(other), slack));
  const owners = cards.facts.filter(({ quantities }) => quantities.some(agrees));
  if (owners.some(({ offer }) => about.includes(offer)) || cards.given.some(agrees)) return undefined;
  if (isWorkedOut(figure, claim, cards)) return undefined;
  return owners.length > 0 ? "other_offers_value" : "invented_figure";
}

/** Whether the clause gives this value, in words or in figures. */
export function states({ words, quantities }: Claim, fact: CardFact): boolean {
  const inWords = fact.roots.length > 0 && fact.roots.every((root) => holds(words, root));
  return (
    inWords ||
    quantities.some((one) => one.unit && fact.quantities.some((other) => other.unit && sameQuantity(one, other)))
  );
}

export function suspicionOf(claim: Claim, cards: CardFacts): Suspicion | undefined {
  const { words, about, fields, quantities, isLacking } = claim;
  const own = cards.facts.filter(({ offer }) => about.includes(offer));
  const asserts = !isLacking && !WEIGHING.occursIn(words);

  const appeals = OUTSIDE.find(words).some((match) => !match.every(cards.isOnCards));
  if (appeals && !isLacking && !DISCLAIMER.occursIn(words)) return "outside_knowledge";
  const isUnknown = (field: string) => !own.some((fact) => fact.field === field);
  if (asserts && fields.some(isUnknown)) return "unknown_field";

  const misquoted = quantities.map((figure) => checkFigure(figure, claim, cards)).find(Boolean);
  if (misquoted || !asserts || isNegative(words)) return misquoted;

  const isBorrowed = (fact: CardFact) =>
    fact.field !== null &&
    fact.roots.some((root) => !own.some(({ roots }) => roots.includes(root))) &&
    !own.some((mine) => mine.field === fact.field && mine.roots.some((root) => holds(words, root))) &&
    states(claim, fact);
  if (cards.facts.some(isBorrowed)) return "other_offers_value";

  const having = words.findIndex((word) => HAVING.has(word));
  const things = having < 0 || fields.length > 0 ? [] : words.slice(having + 1).filter((word) => is(word, "NOUN"));
  const isGrounded = things.some((word) => cards.isOnCards(word) || NO_PROPERTY.has(word) || OFFER_NOUN.has(word));
  return things.length > 0 && !isGrounded && quantities.length === 0 ? "invented_property" : undefined;
}
