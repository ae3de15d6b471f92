import type { Day } from "../domain/days.ts";
import type { LocalTime } from "./types.ts";

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

/** From one midnight up to, but not including, another. */
export interface Span {
  start: LocalTime;
  end: LocalTime;
}

export const within = ({ start, end }: Span, at: LocalTime) => at >= start && at < end;

/** A date whose UTC fields show the shop's clock. */
export const clockOf = (at: LocalTime) => new Date(at * 1000);
export const momentOf = (at: LocalTime, offset: number) => clockOf(at - offset * HOUR);

export const startOf = (day: Day): LocalTime => Date.parse(day) / 1000;
export const dayOf = (at: LocalTime): Day => clockOf(at).toISOString().slice(0, 10);
export const midnightOf = (at: LocalTime) => at - (at % DAY);
export const hourOf = (at: LocalTime) => Math.floor((at % DAY) / HOUR);

/** Monday is 1 and Sunday 7. */
export const weekdayOf = (at: LocalTime) => clockOf(at).getUTCDay() || 7;
export const mondayOf = (at: LocalTime) => midnightOf(at) - (weekdayOf(at) - 1) * DAY;

/** The start of the month that a time is in, or of one `shift` months from it. */
export function monthStart(at: LocalTime, shift = 0): LocalTime {
  const clock = clockOf(at);
  return Date.UTC(clock.getUTCFullYear(), clock.getUTCMonth() + shift) / 1000;
}
