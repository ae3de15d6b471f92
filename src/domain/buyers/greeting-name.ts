import { readingsOf } from "../text/morphology.ts";

export function greetingName(typed: string): string | null {
  const word = /[а-яё]{3,}/.exec(typed.toLowerCase())?.[0];
  if (!word) return null;
  const name = word.charAt(0).toUpperCase() + word.slice(1);
  return readingsOf(name).some(({ known, tags }) => known && tags.has("Name") && tags.has("nomn")) ? name : null;
}
