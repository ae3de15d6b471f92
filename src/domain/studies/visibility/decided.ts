import type { Answer, Unit } from "../terms.ts";

/** An answer with its unit for each brand. */
export interface Decided extends Answer {
  units: Map<string, Unit>;
}

export const answerKey = ({ system, query, repetition }: Pick<Answer, "system" | "query" | "repetition">) =>
  JSON.stringify([system, query, repetition]);

const compare = (a: string, b: string) => Number(a > b) - Number(a < b);

/** In one order whatever the input's, so that figures repeat exactly. A later unit replaces an earlier one. */
export function decide(answers: Answer[], units: Unit[]): Decided[] {
  const all = new Map(answers.map((answer): [string, Decided] => [answerKey(answer), { ...answer, units: new Map() }]));
  if (all.size < answers.length) throw new Error("Two answers have the same system, query and repetition");
  for (const unit of units) all.get(answerKey(unit))?.units.set(unit.brand, unit);
  return [...all.values()].sort(
    (a, b) => compare(a.system, b.system) || compare(a.query, b.query) || a.repetition - b.repetition,
  );
}

/** Whether the answer names the brand beyond doubt. */
export const names = ({ units }: Decided, brand: string) => (units.get(brand)?.role ?? "uncertain") !== "uncertain";
