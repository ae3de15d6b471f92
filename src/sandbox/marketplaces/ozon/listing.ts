import type { Item, PostedReply } from "../items.ts";
import type { OzonShop, Status } from "./account.ts";
import { refusal } from "./responses.ts";

interface Row {
  id: string;
  createdAt: Date;
}

export const utcTime = (date: Date) => date.toISOString().replace("Z", "000Z");

/** Sorts as text by time, then by id. */
const positionOf = ({ createdAt, id }: Row) => `${createdAt.toISOString()} ${id}`;

export function sorted<T extends Row>(rows: T[], direction: "ASC" | "DESC"): T[] {
  const ascending = rows.toSorted((a, b) => (positionOf(a) < positionOf(b) ? -1 : 1));
  return direction === "ASC" ? ascending : ascending.reverse();
}

/** The cursor holds a position, so it outlives its row, and answering does not shift the pages. */
export function page<T extends Row>(rows: T[], query: { limit: number; last_id?: string; sort_dir: "ASC" | "DESC" }) {
  const start = Buffer.from(query.last_id ?? "", "base64url").toString();
  if (query.last_id && !/^\d{4}-\S+Z ./.test(start)) throw refusal(400, "last_id did not come from this list");
  const follows = (row: T) => (query.sort_dir === "ASC" ? positionOf(row) > start : positionOf(row) < start);
  const rest = sorted(start ? rows.filter(follows) : rows, query.sort_dir);
  const shown = rest.slice(0, query.limit);
  const last = shown.at(-1);
  return {
    rows: shown,
    has_next: rest.length > shown.length,
    last_id: last ? Buffer.from(positionOf(last)).toString("base64url") : "",
  };
}

/** Both ends are left out, which is the stricter reading of the document. */
export function inPeriod({ createdAt }: Pick<Row, "createdAt">, from = -Infinity, to = Infinity): boolean {
  return from < createdAt.getTime() && createdAt.getTime() < to;
}

export function statusCounts(shop: OzonShop, items: Item[]) {
  const count = (status: Status) => items.filter((item) => shop.statusOf(item) === status).length;
  return { new: count("NEW"), viewed: count("VIEWED"), processed: count("PROCESSED") };
}

/** Finds a reply of the seller's to delete. The SKU must be its item's. */
export function findReply(items: Item[], replyId: string, sku: string): [Item, PostedReply] {
  for (const item of items) {
    const reply = item.replies.find(({ id }) => id === replyId);
    if (reply && item.productId === sku) return [item, reply];
  }
  throw refusal(404, "the seller has no such reply under this sku");
}
