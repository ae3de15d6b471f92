import {
  capitalised,
  dictionaryCalls,
  isFirstName,
  isListedName,
  isOrdinaryWord,
  nameFromLatin,
} from "./first-names.ts";
import { plainSpelling } from "./name-spelling.ts";
import { FAMOUS, TITLES } from "./names/not-names.ts";

interface Part {
  plain: string;
  lowerCase: boolean;
  /** The part as a greeting would use it, if it can be a first name. */
  name: string | undefined;
}

const LONGEST_FIELD = 80;
const MOST_PARTS = 3;

const LATIN = /^[a-z-]+$/i;
const LOGIN = /[\d@]/;
const COUPLE = /\p{L}{2}(?: и | ?[&+] ?)\p{L}{2}/iu;
const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const SURNAME_ENDING = /(?:[оеё]ва?|[иы]на?|[сц]к(?:ий|ая)|[иы]х|ко|[ую]к|ян|янц|дзе|швили|ич|заде|зода)$/;
const PATRONYMIC = /(?:вич|вна|ична|ьич)$/;
/** «Вагиф оглы» names the father. */
const TURKIC_PATRONYMIC = /\p{L}+[ -](?:оглы|кызы|кизи|уулу|угли)(?!\p{L})/iu;
const LATIN_SURNAME = /(?:[oe]va?|[oe]ff|ina?|sk(?:i[iy]?|y|a[iy]a)|ko|[uy]k|[iy]an|dze|shvili|i[ct]?ch|vna|[iy]k?h)$/;

const FAMOUS_NAMES = FAMOUS.map((words) => words.map(plainSpelling));
const TITLE_WORDS = new Set(TITLES.map(plainSpelling));

/**
 * The first name to put in «Здравствуйте, X!», or null. A missed greeting costs little and «Здравствуйте, Ёжик!»
 * is public, so whatever is in doubt gives null.
 */
export function greetingName(typed: string): string | null {
  if (typed.length > LONGEST_FIELD) return null;
  const field = typed
    .normalize("NFKC")
    .replace(/[\p{Default_Ignorable_Code_Point}\p{M}]|(?<=\p{L})['’](?=\p{L})/gu, "");
  if (LOGIN.test(field) || COUPLE.test(field)) return null;

  const parts = (field.replace(TURKIC_PATRONYMIC, "").match(WORD) ?? []).filter((word) => !isInitial(word)).map(partOf);
  if (parts.length > MOST_PARTS || isCharacter(parts)) return null;

  const chosen = likeliestName(parts);
  if (!chosen?.name) return null;
  const others = parts.filter((part) => part !== chosen);
  if (!isListed(chosen)) return others.every(isFamilyName) ? chosen.name : null;
  return others.every(belongsInFullName) || hasWordForSurname(parts, chosen) ? chosen.name : null;
}

function isListed({ name }: Part): boolean {
  return name?.split("-").every((piece) => isListedName(plainSpelling(piece))) ?? false;
}

/** Any word after a first name may be a surname: «Ольга Заяц», «Вера Коваль», but not «Надежда есть». */
function hasWordForSurname([first, second, third]: Part[], chosen: Part): boolean {
  return first === chosen && !third && (!second?.lowerCase || !isOrdinaryWord(chosen.plain));
}

function isInitial(word: string): boolean {
  return word.length === 1;
}

function partOf(word: string): Part {
  const pieces = word.split("-");
  const names = pieces.map(nameOf);
  const name = names.every(Boolean) ? names.join("-") : undefined;
  // «Гуль-Бану»: a compound whose halves are no names by themselves.
  const joined = pieces.length === 2 && !name && isFirstName(plainSpelling(pieces.join("")));
  const plain = LATIN.test(word) ? word.toLowerCase() : plainSpelling(word);
  return { plain, lowerCase: word === word.toLowerCase(), name: joined ? pieces.map(capitalised).join("-") : name };
}

function nameOf(word: string): string | undefined {
  const plain = plainSpelling(word);
  // «MAKC» is Cyrillic typed with Latin look-alikes.
  if (LATIN.test(word)) return nameFromLatin(word) ?? (isListedName(plain) ? capitalised(plain) : undefined);
  if (!isFirstName(plain)) return undefined;
  // The buyer's own spelling is kept, ё and national letters included, unless Latin look-alikes got into it.
  return capitalised(/[a-zë]/i.test(word) ? plain : word);
}

function isCharacter(parts: Part[]): boolean {
  const words = parts.map((part) => part.plain);
  if (words.length > 1 && words.some((word) => TITLE_WORDS.has(word))) return true;
  return FAMOUS_NAMES.some((famous) => famous.every((word) => words.includes(word)));
}

/** Of «Ким Ольга» or «Марина Ильина», the word that is least like a surname. */
function likeliestName(parts: Part[]): Part | undefined {
  const names = parts.filter((part) => part.name);
  const listed = names.filter(isListed);
  return listed.find((part) => !dictionaryCalls(part.plain, "Surn")) ?? listed[0] ?? names[0];
}

function isFamilyName({ plain }: Part): boolean {
  if (dictionaryCalls(plain, "Surn") || PATRONYMIC.test(plain) || LATIN_SURNAME.test(plain)) return true;
  return SURNAME_ENDING.test(plain) && !isOrdinaryWord(plain);
}

/** A Cyrillic word that the dictionary lacks is most often a rare surname, or initials run together. */
function belongsInFullName(part: Part): boolean {
  const unknown = /^[а-я-]+$/.test(part.plain) && !isOrdinaryWord(part.plain);
  return unknown || part.name !== undefined || isFamilyName(part) || part.plain.length === 2;
}
