import { wordList } from "./phrases.ts";
import { is, spanOf, type Word, type Words } from "./sentences.ts";

/** A figure, in digits or words, with its unit when it has one. */
export interface Quantity {
  value: number;
  unit?: Unit;
  /** When it has no unit of its own, that of its series or its line: «40×60 см», «Длина, см: 62». */
  sharedUnit?: Unit;
  /** What is measured, when the words just before say so: a height doesn't ground a diameter. */
  measure?: string;
  words: Words;
}

export interface Unit {
  names: string[];
  dimension: string;
  /** Its size in the dimension's smallest unit. */
  scale: number;
}

/** Dimension, then the size and names of each unit. */
const UNIT_NAMES: Record<string, [number, string][]> = {
  time: [
    [1, "секунда сек"],
    [60, "минута мин"],
    [3600, "час часы ч"],
    [86_400, "день дн сутки"],
    [604_800, "неделя"],
    [2_592_000, "месяц мес"],
    [31_104_000, "год лет годик"],
  ],
  length: [
    [1, "мм миллиметр"],
    [10, "см сантиметр"],
    [25.4, "дюйм"],
    [1000, "м метр"],
    [1_000_000, "км километр"],
  ],
  mass: [
    [1, "г гр грамм"],
    [1000, "кг килограмм кило"],
    [100_000, "центнер"],
    [1_000_000, "тонна"],
  ],
  volume: [
    [1, "мл миллилитр"],
    [1000, "л литр"],
  ],
  power: [
    [1, "вт ватт w"],
    [1000, "квт киловатт"],
  ],
  area: [[1, "кв квадрат квадратный"]],
  memory: [
    [1, "гб gb гигабайт гиг"],
    [1024, "тб tb терабайт"],
  ],
  charge: [[1, "мач ма mah"]],
  voltage: [[1, "вольт v"]],
  share: [[1, "% процент"]],
  temperature: [[1, "° градус"]],
  money: [[1, "₽ руб рубль"]],
  repeats: [[1, "стирка цикл"]],
};

const UNITS: Unit[] = Object.entries(UNIT_NAMES).flatMap(([dimension, units]) =>
  units.map(([scale, names]) => ({ dimension, scale, names: names.split(" ") })),
);

const series = (names: string, first: number, step: number) =>
  names.split(" ").map((name, index): [string, number] => [name, first + index * step]);

const NUMERALS = new Map([
  ...series("один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать", 1, 1),
  ...series("тринадцать четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать", 13, 1),
  ...series("двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто", 20, 10),
  ...series("сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот тысяча", 100, 100),
  ...series("двое трое четверо", 2, 1),
  ["полтора", 1.5],
  ["пол", 0.5],
  ["десяток", 10],
  ["дюжина", 12],
  ["полсотни", 50],
]);

/** Stems of words that hold a figure and its unit at once. */
const FUSED: [string, number, string][] = [
  ["полгода", 6, "месяц"],
  ["полугод", 6, "месяц"],
  ["полчаса", 30, "минута"],
  ["получаса", 30, "минута"],
  ["годовая", 1, "год"],
  ["годовую", 1, "год"],
  ["полтонны", 500, "кг"],
  ["стопроцентн", 100, "процент"],
  ["полминут", 30, "секунда"],
  ["полулитр", 500, "мл"],
  ["полкило", 500, "грамм"],
  ["полметра", 50, "см"],
  ["литровы", 1, "литр"],
  ["литрова", 1, "литр"],
];

/** The first half of adjectives such as «трёхместная» and «пятилитровый». */
const NUMERAL_PREFIXES = [
  ...series("двух трех четырех пяти шести семи восьми девяти десяти одиннадцати двенадцати", 2, 1),
  ...series("двадцати тридцати сорока", 20, 10),
  ...series("полутора", 1.5, 0),
];
const UNIT_ADJECTIVES = Object.entries({
  летн: "год",
  годичн: "год",
  месячн: "месяц",
  недельн: "неделя",
  дневн: "день",
  часов: "час",
  минутн: "минута",
  литров: "литр",
  метров: "метр",
  сантиметров: "см",
  килограммов: "кг",
  процентн: "процент",
});

/** After these a bare unit means one of it: «гарантия год», «хватает на месяц». */
const IMPLIES_ONE = wordList("гарантия составлять хватать хватить держать минимум менее прослужить");
/** Weight and load are not here: answers say «вес до 30 кг» of a load. */
const MEASURES = "длина ширина высота глубина диаметр толщина гарантия годность".split(" ");
const SERIES_LINKS = new Set(["и", "или", "на", "до", "по", "х"]);
const CASE_ENDINGS = new Set(["х", "ти", "ми"]);

export function quantitiesIn(words: Words): Quantity[] {
  const quantities: Quantity[] = [];
  let lineUnit: Unit | undefined;
  for (let index = 0; index < words.length; index += 1) {
    const [before, word] = [words[index - 1], words[index]];
    // The 2 of «м²» is no figure.
    if (before?.text === "м" && before.end === word?.start) continue;
    const quantity = counted(words, index) ?? implied(words, index);
    if (!quantity) {
      if (before && before.clause !== word?.clause && quantities.length === 0)
        lineUnit = unitAt(words, index) ?? lineUnit;
      continue;
    }
    const sharedUnit = quantity.unit ? undefined : lineUnit;
    quantities.push({ ...quantity, sharedUnit, measure: measureBefore(words, index) });
    index += quantity.words.length - 1;
  }
  quantities.reduceRight<Quantity | undefined>((next, quantity) => {
    if (next && !quantity.unit && areInSeries(quantity, next, words))
      quantity.sharedUnit = next.unit ?? next.sharedUnit;
    return quantity;
  }, undefined);
  return quantities;
}

