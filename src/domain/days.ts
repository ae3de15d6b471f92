import { memoize } from "es-toolkit";

/** A calendar day, `YYYY-MM-DD`, in no zone of its own. */
export type Day = string;

/** Both ends are included. */
export interface Days {
  from: Day;
  to: Day;
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const isDay = (text: string) =>
  /^[12]\d{3}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;

export const addDays = (day: Day, count: number): Day =>
  new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

export const oneDay = (day: Day): Days => ({ from: day, to: day });

export const lengthOf = ({ from, to }: Days) => (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;

/** The month that a day is in, or one that is `shift` months from it. */
export function monthOf(day: Day, shift = 0): Days {
  const first = (months: number) =>
    new Date(Date.UTC(+day.slice(0, 4), +day.slice(5, 7) - 1 + months)).toISOString().slice(0, 10);
  return { from: first(shift), to: addDays(first(shift + 1), -1) };
}

/** Kept, since making a format costs far more than using it. */
const dayFormat = memoize((timeZone: string) => new Intl.DateTimeFormat("sv-SE", { timeZone }));
export const dayIn = (timeZone: string, moment: Date): Day => dayFormat(timeZone).format(moment);

export const earlier = (one: Day, other: Day) => (one.localeCompare(other) < 0 ? one : other);
export const later = (one: Day, other: Day) => (earlier(one, other) === one ? other : one);

/** Undefined when they share no day. */
export function overlap(one: Days, other: Days): Days | undefined {
  const shared = { from: later(one.from, other.from), to: earlier(one.to, other.to) };
  return shared.from <= shared.to ? shared : undefined;
}

/** Sorts the spans, and merges those that overlap or are adjacent. */
export function joined(spans: readonly Days[]): Days[] {
  const all: Days[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from.localeCompare(b.from))) {
    const last = all.at(-1);
    if (!last || from > addDays(last.to, 1)) all.push({ from, to });
    else if (to > last.to) last.to = to;
  }
  return all;
}

/** The parts of a period that the spans leave out. */
export function gapsIn(period: Days, spans: readonly Days[]): Days[] {
  const gaps: Days[] = [];
  let from = period.from;
  for (const span of joined(spans).flatMap((one) => overlap(one, period) ?? [])) {
    if (span.from > from) gaps.push({ from, to: addDays(span.from, -1) });
    from = addDays(span.to, 1);
  }
  return from <= period.to ? [...gaps, { from, to: period.to }] : gaps;
}

export const without = (spans: readonly Days[], holes: readonly Days[]) => spans.flatMap((span) => gapsIn(span, holes));

/** From the first of their days to the last. */
export function spanOf(spans: readonly Days[]): Days | undefined {
  const ends = spans.flatMap(({ from, to }) => [from, to]).sort();
  const [from, to] = [ends[0], ends.at(-1)];
  return from && to ? { from, to } : undefined;
}
