import { count, eq, sql } from "drizzle-orm";
import { type Db, NOW } from "../../../db/database.ts";
import { salesCoverage, salesGaps, salesImports, salesLines, salesProducts } from "../../../db/schema/sales.ts";
import { salesFeeds } from "../../../db/schema/sales-feeds.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import type { Day, Days } from "../../../domain/days.ts";
import { countedAs, type LineKind, noLines, totalLines } from "../../../domain/sales/line.ts";
import { procedure, query, shopQuery } from "../../access/use-case.ts";
import { OUTDATED } from "../../seen.ts";
import { ownShops } from "../../shops/find-shop.ts";
import { coveredDays, STORED_COVERAGE } from "./covered.ts";
import { heldLines } from "./doubles.ts";
import { LINES_AT_ONCE, lockSales } from "./store.ts";
import { feedStates } from "./sync-feeds.ts";

/** The name of the unfinished import that marks a shop while its sales are being deleted. */
const CLEARING = "otklik sales clear";

export async function coverageOf(db: Db, shopId: number): Promise<Record<LineKind, Days[]>> {
  const [{ stored } = { stored: { spans: null, gaps: null, held: null } }] = await db
    .select({ stored: STORED_COVERAGE })
    .from(shops)
    .where(eq(shops.id, shopId));
  return { sale: coveredDays(stored, "sale"), return: coveredDays(stored, "return") };
}

async function holdingsOf(db: Db, shop: Shop) {
  const { id, name, timeZone } = shop;
  const counts = await db
    .select({ kind: salesLines.kind, status: salesLines.status, lines: count() })
    .from(salesLines)
    .where(eq(salesLines.shopId, id))
    .groupBy(salesLines.kind, salesLines.status);
  const unfinished = await db
    .selectDistinct({ name: salesImports.name })
    .from(salesImports)
    .where(eq(salesImports.shopId, id));
  const lines = noLines();
  for (const row of counts) lines[countedAs(row)] += row.lines;
  return {
    id,
    name,
    timeZone,
    ...lines,
    coverage: await coverageOf(db, id),
    held: await heldLines(db, shop),
    unfinished: unfinished.map((row) => row.name),
  };
}

/** What each of the actor's shops has. */
export const allHoldings = query("analyse", async (app, by) =>
  Promise.all(
    (await ownShops(app, by, "analyse")).map(async (shop) => ({
      ...(await holdingsOf(app.db, shop)),
      feeds: await feedStates(app, [shop.id]),
    })),
  ),
);

export const shopsWithHeldLines = query("analyse", async (app, by) => {
  const own = await ownShops(app, by, "analyse");
  const found = await Promise.all(own.map(async (shop) => ({ shop, held: await heldLines(app.db, shop) })));
  return found.flatMap(({ shop: { id, name }, held }) => (held ? { id, name, held } : []));
});

export const shopHoldings = shopQuery("analyse", ({ db }, _, shop) => holdingsOf(db, shop));

/** The days of the shop's orders that are under way. */
export async function daysUnderWay(db: Db, { id, timeZone }: Shop): Promise<Day[]> {
  const rows = await db.execute<{ day: Day }>(sql`
    select distinct (ordered_at at time zone ${timeZone})::date::text as day from sales_lines
    where shop_id = ${id} and kind = 'sale' and status = 'ordered' and twin is distinct from 'shadow'`);
  return rows.map(({ day }) => day);
}

/**
 * Deletes all of a shop's sales, and has its feeds start over: a file's lines are merged with the marketplace's, and
 * can't be taken out alone. Nothing is deleted if the lines are not as many as the owner was `shown`.
 */
export const clearSales = procedure("manage", async ({ db }, by, shopId: number, shown?: number) => {
  const shop = await by.shop(db, shopId, "manage");
  if (shown !== undefined && shown !== totalLines(await holdingsOf(db, shop))) return OUTDATED;
  await db.insert(salesImports).values({ shopId, name: CLEARING });
  const some = sql`select ctid from sales_lines where shop_id = ${shopId} limit ${10 * LINES_AT_ONCE}`;
  while ((await db.execute(sql`delete from sales_lines where ctid = any(array(${some}))`)).count > 0);
  await db.transaction(async (tx) => {
    // A sync's page must not land between these deletions.
    await lockSales(tx, shopId);
    const afresh = { cursor: null, covered: [], dueAt: NOW, rereadAt: null, succeededAt: null, caughtUpAt: null };
    await tx
      .update(salesFeeds)
      .set({ ...afresh, turn: sql`${salesFeeds.turn} + 1` })
      .where(eq(salesFeeds.shopId, shopId));
    for (const table of [salesLines, salesProducts, salesCoverage, salesGaps, salesImports]) {
      await tx.delete(table).where(eq(table.shopId, shopId));
    }
  });
  return undefined;
});
