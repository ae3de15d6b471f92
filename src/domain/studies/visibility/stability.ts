import { intersection, meanBy, sumBy, union } from "es-toolkit";
import { grouped } from "../../grouped.ts";
import { recommends } from "../terms.ts";
import type { Decided } from "./decided.ts";

export const TOP = 3;

function setsOf({ units }: Decided) {
  const recommended = [...units.values()].filter(({ role }) => recommends(role));
  return {
    all: recommended.map(({ brand }) => brand),
    // The order of mention proves nothing, so a brand with no rank is in no top three.
    top: recommended.filter(({ rank }) => rank !== null && rank <= TOP).map(({ brand }) => brand),
  };
}

function pairsOf(repeats: Decided[]) {
  const sets = repeats.map(setsOf);
  return sets.flatMap((one, index) =>
    sets.slice(index + 1).map((other) => {
      const either = union(one.all, other.all).length;
      return {
        jaccard: either === 0 ? 1 : intersection(one.all, other.all).length / either,
        // People may give two brands one place.
        top3: Math.min(intersection(one.top, other.top).length, TOP) / TOP,
      };
    }),
  );
}

/** How alike repeats are: the mean within each system and query (a cell), then across cells that have a pair. */
export function stabilityOf(answers: Decided[]) {
  const cells = [...grouped(answers, ({ system, query }) => JSON.stringify([system, query]))]
    .filter(([, repeats]) => repeats.length > 1)
    .map(([, repeats]) => {
      const pairs = pairsOf(repeats);
      return {
        pairs: pairs.length,
        jaccard: meanBy(pairs, (one) => one.jaccard),
        top3: meanBy(pairs, (one) => one.top3),
      };
    });
  const mean = (figure: "jaccard" | "top3") => (cells.length > 0 ? meanBy(cells, (cell) => cell[figure]) : null);
  return {
    jaccard: mean("jaccard"),
    top3: mean("top3"),
    pairs: sumBy(cells, ({ pairs }) => pairs),
    cells: cells.length,
  };
}
