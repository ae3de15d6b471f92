import { and, asc, count, eq, isNull, sql } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { salesCoverage, salesImports, salesLines, salesProducts } from "../../db/schema/sales.ts";
import { salesFeeds } from "../../db/schema/sales-feeds.ts";
import { type Shop, shops } from "../../db/schema/shops.ts";
import { addDays, type Days } from "../../domain/days.ts";
import type { LineKind } from "../../domain/sales/line.ts";
import type { App } from "../app.ts";
import { defaultWorkspaceId } from "../people/workspaces.ts";
import { LINES_AT_ONCE } from "./store.ts";
import { feedStates } from "./sync-feeds.ts";

/** Stands among the unfinished imports while a shop's sales are being deleted. */
const CLEARING = "otklik sales clear";

export async function coverageOf(db: Db, shopId: number): Promise<Record<LineKind, Days[]>> {
  const rows = await db
    .select()
    .from(salesCoverage)
    .where(eq(salesCoverage.shopId, shopId))
    .orderBy(asc(salesCoverage.from));
  const of = (kind: LineKind) => rows.filter((row) => row.kind === kind).map(({ from, to }) => ({ from, to }));
  return { sale: of("sale"), return: of("return") };
}

export async function holdingsOf(db: Db, { id, name, timeZone }: Shop) {
  const counts = await db
    .select({ kind: salesLines.kind, lines: count() })
    .from(salesLines)
    .where(eq(salesLines.shopId, id))
    .groupBy(salesLines.kind);
  const unfinished = await db
    .selectDistinct({ name: salesImports.name })
    .from(salesImports)
    .where(eq(salesImports.shopId, id));
  const lines = (kind: LineKind) => counts.find((row) => row.kind === kind)?.lines ?? 0;
  return {
    id,
    name,
    timeZone,
    sales: lines("sale"),
    returns: lines("return"),
    coverage: await coverageOf(db, id),
    unfinished: unfinished.map((row) => row.name),
  };
}

/** What each shop of the default workspace has. */
export async function allHoldings(app: App) {
  const { db } = app;
  const all = await db
    .select()
    .from(shops)
    .where(and(eq(shops.workspaceId, await defaultWorkspaceId(db)), isNull(shops.deletedBy)))
    .orderBy(asc(shops.id));
  return Promise.all(
    all.map(async (shop) => ({ ...(await holdingsOf(db, shop)), feeds: await feedStates(app, [shop.id]) })),
  );
}

export interface Unmatched extends Days {
  lines: number;
}

/** Plain lines that match none of the marketplace's, on days that have the marketplace's own: perhaps counted twice. */
export async function unmatchedLines(
  db: Db,
  { id, timeZone }: Shop,
  { from, to }: Days,
): Promise<Unmatched | undefined> {
  const [found] = await db.execute<{ lines: number; from: string; to: string }>(sql`
    select coalesce(sum(lines), 0)::int as lines, min(day)::text as "from", max(day)::text as "to" from (
      select (occurred_at at time zone ${timeZone})::date as day,
        count(*) filter (where source = 0 and twin is distinct from 'shadow') as lines, bool_or(source > 0) as reported
      from sales_lines
      where shop_id = ${id} and occurred_at >= ${from}::text::timestamp at time zone ${timeZone}
        and occurred_at < ${addDays(to, 1)}::text::timestamp at time zone ${timeZone}
      group by 1, kind
    ) as days where reported and lines > 0`);
  return found?.lines ? { ...found } : undefined;
}

/**
 * Deletes all of a shop's sales, and has its feeds start over: a file's lines are merged with the marketplace's, and
 * can't be taken out alone.
 */
export async function clearSales({ db }: App, shopId: number): Promise<void> {
  await db.insert(salesImports).values({ shopId, name: CLEARING });
  const some = sql`select ctid from sales_lines where shop_id = ${shopId} limit ${10 * LINES_AT_ONCE}`;
  while ((await db.execute(sql`delete from sales_lines where ctid = any(array(${some}))`)).count > 0);
  await db.transaction(async (tx) => {
    // A sync's page must not land between these deletions.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('sales'), ${shopId}::int)`);
    const afresh = { cursor: null, covered: [], dueAt: NOW, rereadAt: null, succeededAt: null, caughtUpAt: null };
    await tx
      .update(salesFeeds)
      .set({ ...afresh, turn: sql`${salesFeeds.turn} + 1` })
      .where(eq(salesFeeds.shopId, shopId));
    for (const table of [salesLines, salesProducts, salesCoverage, salesImports]) {
      await tx.delete(table).where(eq(table.shopId, shopId));
    }
  });
}
