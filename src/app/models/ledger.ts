import { and, asc, count, eq, gte, sql, sum } from "drizzle-orm";
import { type Db, inSeconds } from "../../db/database.ts";
import { modelCalls } from "../../db/schema/models.ts";
import type { Reply } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import type { Ledger } from "../../models/gateway.ts";
import { DAY } from "../timing.ts";
import { addSpending, budgetOf } from "./spending.ts";

type Payer = Pick<typeof modelCalls.$inferInsert, "workspaceId" | "purpose" | "shopId" | "replyId" | "replyVersion">;

/** Writes calls to the ledger, and counts them against the payer's budget. */
export function storedLedger(db: Db, payer: Payer): Ledger {
  const { workspaceId, purpose } = payer;
  return {
    recall: () => undefined,
    async overBudget() {
      const { spent, cap } = await budgetOf(db, workspaceId, purpose);
      return spent >= cap;
    },
    async open(call) {
      const [row] = await db
        .insert(modelCalls)
        .values({ ...call, ...payer })
        .returning({ id: modelCalls.id });
      if (!row) throw new TypeError("The ledger returned no row");
      return async ({ outcome, usage, cost, latencyMs, answer }) => {
        // An answer can repeat a buyer's words, so it is kept only where a reply can recall it.
        const kept = sql`case when ${modelCalls.replyId} is not null then ${answer ?? null}::text end`;
        const ending = { outcome, ...usage, costNanoroubles: cost, latencyMs, answer: kept };
        await db.transaction(async (tx) => {
          await tx.update(modelCalls).set(ending).where(eq(modelCalls.id, row.id));
          await addSpending(tx, workspaceId, purpose, cost);
        });
      };
    },
  };
}

/** The stored ledger for one round of drafting, which remembers what that round has already paid for. */
export async function replyLedger(db: Db, { id: replyId, shopId, version: replyVersion }: Reply): Promise<Ledger> {
  const { promptHash, answer, model } = modelCalls;
  const rows = await db
    .select({ workspaceId: shops.workspaceId, paid: { promptHash, answer, model } })
    .from(shops)
    .leftJoin(
      modelCalls,
      and(eq(modelCalls.replyId, replyId), eq(modelCalls.replyVersion, replyVersion), eq(modelCalls.outcome, "ok")),
    )
    .where(eq(shops.id, shopId));
  if (!rows[0]) throw new Error("The reply's shop was deleted");
  return {
    ...storedLedger(db, { workspaceId: rows[0].workspaceId, purpose: "replies", shopId, replyId, replyVersion }),
    recall(hash) {
      const call = rows.find(({ paid }) => paid?.promptHash === hash)?.paid;
      return call?.answer ? { answer: call.answer, model: call.model } : undefined;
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
