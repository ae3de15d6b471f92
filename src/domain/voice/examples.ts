import { greetingName } from "../buyers/greeting-name.ts";
import { fold } from "../text/fold.ts";
import { withoutGreeting } from "../text/greeting.ts";
import { readingsOf } from "../text/morphology.ts";
import { unsigned } from "./signature.ts";
import type { StyleExample, Voice } from "./voice.ts";

const LONGEST_EXAMPLE = 400;
const EXAMPLES_IN_PROMPT = 2;

const NAME = "\\p{Lu}[\\p{L}-]+";
const ADDRESS = new RegExp(`^(?:(?:Уважаем|Дорог)\\p{L}+ )?(${NAME})[,!] +|, (${NAME})(?=[,.!])`, "gu");

/** A person's reply as an example of manner. Undefined if it is long, has figures, or a name cannot be taken out. */
export function asExample(reply: string, buyerName: string, voice: Voice): string | undefined {
  const own: string[] = fold(`${buyerName} ${greetingName(buyerName) ?? ""}`).text.match(/\p{L}{2,}/gu) ?? [];
  const isName = (word: string) => {
    const readings = readingsOf(word);
    const [likeliest] = readings;
    if ([fold(word).text, ...readings.map(({ lemma }) => lemma)].some((form) => own.includes(form))) return true;
    return Boolean(likeliest?.known) && ["Name", "Surn", "Patr"].some((tag) => likeliest?.tags.has(tag));
  };
  const text = withoutGreeting(unsigned(reply, voice))
    .replace(ADDRESS, (address, first, later) => (isName(first ?? later) ? "" : address))
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
  const usable = text.length <= LONGEST_EXAMPLE && !/\d/.test(text) && !text.match(/\p{L}{2,}/gu)?.some(isName);
  return usable && text ? text : undefined;
}

/** Thanks teach nothing about apologies, so a review gets the examples of its own kind. */
export function examplesFor(rating: number | null, examples: readonly StyleExample[]): string[] {
  const pleased = (stars: number | null) => (stars ?? 5) >= 4;
  const alike = examples.filter((example) => pleased(example.rating) === pleased(rating));
  return [...new Set(alike.map(({ text }) => text))].slice(0, EXAMPLES_IN_PROMPT);
}

/** Those that a pleased review gets, and then those that a complaint gets. */
export const examplesInUse = (examples: readonly StyleExample[]) =>
  [5, 1].flatMap((stars) => examplesFor(stars, examples));
