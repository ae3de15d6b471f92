// A thread as drafting reads it.

import type { MarketplaceName } from "../marketplace.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Classification } from "../replies/classification.ts";
import { shorten } from "../text/shorten.ts";
import type { ChatContext, Said } from "./thread.ts";

/** The earlier messages' share of a prompt, which keeps a draft's cost flat however long a thread grows. */
const EARLIER = { messages: 20, characters: 6000, each: 1000 };

/** The latest messages that fit in a prompt. */
function latestOf(messages: readonly Said[]): Said[] {
  const kept: Said[] = [];
  let room = EARLIER.characters;
  for (const { author, text, attachments } of messages.slice(-EARLIER.messages).reverse()) {
    const shown = shorten(text, EARLIER.each);
    room -= shown.length;
    if (room < 0) break;
    kept.unshift({ author, text: shown, attachments });
  }
  return kept;
}

interface Talk {
  marketplace: MarketplaceName;
  product: string;
  card: string;
  order: readonly string[];
  /** The messages that wait for an answer, and all the others. Both are oldest first. */
  turn: readonly Omit<Said, "author">[];
  others: readonly Said[];
}

/** A buyer's turn as one message. It is handled as a review is, until it is classified as a question. */
export function chatMessage({ turn, others, order, ...about }: Talk): BuyerMessage & { chat: ChatContext } {
  const text = turn.flatMap((message) => message.text || []).join("\n");
  const chat = { earlier: latestOf(others), attachments: turn.flatMap(({ attachments }) => attachments), order };
  return { ...about, kind: "review", rating: null, buyerName: "", text, pros: "", cons: "", tags: [], chat };
}

/** A turn that only asks about the product is answered as a question is: from quoted evidence, and read twice. */
export function asClassified(message: BuyerMessage, classification: Classification | null): BuyerMessage {
  const asks = message.chat && message.text !== "" && classification?.productQuestion;
  return asks ? { ...message, kind: "question" } : message;
}

export function earlierBuyerWords({ chat }: Pick<BuyerMessage, "chat">): string[] {
  return (chat?.earlier ?? []).flatMap(({ author, text }) => (author === "buyer" && text) || []);
}
