// Finds postal addresses in running text. Every repetition is bounded, so the time is linear.

import { readingsOf } from "../text/morphology.ts";
import type { Span } from "../text/sentences.ts";
import { capitalised } from "./first-names.ts";

const START = String.raw`(?<![\p{L}\d-])`;
const END = String.raw`(?![\p{L}\d])`;
const GAP = "[ ,]{1,3}";
const WORD = String.raw`\p{L}[\p{L}-]{1,30}`;

const SHORT_STREET = "ул|пр-к?т|просп|пер|б-р|бул|наб|мкрн?|пр-д|кв-л|снт";
const STREET = String.raw`(?:${SHORT_STREET}|улиц[аеыу]|(?:проспект|бульвар|проезд|микрорайон|тупик|тракт|квартал)[аеу]?|переул(?:ок|к[аеу])|шоссе|набережн(?:ая|ой|ую)|площад[ьи]|алле[яеию]|линия|(?:пр|пл|ш)(?=\.))(?!\p{L})\.?`;
/** «Ленина», «Карла Маркса», «8 Марта», «60 лет Октября», «3-я Парковая», «М. Горького». */
const NAME = String.raw`(?:\d{1,3}(?:-?\p{L}{1,3})? )?(?:\p{L}{1,4}\. ?)?${WORD}(?: ${WORD}){0,2}?`;

const PREFIX = String.raw`(?:\d{1,3}(?:-\p{L}{1,2}| лет) |(?:больш|мал|верхн|нижн)[аяои][яй] )?`;

/** A figure with one of these is a measure, a price or a date, and no house's number. */
const UNITS = String.raw`(?![.,:]\d| ?(?:%|°|₽|(?:кв\.? ?м|квадрат|метр|градус|мороз|тепл|минут|час|руб|штук|размер|комнат|раз|дн[яе]|недел|месяц|год|лет|январ|феврал|март|апрел|ма[яй]|июн|июл|август|сентябр|октябр|ноябр|декабр)\p{L}{0,6}|м|м2|см|мм|кг|шт|мл|гб)(?![\p{L}\d]))`;
const NUMBER = String.raw`\d{1,4}(?:[а-ж](?!\p{L}))?(?:[/кс-]\d{1,4}){0,2}(?:-[а-ж](?!\p{L}))?${END}${UNITS}`;
const SPELT = String.raw`(?: (?:один|два|три|четыре|пять|шесть|семь|восемь|девять|\p{L}{2,10}(?:дцать|десят)|десять|сорок|девяносто|сто)(?!\p{L})){1,3}${UNITS}`;
const HOUSE = String.raw`(?:(?:(?:дом[ае]?|д|вл|уч|участок)\.? ?№? ?)?${NUMBER}|дом${SPELT})`;
const FLAT = String.raw`(?:(?:кв|квартир[аеуы]|комн)\.? ?№? ?${NUMBER}|квартира${SPELT})`;
const PART = String.raw`(?:${FLAT}|(?:корп|корпус|к|стр|строение|литера?|подъезд|под|этаж|эт|офис|оф|домофон)\.? ?${NUMBER}|\d{1,2}(?:-?й)? (?:подъезд|этаж)${END})`;
const PARTS = `(?:[ ,.]{0,3}${PART}){0,6}`;

const pattern = (source: string) => new RegExp(START + source, "giu");
const isCapitalised = (words: string) => /(?:^| )\p{Lu}/u.test(words);
const hasTag = (word: string, tag: string) =>
  readingsOf(capitalised(word)).some(({ known, tags }) => known && tags.has(tag));

const SAYS_HOUSE = new RegExp(String.raw`${START}(?:дом|д|кв|квартира|корп|корпус)[. ]{0,2}\d`, "iu");
const SAYS_STREET = new RegExp(String.raw`^(?:${SHORT_STREET}|улица|проспект|переулок|бульвар)(?!\p{L})`, "iu");
const ANNOUNCED = /(?:адрес\p{L}{0,2}|живу|жив[её]м|проживаю)(?: \p{L}{1,10})?[ :—–-]{1,3}$/iu;

/** «Краска Белая 5» is a product, and so may be whatever opens a sentence. */
function namesProduct(before: string): boolean {
  const [, word, comma] = /(\p{L}+)(,?) $/u.exec(before) ?? [];
  return word === undefined || (!comma && readingsOf(word.toLowerCase())[0]?.tags.has("inan") === true);
}

interface Form {
  finds: RegExp;
  /** `before` is the text that leads up to it, and `placed` says that it ends in a town or a region. */
  when(found: string, name: string, around: { before: string; placed: boolean }): boolean;
}

