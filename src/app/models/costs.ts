import { and, count, eq, gte, type SQL, sql } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { type Db, inSeconds } from "../../db/database.ts";
import { modelCalls } from "../../db/schema/models.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { grouped } from "../../domain/grouped.ts";
import { DAY } from "../../domain/time.ts";
import { query } from "../access/use-case.ts";

export const COST_VIEWS = ["task", "model", "shop"] as const;
export type CostView = (typeof COST_VIEWS)[number];

/** In nanoroubles. Every view adds up to the same total. With `ownShops`, only those are named, and with no workspace. */
async function costsIn(db: Db, calls: SQL | undefined, ownShops?: SQL) {
  const { purpose, task, model, costNanoroubles, outcome, simulated, estimated } = modelCalls;
  const { shopId } = modelCalls;
  // Calls are added up before shops are joined, since there are thousands of them for each shop.
  const summed = db
    .select({
      ...{ purpose, task, model, shopId },
      calls: count().as("calls"),
      cost: sql`sum(${costNanoroubles})`.mapWith(Number).as("cost"),
      unbilled: sql`count(*) filter (where ${outcome} in ('timeout', 'started'))`.mapWith(Number).as("unbilled"),
      estimatedCalls: sql`count(*) filter (where ${estimated})`.mapWith(Number).as("estimated_calls"),
      simulated: sql<boolean>`bool_or(${simulated})`.as("any_simulated"),
    })
    .from(modelCalls)
    .where(calls)
    .groupBy(purpose, task, model, shopId)
    .as("summed");
  const rows = await db
    .select({
      ...{ purpose: summed.purpose, task: summed.task, model: summed.model, calls: summed.calls, cost: summed.cost },
      ...{ unbilled: summed.unbilled, estimatedCalls: summed.estimatedCalls, simulated: summed.simulated },
      shop: shops.name,
      workspace: sql<string | null>`case when not ${workspaces.isDefault} then ${workspaces.name} end`,
    })
    .from(summed)
    .leftJoin(shops, and(eq(shops.id, summed.shopId), ownShops))
    .leftJoin(workspaces, eq(workspaces.id, shops.workspaceId));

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
  ...(await costsIn(db, gte(modelCalls.createdAt, inSeconds(-days * DAY)))),
}));

/** A workspace's spending in this month of its own calendar. */
export const ownCosts = query("manage", ({ db }, by) => {
  const { workspaceId, timeZone } = by.member;
  const thisMonth = gte(modelCalls.createdAt, sql`date_trunc('month', now(), ${timeZone}::text)`);
  return costsIn(db, and(eq(modelCalls.workspaceId, workspaceId), thisMonth), by.shops("manage"));
});
