import { z } from "zod";
import type { MessageKind } from "../domain/marketplace.ts";
import { id } from "./fields.ts";
import { parseBody } from "./http.ts";

const notificationSchema = z.object({
  notificationType: z.string(),
  businessId: id.optional(),
  campaignId: id.optional(),
});

const KINDS: [prefix: string, kind: MessageKind | "chat"][] = [
  ["GOODS_FEEDBACK_", "review"],
  ["QUESTION_", "question"],
  ["CHAT_", "chat"],
];

/** A push about a return names its campaign, and not its business. */
export type PushedNews = { kind: MessageKind | "chat"; businessId: string } | { kind: "claim"; campaignId: string };

/** Yandex Market's push carries no signature, so all that is taken from it is which list is worth a poll. */
export function readNotification(body: string): { news?: PushedNews } | undefined {
  const notification = notificationSchema.safeParse(parseBody(body)).data;
  if (!notification) return undefined;
  const { notificationType, businessId, campaignId } = notification;
  if (notificationType.startsWith("ORDER_RETURN_") && campaignId) return { news: { kind: "claim", campaignId } };
  const kind = KINDS.find(([prefix]) => notificationType.startsWith(prefix))?.[1];
  return kind && businessId ? { news: { businessId, kind } } : {};
}
