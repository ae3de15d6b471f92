import { and, eq } from "drizzle-orm";
import { groupBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { salesCoverage } from "../../../db/schema/sales.ts";
import type { SalesFeedRow } from "../../../db/schema/sales-feeds.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { type Days, without } from "../../../domain/days.ts";
import type { LineKind } from "../../../domain/sales/line.ts";
import { sharedBy, wholeDays } from "../../../domain/sales/spans.ts";
import type { SalesFeed } from "../../../marketplaces/sales.ts";
import { addCoverage } from "./store.ts";

type Covering = readonly Pick<SalesFeedRow, "name" | "covered">[];

function daysCovered(shop: Shop, feeds: readonly SalesFeed[], rows: Covering, kind: LineKind): Days[] {
  const coveredBy = ({ name }: SalesFeed) => rows.find((row) => row.name === name)?.covered ?? [];
  const needed = feeds.filter(({ neededFor }) => neededFor.includes(kind));
  const groups = Object.values(groupBy(needed, ({ group = "" }) => group));
  return wholeDays(
    groups.flatMap((group) => sharedBy(group.map(coveredBy))),
    shop.timeZone,
  );
}

/** Days that a file covers stay. */
async function withdrawCoverage(tx: Db, shopId: number, kind: LineKind, lost: readonly Days[]): Promise<void> {
  const byFeeds = and(
    eq(salesCoverage.shopId, shopId),
    eq(salesCoverage.kind, kind),
    eq(salesCoverage.fromFile, false),
  );
  await addCoverage(tx, shopId, kind, without(await tx.delete(salesCoverage).where(byFeeds).returning(), lost));
}

/** Brings the shop's covered days in line with its feeds. A day is taken back when a late row of it can't be read. */
export async function coverDays(tx: Db, shop: Shop, feeds: readonly SalesFeed[], before: Covering, after: Covering) {
  for (const kind of ["sale", "return"] as const) {
    const covered = daysCovered(shop, feeds, after, kind);
    const lost = without(daysCovered(shop, feeds, before, kind), covered);
    if (lost.length > 0) await withdrawCoverage(tx, shop.id, kind, lost);
    await addCoverage(tx, shop.id, kind, covered);
  }
}