function areInSeries(a: Quantity, b: Quantity, words: Words): boolean {
  const [from, to] = [spanOf(a.words).end, spanOf(b.words).start];
  return words.every(({ text, start }) => start < from || start >= to || SERIES_LINKS.has(text));
}

export function oneOfUnit(word: Word): Quantity[] {
  const unit = word.text.length > 2 ? unitOf(word) : undefined;
  return unit ? [{ value: 1, unit, words: [word] }] : [];
}

/** A figure with no unit agrees with any unit, as cards often put the unit first: «Объём, л: 1,7». */
export function sameQuantity(a: Quantity, b: Quantity): boolean {
  if (a.measure && b.measure && a.measure !== b.measure) return false;
  if ((!a.unit || !b.unit) && a.value === b.value) return true;
  const [first, second] = [a.unit ?? a.sharedUnit, b.unit ?? b.sharedUnit];
  if (!first || first.dimension !== second?.dimension) return false;
  return Math.abs(a.value * first.scale - b.value * second.scale) < 1e-6;
}

/** The figure in its dimension's smallest unit. */
export function magnitudeOf({ value, unit }: Quantity): number {
  return value * (unit?.scale ?? 1);
}

export function areComparable(a: Quantity, b: Quantity): boolean {
  return a.unit !== undefined && a.unit.dimension === b.unit?.dimension;
}

export function isNumeral(word: Word): boolean {
  return numberOf(word) !== undefined;
}

function measureBefore(words: Words, index: number): string | undefined {
  const before = words.slice(Math.max(0, index - 4), index);
  const lemmas = before.slice(before.findLastIndex(isNumeral) + 1).map((word) => word.readings[0]?.lemma ?? "");
  const named = lemmas.filter((lemma) => MEASURES.includes(lemma));
  return named.length === 1 ? named[0] : undefined;
}

function counted(words: Words, start: number): Quantity | undefined {
  let value = numberOf(words[start]);
  if (value === undefined || (words[start]?.text === "пол" && !unitOf(words[start + 1]))) return undefined;
  let end = start + 1;
  for (let next = words[end]; next && next.clause === words[start]?.clause; next = words[end]) {
    const part = numberOf(next);
    if (part === undefined) break;
    if (/^\d/.test(next.text)) {
      const groupsThousands = /^\d00$/.test(next.text) && value < 100 && next.start === (words[end - 1]?.end ?? 0) + 1;
      if (!groupsThousands || (part !== 0 && part !== 500)) break;
      value = value * 1000 + part;
    } else if (part === 1000) value *= part;
    else if (value >= 20 && part < value) value += part;
    else break;
    end += 1;
  }
  if (words[end]?.text === "с" && words[end + 1]?.text === "половиной") {
    value += 0.5;
    end += 2;
  }
  if (CASE_ENDINGS.has(words[end]?.text ?? "") && unitOf(words[end + 1])) end += 1;
  const unit = words[end]?.clause === words[end - 1]?.clause ? unitAt(words, end) : undefined;
  return { value, unit, words: words.slice(start, unit ? end + 1 : end) };
}

function implied(words: Words, index: number): Quantity | undefined {
  const word = words[index];
  if (!word) return undefined;
  const fused = FUSED.find(([stem]) => word.text.startsWith(stem));
  if (fused) return { value: fused[1], unit: unitNamed(fused[2]), words: [word] };
  const prefixed = NUMERAL_PREFIXES.find(([prefix]) => word.text.startsWith(prefix));
  if (prefixed && word.text.length > prefixed[0].length + 4 && !is(word, "NUMR") && !is(word, "Anum")) {
    const unit = UNIT_ADJECTIVES.find(([stem]) => word.text.startsWith(stem, prefixed[0].length));
    return { value: prefixed[1], unit: unitNamed(unit?.[1] ?? ""), words: [word] };
  }
  if (!["год", "года", "месяц", "неделю", "сутки"].includes(word.text)) return undefined;
  const around = words.slice(Math.max(0, index - 2), index + 2);
  return IMPLIES_ONE.occursIn(around) ? { value: 1, unit: unitOf(word), words: [word] } : undefined;
}

function numberOf(word: Word | undefined): number | undefined {
  if (!word) return undefined;
  if (/^\d/.test(word.text)) return Number(word.text.replace(",", "."));
  return (
    NUMERALS.get(word.text) ??
    (is(word, "NUMR") || is(word, "Anum") || word.text.startsWith("тысяч")
      ? NUMERALS.get(word.readings[0]?.lemma ?? "")
      : undefined)
  );
}

/** «м²» is an area, and «В» is a volt only where it can't be a preposition. */
function unitAt(words: Words, index: number): Unit | undefined {
  const [word, next] = [words[index], words[index + 1]];
  if (word?.text === "м" && next?.text === "2" && next.start === word.end) return unitNamed("кв");
  const isVolt = word?.text === "в" && word.clause !== next?.clause && /^\d/.test(words[index - 1]?.text ?? "");
  return isVolt ? unitNamed("вольт") : unitOf(word);
}

function unitOf(word: Word | undefined): Unit | undefined {
  // The form comes first, as the dictionary reads «г» as «год».
  return word && (unitNamed(word.text) ?? unitNamed(word.readings[0]?.lemma ?? ""));
}

export function unitNamed(name: string): Unit | undefined {
  return UNITS.find(({ names }) => names.includes(name));
}
