import { memoize } from "es-toolkit";
import { DateTime, Info } from "luxon";
import { addDays, DAY_MS, type Day } from "../../../../domain/days.ts";
import type { Convention } from "./convention.ts";

export type DateOrder = "day_first" | "month_first";

const MINUTE_MS = 60_000;
const SHEET_EPOCH = Date.UTC(1899, 11, 30);

const DATE = /^(\d{1,4})([-./])(\d\d?)\2(\d{4}|\d\d?)(?!\d)/;
const WORDED_DATE = /^(?:(\d\d?)[ -](\p{L}{3,})\.?|(\p{L}{3,})\.? (\d\d?)),?[ -](\d{4})/u;
const TIME =
  /^(?: ?г\.?)?(?:(?:T|,? (?:в )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)?)? ?(?:(z|utc|gmt)|(msk|мск)|(?:utc|gmt)?([-+])(\d\d?):?(\d\d)?)?$/i;
/** A date cell that has lost its format: days since the spreadsheet's epoch. */
const SERIAL = /^\d{5}(?:[.,]\d+)?$/;

const MONTHS = new Map(
  ["en", "ru"].flatMap((locale) =>
    [Info.months, Info.monthsFormat].flatMap((names) =>
      (["long", "short"] as const).flatMap((length) =>
        names(length, { locale }).flatMap((name, index) =>
          [name.replace(".", ""), name.slice(0, 3)].map((form) => [form.toLowerCase(), index + 1] as const),
        ),
      ),
    ),
  ),
);

/** A zone's clock. Asking the zone's rules is slow, so an answer is kept for its day. */
export class Clock {
  constructor(private readonly zone: string) {}

  readonly #offsetAt = (moment: number) => DateTime.fromMillis(moment, { zone: this.zone }).offset * MINUTE_MS;

  /** Undefined for a day, counted from 1970, near which the offset changes. */
  readonly #steadyOffset = memoize((day: number) => {
    const offset = this.#offsetAt((day - 1) * DAY_MS);
    return offset === this.#offsetAt((day + 2) * DAY_MS) ? offset : undefined;
  });

  readonly #dayNamed = memoize((day: number) => addDays("1970-01-01", day));

  /** When the clock shows this time, which is given as though it were in UTC. */
  momentOf(wall: number): Date {
    const offset = this.#steadyOffset(Math.floor(wall / DAY_MS));
    if (offset !== undefined) return new Date(wall - offset);
    const shown = DateTime.fromMillis(wall, { zone: "utc" }).setZone(this.zone, { keepLocalTime: true });
    // Of an hour that the clock shows twice, the first.
    return new Date(Math.min(...shown.getPossibleOffsets().map((moment) => moment.toMillis())));
  }

  dayOf(moment: Date): Day {
    const offset = this.#steadyOffset(Math.floor(+moment / DAY_MS)) ?? this.#offsetAt(+moment);
    return this.#dayNamed(Math.floor((+moment + offset) / DAY_MS));
  }
}

type Parts = [year: number, month: number, day: number];

function readDate(text: string, order: Convention<DateOrder>): { parts: Parts; rest: string } | "bad" | "unclear" {
  const numeric = DATE.exec(text);
  if (!numeric) {
    const [all, dayBefore, nameAfter, nameBefore, dayAfter, year] = WORDED_DATE.exec(text) ?? [];
    const month = MONTHS.get((nameAfter ?? nameBefore ?? "").toLowerCase());
    if (!all || !month) return "bad";
    return { parts: [Number(year), month, Number(dayBefore ?? dayAfter)], rest: text.slice(all.length) };
  }
  const [all, start = "", mark, middle, end = ""] = numeric;
  const rest = text.slice(all.length);
  const [first, second, third] = [Number(start), Number(middle), Number(end)];
  if (start.length === 4) return { parts: [first, second, third], rest };
  // 26-08-24 could also begin with the year.
  if (end.length < 4 && (mark === "-" || end.length < 2)) return "bad";
  const year = end.length === 2 ? 2000 + third : third;
  if (mark === "." || first === second) return { parts: [year, second, first], rest };
  const evident = first > 12 ? "day_first" : second > 12 ? "month_first" : undefined;
  if (evident) order.see(evident);
  const way = evident ?? order.resolve();
  if (!way) return "unclear";
  return { parts: way === "day_first" ? [year, second, first] : [year, first, second], rest };
}

const inCentury = (wall: number) => wall >= Date.UTC(2000, 0) && wall < Date.UTC(2100, 0);

/** A time with no zone is by the clock, and a date with no time is the start of its day. */
export function readTime(written: string, clock: Clock, order: Convention<DateOrder>): Date | "bad" | "unclear" {
  if (SERIAL.test(written)) {
    const wall = SHEET_EPOCH + Math.round((Number(written.replace(",", ".")) * DAY_MS) / 1000) * 1000;
    return inCentury(wall) ? clock.momentOf(wall) : "bad";
  }
  const date = readDate(written.replace(/\s+/g, " "), order);
  if (typeof date === "string") return date;
  const time = TIME.exec(date.rest);
  if (!time) return "bad";
  const [, hours = 0, minutes = 0, seconds = 0, fraction = "", half, utc, moscow, sign, ahead = 0, aheadMinutes = 0] =
    time;
  const [year, month, day] = date.parts;
  const start = new Date(Date.UTC(year, month - 1, day));
  const real = start.getUTCFullYear() === year && start.getUTCMonth() === month - 1 && inCentury(start.getTime());
  if (!real || +hours > (half ? 12 : 23) || +minutes > 59 || +seconds > 59 || +ahead > 14 || +aheadMinutes > 59)
    return "bad";

  const hour = half ? (+hours % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : +hours;
  const wall = start.setUTCHours(hour, +minutes, +seconds, Number(fraction.slice(0, 3).padEnd(3, "0")));
  if (!utc && !moscow && !sign) return clock.momentOf(wall);
  const offset = moscow ? 180 : (sign === "-" ? -1 : 1) * (+ahead * 60 + +aheadMinutes);
  return new Date(wall - offset * MINUTE_MS);
}
