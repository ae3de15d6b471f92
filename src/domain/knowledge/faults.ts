// Why an entry can't be saved. It may reach thousands of buyers, and every model that writes to them.

import { hideContacts } from "../buyers/contacts.ts";
import { LONGEST_FACT } from "../facts/fact.ts";
import { checkReply } from "../gates/check-reply.ts";
import { hasNoDataMarker } from "../gates/no-data.ts";
import { type MarketplaceName, PROFILES } from "../marketplace.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { FindingKind } from "../replies/reasons.ts";
import { injectionIn } from "../triage/triage.ts";
import { type EntryKind, isPlaced, type NewEntry } from "./entry.ts";
import { placedText } from "./placed.ts";

/** What is placed word for word must leave room for the rest of a reply in the shortest limit, 1,000 characters. */
const LONGEST_TEXT: Record<EntryKind, number> = {
  fact: LONGEST_FACT,
  advice: 1000,
  action: 300,
  recommendation: 250,
};
const LONGEST_NAME = 200;
const LONGEST_QUESTION = 500;

const FORBIDDEN = ["contacts", "data_request", "rating_request"] as const;
/** On a marketplace, a chat that is not said to be elsewhere is its own. */
const UNNAMED_CHAT = /(?<=(?:в|через) )чат(?:е)?(?: (?:магазина|продавца|с нами))?(?=\s*(?:[,.!:;—–]|$|и ))/giu;
/** Other than in thanks, this offers something for a review. */
const FOR_A_REVIEW = /(?<!(?:спасибо|благодар)[^.!?]*|\p{L})за (?:\S+ ){0,2}(?:отзыв|оценк)[^.!?]*/iu;

export type EntryFault =
  | { fault: "length" | "long_name" | "long_question"; most: number }
  | { fault: "two_scopes" | "no_article" | "bad_article" | "stray_article" | "own_article" }
  | { fault: (typeof FORBIDDEN)[number] | "money_promise" | "rudeness" | "format" | "injection"; quote: string };

function shapeFault(entry: NewEntry, marketplace: MarketplaceName): EntryFault | undefined {
  const { kind, answer, productId, brand, category, topic, article } = entry;
  if (answer.length < 2 || answer.length > LONGEST_TEXT[kind]) return { fault: "length", most: LONGEST_TEXT[kind] };
  if (entry.question.length > LONGEST_QUESTION) return { fault: "long_question", most: LONGEST_QUESTION };
  const names = [productId, brand, category, topic, article];
  if (names.some((name) => name !== null && name.length > LONGEST_NAME))
    return { fault: "long_name", most: LONGEST_NAME };
  if ([productId, brand, category].filter((name) => name !== null).length > 1) return { fault: "two_scopes" };
  if (kind !== "recommendation") return article === null ? undefined : { fault: "stray_article" };
  if (article === null) return { fault: "no_article" };
  if (article === productId) return { fault: "own_article" };
  return PROFILES[marketplace].article.test(article) ? undefined : { fault: "bad_article" };
}

/** The first thing that is wrong with an entry, if anything is. */
export function faultOf(entry: NewEntry, marketplace: MarketplaceName): EntryFault | undefined {
  const misshapen = shapeFault(entry, marketplace);
  if (misshapen) return misshapen;
  if (hasNoDataMarker(entry.answer)) return { fault: "format", quote: "" };
  // A model reads these beside the text.
  const labels = [entry.question, entry.topic ?? ""];
  const instruction = injectionIn([placedText(entry), ...labels].join("\n"));
  if (instruction !== undefined) return { fault: "injection", quote: instruction };
  const withContacts = labels.find((label) => hideContacts(label) !== label);
  if (withContacts) return { fault: "contacts", quote: withContacts };

  // Only an owner's action may promise money, and only what is placed as it stands must be fit to publish as it stands.
  const kinds: FindingKind[] = [...FORBIDDEN];
  if (entry.kind !== "action") kinds.push("money_promise");
  if (isPlaced(entry)) kinds.push("rudeness", "format");
  const message: BuyerMessage = {
    ...{ kind: isPlaced(entry) ? "review" : "question", marketplace, product: "", card: "", rating: null },
    ...{ buyerName: "", text: entry.question, pros: "", cons: "", tags: [] },
  };
  const reply = isPlaced(entry) ? placedText(entry).replace(UNNAMED_CHAT, "чат с продавцом") : entry.answer;
  const [bought] = FOR_A_REVIEW.exec(reply) ?? [];
  if (bought) return { fault: "rating_request", quote: bought };
  const [found] = checkReply({ reply, message, only: kinds });
  return found && ({ fault: found.kind, quote: found.quote } as EntryFault);
}
