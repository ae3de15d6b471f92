import { addDays, type Day, type Days, earlier, isDay, later, lengthOf, monthOf } from "../days.ts";

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

/** The calendar month, quarter or year that a day is in, or one `shift` of them from it. */
function calendar(day: Day, months: number, shift = 0): Days {
  const start = shift * months - ((+day.slice(5, 7) - 1) % months);
  return { from: monthOf(day, start).from, to: monthOf(day, start + months - 1).to };
}

function weekOf(day: Day, shift = 0): Days {
  const from = addDays(day, 7 * shift - ((new Date(day).getUTCDay() + 6) % 7));
  return { from, to: addDays(from, 6) };
}

function dated(text: string): Days | undefined {
  if (isDay(text)) return { from: text, to: text };
  if (isDay(`${text}-01`)) return monthOf(`${text}-01`);
  if (isDay(`${text}-01-01`)) return calendar(`${text}-01-01`, 12);
  const [, year, quarter] = /^([12]\d{3})-q([1-4])$/.exec(text) ?? [];
  return quarter ? calendar(`${year}-01-01`, 3, +quarter - 1) : undefined;
}

/** The days that a period's name stands for. "The last 30 days" are whole ones, so they end yesterday. */
export function periodOf(written: string, today: Day): Days | undefined {
  const text = written.trim().toLowerCase();
  const ends = text.split("..").map(dated);
  const [first, last = ends.length === 1 ? first : undefined] = ends;
  if (first && last && ends.length <= 2) return first.from <= last.to ? { from: first.from, to: last.to } : undefined;
  if (text === "today" || text === "yesterday") return dated(addDays(today, text === "today" ? 0 : -1));

  const [, which, unit] = /^(this|last)_(week|month|quarter|year)$/.exec(text) ?? [];
  const shift = which === "last" ? -1 : 0;
  if (unit) {
    const { from, to } =
      unit === "week" ? weekOf(today, shift) : calendar(today, MONTHS_IN[unit as keyof typeof MONTHS_IN], shift);
    return { from, to: earlier(to, today) };
  }
  const [, count, of] = /^last_([1-9]\d{0,2})_(days|months)$/.exec(text) ?? [];
  if (of === "months") return { from: monthOf(today, -Number(count)).from, to: monthOf(today, -1).to };
  return of ? { from: addDays(today, -Number(count)), to: addDays(today, -1) } : undefined;
}

/** The same day some months away. A month's last day stays a last day. */
function shifted(day: Day, months: number, isEnd: boolean): Day {
  const { from, to } = monthOf(day, months);
  return isEnd && day === monthOf(day).to ? to : earlier(`${from.slice(0, 8)}${day.slice(8)}`, to);
}

/** What a period is compared with. Part of a month is compared with the same part of the month before. */
export function periodAgainst(period: Days, written: string, today: Day): Days | undefined {
  const { from, to } = period;
  const back = (months: number) => ({ from: shifted(from, -months, false), to: shifted(to, -months, true) });
  if (written === "year_before") return back(12);
  if (written !== "previous") return periodOf(written, today);
  const months = 12 * (+to.slice(0, 4) - +from.slice(0, 4)) + +to.slice(5, 7) - +from.slice(5, 7) + 1;
  // What has passed of a year or a quarter goes against as much of the one before.
  if (to === today && from === monthOf(from).from)
    return back(months === 1 ? 1 : ([12, 3].find((length) => calendar(to, length).from === from) ?? months));
  const inMonths = from === monthOf(from).from && to === monthOf(to).to;
  return inMonths ? back(months) : { from: addDays(from, -lengthOf(period)), to: addDays(from, -1) };
}

type Step = "month" | "week" | "day";

/** A period in steps, each under the label that the database gives it. The first and last may be cut short. */
export function stepsOf(period: Days, step: Step): { label: string; days: Days }[] {
  const steps = [];
  for (let day = period.from; day <= period.to; ) {
    const whole = step === "month" ? monthOf(day) : step === "week" ? weekOf(day) : { from: day, to: day };
    steps.push({
      label: step === "month" ? day.slice(0, 7) : whole.from,
      days: { from: later(whole.from, day), to: earlier(whole.to, period.to) },
    });
    day = addDays(whole.to, 1);
  }
  return steps;
}

export const periodName = ({ from, to }: Days) => `${from}..${to}`;
