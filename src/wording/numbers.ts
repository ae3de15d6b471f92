import { toRoubles } from "../domain/models/cost.ts";
import { DAY, HOUR } from "../domain/time.ts";
import type { Messages } from "./messages.ts";

export function whole({ reports }: Messages, value: number): string {
  return value.toLocaleString(reports.locale);
}

/** Shows kopecks unless the amount is whole. A positive cost that would round to zero is shown as <0.01. */
export function roubles({ reports }: Messages, nanoroubles: number): string {
  const exact = toRoubles(nanoroubles);
  const tiny = exact > 0 && exact < 0.005;
  const digits = Number.isInteger(exact) ? 0 : 2;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return `${tiny ? "<" : ""}${(tiny ? 0.01 : exact).toLocaleString(reports.locale, options)}\u00a0₽`;
}

/** Such as «75% (3 из 4)», or undefined if `of` is 0. A share is never rounded to 0% or 100%. */
export function share(t: Messages, part: number, of: number): string | undefined {
  if (of === 0) return undefined;
  const rounded = Math.round((100 * part) / of);
  const percent = rounded === 0 && part > 0 ? "<1" : rounded === 100 && part < of ? ">99" : rounded;
  return `${percent}% (${t.reports.outOf(whole(t, part), whole(t, of))})`;
}

/** In its two largest units, such as «2 ч 5 мин». */
export function duration({ reports: { units } }: Messages, seconds: number): string {
  const inUnits = (count: number, each: number, large: string, small: string) =>
    [count >= each && `${Math.floor(count / each)}\u00a0${large}`, count % each > 0 && `${count % each}\u00a0${small}`]
      .filter(Boolean)
      .join(" ");
  if (seconds < 60) return `${Math.ceil(seconds)}\u00a0${units.second}`;
  if (seconds < 2 * DAY) return inUnits(Math.round(seconds / 60), 60, units.hour, units.minute);
  return inUnits(Math.round(seconds / HOUR), 24, units.day, units.hour);
}

export function decimal({ reports }: Messages, value: number, digits: number, signed = false): string {
  const signDisplay = signed ? "exceptZero" : "auto";
  return value.toLocaleString(reports.locale, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay,
  });
}

export const percent = (t: Messages, fraction: number) => `${decimal(t, 100 * fraction, 1)}%`;

/** A price so small that kopecks would hide it, such as a call's. */
export function smallRoubles({ reports }: Messages, amount: number): string {
  return `${amount.toLocaleString(reports.locale, { maximumSignificantDigits: 3 })}\u00a0₽`;
}
