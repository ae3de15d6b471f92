import type { ChatContext } from "../chats/thread.ts";
import type { MarketplaceName, MessageKind } from "../marketplace.ts";
import type { Purchase } from "./purchase.ts";

/** A review or a question, with what is known of its product. Absent text is the empty string. */
export interface BuyerMessage {
  kind: MessageKind;
  marketplace: MarketplaceName;
  product: string;
  /** The product card as text: description and characteristics. */
  card: string;
  rating: number | null;
  buyerName: string;
  text: string;
  pros: string;
  cons: string;
  /** Ready-made phrases that the buyer picked, such as «плохая упаковка». */
  tags: string[];
  purchase?: Purchase | null;
  /** Set when the reply is private: in a chat, or on a return claim. */
  chat?: ChatContext;
}

type Words = Pick<BuyerMessage, "text" | "pros" | "cons" | "tags">;

/** Everything the buyer said, a part per line: a complaint can sit in any of them. */
export function buyerWords({ text, pros, cons, tags }: Words): string {
  return [text, pros, cons, ...tags].filter((part) => part.trim() !== "").join("\n");
}

export function isBareRating(message: Words & Pick<BuyerMessage, "kind">): boolean {
  return message.kind === "review" && buyerWords(message) === "";
}
