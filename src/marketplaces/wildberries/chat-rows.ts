import { z } from "zod";
import type { Attachment } from "../../domain/cases/case.ts";
import type { Author } from "../../domain/chats/thread.ts";
import { readPurchase } from "../../domain/replies/purchase.ts";
import type { ChatMessage, ThreadUpdate } from "../cases.ts";
import { id, label, listOf, text, time } from "../fields.ts";
import { hundredths } from "../sales-amounts.ts";
import { wordsInPlace } from "../unreadable.ts";

/** Marks the `ref` of a file that the API gives. Any other is a link. */
export const FILE_ID = "id:";

export type ChatDetails = Pick<ThreadUpdate, "address" | "buyerName" | "productId" | "order">;

export interface ChatEvent {
  chatId: string;
  details: ChatDetails;
  /** Absent for an event of the seller's or of Wildberries' that says nothing, and so answers nothing. */
  message?: ChatMessage;
}

const AUTHORS: Record<string, Author> = { client: "buyer", seller: "seller" };

const goodCard = z
  .object({ nmID: label, rid: label, size: label, price: hundredths.catch(0), priceCurrency: label })
  .nullish()
  .catch(null);

function detailsOf(replySign: string, buyerName: string, card: z.output<typeof goodCard>): ChatDetails {
  const details: ChatDetails = {};
  if (replySign) details.address = { replySign };
  if (buyerName) details.buyerName = buyerName;
  if (card?.nmID && card.nmID !== "0") details.productId = card.nmID;
  if (card?.rid) {
    const priced = card.price > 0 && /^[A-Z]{3}$/.test(card.priceCurrency);
    details.order = {
      id: card.rid,
      size: readPurchase({ size: card.size })?.size,
      price: priced ? { amount: card.price, currency: card.priceCurrency } : undefined,
    };
  }
  return details;
}

const files = z.array(z.object({ downloadID: label, url: label, contentType: label })).nullish();

function attachmentOf({ downloadID, url, contentType }: NonNullable<z.output<typeof files>>[number]): Attachment {
  const kind = (["image", "video"] as const).find((type) => contentType.startsWith(`${type}/`)) ?? "file";
  return { kind, ref: downloadID ? FILE_ID + downloadID : url };
}

export const eventRow = wordsInPlace(["message.text"], ["clientName", "message.attachments"])
  .pipe(
    z.object({
      chatID: id,
      eventID: id,
      sender: z.string().min(1),
      source: label,
      addTime: time,
      replySign: label,
      clientName: label,
      message: z.object({ text, attachments: z.object({ goodCard, images: files, files }).nullish() }).nullish(),
    }),
  )
  .transform((row): ChatEvent => {
    const attached = row.message?.attachments;
    const message: ChatMessage = {
      externalId: row.eventID,
      author: AUTHORS[row.sender] ?? "marketplace",
      // A multipart form sends every line break as CRLF.
      text: row.message?.text.replaceAll("\r\n", "\n") ?? "",
      attachments: [
        ...(attached?.images ?? []).map((image): Attachment => ({ ...attachmentOf(image), kind: "image" })),
        ...(attached?.files ?? []).map(attachmentOf),
      ],
      sentAt: row.addTime,
      fromCabinet: row.source === "seller-portal" || undefined,
    };
    const counts = message.author === "buyer" || message.text !== "" || message.attachments.length > 0;
    return {
      chatId: row.chatID,
      details: detailsOf(row.replySign, row.clientName, attached?.goodCard),
      message: counts ? message : undefined,
    };
  });

export const chatRow = z
  .object({ chatID: id, replySign: label, clientName: label, goodCard })
  .transform((row) => [row.chatID, detailsOf(row.replySign, row.clientName, row.goodCard)] as const);

/** The service can list errors in a 200, whose result then proves nothing. */
const succeeded = <Result>(result: z.ZodType<Result>) =>
  z.object({ result, errors: z.array(z.unknown()).max(0).nullish() }).transform((body) => body.result);

export const chatList = succeeded(listOf(z.unknown()));

export const eventsPage = succeeded(
  z.union([
    z.object({ totalEvents: z.literal(0), events: z.tuple([]).nullish() }).transform(() => ({ next: 0, rows: [] })),
    z
      .object({ next: z.int().positive(), events: z.array(z.unknown()).min(1) })
      .transform(({ next, events }) => ({ next, rows: events })),
  ]),
);

export const messageTaken = succeeded(z.object({}));
