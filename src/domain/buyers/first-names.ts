import { readingsOf } from "../text/morphology.ts";
import { latinKey, latinKeysOf, looseSpelling, plainSpelling } from "./name-spelling.ts";
import { list } from "./names/list.ts";
import {
  BALTIC_AND_MOLDOVAN,
  CENTRAL_ASIAN,
  NAME_HEADS,
  NAME_TAILS,
  NORTH_CAUCASIAN,
  SIBERIAN_AND_STEPPE,
  SOUTH_CAUCASIAN,
  TATAR_AND_BASHKIR,
} from "./names/neighbouring.ts";
import { CHARACTERS, LATIN_LOOKALIKES } from "./names/not-names.ts";
import { RUSSIAN, SHORT_FORMS, UKRAINIAN_AND_BELARUSIAN } from "./names/slavic.ts";

const NEIGHBOURING = [
  ...TATAR_AND_BASHKIR,
  ...NORTH_CAUCASIAN,
  ...CENTRAL_ASIAN,
  ...SOUTH_CAUCASIAN,
  ...SIBERIAN_AND_STEPPE,
  ...BALTIC_AND_MOLDOVAN,
];
const NAMES = [...RUSSIAN, ...SHORT_FORMS, ...NEIGHBOURING, ...UKRAINIAN_AND_BELARUSIAN];

const AFFECTIONATE_ENDINGS = list(
  "очка ечка ачка енька онька ушка юшка уша юша уля юля уся юся усик ишка уня юня юха ка ик чик ок ек",
);
/** The shortest word matched by loose spelling: with vowels ignored, shorter ones match a name by chance. */
const SHORTEST_VARIANT = 5;
const SHORTEST_STEM = 2;

const LISTED = new Set(NAMES.map(plainSpelling));
const VARIANTS = new Set([...LISTED].map(looseSpelling));
const NEIGHBOURING_VARIANTS = new Set(NEIGHBOURING.map(plainSpelling).map(looseSpelling));
const STEMS = new Set(NAMES.map((name) => plainSpelling(name).replace(/[аяйь]$/, "")));
const FICTIONAL = new Set(CHARACTERS.map(plainSpelling));

const BY_LATIN_KEY = new Map([
  ...NAMES.toReversed().flatMap((name) => latinKeysOf(name).map((key) => [key, name] as const)),
  ...Object.entries({
    Alexander: "Александр",
    Catherine: "Екатерина",
    Eugene: "Евгений",
    Eugenia: "Евгения",
    Helen: "Елена",
    Helena: "Елена",
    Kate: "Катя",
    Elizabeth: "Елизавета",
    Michail: "Михаил",
    Nadejda: "Надежда",
    Natalie: "Натали",
    Anjela: "Анжела",
    Arthur: "Артур",
    Janna: "Жанна",
  }).map(([latin, name]) => [latinKey(latin), name] as const),
]);

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}

/** The dictionary's readings of the word when capitalised like a name, without guessed readings. */
function entriesFor(plain: string) {
  return readingsOf(capitalised(plain)).filter((reading) => reading.known);
}

export function dictionaryCalls(plain: string, grammeme: "Name" | "Surn" | "Patr"): boolean {
  return entriesFor(plain).some(({ tags }) => tags.has(grammeme) && tags.has("nomn") && tags.has("sing"));
}

/** A word of the language or a place, whatever else it may be. */
export function isOrdinaryWord(plain: string): boolean {
  return entriesFor(plain).some(({ tags }) => !tags.has("Name") && !tags.has("Surn") && !tags.has("Patr"));
}

export function isListedName(plain: string): boolean {
  return LISTED.has(plain);
}

/** Whether a word in plain spelling is a first name. Only the lists can vouch for an ordinary word, such as Вера. */
export function isFirstName(plain: string): boolean {
  if (LISTED.has(plain)) return true;
  if (FICTIONAL.has(plain) || !/^[а-я]{3,}$/.test(plain)) return false;
  if (entriesFor(plain).length === 0) return isVariant(plain) || isCompound(plain) || isAffectionate(plain);
  if (!dictionaryCalls(plain, "Name")) return false;
  return isOrdinaryWord(plain) || dictionaryCalls(plain, "Surn") ? isAffectionate(plain) && !isCommonNoun(plain) : true;
}

function isCommonNoun(plain: string): boolean {
  return entriesFor(plain).some(({ tags }) => tags.has("nomn") && !tags.has("Name"));
}

function isVariant(plain: string): boolean {
  return LISTED.has(`${plain}ь`) || (plain.length >= SHORTEST_VARIANT && VARIANTS.has(looseSpelling(plain)));
}

function isCompound(plain: string): boolean {
  const isPart = (part: string) => part.length > 2 && NEIGHBOURING_VARIANTS.has(looseSpelling(part));
  const heads = NAME_HEADS.filter((head) => plain.startsWith(head)).map((head) => plain.slice(head.length));
  const tails = NAME_TAILS.filter((tail) => plain.endsWith(tail)).map((tail) => plain.slice(0, -tail.length));
  return heads.some((rest) => isPart(rest) || NAME_TAILS.includes(rest)) || tails.some(isPart);
}

function isAffectionate(plain: string): boolean {
  return AFFECTIONATE_ENDINGS.some((ending) => {
    const stem = plain.slice(0, -ending.length).replace(/ь$/, "");
    return plain.endsWith(ending) && stem.length >= SHORTEST_STEM && STEMS.has(stem);
  });
}

/** The listed name that a word in Latin letters spells. */
export function nameFromLatin(latin: string): string | undefined {
  return LATIN_LOOKALIKES.includes(latin.toLowerCase()) ? undefined : BY_LATIN_KEY.get(latinKey(latin));
}
