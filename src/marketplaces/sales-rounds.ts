import { z } from "zod";
import { addDays, type Day, type Days, earlier, HOUR_MS, isDay, later } from "../domain/days.ts";
import type { LineKind } from "../domain/sales/line.ts";
import { MarketplaceError } from "./marketplace.ts";
import type { SalesFeed, SalesPage, Span } from "./sales.ts";

/** Nobody says how long a page's token lasts, and a dead one would stop the feed for good. */
const TOKEN_LIFE_MS = 6 * HOUR_MS;

export const moscowDay = (moment: Date) => new Date(moment.getTime() + 3 * HOUR_MS).toISOString().slice(0, 10);
const moscowMidnight = (day: Day) => new Date(`${day}T00:00:00+03:00`);

/** A time for what is known only by its day. Moscow's noon falls on that day in all of Russia's zones. */
export function sometimeOn(day: Day, notBefore?: Date | null): Date {
  return new Date(Math.max(moscowMidnight(day).getTime() + 12 * HOUR_MS, notBefore?.getTime() ?? 0));
}

export const moscowSpan = ({ from, to }: Days): Span => ({
  from: moscowMidnight(from),
  to: moscowMidnight(addDays(to, 1)),
});

export interface Listed<Page>
  extends Pick<SalesPage, "lines" | "unreadable" | "undecided" | "readKeys" | "foreignOrders"> {
  nextPage?: Page;
  /** The earliest day here that the next round must read again. */
  unsettled?: Day;
}

/** A list that is asked for by Moscow's days. */
export interface Listing<Page> {
  name: string;
  neededFor: readonly LineKind[];
  page: z.ZodType<Page>;
  /** The most days that one request may span. */
  windowDays: number;
  /** How long before the first wanted line its row may be listed. */
  leadDays?: number;
  /** How many days of the previous round are read again. If absent, each round reads the whole history. */
  rereadDays?: number;
  /** How late a row may appear. */
  lagHours: number;
  read(days: Days, page: Page | undefined, times: { began: Date; lastRound?: Date }): Promise<Listed<Page>>;
}

const day = z.string().refine(isDay);

function cursorOf<Page>(page: z.ZodType<Page>) {
  return z.object({
    since: z.number(),
    from: day,
    began: z.number().optional(),
    lastRound: z.number().optional(),
    unsettled: day.optional(),
    next: z.object({ page, givenAt: z.number() }).optional(),
  });
}
type Cursor<Page> = z.output<ReturnType<typeof cursorOf<Page>>>;

/** Reads a list in rounds: window by window up to today, and then again from as far back as rows may have changed. */
export function inRounds<Page>(listing: Listing<Page>): SalesFeed<Cursor<Page>> {
  const { name, neededFor, windowDays, leadDays = 0, rereadDays, lagHours } = listing;
  const firstDay = (since: number) => addDays(moscowDay(new Date(since)), -leadDays);
  return {
    name,
    neededFor,
    cursor: cursorOf(listing.page),
    start: (since) => ({ since: since.getTime(), from: firstDay(since.getTime()) }),

    async step({ next, ...cursor }, now) {
      const { since, from } = cursor;
      // The cursor's times are in the future once the clock has been set back.
      const began = Math.min(cursor.began ?? +now, +now);
      const lastRound = cursor.lastRound === undefined ? undefined : new Date(Math.min(cursor.lastRound, began));
      const lastDay = later(from, moscowDay(new Date(began)));
      const to = earlier(addDays(from, windowDays - 1), lastDay);
      const page = next && Math.abs(+now - next.givenAt) < TOKEN_LIFE_MS ? next.page : undefined;
      const times = { began: new Date(began), lastRound };
      const { lines, nextPage, unsettled: open, ...listed } = await listing.read({ from, to }, page, times);

      const read = { lines: lines.filter((line) => line.occurredAt.getTime() >= since), ...listed };
      const unsettled = earlier(cursor.unsettled ?? lastDay, open ?? lastDay);
      const round = { ...cursor, began, unsettled };
      if (nextPage !== undefined) {
        if (JSON.stringify(nextPage) === JSON.stringify(page)) {
          throw new MarketplaceError("unavailable", `The list of ${name} gave the same page again`);
        }
        return { ...read, cursor: { ...round, next: { page: nextPage, givenAt: now.getTime() } }, caughtUp: false };
      }
      if (to < lastDay) return { ...read, cursor: { ...round, from: addDays(to, 1) }, caughtUp: false };

      const first = firstDay(since);
      const again = rereadDays === undefined ? first : later(first, earlier(unsettled, addDays(lastDay, -rereadDays)));
      // Rows are not listed in the order of their lines' times, so coverage is claimed only after a whole round.
      const sure = began - lagHours * HOUR_MS;
      const covered = sure > since ? { from: new Date(since), to: new Date(sure) } : undefined;
      return { ...read, cursor: { since, from: again, lastRound: began }, covered, caughtUp: true };
    },
  };
}
