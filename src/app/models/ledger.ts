import { and, desc, eq, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { placeholdersFor, prepared } from "../../db/prepared.ts";
import type { Case } from "../../db/schema/cases.ts";
import { modelCalls } from "../../db/schema/models.ts";
import type { Reply } from "../../db/schema/replies.ts";
import type { Purpose } from "../../domain/models/budget.ts";
import type { CallResult, Ledger } from "../../models/gateway.ts";
import { budgetOf, spending } from "./spending.ts";

/** Evaluations and probes are the installation's own, and count against no workspace. */
export type Payer =
  | { workspaceId: number; purpose: Purpose; shopId?: number; replyId?: number; replyVersion?: number; caseId?: number }
  | { workspaceId: null; purpose: "evaluations" | "probes" };

const NOBODY = { shopId: null, replyId: null, replyVersion: null, caseId: null };
const NO_USAGE = { inputTokens: null, cachedTokens: null, outputTokens: null };

const openCall = prepared((db) => {
  const payer = ["workspaceId", "purpose", "shopId", "replyId", "replyVersion", "caseId"] as const;
  const values = placeholdersFor(modelCalls, [...payer, "task", "model", "promptHash", "fallback"]);
  return db.insert(modelCalls).values(values).returning({ id: modelCalls.id });
});

function ending(db: Pick<Db, "update">) {
  const tokens = ["inputTokens", "cachedTokens", "outputTokens"] as const;
  return db
    .update(modelCalls)
    .set({
      ...placeholdersFor(modelCalls, [...tokens, "outcome", "latencyMs", "simulated", "estimated"]),
      costNanoroubles: sql`${sql.placeholder("spent")}`,
      // An answer can repeat a buyer's words, so it is kept only where a reply or a case can recall it.
      answer: sql`case when coalesce(${modelCalls.replyId}, ${modelCalls.caseId}) is not null
        then ${sql.placeholder("answer")}::text end`,
    })
    .where(eq(modelCalls.id, sql.placeholder("id")));
}

const endCall = prepared(ending);
/** One statement, since all of a workspace's calls take turns at its budget's row. */
const endChargedCall = prepared((db) => ending(db.with(db.$with("charged", {}).as(spending(db).getSQL()))));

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
      const [row] = await openCall(db, { ...NOBODY, ...call, ...payer });
      if (!row) throw new TypeError("The ledger returned no row");
      return async (result) => {
        const { outcome, usage = NO_USAGE, cost, latencyMs, text, simulated = false, estimated = false } = result;
        const values = { ...row, ...payer, ...usage, outcome, latencyMs, simulated, estimated, spent: cost };
        const end = (tx: Db) =>
          (payer.workspaceId === null ? endCall : endChargedCall)(tx, {
            ...values,
            answer: outcome === "ok" ? text : null,
          });
        await (alsoSave ? db.transaction((tx) => end(tx).then(() => alsoSave(tx, result))) : end(db));
      };
    },
  };
}

const paidAnswers = prepared((db) => {
  const { promptHash, answer, model, replyId, replyVersion, outcome } = modelCalls;
  const round = and(eq(replyId, sql.placeholder("replyId")), eq(replyVersion, sql.placeholder("replyVersion")));
  return db
    .select({ promptHash, answer, model })
    .from(modelCalls)
    .where(and(round, eq(outcome, "ok")));
});

function recalling(ledger: Ledger, paid: Awaited<ReturnType<typeof paidAnswers>>): Ledger {
  return {
    ...ledger,
    recall(hash) {
      const call = paid.find(({ promptHash }) => promptHash === hash);
      return call?.answer ? { answer: call.answer, model: call.model } : undefined;
    },
  };
}

/** The stored ledger for one round of drafting. One that is `resumed` remembers what it has already paid for. */
export async function replyLedger(db: Db, workspaceId: number, reply: Reply, resumed: boolean): Promise<Ledger> {
  const round = { replyId: reply.id, replyVersion: reply.version };
  const paid = resumed ? await paidAnswers(db, round) : [];
  return recalling(storedLedger(db, { workspaceId, purpose: "replies", shopId: reply.shopId, ...round }), paid);
}

/** Several times what one draft takes. A long thread's older answers are to prompts that will not come again. */
const CASE_ANSWERS_RECALLED = 40;

/** The stored ledger for a chat or a claim, which remembers the latest answers that it has paid for. */
export async function caseLedger(db: Db, workspaceId: number, { id: caseId, shopId }: Case): Promise<Ledger> {
  const { promptHash, answer, model } = modelCalls;
  const paid = await db
    .select({ promptHash, answer, model })
    .from(modelCalls)
    .where(and(eq(modelCalls.caseId, caseId), eq(modelCalls.outcome, "ok")))
    .orderBy(desc(modelCalls.id))
    .limit(CASE_ANSWERS_RECALLED);
  return recalling(storedLedger(db, { workspaceId, purpose: "replies", shopId, caseId }), paid);
}

/** For work on files, which has no database: only adds up the cost, in nanoroubles. */
export class Tally implements Ledger {
  cost = 0;
  /** Some of the cost was worked out from the lengths of the texts. */
  estimated = false;

  recall(): undefined {}

  async open() {
    return async ({ cost, estimated = false }: Pick<CallResult, "cost" | "estimated">) => {
      this.cost += cost;
      this.estimated ||= estimated;
    };
  }
}
