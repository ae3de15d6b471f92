import { likeness } from "./gist.ts";

interface Features {
  /** Only items that have the same are compared. */
  exact: string;
  roots: ReadonlySet<string>;
}

export type Several<Item> = [Item, ...Item[]];

/** These bound the work for one item, which keeps the whole linear. */
const SETS_PER_ROOT = 8;
const MOST_COMPARED = 4;

interface Found<Item> {
  roots: ReadonlySet<string>;
  items: Several<Item>;
}

/** Puts each item with an earlier one that it has a `likeness` of at least `least` to. The order is kept. */
export class Alike<Item> {
  readonly sets: Several<Item>[] = [];
  /** `exact` may be a whole answer, too long to repeat in the key of each of its roots. */
  private readonly shortKeys = new Map<string, string>();
  private readonly byRoots = new Map<string, Found<Item>>();
  private readonly byRoot = new Map<string, Found<Item>[]>();

  constructor(
    private readonly least: number,
    private readonly featuresOf: (item: Item) => Features,
  ) {}

  add(item: Item): void {
    const { exact: key, roots } = this.featuresOf(item);
    const exact = this.shortKeys.get(key) ?? `${this.shortKeys.size}`;
    this.shortKeys.set(key, exact);
    const whole = `${exact}\0${[...roots].sort().join(" ")}`;
    const same = this.byRoots.get(whole) ?? this.nearest({ exact, roots });
    const found = same ?? { roots, items: [item] };
    this.byRoots.set(whole, found);
    if (same) {
      same.items.push(item);
      return;
    }
    this.sets.push(found.items);
    for (const root of roots) {
      const entry = `${exact}\0${root}`;
      this.byRoot.set(entry, [...(this.byRoot.get(entry) ?? []).slice(1 - SETS_PER_ROOT), found]);
    }
  }

  private nearest({ exact, roots }: Features): Found<Item> | undefined {
    const hits = new Map<Found<Item>, number>();
    for (const root of roots) {
      for (const found of this.byRoot.get(`${exact}\0${root}`) ?? []) hits.set(found, (hits.get(found) ?? 0) + 1);
    }
    const likeliest = [...hits].sort((a, b) => b[1] - a[1]).slice(0, MOST_COMPARED);
    return likeliest.find(([found]) => likeness(found.roots, roots) >= this.least)?.[0];
  }
}

export function alike<Item>(items: readonly Item[], least: number, featuresOf: (item: Item) => Features) {
  const sorter = new Alike(least, featuresOf);
  for (const item of items) sorter.add(item);
  return sorter.sets;
}
