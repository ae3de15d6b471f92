import { sumBy } from "es-toolkit";
import { COMPONENTS, type ComponentName } from "./catalogue.ts";
import type { Breakdown } from "./plan.ts";

/** One table's components for one label, with the number of stored rows that went into them. */
export type Tally = Partial<Record<ComponentName, number>> & {
  key: string;
  label: string;
  source_rows: number;
  unknown_amounts: number;
};

/** Whether the rows of an answer are made of exactly what the plain query counted. A join that multiplies or drops rows fails. */
export function reconciles(
  components: readonly ComponentName[],
  rows: readonly Tally[],
  whole: Tally,
  by?: Breakdown,
): boolean {
  return [...components, "source_rows" as const].every((name) => {
    const [total, added] = [whole[name] ?? 0, sumBy(rows, (row) => row[name] ?? 0)];
    const declared = name === "source_rows" ? "add" : COMPONENTS[name].rows;
    // A complaint has several topics.
    const relation = by === "topic" ? "overlap" : by ? declared : "add";
    if (relation === "add") return added === total;
    return relation === "unrelated" || (added >= total && rows.every((row) => (row[name] ?? 0) <= total));
  });
}
