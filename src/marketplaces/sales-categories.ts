import { chunk, uniq } from "es-toolkit";
import type { SalesLine } from "../domain/sales/line.ts";
import { categoryCache } from "./category-cache.ts";
import { MarketplaceError } from "./marketplace.ts";

const SKUS_AT_ONCE = 100;

const accounts = categoryCache<Map<string, string>>();

/** Fills in the lines' categories, cached per account. A key that can't read cards leaves them empty. */
export async function withCategories(
  lines: readonly SalesLine[],
  account: string,
  ask: (skus: string[]) => Promise<(readonly [sku: string, category: string])[]>,
): Promise<SalesLine[]> {
  const known = accounts.get(account) ?? new Map<string, string>();
  if (!accounts.has(account)) accounts.set(account, known);
  for (const skus of chunk(uniq(lines.map(({ sku }) => sku).filter((sku) => !known.has(sku))), SKUS_AT_ONCE)) {
    const found = new Map(
      await ask(skus).catch((error) => {
        if (error instanceof MarketplaceError && ["token", "plan"].includes(error.problem)) return [];
        throw error;
      }),
    );
    for (const sku of skus) known.set(sku, found.get(sku) ?? "");
  }
  return lines.map((line) => ({ ...line, category: known.get(line.sku) ?? "" }));
}
