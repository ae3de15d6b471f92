import type { Receipts } from "../../domain/review-files.ts";
import type { Ledger } from "../../models/gateway.ts";

/** A ledger that recalls answers from one row's receipts, and adds each call to them before it is closed. */
export function withReceipts(
  ledger: Omit<Ledger, "recall">,
  receipts: Receipts,
  save?: (row: { receipts: Receipts }) => PromiseLike<unknown>,
): Ledger {
  return {
    ...ledger,
    recall: (promptHash) => receipts.answers[promptHash],
    async open(call) {
      const close = await ledger.open(call);
      return async (result) => {
        receipts.cost += result.cost;
        if (result.estimated) receipts.estimated = true;
        if (result.outcome === "ok") receipts.answers[call.promptHash] = { answer: result.text, model: call.model };
        await save?.({ receipts });
        await close(result);
      };
    },
  };
}
