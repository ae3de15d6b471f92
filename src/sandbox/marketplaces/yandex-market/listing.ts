import type { Context } from "hono";
import { z } from "zod";
import { check, refuse } from "./responses.ts";

export const HOUR_MS = 3_600_000;

export const moscowTime = (date: Date) => new Date(date.getTime() + 3 * HOUR_MS).toISOString().replace("Z", "+03:00");

/** A day that the earlier month lacks becomes its last. */
export function monthsBefore(ms: number, months: number): number {
  const date = new Date(ms);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() - months);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime();
}

interface Listed {
  id: string;
  createdAt?: Date;
}

const placeOf = ({ id, createdAt }: Listed) =>
  `${String(createdAt?.getTime() ?? 0).padStart(15, "0")}:${id.padStart(20, "0")}`;

/** Reads its paging from the query string only. A token names the last row given, so pages don't shift. */
export function page<Row extends Listed>(c: Context, rows: Row[], { newestFirst = false, usual = 25, max = 50 } = {}) {
  const { limit = `${usual}`, page_token, pageToken = page_token } = c.req.query();
  const size = check(z.object({ limit: z.int().min(1).max(max) }), { limit: Number(limit) }).limit;
  const after = pageToken === undefined ? undefined : Buffer.from(pageToken, "base64url").toString();
  if (after !== undefined && !/^\d{15}:\d{20}$/.test(after)) refuse(400, "the page token is not valid");

  const follows = (a: string, b: string) => (newestFirst ? a < b : a > b);
  const rest = rows
    .map((row) => ({ row, place: placeOf(row) }))
    .filter(({ place }) => after === undefined || follows(place, after))
    .sort((a, b) => (follows(a.place, b.place) ? 1 : -1));
  const last = rest.length > size ? rest[size - 1] : undefined;
  return {
    rows: rest.slice(0, size).map(({ row }) => row),
    paging: { nextPageToken: last && Buffer.from(last.place).toString("base64url") },
  };
}