const FORMS: Form[] = [
  {
    // «На улице было 5» is about the weather.
    finds: pattern(`${STREET} ?(?<name>${NAME})${GAP}${HOUSE}${PARTS}`),
    when: (found, name, { before, placed }) =>
      isCapitalised(name) ||
      placed ||
      ANNOUNCED.test(before) ||
      SAYS_STREET.test(found) ||
      SAYS_HOUSE.test(found) ||
      hasTag(name, "Surn"),
  },
  {
    finds: pattern(String.raw`(?:\d{1,2}-?\p{L}{1,2} )?(?<name>${WORD}) ${STREET}${GAP}${HOUSE}${PARTS}`),
    when: (found, name, { placed }) =>
      /(?:ая|ую|[иыо]й|ое|ом|ого)$/i.test(name) &&
      !hasTag(name, "Apro") &&
      (placed || SAYS_HOUSE.test(found) || !/ площад/i.test(found)),
  },
  {
    finds: pattern(`${STREET} ?(?<name>${WORD})`),
    when: (found, name) => (isCapitalised(name) && found !== found.toUpperCase()) || /^ул[. ]/i.test(found),
  },
  // With no word for a street, a flat tells an address.
  {
    finds: pattern(`(?:${PREFIX}(?<name>${WORD})${GAP})?${HOUSE}(?:[ ,.]{0,3}${PART}){0,2}[ ,.]{0,3}${FLAT}${PARTS}`),
    when: () => true,
  },
  { finds: pattern(String.raw`(?:кв\.? ?${NUMBER}${PARTS}|\d{2,4}(?:-?й)? квартир[аеуы]${END})`), when: () => true },
  {
    // So does what stands before it: «Казань, Баумана 7», «на Ленина 15».
    finds: pattern(`${PREFIX}(?<name>${WORD})${GAP}${HOUSE}${PARTS}`),
    when(found, name, { before, placed }) {
      const namesStreet = /(?:ая|ой|ую|(?:ов|[её]в|ин)а|ского)$/i.test(name) || hasTag(name, "Surn");
      if (placed || ANNOUNCED.test(before)) return isCapitalised(name) || namesStreet;
      return isCapitalised(name) && (SAYS_HOUSE.test(found) || (namesStreet && !namesProduct(before)));
    },
  },
];

const SETTLEMENT = String.raw`(?:(?:г|с|д|п|ст)\. ?|(?:г|гор|город[ае]?|пос|пос[её]лок|пгт|село|дер|деревня|станица|снт|респ|республика)\.? )`;
const REGION = String.raw`(?:обл|область|край|р-н|район|ао)\.?`;
const PLACE = String.raw`(?:(?:индекс:? )?\d{6}|${SETTLEMENT}${WORD}(?: (?<second>${WORD}))?|${WORD} ${REGION}|(?:(?:нижн|велик|стар|нов|набережн)\p{L}{2} )?(?<bare>${WORD}))`;
const PLACE_BEFORE = new RegExp(`${START}${PLACE}${GAP}$`, "iu");
const PLACE_AFTER = new RegExp(`^, ?${PLACE}${END}`, "iu");
const MOST_PLACES = 6;
const LONGEST_PLACE = 70;

/** The length of the postcode, region or town that the pattern finds, or 0. */
function placeIn(text: string, place: RegExp): number {
  const found = place.exec(text);
  const { bare, second } = found?.groups ?? {};
  if (!found || (second && !isCapitalised(second))) return 0;
  const isTown = (word: string) =>
    /^(?:спб|мск|екб|питер)$/i.test(word) ||
    (isCapitalised(word) ? hasTag(word, "Geox") : readingsOf(capitalised(word))[0]?.tags.has("Geox"));
  return bare === undefined || isTown(bare) ? found[0].length : 0;
}

/** A street with its house and flat, and the postcode, region and town beside it. A town alone is no address. */
export function addressesIn(text: string): Span[] {
  const upTo = (at: number) => text.slice(Math.max(at - LONGEST_PLACE, 0), at);
  return FORMS.flatMap(({ finds, when }) =>
    [...text.matchAll(finds)].flatMap(({ 0: found, index, groups }) => {
      const before = upTo(index);
      if (!when(found, groups?.name ?? "", { before, placed: placeIn(before, PLACE_BEFORE) > 0 })) return [];
      const span = { start: index, end: index + found.length };
      for (let places = 0; places < MOST_PLACES; places += 1) {
        span.start -= placeIn(upTo(span.start), PLACE_BEFORE);
        span.end += placeIn(text.slice(span.end, span.end + LONGEST_PLACE), PLACE_AFTER);
      }
      return span;
    }),
  );
}
