import { type SQL, sql } from "drizzle-orm";
import { modelCalls } from "../../db/schema/models.ts";
import { callRollups } from "../../db/schema/rollups.ts";

/**
 * A subquery with the columns of `call_rollups`, whose sums are the ledger's from `start` on. Whole UTC days come from
 * the rollup, and the hours before the first of them from the ledger itself.
 */
export function callsSince(start: SQL, workspaceId?: number) {
  const firstDay = sql`date_trunc('day', ${start} + interval '24 hours' - interval '1 microsecond', 'UTC')`;
  const paidFor = workspaceId === undefined ? sql`true` : sql`workspace_id = ${workspaceId}`;
  return sql`(
    select shop_id, purpose, task, model, calls, cost_nanoroubles, unbilled, estimated, simulated
      from ${callRollups} where ${paidFor} and day >= ${firstDay}
    union all
    select shop_id, purpose, task, model, 1, cost_nanoroubles, (outcome in ('timeout', 'started'))::int, estimated::int, simulated::int
      from ${modelCalls} where ${paidFor} and created_at >= ${start} and created_at < ${firstDay})`;
}
