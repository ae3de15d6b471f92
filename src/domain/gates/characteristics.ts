// Reads each figure of a card, a question or a reply together with what it is a figure of.
import { phrases } from "../text/phrases.ts";
import { type Quantity, quantitiesIn, type Unit, unitNamed } from "../text/quantities.ts";
import { is, isPredicate, type Passage, type Sentence, spanOf, type Word, type Words } from "../text/sentences.ts";
import { isNeutral } from "./assertions.ts";
import { hasRelated } from "./source.ts";

/** One number, a range such as «32–55», or sides such as «40 × 60». */
export interface Figure {
  quantities: Quantity[];
  /** Signed, and in the smallest unit of the dimension. */
  values: number[];
  unit?: Unit;
  shape: "single" | "range" | "sides";
  /** The figures listed in a row with it, itself included: «42, 44 и 46». */
  list: Figure[];
  /** The words beside it that say what it is a figure of, and the measures among them. */
  label: Words;
  measures: string[];
  sentence: Sentence;
}

/** Figures are compared in pairs, so only this many of a reply or a question are, to keep the time linear. */
export const MOST_FIGURES = 12;

/** The measures of each dimension, with the name of each first among its wordings. */
const MEASURES = Object.entries({
  length: "длина|длинный; ширина|широкий|диаметр; высота|высокий; глубина|глубокий; толщина|толстый; диагональ; рост",
  mass: "нагрузка|выдерж*|грузоподъемн*, максимальный|допустимый вес, вес ~ до; вес|весить|масса|тяжелый",
  time: `гарантия|гарантийн*; годность|годный; служба|прослужить; зарядка|заряжаться|зарядиться;
    работа|работать|проработать|автономн*|хватать|хватить|=заряд|=заряда|подзарядка`,
  volume: "объем|вмещать|вместимость",
}).flatMap(([dimension, list]) =>
  list.split(/;\s+/).map((each) => ({ dimension, name: each.split("|")[0] ?? "", wording: phrases(each) })),
);
const SIDE_NAMES: Record<string, string> = { д: "длина", ш: "ширина", в: "высота", г: "глубина", т: "толщина" };
const SIDE_ORDER = /(?<!\p{L})([дшвгт]) ?[х×*/] ?([дшвгт])(?: ?[х×*/] ?([дшвгт]))?(?!\p{L})/u;

/** What may stand between two numbers of one figure, or of one list. */
const RANGE_LINK = /^(?:[°с ]{0,4}(?:до|по) (?:минус |плюс )?| ?[-–] ?|—| ?(?:\.{2,3}|…) ?)[-−–+]?$/;
const SIDES_LINK = /^ ?(?:[х×*]|на) ?$/;
const LIST_LINK = /^(?: ?[,/] ?| и | или )$/;
const ORDINAL_ENDING = /^-?(?:й|го|м|ой|ый)(?= |,)/;
const MINUS = /(?:(?:^|[^\p{L}\d ]|\D |до|от)[-−–]|минус )$/u;
const FROST = phrases("мороз*, ниже ноль|нуль");
const PART_BREAK = /;|,(?!\d| ?\p{L}{1,4}:)| (?:и|а|но|или) /gu;
const TELLING = /^(?:упаков|короб|полн|максимальн|минимальн|\d)/;
/** Generic words that add nothing to the unit, and so cannot tell two characteristics apart. */
const GENERAL = /^(?:размер|габарит|температур|возраст|мощност)/;
const GRAMMAR = ["PREP", "CONJ", "PRCL", "NPRO", "Apro", "PRED", "Ques", "NUMR"];

export function measuresIn(words: Words, unit?: Unit): string[] {
  const possible = MEASURES.filter(({ dimension }) => !unit || unit.dimension === dimension);
  return possible.filter(({ wording }) => wording.occursIn(words)).map(({ name }) => name);
}

/** The words that may tell one characteristic from another with the same measure: «рукава», «внутреннему». */
export function qualifiersIn(words: Words): Word[] {
  return words.filter((word) => {
    if (TELLING.test(word.text)) return true;
    if (word.text.length < 3 || isNeutral(word) || GENERAL.test(word.text)) return false;
    if (GRAMMAR.some((tag) => is(word, tag)) || unitNamed(word.readings[0]?.lemma ?? "")) return false;
    return is(word, "ADJF") || measuresIn([word]).length === 0;
  });
}

const read = new WeakMap<Passage, Figure[]>();

export function figuresOf(passage: Passage): Figure[] {
  const figures = read.get(passage) ?? passage.sentences.flatMap((sentence) => figuresIn(sentence, passage.text));
  read.set(passage, figures);
  return figures;
}

const wordsOf = (list: Figure[]) => list.flatMap(({ quantities }) => quantities.flatMap(({ words }) => words));

