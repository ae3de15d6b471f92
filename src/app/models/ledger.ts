import { and, eq, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { modelCalls } from "../../db/schema/models.ts";
import type { Reply } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import type { Purpose } from "../../domain/models/budget.ts";
import type { CallResult, Ledger } from "../../models/gateway.ts";
import { addSpending, budgetOf } from "./spending.ts";

/** Evaluations and probes are the installation's own, and count against no workspace. */
export type Payer =
  | { workspaceId: number; purpose: Purpose; shopId?: number; replyId?: number; replyVersion?: number }
  | { workspaceId: null; purpose: "evaluations" | "probes" };

/** Writes calls to the ledger, and counts them against the payer's budget. `alsoSave` commits with a call's end. */
export function storedLedger(db: Db, payer: Payer, alsoSave?: (tx: Db, result: CallResult) => Promise<void>): Ledger {
  return {
    recall: () => undefined,
    async overBudget() {
      if (payer.workspaceId === null) return false;
      const { spent, cap } = await budgetOf(db, payer.workspaceId, payer.purpose);
      return spent >= cap;
    },
    async open(call) {
      const [row] = await db
        .insert(modelCalls)
        .values({ ...call, ...payer })
        .returning({ id: modelCalls.id });
      if (!row) throw new TypeError("The ledger returned no row");
      return async (result) => {
        const { outcome, usage, cost, latencyMs, text, simulated } = result;
        // An answer can repeat a buyer's words, so it is kept only where a reply can recall it.
        const answer = sql`case when ${modelCalls.replyId} is not null then ${outcome === "ok" ? text : null}::text end`;
        const ending = { outcome, ...usage, costNanoroubles: cost, latencyMs, answer, simulated };
        await db.transaction(async (tx) => {
          await tx.update(modelCalls).set(ending).where(eq(modelCalls.id, row.id));
          if (payer.workspaceId !== null) await addSpending(tx, payer.workspaceId, payer.purpose, cost);
          await alsoSave?.(tx, result);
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
