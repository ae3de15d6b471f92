import { z } from "zod";
import { MESSAGE_KINDS, type MessageKind } from "../../domain/marketplace.ts";
import type { HistoryList, HistoryWindow } from "../marketplace.ts";
import { BadAnswer } from "../marketplace.ts";
import { readRows } from "../unreadable.ts";
import { type Api, ITEMS, NAME } from "./api.ts";
import { HALF_YEAR, periodEnding } from "./filters.ts";
import { ID_PATHS, ROWS } from "./schemas.ts";

/** Market does not say how long it keeps items, and an empty period proves nothing, so periods are read back to here. */
const EARLIEST = Date.UTC(2018, 0, 1);

/** The end of the period being read, and whether it is the latest one. */
const cursorSchema = z.object({ to: z.number(), latest: z.boolean().optional(), token: z.string().optional() });

export function yandexMarketHistory(api: Api, { from }: HistoryWindow): HistoryList[] {
  const oldest = from?.getTime() ?? EARLIEST;
  const listOf = (kind: MessageKind): HistoryList<z.output<typeof cursorSchema>> => ({
    name: `${kind}s`,
    kind,
    cursor: cursorSchema,
    async page(given, onUnreadable) {
      const cursor = given ?? { to: Date.now(), latest: true };
      const { filter, coversFrom } = periodEnding(kind, cursor.to, oldest, cursor.latest);
      const page = await api.page(ITEMS[kind], filter, cursor.token).catch((error) => {
        // A period that is turned down lies beyond what Market keeps.
        if (!cursor.latest && !cursor.token && error instanceof BadAnswer && error.status === 400) return undefined;
        throw error;
      });
      if (!page) return { items: [] };
      const items = readRows(ROWS[kind], page.rows, ID_PATHS[kind], onUnreadable).map(({ item }) => ({
        item,
        // A question says nothing of its answers.
        replies: item.commented === false ? [] : undefined,
        open: +item.writtenAt >= Date.now() - HALF_YEAR,
      }));
      if (page.nextPage && page.nextPage === cursor.token) throw new BadAnswer(NAME, ITEMS[kind].path, 200);
      if (page.nextPage) return { items, next: { ...cursor, token: page.nextPage } };
      return { items, next: coversFrom > oldest ? { to: coversFrom } : undefined };
    },
  });
  return MESSAGE_KINDS.map(listOf);
}
