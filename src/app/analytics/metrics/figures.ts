import { uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import {
  type Amounts,
  COMPONENTS,
  type ComponentName,
  isOfCustomers,
  type Metric,
  tablesOf,
} from "../../../domain/metrics/catalogue.ts";
import type { Definitions } from "../../../domain/metrics/choices.ts";
import { stepsOf } from "../../../domain/metrics/periods.ts";
import type { Tally } from "../../../domain/metrics/reconcile.ts";
import { type Figure, Refused, type Row } from "../../../domain/metrics/result.ts";
import type { Reading } from "./rows.ts";
import { tally } from "./tally.ts";

const MOST_STEPS = 800;
/** Who is new or active depends on the step's own dates, so each step is a query of its own. */
const MOST_STEPS_OF_CUSTOMERS = 36;

function figureOf(
  metric: Metric,
  components: ComponentName[],
  tallies: (Tally | undefined)[],
  definitions: Definitions,
): Figure {
  const stored = components.map(
    (name) => [name, tallies.find((one) => one?.[name] !== undefined)?.[name] ?? 0] as const,
  );
  const inUnits = stored.map(([name, amount]) => {
    const component = COMPONENTS[name];
    return [name, "scale" in component ? Math.round((100 * amount) / (component.scale ?? 1)) / 100 : amount];
  });
  return {
    value: metric.value(Object.fromEntries(stored) as Amounts, definitions),
    components: Object.fromEntries(inUnits),
  };
}

interface Figures extends Figure {
  rows?: Row[];
  sourceRows: number;
  sql: string[];
}

/** A metric's value for one period, and its rows. A `preview` skips the second query and whatever the value doesn't need. */
export async function figuresOf(
  db: Db,
  metric: Metric,
  asked: Omit<Reading, "form">,
  preview = false,
): Promise<Figures> {
  const { definitions, period, by } = asked;
  const needed = metric.needs(definitions);
  const wanted = uniq([...needed, ...((!preview && metric.shows) || [])]);
  const steps = by === "month" || by === "week" || by === "day" ? stepsOf(period, by) : undefined;
  const stepByStep = steps && tablesOf(needed).some(isOfCustomers);
  const most = stepByStep ? MOST_STEPS_OF_CUSTOMERS : MOST_STEPS;
  if (steps && steps.length > most) throw new Refused({ kind: "too_many_rows", most });

  const tallied = await tally(db, wanted, { ...asked, by: stepByStep ? undefined : by }, !preview);
  const lacking = (name: ComponentName) =>
    COMPONENTS[name].unit === "money"
      ? (tallied.find(({ table }) => table === COMPONENTS[name].table)?.whole.unknown_amounts ?? 0)
      : 0;
  const lines = needed.reduce((sum, name) => sum + lacking(name), 0);
  if (lines > 0) throw new Refused({ kind: "amount_unknown", money: definitions.money, lines });
  const components = wanted.filter((name) => lacking(name) === 0);
  const whole = {
    ...figureOf(
      metric,
      components,
      tallied.map((one) => one.whole),
      definitions,
    ),
    sourceRows: tallied.reduce((sum, one) => sum + one.whole.source_rows, 0),
    sql: tallied.flatMap((one) => one.sql),
  };
  if (!by || preview) return whole;

  const rows: Row[] = [];
  if (stepByStep) {
    for (const { label, days } of steps) {
      const { value, components: parts } = await figuresOf(db, metric, { ...asked, by: undefined, period: days });
      rows.push({ label, value, components: parts });
    }
    return { ...whole, rows };
  }
  const byKey = tallied.map((one) => new Map(one.rows.map((row) => [row.key, row])));
  for (const key of steps?.map(({ label }) => label) ?? uniq(byKey.flatMap((one) => [...one.keys()]))) {
    const tallies = byKey.map((one) => one.get(key));
    const figure = figureOf(metric, components, tallies, definitions);
    const share = metric.isSum && whole.value && whole.value > 0 ? (figure.value ?? 0) / whole.value : undefined;
    rows.push({ label: tallies.find(Boolean)?.label ?? key, ...figure, share });
  }
  return { ...whole, rows };
}
