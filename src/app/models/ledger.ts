import { and, asc, count, eq, gte, sql, sum } from "drizzle-orm";
import { type Db, inSeconds } from "../../db/database.ts";
import { modelCalls } from "../../db/schema/models.ts";
import type { Reply } from "../../db/schema/replies.ts";
import type { Ledger } from "../../models/gateway.ts";
import { DAY } from "../timing.ts";

/** The stored ledger for one round of drafting, which remembers what that round has already paid for. */
export async function replyLedger(db: Db, { id: replyId, shopId, version: replyVersion }: Reply): Promise<Ledger> {
  const paid = await db
    .select({ promptHash: modelCalls.promptHash, answer: modelCalls.answer, model: modelCalls.model })
    .from(modelCalls)
    .where(
      and(eq(modelCalls.replyId, replyId), eq(modelCalls.replyVersion, replyVersion), eq(modelCalls.outcome, "ok")),
    );
  return {
    recall(promptHash) {
      const call = paid.find((candidate) => candidate.promptHash === promptHash);
      return call?.answer ? { answer: call.answer, model: call.model } : undefined;
    },
    async open(call) {
      const [row] = await db
        .insert(modelCalls)
        .values({ ...call, shopId, replyId, replyVersion })
        .returning({ id: modelCalls.id });
      if (!row) throw new TypeError("The ledger returned no row");
      return async ({ outcome, usage, cost, latencyMs, answer }) => {
        await db
          .update(modelCalls)
          .set({ outcome, ...usage, costNanoroubles: cost, latencyMs, answer })
          .where(eq(modelCalls.id, row.id));
      };
    },
  };
}

/** For work on files, which has no database: only adds up the cost, in nanoroubles. */
export class Tally implements Ledger {
  cost = 0;

  recall(): undefined {}

  async open() {
    return async ({ cost }: { cost: number }) => {
      this.cost += cost;
    };
  }
}

export function recentCalls(db: Db, days: number) {
  return db
    .select({
      task: modelCalls.task,
      model: modelCalls.model,
      calls: count(),
      failed: sql`count(*) filter (where ${modelCalls.outcome} <> 'ok')`.mapWith(Number),
      cost: sum(modelCalls.costNanoroubles).mapWith(Number),
    })
    .from(modelCalls)
    .where(gte(modelCalls.createdAt, inSeconds(-days * DAY)))
    .groupBy(modelCalls.task, modelCalls.model)
    .orderBy(asc(modelCalls.task), asc(modelCalls.model));
}
