import type { Attachment, Price } from "../cases/case.ts";
import { isSameWording } from "../replies/quotes.ts";

/** `marketplace` is its support, arbiter, courier or bot, and anybody whom we don't know. */
export type Author = "buyer" | "seller" | "marketplace";

/** Chats with a marketplace's support, and its notifications, are neither: they are never read. */
export type ThreadType = "buyer" | "dispute";

/** What the marketplace says of the order that a chat is about. */
export interface ChatOrder {
  /** As the order's claims name it. */
  id: string;
  size?: string;
  price?: Price;
}

/** A thread whose buyer has been silent for longer is not answered. Wildberries advises answering within 10 days. */
export const OPEN_DAYS = 10;

/** A stored message. Ids rise in the order of storing, which a message that shows up late can make differ from time's. */
export interface ThreadMessage {
  id: number;
  author: Author;
  /** We sent it. Any other message of the seller's is a colleague's. */
  ours: boolean;
}

/**
 * The buyer's messages that wait, of those given oldest first. A colleague answers all that came before. A reply of
 * ours answers only what its draft had seen, up to `settledUpTo`, so a message that crossed it still waits. The
 * marketplace's own messages answer nothing.
 */
export function unanswered<Message extends ThreadMessage>(
  messages: readonly Message[],
  settledUpTo: number,
): Message[] {
  const byColleague = messages.findLastIndex(({ author, ours }) => author === "seller" && !ours);
  return messages.slice(byColleague + 1).filter(({ author, id }) => author === "buyer" && id > settledUpTo);
}

interface Sent {
  text: string | null;
  /** When the newest message that was known before the send was written. */
  after: Date | null;
}

/** Whether a message that was not there before this send can be it. No marketplace gives a sent message's id. */
export function cameFrom(message: { author: Author; text: string; sentAt: Date; fromCabinet?: boolean }, sent: Sent) {
  if (message.author !== "seller" || message.fromCabinet || message.text === "" || sent.text === null) return false;
  return (sent.after === null || message.sentAt >= sent.after) && isSameWording(message.text, sent.text);
}

/** The limits on automatic answers in a row that an owner chooses among. */
export const CHAT_AUTO_LIMITS = [0, 1, 2, 3, 5];

type Attached = readonly Pick<Attachment, "kind">[];

export interface Said {
  author: Author;
  text: string;
  attachments: Attached;
}

/** What a model is told of a chat beside the words that it answers. */
export interface ChatContext {
  /** The latest of the thread's other messages, oldest first. */
  earlier: readonly Said[];
  /** What came with the words that are answered. */
  attachments: Attached;
  /** What is certain of the order, in Russian. */
  order: readonly string[];
  /** The words are those of a return claim, and the reply is a comment on it. */
  claim?: true;
}
