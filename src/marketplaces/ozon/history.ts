import { z } from "zod";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { HistoryList, HistoryWindow } from "../marketplace.ts";
import type { OzonApi } from "./api.ts";
import { listPage, OPEN_STATUSES, takesReply } from "./lists.ts";

export function ozonHistory(api: OzonApi, { from }: HistoryWindow): HistoryList[] {
  const inStatus = (kind: MessageKind, status: string): HistoryList<string> => ({
    name: `${status.toLowerCase()}_${kind}s`,
    kind,
    cursor: z.string(),
    async page(cursor, onUnreadable) {
      const { items, unreadable, next } = await listPage(api, kind, status, { from, cursor });
      for (const row of unreadable) onUnreadable(row);
      return {
        items: items.map((item) => ({
          item,
          replies: item.commented ? undefined : [],
          open: status !== "PROCESSED" && takesReply(item),
        })),
        next,
      };
    },
  });
  // A status is only the seller's flag: bare ratings stay new, and so may what was answered. Items move down this order.
  return (["review", "question"] as const).flatMap((kind) =>
    [...OPEN_STATUSES[kind], "PROCESSED"].map((status) => inStatus(kind, status)),
  );
}
