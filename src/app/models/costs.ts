import { and, eq, type SQL, sql } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { type Db, inSeconds } from "../../db/database.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { grouped } from "../../domain/grouped.ts";
import { DAY } from "../../domain/time.ts";
import { query } from "../access/use-case.ts";
import { callsSince } from "./calls-since.ts";

export const COST_VIEWS = ["task", "model", "shop"] as const;
export type CostView = (typeof COST_VIEWS)[number];

/** In nanoroubles. Every view adds up to the same total. With `ownShops`, only those are named, and with no workspace. */
async function costsIn(db: Db, calls: SQL, ownShops?: SQL) {
  const sum = (column: string) => sql`sum(${sql.identifier(column)})`.mapWith(Number);
  const rows = await db
    .select({
      ...{ purpose: sql<string>`purpose`, task: sql<string>`task`, model: sql<string>`model` },
      ...{ calls: sum("calls"), cost: sum("cost_nanoroubles"), unbilled: sum("unbilled") },
      ...{ estimatedCalls: sum("estimated"), simulated: sql<boolean>`${sum("simulated")} > 0` },
      shop: shops.name,
      workspace: sql<string | null>`case when not ${workspaces.isDefault} then ${workspaces.name} end`,
    })
    .from(sql`${calls} as spent`)
    .leftJoin(shops, and(sql`${shops.id} = spent.shop_id`, ownShops))
    .leftJoin(workspaces, eq(workspaces.id, shops.workspaceId))
    .groupBy(sql`purpose, task, model`, shops.id, workspaces.id)
    .having(sql`${sum("calls")} > 0`);

  const totals = (some: typeof rows) => ({
    calls: sumBy(some, (row) => row.calls),
    cost: sumBy(some, (row) => row.cost),
    estimatedCalls: sumBy(some, (row) => row.estimatedCalls),
  });
  const by = (nameOf: (row: (typeof rows)[number]) => string | null) =>
    [...grouped(rows, nameOf)].map(([name, some]) => ({ name, ...totals(some) })).sort((a, b) => b.cost - a.cost);
  return {
    ...totals(rows),
    unbilled: sumBy(rows, (row) => row.unbilled),
    simulated: rows.some((row) => row.simulated),
    // Other calls are grouped by purpose, or an evaluation's would be counted as the task's normal use.
    task: by((row) => (row.purpose === "replies" ? row.task : row.purpose)),
    model: by((row) => row.model),
    /** Null for what belongs to no shop, or to one that was deleted. */
    shop: by(({ shop, workspace }) => shop && (workspace && !ownShops ? `${shop} (${workspace})` : shop)),
  };
}
export type Costs = Awaited<ReturnType<typeof costsIn>>;

/** The whole installation's spending in the past days. */
export const costsOf = query("admin", async ({ db }, _, days: number) => ({
  days,
  ...(await costsIn(db, callsSince(inSeconds(-days * DAY)))),
}));

/** A workspace's spending in this month of its own calendar. */
export const ownCosts = query("manage", ({ db }, by) => {
  const { workspaceId, timeZone } = by.member;
  const thisMonth = callsSince(sql`date_trunc('month', now(), ${timeZone}::text)`, workspaceId);
  return costsIn(db, thisMonth, by.shops("manage"));
});
