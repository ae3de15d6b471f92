import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { QueueFilter } from "../../domain/queue.ts";

/** An item's place in the order. The time is in microseconds, as the store has it. */
export type InboxPlace = [rank: number, time: number, id: number];

export interface InboxRequest {
  filter: QueueFilter | "snoozed";
  shopId?: number;
  limit: number;
  after?: InboxPlace;
}

export const microseconds = (time: SQLWrapper) => sql`(extract(epoch from ${time}) * 1000000)::bigint`;

export function isAfter(
  [rank, time, id]: readonly [SQLWrapper, SQLWrapper, SQLWrapper],
  place?: InboxPlace,
): SQL | undefined {
  return place && sql`(${rank}, ${time}, ${id}) > (${place[0]}::int, ${place[1]}::bigint, ${place[2]}::bigint)`;
}

export const byPlace = ({ place: one }: { place: InboxPlace }, { place: other }: { place: InboxPlace }) =>
  one[0] - other[0] || one[1] - other[1] || one[2] - other[2];
