import { isNegative } from "../text/negation.ts";
import { phrases } from "../text/phrases.ts";
import { quantitiesIn } from "../text/quantities.ts";
import { is, isPredicate, type Span, spanOf, type Words } from "../text/sentences.ts";
import { type Comparison, comparisons } from "./card-ranges.ts";
import { figuresOf, qualifiersIn } from "./characteristics.ts";
import type { Subject } from "./rule.ts";
import { hasRelated } from "./source.ts";

const FITS = phrases(`
  подойти|подходить|пойти|годиться|можно|=можете|выдержать|потянуть|справиться|хватить|достаточно|поместиться|уместиться
    |влезть|налезть|войти|встать|сесть|впору|совместимый|поддерживаться|работать|заработать|подключиться|смело|комфортно
    |нормально|=берите|вписываться|укладываться|обогреть|прогреть|=тепло, в самый раз, входить в диапазон
`);
const FAILS = phrases(`
  =мал|=мала|=мало|=малы|=велик|=велика|=велико|=велики|маловат*|великоват*|рано|рановато|тесно|холодно|замерзнуть
    |сломаться|превышать|слишком|жать
`);
const IN_STOCK = phrases("=есть|наличие|бывать|выпускаться|представить|доступный");
const RESERVATION = phrases("но|однако|только|лишь|если|когда|вырост|позже|подождать|лучше|вряд|увы|жаль|другой");
const SIZING = phrases("маломер*|большемер*");

/** 1 when the words say that the thing will do, -1 when they say that it won't, and 0 when they say neither. */
function signOf(words: Words, isStock: boolean): number {
  const sign = FAILS.occursIn(words) ? -1 : Number(FITS.occursIn(words) || (isStock && IN_STOCK.occursIn(words)));
  const isDenied = words.some(({ text }) => ["не", "нет", "нельзя"].includes(text));
  if (words.some(({ text }) => text === "нельзя") || (isStock && isDenied && words.length > 1)) return -1;
  return isDenied ? -sign : sign;
}

/** Whether a «no» may rest on something besides the value and its limit, in which case it is not flagged. */
function hasOtherReason(compared: Comparison[], { reply, buyer, card, product }: Subject): boolean {
  const figures = compared.flatMap(({ wanted, limits }) => [wanted, ...limits.map(({ figure }) => figure)]);
  const known = figures.flatMap(({ sentence, label }, at) => (at === 0 ? label : sentence.words));
  const words = [reply, buyer.passage()].flatMap(({ sentences }) =>
    sentences.flatMap((each) => qualifiersIn(each.words)),
  );
  return (
    compared.length < figuresOf(buyer.passage()).length ||
    words.some((word) => card.mentions(word) && !product.mentions(word) && !hasRelated(known, word) && !FITS.has(word))
  );
}

export function wrongVerdicts(subject: Subject): Span[] {
  const { buyer, card, reply, message } = subject;
  const compared = message.kind === "question" ? comparisons(buyer, card) : [];
  if (compared.length === 0) return [];
  const isStock = compared.some(({ limits }) => limits.some(({ figure }) => figure.list.length > 1 || !figure.unit));
  const { sentences } = buyer.passage();
  const questions = sentences.filter(({ isQuestion }) => isQuestion);
  const asked = (questions.length > 0 ? questions : sentences).flatMap(({ words }) => words);
  // A bare yes or no is about the value if the question asks whether it will do, or asks about the value itself.
  const ending = (questions.at(-1) ?? sentences.at(-1))?.clauses.at(-1) ?? [];
  const holdsValue = quantitiesIn(ending).length > 0 && ending.every((word) => !isPredicate(word) || is(word, "futr"));
  const yes = FAILS.occursIn(asked)
    ? -1
    : Number(FITS.occursIn(asked) || holdsValue || (isStock && IN_STOCK.occursIn(asked)));
  const bare = questions.length > 1 ? 0 : yes;

  const clauses = reply.sentences.flatMap((sentence) => sentence.clauses);
  const signs = clauses.map((clause) => {
    if (clause[0]?.text === "да") return yes < 0 ? 0 : bare;
    if (clause.length === 1 && clause[0]?.text === "нет") return -bare;
    // «Подходит детям от 6 лет» states the limit and leaves the buyer to compare.
    const figures = quantitiesIn(clause);
    const sign = signOf(clause, isStock);
    return yes === 0 || (sign > 0 && figures.some((each) => !buyer.gives(each))) ? 0 : sign;
  });
  const words = clauses.flat();
  const isReserved = RESERVATION.occursIn(words) || /сожалени|увы/.test(reply.text);
  const isSure = bare > 0 && !isNegative(words) && /конечно|разумеется/.test(reply.text);
  const accepts = (signs.includes(1) || isSure) && !signs.includes(-1) && !isReserved;
  const refuses = signs.includes(-1) && !signs.includes(1);
  // If the product runs small or large, the card's size range cannot prove the answer wrong.
  const runsOff = words.some((word) => SIZING.has(word) && card.mentions(word));
  const isWrong = accepts
    ? compared.some(({ place }) => place === "outside")
    : refuses && compared.every(({ place }) => place === "inside") && !hasOtherReason(compared, subject);
  return isWrong && !runsOff ? clauses.filter((_, at) => isSure || signs[at] !== 0).map(spanOf) : [];
}
