import { sum } from "es-toolkit";
import { grouped } from "../../grouped.ts";
import { type Answer, type Brand, recommends, type Share, type Unit } from "../terms.ts";
import { citationFigures } from "./citations.ts";
import { type Decided, decide, names } from "./decided.ts";
import { stabilityOf, TOP } from "./stability.ts";

/** Each share is of all the answers in question, whether or not they name or rank anything. */
export interface BrandFigures {
  brand: string;
  recommended: Share;
  first: Share;
  top3: Share;
  /** Over the answers that recommend the brand with a rank. */
  mean_rank: { sum: number; count: number };
  /** In any role but `uncertain`. */
  mentioned: Share;
  uncertain: Share;
}

function brandFigures(brand: string, answers: Decided[]): BrandFigures {
  const units = answers.flatMap((answer) => answer.units.get(brand) ?? []);
  const recommended = units.filter(({ role }) => recommends(role));
  const ranks = recommended.flatMap(({ rank }) => rank ?? []);
  const share = ({ length }: unknown[]): Share => ({ count: length, of: answers.length });
  return {
    brand,
    recommended: share(recommended),
    first: share(ranks.filter((rank) => rank === 1)),
    top3: share(ranks.filter((rank) => rank <= TOP)),
    mean_rank: { sum: sum(ranks), count: ranks.length },
    mentioned: share(answers.filter((answer) => names(answer, brand))),
    uncertain: share(units.filter(({ role }) => role === "uncertain")),
  };
}

/** The figures of valid answers, from proposals or people's decisions. Units of other answers or brands are ignored. */
export function visibilityFigures(answers: Answer[], units: Unit[], brands: Brand[]) {
  const listed = new Set(brands.map(({ name }) => name));
  const decided = decide(
    answers,
    units.filter(({ brand }) => listed.has(brand)),
  );
  const systems = [...grouped(decided, ({ system }) => system)];
  const queries = [...grouped(decided, ({ query }) => query)];
  return {
    answers: decided.length,
    by_brand: brands.map(({ name }) => brandFigures(name, decided)),
    by_system: brands.flatMap(({ name }) => systems.map(([system, some]) => ({ system, ...brandFigures(name, some) }))),
    by_query: brands.flatMap(({ name }) => queries.map(([query, some]) => ({ query, ...brandFigures(name, some) }))),
    stability: stabilityOf(decided),
    stability_by_system: systems.map(([system, some]) => ({ system, ...stabilityOf(some) })),
    ...citationFigures(decided, brands),
  };
}

export type VisibilityFigures = ReturnType<typeof visibilityFigures>;
