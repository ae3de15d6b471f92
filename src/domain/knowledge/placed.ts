// Actions and recommendations go into a reply word for word, after the model's own words and before the signature.

import { escapeRegExp, sortBy } from "es-toolkit";
import { type MarketplaceName, PROFILES } from "../marketplace.ts";
import { isPlaced, type NewEntry } from "./entry.ts";

type Placeable = Pick<NewEntry, "kind" | "answer" | "article">;

const finished = (text: string) => (/[.!?…)\p{Extended_Pictographic}]\uFE0F?$/u.test(text) ? text : `${text}.`);

/** Without an article that would be of no use to a buyer on this marketplace. */
export function forBuyersOn<Entry extends Placeable>(marketplace: MarketplaceName, entry: Entry): Entry {
  return entry.article === null || PROFILES[marketplace].articleIsPublic ? entry : { ...entry, article: null };
}

/** An entry as a buyer reads it. It always ends a sentence, so that no words can be joined to it. */
export function placedText({ answer, article }: Placeable): string {
  const text = finished(answer);
  const isNamed =
    article === null || new RegExp(`(?<![\\p{L}\\d])${escapeRegExp(article)}(?![\\p{L}\\d])`, "u").test(text);
  return isNamed ? text : `${text} Артикул: ${article}.`;
}

/** With the full stop and the article that a reply adds to it. */
export const shownText = (entry: Placeable, marketplace: MarketplaceName) =>
  isPlaced(entry) ? placedText(forBuyersOn(marketplace, entry)) : entry.answer;

export function withPlaced(ownWords: string, entries: readonly Placeable[]): string {
  // Words that were left unfinished would run on into the entry.
  const own = entries.length === 0 || ownWords === "" ? ownWords : finished(ownWords.replace(/[,:;—–\s-]+$/, ""));
  return [own, ...entries.map(placedText)].filter(Boolean).join("\n");
}

const AFTER_SENTENCE = "(?:^|(?<=[.!?…)\\p{Extended_Pictographic}]\\uFE0F?)\\s+)";

/** Takes a text out of a reply, where it stands as whole sentences. With a word changed or added, it stays in. */
export function withoutText(reply: string, text: string): string {
  const words = text.replace(/[.!]$/, "").split(/\s+/).map(escapeRegExp).join("\\s+");
  const end = /[.!]$/.test(text) ? "(?:[.!](?=\\s|$)|$)" : "(?=\\s|$)";
  const rest = reply.replace(new RegExp(`${AFTER_SENTENCE}${words}${end}`, "iu"), "");
  return rest === reply ? reply : rest.trim();
}

/** A reply's own words, and those of these entries that it has word for word. */
export function splitPlaced<Entry extends Placeable>(reply: string, entries: readonly Entry[]) {
  const placed: Entry[] = [];
  let ownWords = reply;
  for (const entry of sortBy(entries.filter(isPlaced), [({ answer }) => -answer.length])) {
    const rest = withoutText(ownWords, placedText(entry));
    if (rest !== ownWords) placed.push(entry);
    ownWords = rest;
  }
  return { ownWords, placed };
}
