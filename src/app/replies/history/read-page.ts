import { chunk, uniqBy } from "es-toolkit";
import type { Shop } from "../../../db/schema/shops.ts";
import type { History, HistoryList, PastItem } from "../../../marketplaces/marketplace.ts";
import { MarketplaceError } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { type Closed, ROWS_AT_ONCE, storedAmong } from "./store-past.ts";

/** Replies cost a call each, so what has been read is stored this often. */
const THREADS_AT_ONCE = 20;

export interface PageReading {
  shop: Shop;
  history: History;
  list: HistoryList;
  cursor: unknown;
  /** How many items whose replies can't be read are left out before the page fails. */
  mostSkipped: number;
  store(closed: Closed[]): Promise<void>;
}

/** Nothing for an item that waits for its reply, which is the poll's to store. */
function closedOf({ answerFrom }: Shop, { item, replies = [], open }: PastItem): Closed[] {
  const reply = replies.find(({ status, authorUnknown, text }) => status !== "rejected" && !authorUnknown && text);
  const waits = open && !reply && (!answerFrom || item.writtenAt >= answerFrom);
  return waits ? [] : [{ item, answered: reply !== undefined, reply: reply?.text ?? null }];
}

/** Reads and stores one page. When it is read again after a failure, the replies that were stored are not asked for. */
export async function readPage({ db }: App, { shop, history, list, cursor, mostSkipped, store }: PageReading) {
  const unreadable: string[] = [];
  const page = await list.page(list.cursor.safeParse(cursor).data, ({ key }) => unreadable.push(key));
  const listed = uniqBy(page.items, ({ item }) => item.externalId);

  const told = listed.flatMap((past) => (past.replies ? closedOf(shop, past) : []));
  for (const part of chunk(told, ROWS_AT_ONCE)) await store(part);

  const untold = listed.filter(({ replies }) => !replies);
  const items = untold.map(({ item }) => item);
  const stored = items.length > 0 ? await storedAmong(db, shop, items) : [];
  const settled = new Set(
    stored.flatMap((row) => (!row.imported || row.expiredAt || row.state !== "dismissed" ? row.externalId : [])),
  );
  const unsettled = untold.filter(({ item }) => !settled.has(item.externalId));
  let skipped = 0;
  for (const part of chunk(unsettled, THREADS_AT_ONCE)) {
    const closed: Closed[] = [];
    try {
      for (const past of part) {
        const replies = await history.repliesTo?.(past.item);
        if (replies) closed.push(...closedOf(shop, { ...past, replies }));
        else if (skipped++ < mostSkipped) unreadable.push(past.item.externalId);
        else throw new MarketplaceError("unavailable", "The replies to a past item could not be read");
      }
    } finally {
      if (closed.length > 0) await store(closed);
    }
  }
  return { next: page.next, unreadable };
}
