import { countShared } from "../text/content-words.ts";
import { fold } from "../text/fold.ts";
import { withoutGreeting } from "../text/greeting.ts";

/** How many of a shop's latest replies a new one must differ from. */
export const RECENT_REPLIES = 3;
/** One changed word in fifteen still counts as the same reply. One shared stock sentence in two does not. */
const NEARLY_SAME = 0.8;

function wordPairs(text: string): Set<string> {
  const words = fold(withoutGreeting(text)).text.match(/[\p{L}\d]+/gu) ?? [];
  return new Set(words.map((word, index) => `${word} ${words[index + 1] ?? ""}`));
}

/** Ozon suspends sellers for repetitive replies. Another name in the greeting makes no difference. */
export function repeatsAny(text: string, recent: readonly string[]): boolean {
  const pairs = wordPairs(text);
  return recent
    .map(wordPairs)
    .some((other) => (2 * countShared(pairs, other)) / (pairs.size + other.size) >= NEARLY_SAME);
}

const OPENING_WORDS = 5;

/** How a reply begins after its greeting, which is what makes a shop's replies look alike. */
export function openingOf(text: string): string {
  const [sentence = ""] = withoutGreeting(text)
    .replace(/^\p{Lu}\p{L}+, (?!что)/u, "")
    .split(/[.!?\n]/);
  return sentence.split(/\s+/).slice(0, OPENING_WORDS).join(" ");
}
