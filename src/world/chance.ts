import { createHash } from "node:crypto";
import { randomLcg, randomLogNormal } from "d3-random";
import sortedIndex from "es-toolkit/compat/sortedIndex";

export type Chance = ReturnType<typeof seededChance>;

/** A stream of draws of its own for each name, so that a shop can be made without the ones before it. */
export function seededChance(name: string) {
  // Neighbouring seeds give a linear generator related streams, hence the hash.
  const random = randomLcg(createHash("sha256").update(name).digest().readUInt32BE() / 2 ** 32);
  const logNormal = randomLogNormal.source(random)();
  const between = (least: number, most: number) => least + Math.floor(random() * (most - least + 1));

  return {
    happens: (probability: number) => random() < probability,
    /** A whole number; both ends can come up. */
    between,
    /** Long-tailed: two draws in three are within a factor of e to the `spread` of the median. */
    around: (median: number, spread: number) => median * logNormal() ** spread,
    oneOf: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)] as Item,
    weighted<Item>(items: readonly Item[], weightOf: (item: Item, index: number) => number): () => Item {
      let total = 0;
      const bounds = items.map((item, index) => {
        total += weightOf(item, index);
        return total;
      });
      return () => items[sortedIndex(bounds, random() * total)] as Item;
    },
  };
}
