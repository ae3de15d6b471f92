import { addDays, type Days, dayIn } from "../days.ts";

/** Milliseconds since 1970, from one moment up to, but not including, another. */
export type Span = readonly [from: number, to: number];

/** Sorts the spans, merges those that overlap or touch, and drops empty ones. */
export function united(spans: readonly Span[]): Span[] {
  const all: [number, number][] = [];
  for (const [from, to] of spans.filter(([from, to]) => from < to).sort(([one], [other]) => one - other)) {
    const last = all.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else all.push([from, to]);
  }
  return all;
}

/** The time that is in every one of the lists. */
export function sharedBy([first = [], ...others]: readonly (readonly Span[])[]): Span[] {
  return others.reduce<Span[]>(
    (shared, spans) =>
      united(shared.flatMap(([a, b]) => spans.map(([c, d]): Span => [Math.max(a, c), Math.min(b, d)]))),
    united(first),
  );
}

/** The days that lie in the spans from midnight to midnight. */
export function wholeDays(spans: readonly Span[], timeZone: string): Days[] {
  const dayOf = (moment: number) => dayIn(timeZone, new Date(moment));
  return united(spans)
    .map(([from, to]) => ({ from: addDays(dayOf(from - 1), 1), to: addDays(dayOf(to), -1) }))
    .filter(({ from, to }) => from <= to);
}
