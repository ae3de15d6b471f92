import { memoize } from "es-toolkit";
import { readingsOf } from "../../../domain/text/morphology.ts";
import type { OtherCell } from "../../../tables/columns.ts";
import { titleKind } from "./other-titles.ts";

// Tells somebody's words from names, addresses and codes by their grammar. What the words mean is for triage to say.

/** The parts of speech that make a statement, and that no name of a product or a place needs. */
const STATING = ["VERB", "INFN", "GRND", "ADJS", "PRTS", "COMP", "ADVB", "PRED", "NPRO", "PRCL", "INTJ"];
const LINK = /(?:https?:\/\/|www\.|data:)\S+|(?<!\S)[^\s@]+@\S+/gi;
/** Letters that touch a digit or an underscore belong to a code or a measure. */
const WORD = /(?<![\p{L}\d_])\p{L}+(?![\p{L}\d_])/gu;
const YES_OR_NO = /^(?:да|нет|yes|no|true|false|null|none|nan|n\/a|есть|не указано?)$/i;
const ADDRESS =
  /(?<!\p{L})(?:ул|пр-к?т|просп|пер|обл|мкр|наб|пос|корп|кв)(?:\.|(?=\s+\p{Lu}))|^(?:\d{6}, *)?г\. ?\p{Lu}/u;
/** The dictionary takes these for «смотри» and for a murmur. */
const UNIT = /^[см]м$/;
/** Enough of a cell to judge it by. */
const SAMPLE_LENGTH = 1000;
/** In another language, or with no verb, this many words in lower case are still a sentence. */
const WORDS_OF_A_SENTENCE = 3;
/** Where this share of a column's cells are sentences, a cell such as «Брак» is a buyer's word too. */
const SHARE_OF_SENTENCES = 0.2;

type Form = "no_words" | "name" | "sentence";

const isRussian = (word: string) => /^[а-яё]+$/i.test(word);
const isLower = (word: string) => word === word.toLowerCase();
const tagsOf = (word: string) => readingsOf(word)[0]?.tags ?? new Set<string>();

/** Whether a word makes a statement. A capitalised word is taken for a name if it can be one, or is mid-phrase. */
function states(word: string, at: number): boolean {
  const capitalised = !isLower(word) && isLower(word.slice(1));
  if (!isRussian(word) || word.length < 2 || UNIT.test(word) || (capitalised && at > 0)) return false;
  const readings = readingsOf(word);
  if (capitalised && readings.some(({ tags }) => tags.has("NOUN") || tags.has("ADJF"))) return false;
  return readings[0]?.known === true && STATING.some((tag) => tagsOf(word).has(tag));
}

function formOf(cell: string): Form {
  const text = cell.slice(0, SAMPLE_LENGTH).replace(LINK, "").trim();
  const words = text.match(WORD) ?? [];
  const isCode = !/\s/.test(text) && /[\d_/]/.test(text);
  if (isCode || YES_OR_NO.test(text)) return "no_words";
  if (!words.some(({ length }) => length > 1)) return /\p{Extended_Pictographic}/u.test(text) ? "name" : "no_words";
  if (words.some(states)) return "sentence";
  if (ADDRESS.test(text)) return "no_words";
  const foreign = words.filter((word) => !isRussian(word) && isLower(word));
  if (/\p{L} ?[!?]|\p{L}{5}\.+$/u.test(text) || foreign.length >= WORDS_OF_A_SENTENCE) return "sentence";
  // «Ужасный запах» or «Качество плохое», and not «Нижний Новгород» or a product's name with its measures.
  const judges = words.slice(0, words.length === 2 ? 2 : 1).some((word) => tagsOf(word).has("Qual"));
  return judges && words.length > 1 && words.slice(1).every(isLower) && !/\d/.test(text) ? "sentence" : "name";
}

/**
 * Of each row's cells in unknown columns, those that hold prose. `alarms` finds words that matter in any form, such
 * as «Ожог» alone.
 */
export function proseAmong(rows: OtherCell[][], alarms: (text: string) => boolean): OtherCell[][] {
  const form = memoize((text: string) => {
    const found = formOf(text);
    return found === "name" && alarms(text) ? "sentence" : found;
  });
  const counts = new Map<string, Record<Form, number>>();
  for (const { column, text } of rows.flat()) {
    const count = counts.get(column) ?? { no_words: 0, name: 0, sentence: 0 };
    count[form(text)]++;
    counts.set(column, count);
  }
  const ofProse = new Set(
    [...counts]
      .filter(([column, { name, sentence }]) => {
        return titleKind(column) === "prose" || sentence >= SHARE_OF_SENTENCES * (name + sentence);
      })
      .map(([column]) => column),
  );
  return rows.map((cells) =>
    cells.filter(({ column, text }) => form(text) === "sentence" || (form(text) === "name" && ofProse.has(column))),
  );
}
