import type { Price } from "../cases/case.ts";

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
