import { range } from "es-toolkit";
import { clockOf, DAY, HOUR, type Span, weekdayOf } from "./calendar.ts";
import type { Chance } from "./chance.ts";
import type { LocalTime } from "./types.ts";

const BY_MONTH = [0.8, 0.9, 1.1, 0.95, 0.9, 0.8, 0.8, 1, 1, 1.05, 1.45, 1.6];
const BY_WEEKDAY = [1.1, 1, 0.95, 0.9, 0.85, 1.05, 1.3];
const BY_HOUR = [5, 3, 2, 1, 1, 1, 2, 4, 6, 7, 8, 9, 10, 10, 9, 8, 8, 9, 10, 12, 14, 16, 12, 8];
const YEAR = 365 * DAY;

export const yearsInto = (span: Span, at: LocalTime) => (at - span.start) / YEAR;

/** Draws the times at which a shop's buyers act. */
export function rhythmOf(chance: Chance, open: Span) {
  const yearlyGrowth = chance.around(1.25, 0.2);
  const day = chance.weighted(
    range(open.start, open.end, DAY),
    (at) =>
      (BY_MONTH[clockOf(at).getUTCMonth()] ?? 1) *
      (BY_WEEKDAY[weekdayOf(at) - 1] ?? 1) *
      yearlyGrowth ** yearsInto(open, at),
  );
  const hour = chance.weighted(range(24), (one) => BY_HOUR[one] ?? 1);
  const timeOn = (midnight: LocalTime) => midnight + hour() * HOUR + chance.between(0, HOUR - 1);
  return { timeOn, anyTime: () => timeOn(day()) };
}

export type Rhythm = ReturnType<typeof rhythmOf>;
