import { uniqBy } from "es-toolkit";
import type { ChatMessage, ThreadUpdate } from "../../cases.ts";
import { type OnUnreadable, readRows } from "../../unreadable.ts";
import type { Api } from "../api.ts";
import { type ChatRow, chatSchema, messageSchema, THREAD_TYPES } from "./chat-rows.ts";
import { chatOf, historyOf } from "./methods.ts";

const RECENT_MESSAGES = 100;

const oldestFirst = (a: ChatMessage, b: ChatMessage) =>
  +a.sentAt - +b.sentAt || Number(BigInt(a.externalId) - BigInt(b.externalId));

export const readChat = (api: Api, chatId: string) => api.result(chatSchema, api.call(chatOf(chatId)));

/**
 * A chat's recent messages up to `lastId`, and all after it. Undefined for a type that we don't know.
 *
 * The history's order is unknown, so every page is read. `messageIdFrom` is never given, since a message that shows
 * late may have a lower id than one that is stored.
 */
export async function readThread(api: Api, chat: ChatRow, lastId: string | undefined, onUnreadable?: OnUnreadable) {
  const type = THREAD_TYPES[chat.type];
  if (!type) return undefined;
  const rows = await api.rows(historyOf(chat.chatId), {});
  const readable = readRows(messageSchema, rows, "messageId", onUnreadable);
  const messages = uniqBy(readable, ({ externalId }) => externalId).sort(oldestFirst);
  const throughLast = messages.findIndex(({ externalId }) => externalId === lastId) + 1 || messages.length;
  const thread: ThreadUpdate = {
    externalId: chat.chatId,
    type,
    closed: chat.status === "FINISHED",
    buyerName: chat.context.customer?.name || undefined,
    messages: messages.slice(Math.max(0, throughLast - RECENT_MESSAGES)),
  };
  return { thread, whole: readable.length === rows.length };
}
