import { z } from "zod";
import { id, label, listOf, requiredText, text, time } from "../../fields.ts";
import { int64, lowerCase } from "../schemas.ts";

export const CHAT_PATHS = { list: "/v3/chat/list", history: "/v3/chat/history", send: "/v1/chat/send/message" };

/** The list also holds support and notification chats, and Ozon keeps adding types. */
const BUYER_TYPES = ["buyer_seller", "buyer_seller_select"];

/** Beyond 2^53, as a number or as a string. */
export const messageId = id.pipe(z.string().regex(/^\d{1,20}$/)).transform(BigInt);

const flag = z.union([z.boolean(), z.stringbool()]).nullish();

export const listSchema = z.object({ chats: listOf(z.unknown()), has_next: flag, cursor: label });

/** Null for a chat that is not a buyer's. */
export const chatSchema = z.union([
  z
    .object({ chat: z.object({ chat_type: z.string().refine((type) => !BUYER_TYPES.includes(type.toLowerCase())) }) })
    .transform(() => null),
  z
    .object({
      chat: z.object({
        chat_id: id,
        chat_type: z.string(),
        chat_status: lowerCase,
        created_at: time.nullable().catch(null),
      }),
      unread_count: z.coerce.number().catch(0),
      last_message_id: messageId.nullable(),
    })
    .transform(({ chat, unread_count, last_message_id }) => ({
      id: chat.chat_id,
      closed: chat.chat_status === "closed",
      createdAt: chat.created_at?.getTime() ?? 0,
      unread: unread_count > 0,
      lastId: last_message_id ?? 0n,
    })),
]);
export type ListedChat = NonNullable<z.output<typeof chatSchema>>;

export const historySchema = z.object({ messages: listOf(z.unknown()), has_next: flag });

export const messageSchema = z.object({
  message_id: messageId,
  created_at: time,
  // Ozon's examples begin «Customer» with a Cyrillic letter.
  user: z.object({ type: requiredText.transform((type) => type.toLowerCase().replace(/^\u0441/, "c")) }).nullable(),
  data: listOf(z.string()),
  is_image: z.boolean().catch(false),
  moderate_image_status: lowerCase.catch(""),
  context: z
    .object({ order_number: label, sku: int64.optional().catch(undefined) })
    .nullable()
    .catch(null),
});
export type MessageRow = z.output<typeof messageSchema>;

export const sentSchema = z.object({ result: text.pipe(z.string().regex(/^success$/i)) });
