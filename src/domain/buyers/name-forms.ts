// What one word can be in a person's name, in any grammatical case.

import { type Reading, readingsOf } from "../text/morphology.ts";
import { capitalised, isFirstName, isListedName, nameFromLatin } from "./first-names.ts";
import { plainSpelling } from "./name-spelling.ts";
import { list } from "./names/list.ts";

export interface NameForms {
  plain: string;
  /** The nominatives that its ending allows, itself among them. */
  bases: string[];
  latin: boolean;
  /** A first name from our lists, or else one that only the dictionary or its shape vouches for. */
  first: "listed" | "likely" | undefined;
  patronymic: boolean;
  /** A surname in the dictionary, or else a word that it lacks and that ends as surnames do. */
  surname: "known" | "likely" | "possible" | undefined;
  /** It is also a word of the language. */
  common: boolean;
  product: boolean;
  place: boolean;
  known: boolean;
  /** Its likeliest reading as a common word. */
  reading: Reading | undefined;
}

const CASE_ENDINGS: [RegExp, string[]][] = [
  [/(?:ой|ей|[еиыую])$/, ["а", "я"]],
  [/(?:ом|ем|ым|[ауеяю])$/, ["", "й", "ь"]],
  [/(?:ью|и)$/, ["ь"]],
  [/(?:ого|ому|[иыо]м|ой|ую)$/, ["ий", "ый", "ой", "ая"]],
];

/** The dictionary has these as common nouns too, such as a seascape, but buyers hardly ever mean those. */
const RARELY_COMMON = new Set(
  list("марина майя виктория валентина вероника ангелина регина диана максим антон тимофей"),
);
/** Voice assistants and cars are asked about more often than people of these names. */
const PRODUCTS = new Set(list("алиса маруся лада грант гранта веста"));

const PATRONYMIC = /..(?:(?:[ое]вич|ьич)(?:[ауе]|ем)?|(?:[ое]вн|иничн)(?:[аыеу]|ой))$|^(?:оглы|кызы|уулу)$/;
const SURNAME = /...(?:[ое]в(?:[аыуе]|ой|ым)?|енко|(?:[чн][ую]к|ян)(?:[ауе]|ом)?|дзе|швили)$/;
const POSSIBLE_SURNAME = /..(?:[иы]н(?:[аыуе]|ой|ым)?|[сц]к(?:ий|ая|ой|ую|ого|ому|им)|[иы]х|ко|[ую]к|ич|ец|заде)$/;
const LATIN_SURNAME = /^[a-z]{2,}(?:[oe]va?|ina?|sk(?:i[iy]|y|a[iy]a)|enko|[uy]k|yan|[oe]vich|[oe]vna)$/;

const isPersonal = ({ tags }: Reading) => tags.has("Name") || tags.has("Surn") || tags.has("Patr");

export function nameFormsOf(word: string): NameForms {
  const latin = /^[a-z-]+$/i.test(word);
  const plain = latin ? word.toLowerCase() : plainSpelling(word);
  if (latin) {
    const name = nameFromLatin(word);
    const surname = LATIN_SURNAME.test(plain) ? "possible" : undefined;
    const bases = name ? [plain, plainSpelling(name)] : [plain];
    const rest = { patronymic: false, common: false, product: false, place: false, known: false, reading: undefined };
    return { plain, bases, latin, first: name ? "listed" : undefined, surname, ...rest };
  }

  const readings = readingsOf(capitalised(plain)).filter(({ known }) => known);
  const singular = (tag: string) => readings.filter(({ tags }) => tags.has(tag) && tags.has("sing"));
  const byEnding = CASE_ENDINGS.flatMap(([ending, nominatives]) =>
    ending.test(plain) ? nominatives.map((nominative) => plain.replace(ending, nominative)) : [],
  );
  const lemmas = singular("Name").map(({ lemma }) => lemma);
  // «Катя» is a gerund, and «Петров» a possessive, only in a dictionary.
  const [reading] = readings.filter(
    (one) =>
      !isPersonal(one) && !["Geox", "GRND", "Poss"].some((tag) => one.tags.has(tag)) && !RARELY_COMMON.has(one.lemma),
  );
  const known = readings.length > 0;
  // An ending alone makes no name of a word that the dictionary knows as something else.
  const names = [plain, ...lemmas, ...(reading ? [] : byEnding)];
  const listed = names.some(isListedName) || (plain.includes("-") && plain.split("-").every(isListedName));
  const product = names.some((name) => PRODUCTS.has(name));
  const likely = names.some(isFirstName);
  const surname = SURNAME.test(plain) ? "likely" : POSSIBLE_SURNAME.test(plain) ? "possible" : undefined;
  return {
    ...{ plain, latin, known, reading, bases: [plain, ...lemmas, ...byEnding] },
    first: listed ? "listed" : likely ? "likely" : undefined,
    patronymic: !reading && (singular("Patr").length > 0 || PATRONYMIC.test(plain)),
    surname: singular("Surn").length > 0 ? "known" : reading ? undefined : surname,
    common: reading !== undefined || product,
    product,
    place: readings.some(({ tags }) => tags.has("Geox")),
  };
}

export const endsAsSurname = ({ plain }: NameForms) => SURNAME.test(plain) || POSSIBLE_SURNAME.test(plain);
