import type { Day, Days } from "../domain/days.ts";
import type { Unit } from "../domain/metrics/catalogue.ts";
import type { Definitions } from "../domain/metrics/choices.ts";
import type { Breakdown, MetricPlan } from "../domain/metrics/plan.ts";
import { shorten } from "../domain/text/shorten.ts";
import type { Messages } from "./messages.ts";
import { decimal, duration, percent, whole } from "./numbers.ts";

export function figureText(t: Messages, unit: Unit, value: number | null): string {
  if (value === null) return "–";
  if (unit === "money") return `${decimal(t, value, Number.isInteger(value) ? 0 : 2)}\u00a0₽`;
  if (unit === "minutes") return duration(t, value * 60);
  return unit === "share" ? percent(t, value) : unit === "stars" ? `${decimal(t, value, 2)}★` : whole(t, value);
}

export const growthText = (t: Messages, growth: number) => `${decimal(t, 100 * growth, 1, true)}%`;

export const dayText = (day: Day) => day.split("-").reverse().join(".");

export const daysText = ({ from, to }: Days) => (from === to ? dayText(from) : `${dayText(from)}–${dayText(to)}`);

export function namesText(t: Messages, names: readonly string[], most = 4): string {
  const shown = names.slice(0, most).map((name) => shorten(name, 60));
  return names.length > most ? `${shown.join(", ")} ${t.analyst.andMore(names.length - most)}` : shown.join(", ");
}

export function labelText({ analyst, shopHistory }: Messages, by: Breakdown | undefined, label: string): string {
  const topics: Record<string, string> = { ...analyst.topics, unclassified: shopHistory.noTopic };
  if (by === "month" || by === "week" || by === "day") return dayText(label);
  return shorten((by === "topic" && topics[label]) || label.replace(/\s+/g, " ") || analyst.unnamed, 60);
}

export function periodText({ analyst }: Messages, written: string): string {
  const known: Record<string, string> = analyst.periods;
  return Object.hasOwn(known, written) ? `${known[written]}` : written.split("..").map(dayText).join("–");
}

export const definitionsText = ({ analyst }: Messages, definitions: Partial<Definitions>) =>
  Object.values(definitions)
    .map((option) => analyst.options[option])
    .join(", ");

/** A plan in a few words. Beside an `earlier` one, only what differs from it. */
export function planText(t: Messages, plan: MetricPlan, earlier?: MetricPlan): string {
  const { analyst: words } = t;
  const partsOf = ({ metric, by, period, against, shops = [], category, product, stated = {} }: MetricPlan) =>
    [
      words.metrics[metric],
      by && words.breakdowns[by],
      periodText(t, period),
      against && periodText(t, against),
      namesText(t, shops, 1),
      category,
      product,
      definitionsText(t, stated),
    ].filter(Boolean);
  const parts = partsOf(plan);
  const changed = parts.filter((part) => !(earlier && partsOf(earlier).includes(part)));
  return (changed.length > 0 ? changed : parts).join(" · ");
}