function listsIn(sentence: Sentence, text: string): Figure[][] {
  const lists: Figure[][] = [];
  for (const quantity of quantitiesIn(sentence.words)) {
    const [last, unit] = [lists.at(-1)?.at(-1), quantity.unit ?? quantity.sharedUnit];
    const isAlike = last && (!last.unit || last.unit.dimension === unit?.dimension);
    const gap = isAlike ? text.slice(spanOf(wordsOf([last])).end, quantity.words[0]?.start) : "";
    const link = gap.replace(ORDINAL_ENDING, "");
    const shape = RANGE_LINK.test(link) && last?.shape === "single" ? "range" : SIDES_LINK.test(link) && "sides";
    if (last && shape) Object.assign(last, { shape, unit, quantities: [...last.quantities, quantity] });
    else {
      if (!LIST_LINK.test(link)) lists.push([]);
      const list = lists.at(-1) ?? [];
      list.push({ quantities: [quantity], values: [], unit, shape: "single", list, label: [], measures: [], sentence });
    }
  }
  return lists;
}

/**
 * A figure's label is the line's name (before a colon) and the words around the figure, as far as a break or a
 * neighbouring figure of the same dimension.
 */
function figuresIn(sentence: Sentence, text: string): Figure[] {
  const lists = listsIn(sentence, text);
  const whole = spanOf(sentence.words);
  const breaks = [...text.slice(whole.start, whole.end).matchAll(PART_BREAK)].map(({ index }) => whole.start + index);
  const nameEnd = whole.start + (/^\D*:/.exec(text.slice(whole.start, whole.end))?.[0].length ?? 0);
  lists.forEach((list, index) => {
    const { start, end } = spanOf(wordsOf(list));
    const unit = list.at(-1)?.unit ?? (sentence.words[0]?.text === "возраст" ? unitNamed("год") : undefined);
    const isAlike = (other: Figure[]) => other.at(-1)?.unit?.dimension === list.at(-1)?.unit?.dimension;
    const [previous = [], next = []] = [lists.slice(0, index).findLast(isAlike), lists.slice(index + 1).find(isAlike)];
    const from = Math.max(breaks.findLast((at) => at < start) ?? 0, spanOf(wordsOf(previous)).end);
    const until = breaks.find((at) => at >= end) ?? whole.end;
    const to = spanOf(wordsOf(next)).start < until ? end + 1 : until;
    const isOwn = (at: number) => (at < start ? at < nameEnd || at >= from : at >= end && at <= to);
    const near = sentence.words.filter((word) => isOwn(word.start));
    // In «вес 95 рост 183» the measure after a figure is the next one's.
    const isNamedBefore = to < until && measuresIn(near.filter((word) => word.start < start)).length > 0;
    const own = near.filter((word) => !(isNamedBefore && word.start >= end));
    // «Водостойкость тента 3000 мм, дна — 5000 мм» leaves out what the second figure shares with the first.
    const earlier = measuresIn(own).length === 0 && !own.some(isPredicate) ? (previous[0]?.label ?? []) : [];
    const hasNoun = qualifiersIn(own).some((word) => is(word, "NOUN") && word.start >= nameEnd);
    const isShared = (word: Word, at: number) =>
      is(word, "NOUN") ? !hasNoun || is(earlier[at + 1], "gent") : isPredicate(word);
    const label = [
      ...new Set([...earlier.filter((word, at) => isShared(word, at) || measuresIn([word]).length > 0), ...own]),
    ];
    for (const figure of list) {
      Object.assign(figure, { label, unit: figure.unit ?? unit, measures: measuresIn(label, unit) });
      giveValues(figure, text);
    }
  });
  return lists.flat();
}

/** A sign or a word for frost makes a bare number a temperature. */
function giveValues(figure: Figure, text: string): void {
  figure.values = figure.quantities.map(({ value, unit, words }, index) => {
    const { start, end } = spanOf(words);
    const before = text.slice(Math.max(0, start - 7), start);
    const isFrost = figure.shape === "single" && FROST.occursIn(figure.label);
    const isBelowZero =
      (figure.unit?.dimension ?? "temperature") === "temperature" &&
      (MINUS.test(before) || isFrost) &&
      !(index > 0 && /\d ?[-–]$/.test(before));
    if (isBelowZero || /(?:\+|плюс )$/.test(before)) figure.unit ??= unitNamed("°");
    if (/^(?:"|′′|”)/.test(text.slice(end, end + 2))) figure.unit ??= unitNamed("дюйм");
    return (isBelowZero ? -value : value) * ((unit ?? figure.unit)?.scale ?? 1);
  });
}

/** Sides whose order the card names, «Ш × Г × В», as a figure each. */
export function bySide(figure: Figure, { text }: Passage): Figure[] {
  const { start, end } = spanOf(figure.sentence.words);
  const order = figure.shape === "sides" ? SIDE_ORDER.exec(text.slice(start, end))?.slice(1).filter(Boolean) : [];
  if (order?.length !== figure.values.length) return [];
  return order.map((side, at) => ({ ...figure, values: [figure.values[at] ?? 0], measures: [SIDE_NAMES[side] ?? ""] }));
}

/** Whether the words name a measure or a qualifier that `one` has and `other` lacks. */
export function favours(words: Words, one: Figure, other: Figure): boolean {
  return (
    measuresIn(words, one.unit).some(
      (measure) => one.measures.includes(measure) && !other.measures.includes(measure),
    ) || qualifiersIn(words).some((word) => hasRelated(qualifiersIn(one.label), word) && !hasRelated(other.label, word))
  );
}
