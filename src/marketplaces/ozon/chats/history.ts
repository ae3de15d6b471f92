import type { Attachment } from "../../../domain/cases/case.ts";
import type { Author } from "../../../domain/chats/thread.ts";
import type { ChatMessage, Download, ThreadUpdate } from "../../cases.ts";
import { BadAnswer } from "../../marketplace.ts";
import { idAt, readRows, type Unreadable } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { hasNext, PAGE } from "../lists.ts";
import { isNotFound, KeyRefused } from "../problems.ts";
import { CHAT_PATHS, historySchema, type MessageRow, messageId, messageSchema } from "./schemas.ts";

const LARGEST_PAGE = 1000;
const MOST_PAGES = 5;
const AUTHORS = new Map<string | undefined, Author>([
  ["customer", "buyer"],
  ["seller", "seller"],
]);
/** An image that moderators have not passed may have no link yet, so it is found again by its message. */
const HELD_IMAGE = /^held:(?<message>\d+):(?<index>\d+):(?<chat>.+)$/;

/** A worker with no Ozon chats does without the parser. */
const loadMarkdown = () => import("./markdown.ts");

const byId = (a: bigint, b: bigint) => Number(a - b);

async function messageOf(row: MessageRow, chatId: string, origin: string): Promise<ChatMessage> {
  const { readMarkdown } = await loadMarkdown();
  const author = AUTHORS.get(row.user?.type) ?? "marketplace";
  // Ozon may turn a word of the seller's into a link, and the text must still read as it was sent.
  const { text, attachments } = readMarkdown(row.data, origin, { targets: author !== "seller" });
  const held = row.is_image && ["moderation", "failed"].includes(row.moderate_image_status);
  const heldImage = (_: unknown, index: number): Attachment => ({
    kind: "image",
    ref: `held:${row.message_id}:${index}:${chatId}`,
  });
  return {
    externalId: `${row.message_id}`,
    author,
    text,
    attachments: held ? Array.from({ length: attachments.length || 1 }, heldImage) : attachments,
    sentAt: row.created_at,
  };
}

export interface History {
  thread: ThreadUpdate;
  /** What could not be read: some of its messages, or the chat itself. */
  unreadable: Unreadable[];
  /** Ozon says that there is no such chat. */
  gone: boolean;
  /** Ozon failed, which may be about this chat or about all. */
  outage?: BadAnswer;
}

/**
 * A chat's latest page of messages, and earlier ones until one `isKnown`. It reads backwards from the newest, since
 * reading on from a stored id would miss a message that showed up after a later one.
 */
export async function readHistory(
  api: OzonApi,
  chatId: string,
  isKnown: (id: bigint) => boolean,
  firstPage = PAGE,
): Promise<History> {
  const rows = new Map<bigint, MessageRow>();
  const unreadable: Unreadable[] = [];
  const failed = (field: string, gone = false): History => ({
    thread: { externalId: chatId, type: "buyer", messages: [] },
    unreadable: [{ key: chatId, id: chatId, field }],
    gone,
  });

  let oldest: bigint | undefined;
  for (let pages = 1; ; pages++) {
    const limit = pages === 1 ? firstPage : LARGEST_PAGE;
    const request = { chat_id: chatId, direction: "Backward", limit, from_message_id: oldest };
    let page: ReturnType<typeof historySchema.parse>;
    try {
      const response = await api.read(CHAT_PATHS.history, request);
      if (isNotFound(response)) return failed("status=404", true);
      page = api.bodyAs(historySchema, CHAT_PATHS.history, response);
    } catch (error) {
      if (error instanceof BadAnswer && error.status >= 500) return { ...failed("status=5xx"), outage: error };
      if (error instanceof BadAnswer) return failed(error.field ?? `status=${error.status}`);
      // A refusal that names nothing wrong with the key may be about this chat alone.
      if (error instanceof KeyRefused && !error.refusal) return failed("status=403");
      throw error;
    }
    const readable = readRows(messageSchema, page.messages, "message_id", (row) => unreadable.push(row));
    for (const row of readable) rows.set(row.message_id, row);

    const ids = page.messages.flatMap((row) => messageId.safeParse(idAt(row, "message_id")).data ?? []).sort(byId);
    if (!hasNext(page.has_next, page.messages, ids[0]?.toString()) || ids.some(isKnown)) break;
    if (ids[0] === undefined || ids[0] === oldest || pages === MOST_PAGES) return failed("has_next");
    oldest = ids[0];
  }

  const sorted = [...rows.values()].sort((a, b) => byId(a.message_id, b.message_id));
  // A chat can move on to another product or order.
  const productId = sorted.findLast(({ context }) => context?.sku)?.context?.sku;
  const orderId = sorted.findLast(({ context }) => context?.order_number)?.context?.order_number;
  const messages = await Promise.all(sorted.map((row) => messageOf(row, chatId, api.origin)));
  const about = { ...(productId && { productId }), ...(orderId && { order: { id: orderId } }) };
  return { thread: { externalId: chatId, type: "buyer", ...about, messages }, unreadable, gone: false };
}

export async function downloadFile(api: OzonApi, ref: string): Promise<Download> {
  const { chatFileUrl, readMarkdown } = await loadMarkdown();
  const held = HELD_IMAGE.exec(ref)?.groups;
  if (!held) {
    const url = chatFileUrl(ref, api.origin);
    return url ? api.download(url) : { missing: "refused" };
  }
  const request = { chat_id: held.chat, filter: { message_ids: [held.message] } };
  const { messages } = await api.readAs(historySchema, CHAT_PATHS.history, request);
  const row = readRows(messageSchema, messages, "message_id").find(
    ({ message_id }) => `${message_id}` === held.message,
  );
  if (row?.moderate_image_status === "moderation") return { missing: "moderation" };
  if (row?.moderate_image_status === "failed") return { missing: "refused" };
  const file = readMarkdown(row?.data ?? [], api.origin, { targets: false }).attachments[Number(held.index)];
  return file ? downloadFile(api, file.ref) : { missing: "gone" };
}
