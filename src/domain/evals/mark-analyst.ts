import { countBy } from "es-toolkit";
import type { Outcome } from "../analyst/outcome.ts";
import type { Result } from "../metrics/result.ts";

/** Not configurable, so that a run cannot pass by changing them. Both apply after clarification. */
export const THRESHOLDS = { answered: 0.8, silentlyWrong: 0.05 };

/** Worked out from raw events, by code that shares nothing with the catalogue. */
interface Expected {
  value: number | null;
  components: Record<string, number | null>;
  rows?: { label: string; value: number | null }[];
  earlier?: number | null;
  growth?: number | null;
}

/** `uncomparable` is an answer with no figure that can be checked, and counts as a wrong one. */
type Verdict = "right" | "wrong" | "components" | "uncomparable" | "asked" | "refused" | "failed";

export interface Mark {
  verdict: Verdict;
  why?: string;
}

type Figure = number | null | undefined;

/** Equality with a tolerance for floating-point error only, far below a kopeck. */
const same = (one: Figure, other: Figure) =>
  typeof one === "number" && typeof other === "number"
    ? Math.abs(one - other) < 1e-6
    : (one ?? null) === (other ?? null);

function difference(pairs: [name: string, given: Figure, expected: Figure][]): string | undefined {
  const [name, given, expected] = pairs.find(([, one, other]) => !same(one, other)) ?? [];
  return name === undefined ? undefined : `${name}: ${given ?? "none"}, expected ${expected ?? "none"}`;
}

function rowPairs({ rows = [], by }: Result, expected: Expected["rows"]): Parameters<typeof difference>[0] {
  if (!expected) return [];
  const byLabel = (all: typeof expected) => new Map(all.map(({ label, value }) => [label.toLowerCase(), value]));
  const [given, truth] = [byLabel(rows), byLabel(expected)];
  // The truth has no row for complaints with no topic.
  const first = rows.find(({ label }) => truth.has(label.toLowerCase()));
  return [
    ...[...truth].map(([label, value]): [string, Figure, Figure] => [`row ${label}`, given.get(label), value]),
    ...[...given].flatMap(([label, value]): [string, Figure, Figure][] =>
      truth.has(label) || !value || (by === "topic" && !label) ? [] : [[`row ${label}`, value, null]],
    ),
    ["the first row", first?.value, expected[0]?.value],
  ];
}

function markResult(result: Result, expected: Expected): Mark {
  const growth: Parameters<typeof difference>[0] =
    "earlier" in expected
      ? [
          ["earlier", result.earlier?.value, expected.earlier],
          ["growth", result.growth, expected.growth],
        ]
      : [];
  const wrong = difference([["value", result.value, expected.value], ...growth, ...rowPairs(result, expected.rows)]);
  if (wrong) return { verdict: "wrong", why: wrong };
  const given: Expected["components"] = result.components;
  const apart = difference(Object.entries(expected.components).map(([name, amount]) => [name, given[name], amount]));
  return apart ? { verdict: "components", why: apart } : { verdict: "right" };
}

/** A model's query may round, and may give a share as a percentage. Its figure is the first row's last column. */
function markCell(cell: string | null | undefined, { value, rows }: Expected): Mark {
  const [figure, decimals = ""] = /^-?\d+(?:\.(\d+))?$/.exec(cell ?? "") ?? [];
  const truth = rows ? rows[0]?.value : value;
  if (!figure || typeof truth !== "number")
    return { verdict: "uncomparable", why: `no figure in ${cell ?? "the table"}` };
  const fits = (wanted: number) =>
    Math.abs(Number(cell) - wanted) <= Math.min(0.5 * 10 ** -decimals.length, 0.02 * Math.abs(wanted)) + 1e-6;
  const right = fits(truth) || (Math.abs(truth) < 1 && fits(100 * truth));
  return right ? { verdict: "right" } : { verdict: "wrong", why: `${cell}, expected ${truth}` };
}

/** With nothing `expected`, the question has no answer, and any figure for it is wrong. */
export function markOutcome(outcome: Outcome, expected: Expected | undefined): Mark {
  switch (outcome.kind) {
    case "answer":
    case "table":
      if (!expected) return { verdict: "wrong", why: "a figure for a question that the data can't answer" };
      return outcome.kind === "answer"
        ? markResult(outcome.result, expected)
        : markCell(outcome.rows[0]?.at(-1), expected);
    case "choices":
      return expected
        ? { verdict: "asked" }
        : { verdict: "wrong", why: "figures offered for a question that the data can't answer" };
    case "found":
      return { verdict: "wrong", why: "a count of words for a question that is not about words" };
    case "not_searched":
      return { verdict: "refused", why: "taken for a search" };
    case "studied":
      return { verdict: "refused", why: "taken for a question about a study" };
    case "clarify":
      return { verdict: "asked", why: outcome.about };
    case "refused":
      return { verdict: "refused", why: outcome.refusal.kind };
    case "declined":
      return { verdict: "refused", why: outcome.limit };
    case "failed":
      return { verdict: "failed", why: outcome.cause };
  }
}

export function summarise(marks: readonly (Mark & { answerable: boolean })[]) {
  const counts: Partial<Record<Verdict, number>> = countBy(marks, ({ verdict }) => verdict);
  const { right = 0, wrong = 0, components = 0, uncomparable = 0, asked = 0, failed = 0 } = counts;
  const gaveFigure = ({ verdict }: Mark) => ["right", "wrong", "components", "uncomparable"].includes(verdict);
  const answerable = marks.filter((mark) => mark.answerable);
  const coverage = { count: answerable.filter(gaveFigure).length, of: answerable.length };
  const silentlyWrong = { count: wrong + components + uncomparable, of: right + wrong + components + uncomparable };
  const passed =
    coverage.of > 0 &&
    coverage.count >= THRESHOLDS.answered * coverage.of &&
    silentlyWrong.count <= THRESHOLDS.silentlyWrong * silentlyWrong.of;
  return { coverage, silentlyWrong, componentMismatches: components, uncomparable, asked, failed, passed };
}
