import { z } from "zod";
import type { MessageKind } from "../domain/marketplace.ts";
import { id } from "./fields.ts";
import { parseBody } from "./http.ts";

const notificationSchema = z.object({ notificationType: z.string(), businessId: id.optional() });

const KINDS: [prefix: string, kind: MessageKind][] = [
  ["GOODS_FEEDBACK_", "review"],
  ["QUESTION_", "question"],
];

/** Yandex Market's push carries no signature, so all that is taken from it is which list is worth a poll. */
export function readNotification(body: string): { news?: { businessId: string; kind: MessageKind } } | undefined {
  const notification = notificationSchema.safeParse(parseBody(body)).data;
  if (!notification) return undefined;
  const { notificationType, businessId } = notification;
  const kind = KINDS.find(([prefix]) => notificationType.startsWith(prefix))?.[1];
  return kind && businessId ? { news: { businessId, kind } } : {};
}
