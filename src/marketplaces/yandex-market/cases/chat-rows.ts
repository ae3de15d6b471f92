import { z } from "zod";
import type { Attachment } from "../../../domain/cases/case.ts";
import type { Author, ThreadType } from "../../../domain/chats/thread.ts";
import type { ChatMessage } from "../../cases.ts";
import { text, time } from "../../fields.ts";
import { marketId } from "../schemas.ts";

export const THREAD_TYPES: Record<string, ThreadType> = { CHAT: "buyer", ARBITRAGE: "dispute" };
const AUTHORS: Record<string, Author> = { CUSTOMER: "buyer", PARTNER: "seller" };

export const chatSchema = z.object({
  chatId: marketId,
  type: z.string(),
  status: z.string(),
  /** The time of its last message. */
  updatedAt: time,
  context: z.object({ orderId: marketId.nullish(), customer: z.object({ name: text }).nullish().catch(null) }),
});
export type ChatRow = z.output<typeof chatSchema>;

function kindOf(fileName: string): Attachment["kind"] {
  if (/\.(jpe?g|png|webp|gif)$/i.test(fileName)) return "image";
  return /\.(mp4|mov|webm)$/i.test(fileName) ? "video" : "file";
}

export const messageSchema = z
  .object({
    messageId: marketId,
    createdAt: time,
    sender: z.string(),
    message: z.string().nullish(),
    payload: z.array(z.object({ name: text, url: text })).nullish(),
  })
  // A message has words or files, so a person's with neither has had a field renamed.
  .refine((row) => !AUTHORS[row.sender] || typeof row.message === "string" || row.payload?.length, {
    path: ["message"],
  })
  .transform(
    (row): ChatMessage => ({
      externalId: row.messageId,
      author: AUTHORS[row.sender] ?? "marketplace",
      text: text.parse(row.message),
      attachments: (row.payload ?? []).map(({ name, url }) => ({ kind: kindOf(name), ref: url })),
      sentAt: row.createdAt,
    }),
  );
