import { randomLcg } from "d3-random";
import { sortBy } from "es-toolkit";

/** Seeded numbers in [0, 1). The generator's first draws are nearly alike for nearby seeds, so they are skipped. */
export function chanceFrom(seed: number): () => number {
  const random = randomLcg(seed);
  for (let skipped = 0; skipped < 3; skipped += 1) random();
  return random;
}

export function shuffled<Item>(items: readonly Item[], random: () => number): Item[] {
  const drawn = items.map((item) => ({ item, lot: random() }));
  return sortBy(drawn, ["lot"]).map(({ item }) => item);
}
