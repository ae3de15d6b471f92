import { z } from "zod";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { HistoryList, HistoryWindow } from "../marketplace.ts";
import { BadAnswer } from "../marketplace.ts";
import type { OnUnreadable } from "../unreadable.ts";
import { ARCHIVE_PATH, type ListPage, type Place, placeAfter, unixTime } from "./paging.ts";
import type { Row } from "./schemas.ts";

type List = (
  kind: MessageKind,
  query: Record<string, number | boolean | undefined>,
  onUnreadable: OnUnreadable,
  path?: string,
) => Promise<ListPage>;

/** Pages overlap, so that a review deleted meanwhile does not slide another past the offset. */
const ARCHIVE_OVERLAP = 20;

const placeSchema = z.object({ dateTo: z.int().optional(), skip: z.int() });

const pastItems = (rows: readonly Row[], open: boolean) =>
  rows.flatMap(({ item, replies, hidden }) => (hidden ? [] : { item, replies, open }));

export function wildberriesHistory(list: List, take: number, { from, leftBefore }: HistoryWindow): HistoryList[] {
  const byDate = (kind: MessageKind, isAnswered: boolean, until?: Date): HistoryList<Place> => ({
    name: `${isAnswered ? "processed" : "left"}_${kind}s`,
    kind,
    cursor: placeSchema,
    async page(cursor, onUnreadable) {
      const place = cursor ?? { dateTo: until && unixTime(until) + 1, skip: 0 };
      const dateFrom = from ? unixTime(from) - 1 : undefined;
      const page = await list(kind, { isAnswered, take, dateFrom, ...place }, onUnreadable);
      return { items: pastItems(page.rows, !isAnswered), next: placeAfter(kind, place, page, take) };
    },
  });

  // It is not documented whether bare ratings count as processed. The archive surely has them, but no date filter.
  const archive: HistoryList<number> = {
    name: "archive",
    kind: "review",
    cursor: z.int(),
    async page(cursor, onUnreadable) {
      const skip = cursor ?? 0;
      const { rows, size } = await list("review", { take, skip }, onUnreadable, ARCHIVE_PATH).catch((error) => {
        // No limit on the offset is published, so a refusal is taken for that limit.
        if (skip > 0 && error instanceof BadAnswer && error.isRefusal) return { rows: [], size: 0 };
        throw error;
      });
      const wanted = rows.filter(({ item }) => !from || item.writtenAt >= from);
      const ended = size < take || rows.length === 0 || wanted.length < rows.length;
      return { items: pastItems(wanted, false), next: ended ? undefined : skip + take - ARCHIVE_OVERLAP };
    },
  };

  // What was left comes first, so that an item which is answered meanwhile is met among the processed.
  const left = (kind: MessageKind) =>
    leftBefore && (!from || from < leftBefore) ? [byDate(kind, false, leftBefore)] : [];
  return [...left("review"), byDate("review", true), archive, ...left("question"), byDate("question", true)];
}
