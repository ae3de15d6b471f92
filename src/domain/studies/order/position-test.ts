import { range, sum, sumBy } from "es-toolkit";
import { chanceFrom } from "./chance.ts";

export const PERMUTATIONS = 2000;

/** A valid answer: the order that was shown, and the offer chosen if one was. */
export interface Shown {
  order: readonly string[];
  chosen: string | null;
}

interface PositionTest {
  /** How often chance alone spreads the choices over positions this unevenly. */
  p: number;
  /** The most favoured position's excess: 0 for none, 1 when it takes every choice of a full plan. */
  lean: number;
}

/**
 * A permutation test: if order doesn't matter, answers are exchangeable within a round, so they are shuffled there. A
 * preference for one offer, even one that changes between rounds, is then not mistaken for position bias.
 */
export function positionTest(rounds: readonly (readonly Shown[])[], offers: number, seed: number): PositionTest {
  // For each answer of a round, where its offer stood in each of the round's orders; -1 for no choice.
  const tables = rounds.map((round) =>
    round.map(({ chosen }) => round.map(({ order }) => (chosen === null ? -1 : order.indexOf(chosen)))),
  );
  const expected = range(offers).map((position) =>
    sumBy(tables, (table) => table.flat().filter((stood) => stood === position).length / (table.length || 1)),
  );
  const excesses = (draw: (left: number) => number) => {
    const excess = expected.map((count) => -count);
    for (const table of tables) {
      // One step of a shuffle in place gives each order its answer.
      for (let shown = table.length - 1; shown >= 0; shown -= 1) {
        const drawn = draw(shown + 1);
        const answer = table[drawn] ?? [];
        table[drawn] = table[shown] ?? [];
        table[shown] = answer;
        const position = answer[shown] ?? -1;
        if (position >= 0) excess[position] = (excess[position] ?? 0) + 1;
      }
    }
    return excess;
  };
  const unevenness = (excess: number[]) => sumBy(excess, (count) => count ** 2);

  const observed = excesses((left) => left - 1);
  // The margin keeps rounding from breaking a tie.
  const bar = unevenness(observed) - 1e-9;
  if (bar <= 0) return { p: 1, lean: 0 };
  const random = chanceFrom(seed);
  const anyLeft = (left: number) => Math.floor(random() * left);
  const asUneven = range(PERMUTATIONS).filter(() => unevenness(excesses(anyLeft)) >= bar).length;
  const lean = Math.max(...observed) / (sum(expected) * (1 - 1 / offers));
  return { p: (asUneven + 1) / (PERMUTATIONS + 1), lean: Number(lean.toFixed(6)) };
}
