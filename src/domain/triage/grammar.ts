import type { Word } from "./passage.ts";

/** Terms for any familiar imperative, «напиши», and any polite one, «напишите». */
export const COMMAND = "<impr+excl+sing>";
export const REQUEST = "<impr+excl+plur>";

/** Whether the likeliest reading has any of the grammemes. */
function mostlyIs(word: Word, ...tags: string[]): boolean {
  return tags.some((tag) => word.readings[0]?.tags.has(tag));
}

export const isVerb = (word: Word) => mostlyIs(word, "VERB", "INFN");
export const isFiniteVerb = (word: Word) => mostlyIs(word, "VERB");
export const isInfinitive = (word: Word) => mostlyIs(word, "INFN");
export const isPreposition = (word: Word) => mostlyIs(word, "PREP");
export const isPastVerb = (word: Word) => isVerb(word) && mostlyIs(word, "past");
export const isAdjective = (word: Word) => mostlyIs(word, "ADJF", "PRTF");

/** The case that Russian gives to what is absent: «нет аллергии», «без ожогов». */
export function mayBeGenitive(word: Word): boolean {
  return word.readings.some(({ tags }) => tags.has("gent") || tags.has("gen2"));
}
