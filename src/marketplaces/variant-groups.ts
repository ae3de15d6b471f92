import { LRUCache } from "lru-cache";
import { HOUR_MS } from "../domain/days.ts";

export interface Grouped {
  productId: string;
  groupId: string | null;
}

type Groups = ReadonlyMap<string, readonly string[]>;

/** Kept by the process, since an adapter lasts for one job. The size counts product ids. */
const cache = new LRUCache<string, Groups>({
  maxSize: 200_000,
  sizeCalculation: (groups) => [...groups.values()].reduce((total, ids) => total + ids.length, 1),
  ttl: HOUR_MS,
  ttlResolution: 0,
  perf: { now: () => Date.now() },
});

async function readGroups(pages: AsyncIterable<Grouped[]>, mostPages: number): Promise<Groups> {
  const groups = new Map<string, string[]>();
  let read = 0;
  for await (const page of pages) {
    // A part of the catalogue would give a part of the sizes, and a buyer would be told that theirs is not made.
    if (++read > mostPages) return new Map();
    for (const { productId, groupId } of page) {
      if (groupId) groups.set(groupId, [...(groups.get(groupId) ?? []), productId]);
    }
  }
  return groups;
}

/**
 * The product ids in each group of variants. Neither Ozon nor Yandex Market can list one group, so the catalogue is
 * read through, and remembered under `key`. A catalogue of more than `mostPages` has no groups.
 */
export async function variantGroups(key: string, pages: AsyncIterable<Grouped[]>, mostPages: number): Promise<Groups> {
  const groups = cache.get(key) ?? (await readGroups(pages, mostPages));
  if (!cache.has(key)) cache.set(key, groups);
  return groups;
}
