import { sum } from "es-toolkit";
import { addDays, type Day, type Days, earlier, lengthOf, monthOf } from "../days.ts";

/** A run of days without sales counts as missing data if at least this many sales were expected in it. */
const EXPECTED_IN_GAP = 40;
/** Coverage extends to the month's start or end if fewer than this many sales were expected in the days between. */
const EXPECTED_AT_EDGE = 3;

/** The days that a file can be trusted to be complete for, from how many sales it has on each day that has any. */
export function daysCovered(salesByDay: ReadonlyMap<Day, number>, today: Day): Days[] {
  const days = [...salesByDay.keys()].sort();
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return [];
  const perDay = sum([...salesByDay.values()]) / lengthOf({ from: first, to: last });
  const expectedBetween = (from: Day, to: Day) => perDay * (lengthOf({ from, to }) - 1);
  const [start, end] = [monthOf(first).from, monthOf(last).to];

  let span = { from: expectedBetween(start, first) < EXPECTED_AT_EDGE ? start : first, to: first };
  const spans = [span];
  for (const day of days) {
    if (expectedBetween(addDays(span.to, 1), day) >= EXPECTED_IN_GAP) {
      span = { from: day, to: day };
      spans.push(span);
    }
    span.to = day;
  }
  if (expectedBetween(last, end) < EXPECTED_AT_EDGE) span.to = end;
  // A day that has not ended can't be complete.
  const yesterday = addDays(today, -1);
  return spans.flatMap(({ from, to }) => (from > yesterday ? [] : { from, to: earlier(to, yesterday) }));
}
