import { sum, sumBy } from "es-toolkit";
import { addDays, type Day, type Days, earlier, gapsIn, lengthOf, monthOf, oneDay } from "../days.ts";

/** A week or more without sales is missing data if this many were expected: by Poisson, a chance of 1 in 22,000. */
const EXPECTED_IN_WEEK = 10;
/** Fewer days may be a weekend or a holiday, which chance doesn't describe. */
const EXPECTED_IN_DAYS = 40;
/** Coverage extends to the month's start or end if fewer than this many sales were expected in the days between. */
const EXPECTED_AT_EDGE = 3;

function isMissing(silence: Days, perDay: number): boolean {
  // Files are put together from months, so an empty one was left out, however small the shop.
  const hasWholeMonth = monthOf(addDays(silence.from, -1), 1).to <= silence.to;
  const days = lengthOf(silence);
  return hasWholeMonth || perDay * days >= (days >= 7 ? EXPECTED_IN_WEEK : EXPECTED_IN_DAYS);
}

/** The days that a file can be trusted to be complete for, from how many sales it has on each day that has any. */
export function daysCovered(salesByDay: ReadonlyMap<Day, number>, today: Day): Days[] {
  const days = [...salesByDay.keys()].sort();
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return [];
  const extent = { from: first, to: last };
  const silences = gapsIn(extent, days.map(oneDay));
  const sales = sum([...salesByDay.values()]);

  // Missing days dilute the rate, so that one gap could hide another. It is taken anew until no more are found.
  let missing: Days[] = [];
  let perDay: number;
  for (let known = -1; ; known = missing.length) {
    perDay = sales / (lengthOf(extent) - sumBy(missing, lengthOf));
    missing = silences.filter((silence) => isMissing(silence, perDay));
    if (missing.length === known) break;
  }

  const isNear = (from: Day, to: Day) => perDay * (lengthOf({ from, to }) - 1) < EXPECTED_AT_EDGE;
  // A day that has not ended can't be complete.
  const yesterday = addDays(today, -1);
  return gapsIn(extent, missing).flatMap((span) => {
    const [start, end] = [monthOf(span.from).from, monthOf(span.to).to];
    const [from, to] = [isNear(start, span.from) ? start : span.from, isNear(span.to, end) ? end : span.to];
    return from > yesterday ? [] : { from, to: earlier(to, yesterday) };
  });
}
