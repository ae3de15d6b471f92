import { hourly, inCampaign, type ListMethod, type Method, V1, V2 } from "../api.ts";

export const CHATS: ListMethod = { path: `${V2}/chats`, rate: hourly("chats", 5000), rows: "chats", limit: 20 };
export const chatOf = (chatId: string): Method => ({
  path: `${V2}/chat`,
  rate: hourly("chat", 1000),
  verb: "GET",
  query: { chatId },
});
export const historyOf = (chatId: string): ListMethod => ({
  path: `${V2}/chats/history`,
  rate: hourly("chat-history", 10_000),
  query: { chatId },
  rows: "messages",
  limit: 100,
});
export const MESSAGE: Method = { path: `${V2}/chats/message`, rate: hourly("chat-message", 1000) };
/** Market states no quota for a chat's attachments, so they get that of a claim's photos. */
export const ATTACHMENT_RATE = hourly("chat-attachment", 5000);

export interface ReturnRef {
  campaignId: string;
  orderId: string;
  id: string;
}

const returnPath = ({ campaignId, orderId, id }: ReturnRef) =>
  inCampaign(campaignId, `orders/${orderId}/returns/${id}`);

/** Reviews and sales list campaigns too, so claims take only a part of the 1,000. */
export const CAMPAIGNS_RATE = hourly("claims-campaigns", 300);
export const returnOf = (ref: ReturnRef): Method => ({
  path: returnPath(ref),
  rate: hourly("return", 7000),
  verb: "GET",
});
export const DECISIONS: Method = { path: `${V1}/returns/decisions`, rate: hourly("return-decisions", 5000) };
/** The same path without `/submit` is being retired. */
export const submitOf = (ref: ReturnRef): Method => ({
  path: `${returnPath(ref)}/decision/submit`,
  rate: hourly("return-submit", 5000),
});
export const PHOTO_RATE = hourly("return-photo", 5000);
export const photoPath = (ref: ReturnRef, itemId: string, hash: string) =>
  `${returnPath(ref)}/decision/${itemId}/image/${encodeURIComponent(hash)}`;
