import { mapValues } from "es-toolkit";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { hideContacts } from "./contacts.ts";
import { greetingName } from "./greeting-name.ts";

/** A buyer's message as people and outside services may see it: a first name at most, and no contacts. */
export function masked<Message extends Pick<BuyerMessage, "buyerName" | "text" | "pros" | "cons" | "tags">>(
  message: Message,
): Message {
  const { buyerName, text, pros, cons, tags } = message;
  const words = { ...mapValues({ text, pros, cons }, hideContacts), tags: tags.map(hideContacts) };
  return { ...message, ...words, buyerName: greetingName(buyerName) ?? "" };
}
