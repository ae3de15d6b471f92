import { z } from "zod";
import type { Price } from "../../../domain/cases/case.ts";
import type { ClaimAction, Decision, Effect } from "../../../domain/claims/claim.ts";
import { text } from "../../fields.ts";
import { ROUBLES } from "./claim-rows.ts";
import { REFUSAL_REASONS } from "./reasons.ts";

/** Market states no length, so the limit is our own. */
const OPTIONAL = { required: false, min: 1, max: 1000 };
const REQUIRED = { ...OPTIONAL, required: true };

/** `single` is for an action with a sum in it: every item's entry would repeat the sum, and multiply the cost. */
const KNOWN: Record<string, { effect: Effect; comment?: ClaimAction["comment"]; single?: boolean }> = {
  FAST_REFUND_MONEY: { effect: "refund_buyer_keeps" },
  REFUND_MONEY: { effect: "refund_after_return" },
  REFUND_MONEY_INCLUDING_SHIPMENT: { effect: "refund_with_postage", comment: REQUIRED, single: true },
  PARTIAL_MONEY_REFUND: { effect: "partial_refund", comment: OPTIONAL, single: true },
  REPAIR: { effect: "repair", comment: REQUIRED },
  REPLACE: { effect: "replace", comment: REQUIRED },
  SEND_TO_EXAMINATION: { effect: "examine", comment: REQUIRED },
  OTHER_DECISION: { effect: "propose", comment: REQUIRED },
  DECLINE_REFUND: { effect: "refuse", comment: REQUIRED },
};

/** In kopecks, with the error of binary fractions taken out and any real part of a kopeck left in. */
const bound = z
  .object({ value: z.number().positive(), currencyId: z.literal(ROUBLES) })
  .transform(({ value }) => Number((value * 100).toFixed(4)));

const availableSchema = z.object({
  decisionType: text.pipe(z.string().min(1)),
  decisionReasonTypes: z.array(text).nullish(),
  partialCompensationBounds: z
    .object({ minAmount: bound, maxAmount: bound, maxPercent: z.number().nullish() })
    .nullish()
    .catch(null),
});
type Available = z.output<typeof availableSchema>;

export const decisionsSchema = z.object({ availableDecisions: z.array(availableSchema) });

/** The whole kopecks that lie within every bound. */
function amountOf({ partialCompensationBounds: bounds }: Available, price: Price | null): ClaimAction["amount"] {
  if (!bounds || price?.currency !== "RUB") return undefined;
  const min = Math.ceil(bounds.minAmount);
  const max = Math.floor(Math.min(bounds.maxAmount, price.amount, (price.amount * (bounds.maxPercent ?? 100)) / 100));
  return min <= max ? { min, max } : undefined;
}

/** In a fixed order, since Market's may vary, and a difference between two reads voids a person's decision. */
export function actionsOf(available: readonly Available[], price: Price | null, units: number): ClaimAction[] {
  const offered = new Map(available.map((one) => [one.decisionType, one]));
  return [...new Set([...Object.keys(KNOWN), ...[...offered.keys()].sort()])].flatMap((id): ClaimAction[] => {
    const given = offered.get(id);
    const { effect, comment, single } = KNOWN[id] ?? { effect: "unknown", comment: OPTIONAL, single: true };
    if (!given || id === "UNKNOWN" || (single && units > 1)) return [];
    const amount = effect === "partial_refund" ? amountOf(given, price) : undefined;
    if (effect === "partial_refund" && !amount) return [];
    const reasons = (given.decisionReasonTypes ?? [])
      .toSorted()
      .map((code) => ({ id: code, name: REFUSAL_REASONS[code] ?? "" }));
    return [
      {
        id,
        effect,
        name: effect === "unknown" ? id : "",
        reasons,
        ...(comment && { comment }),
        ...(amount && { amount }),
      },
    ];
  });
}

export function submitBody(itemIds: readonly string[], { action, reason, comment, amount }: Decision): object {
  return {
    returnItemDecisions: itemIds.map((id) => ({
      returnItemId: BigInt(id),
      decisionType: action,
      decisionReasonType: reason,
      comment: comment || undefined,
      compensation: amount === undefined ? undefined : { value: amount / 100, currencyId: ROUBLES },
    })),
  };
}
