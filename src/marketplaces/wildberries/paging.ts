import type { MessageKind } from "../../domain/marketplace.ts";
import type { Row } from "./schemas.ts";

export const ARCHIVE_PATH = "/api/v1/feedbacks/archive";

export const unixTime = (date: Date) => Math.floor(date.getTime() / 1000);

export interface ListPage {
  rows: Row[];
  /** With the rows that could not be read. */
  size: number;
}

export interface Place {
  dateTo?: number;
  skip: number;
}

/**
 * Where the next page begins, if there is one. Lists are paged by date, because offsets are capped, and shift whenever
 * a reply moves an item. An offset serves only within one second.
 */
export function placeAfter(kind: MessageKind, place: Place, { rows, size }: ListPage, take: number): Place | undefined {
  if (size < take) return undefined;
  // One second more, as it is not documented whether `dateTo` is included.
  const oldest = rows.at(-1)?.item.writtenAt;
  const dateTo = oldest ? unixTime(oldest) + 1 : place.dateTo;
  const skip = dateTo === place.dateTo ? place.skip + take : 0;
  return skip <= (kind === "review" ? 199_990 : 10_000 - take) ? { dateTo, skip } : undefined;
}
