import { clockOf, DAY, mondayOf, monthStart, type Span, startOf } from "../calendar.ts";
import type { LocalTime, World } from "../types.ts";

const MONTHS_IN: Record<string, number> = { month: 1, quarter: 3, year: 12 };

const daysFrom = (start: LocalTime, count: number): Span => ({ start, end: start + count * DAY });
const monthsFrom = (start: LocalTime, count: number): Span => ({ start, end: monthStart(start, count) });

/** The days that a plan's period names. `last_30_days` ends yesterday, and `this_` periods today. */
export function spanOf(period: string, world: Pick<World, "days" | "today">): Span {
  const today = startOf(world.today);
  if (period === "all") return { start: startOf(world.days.from), end: today };
  if (period === "today") return daysFrom(today, 1);
  if (period === "yesterday") return daysFrom(today - DAY, 1);
  if (period === "last_30_days") return daysFrom(today - 30 * DAY, 30);

  const [, which, unit = ""] = /^(this|last)_(week|month|quarter|year)$/.exec(period) ?? [];
  if (which) {
    const months = MONTHS_IN[unit];
    const start = months ? monthStart(today, -(clockOf(today).getUTCMonth() % months)) : mondayOf(today);
    if (which === "this") return { start, end: today + DAY };
    return { start: months ? monthStart(start, -months) : start - 7 * DAY, end: start };
  }

  const [from, to] = period.split("..");
  if (from && to) return { start: spanOf(from, world).start, end: spanOf(to, world).end };
  const [, year, quarter] = /^(\d{4})-Q([1-4])$/.exec(period) ?? [];
  if (year) return monthsFrom(monthStart(startOf(year), (Number(quarter) - 1) * 3), 3);
  if (/^\d{4}$/.test(period)) return monthsFrom(startOf(period), 12);
  if (/^\d{4}-\d\d$/.test(period)) return monthsFrom(startOf(period), 1);
  if (/^\d{4}-\d\d-\d\d$/.test(period)) return daysFrom(startOf(period), 1);
  throw new Error(`"${period}" is not a period`);
}

const monthNumber = (at: LocalTime) => clockOf(at).getUTCFullYear() * 12 + clockOf(at).getUTCMonth();
const yearBefore = (at: LocalTime) => monthStart(at, -12) + at - monthStart(at);

/** The days that a span is set against. */
export function earlierSpan({ start, end }: Span, against: string, world: World): Span {
  if (against === "year_before") return { start: yearBefore(start), end: yearBefore(end) };
  if (against !== "previous") return spanOf(against, world);
  const wholeMonths = start === monthStart(start) && end === monthStart(end);
  return {
    start: wholeMonths ? monthStart(start, monthNumber(start) - monthNumber(end)) : 2 * start - end,
    end: start,
  };
}
