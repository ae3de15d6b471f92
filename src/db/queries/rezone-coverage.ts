import { and, eq, sql } from "drizzle-orm";
import { IANAZone } from "luxon";
import type { Db } from "../database.ts";
import { salesCoverage } from "../schema/sales.ts";
import type { Shop } from "../schema/shops.ts";

/**
 * Takes back the days that a shop's move to another zone casts doubt on: all that files cover, whose times may have been read
 * in the old zone, and the first and last of each span that feeds cover, which now begin at another hour.
 */
export async function rezoneCoverage(db: Db, shop: Shop, zone: string): Promise<void> {
  const ours = eq(salesCoverage.shopId, shop.id);
  const spans = await db.select().from(salesCoverage).where(ours);
  const offsetIn = (name: string, day: string) => IANAZone.create(name).offset(Date.parse(day));
  const days = spans.flatMap(({ from, to }) => [from, to]);
  if (days.every((day) => offsetIn(zone, day) === offsetIn(shop.timeZone, day))) return;
  await db.delete(salesCoverage).where(and(ours, sql`(from_file or last_day - first_day < 2)`));
  await db.update(salesCoverage).set({ from: sql`first_day + 1`, to: sql`last_day - 1` }).where(ours);
}
