import { sortBy } from "es-toolkit";
import type { Price } from "../../../domain/cases/case.ts";
import type { ClaimAction, Decision } from "../../../domain/claims/claim.ts";
import type { Claim } from "../../cases.ts";

// These are the only ids that Ozon documents.
const REFUSALS = ["-1", "-10"];
const COMPENSATION = "1020";
/** Ozon states no limit. This is that of a chat's message. */
const LONGEST_COMMENT = 1000;
const LEAST_COMPENSATION = 100;

interface Choice {
  id: string;
  name: string;
}

/** In an order of our own, since a change of order would void a person's decision. */
const inOrder = (choices: Choice[]) => sortBy(choices, [({ id }) => Number(id) < 0, ({ id }) => Math.abs(Number(id))]);

export function actionsOf(offered: Choice[], reasons: Choice[], price: Price | null): ClaimAction[] {
  return inOrder(offered).flatMap(({ id, name }): ClaimAction | [] => {
    if (REFUSALS.includes(id)) {
      const comment = { required: true, min: 1, max: LONGEST_COMMENT };
      return { id, name, effect: "refuse", comment, reasons: inOrder(reasons) };
    }
    if (id !== COMPENSATION) return { id, name, effect: "unknown", reasons: [] };
    // Without a price, nothing would stop a mistyped amount.
    if (!price) return [];
    const amount = { min: Math.min(LEAST_COMPENSATION, price.amount), max: price.amount };
    return { id, name, effect: "partial_refund", reasons: [], amount };
  });
}

export function decisionBody({ externalId }: Claim, { action, comment, reason, amount }: Decision): object {
  return {
    return_id: BigInt(externalId),
    id: Number(action),
    comment: comment || undefined,
    rejection_reason_id: reason === undefined ? undefined : Number(reason),
    compensation_amount: amount === undefined ? undefined : amount / 100,
  };
}

/** Only the groups are documented, so a state is read for no more than a cancellation or a compensation. */
export function bearsOut({ stage, actions, cabinetOnly }: Claim, { action }: Decision): boolean {
  if (cabinetOnly || /cancel/.test(stage) || actions.some(({ id }) => id === action)) return false;
  const refused = /^(?:rejected|arbitration)\//.test(stage);
  if (REFUSALS.includes(action)) return refused;
  return !refused && /compensat|partial/.test(stage) === (action === COMPENSATION);
}
