import type { Price } from "../cases/case.ts";

/** What an action does. One that is `unknown` is shown by the marketplace's own name, with no cost claimed. */
export const EFFECTS = [
  "refund_buyer_keeps",
  "refund_after_return",
  "refund_after_inspection",
  "refund_with_postage",
  "partial_refund",
  "accept_in_shop",
  "confirm_receipt",
  "refuse",
  "refuse_no_defect",
  "refuse_more_photos",
  "refuse_service_centre",
  "repair",
  "replace",
  "examine",
  "propose",
  "unknown",
] as const;
export type Effect = (typeof EFFECTS)[number];

/** What reports count an action as. */
export function outcomeOfEffect(effect: Effect): "refunded" | "refused" | "other" {
  if (effect.includes("refund") || effect === "accept_in_shop" || effect === "confirm_receipt") return "refunded";
  return effect.startsWith("refuse") ? "refused" : "other";
}

/** One thing that the marketplace lets the seller do with a claim now. */
export interface ClaimAction {
  /** The marketplace's own. */
  id: string;
  effect: Effect;
  /** Empty where the marketplace gives none. */
  name: string;
  /** Absent when the action takes no comment. */
  comment?: { required: boolean; min: number; max: number };
  /** If there are any, one must be chosen. A `name` is empty where the marketplace gives only a code. */
  reasons: { id: string; name: string }[];
  /** The bounds of the amount that it needs, in hundredths of the claim's currency. */
  amount?: { min: number; max: number };
}

/** A person's choice. `comment` is empty when there is none. */
export interface Decision {
  action: string;
  comment: string;
  reason?: string;
  amount?: number;
}

/** What a person reads before deciding. When any of it changes, an earlier decision no longer counts. */
export interface ClaimTerms {
  text: string;
  /** The reason that the buyer picked, in Russian. Empty where the marketplace has none. */
  reason: string;
  /** For all of the claim's items. */
  price: Price | null;
  actions: ClaimAction[];
  /** The API cannot decide it. */
  cabinetOnly: boolean;
}

export type DecisionFault = "not_offered" | "comment" | "reason" | "amount";

/** The decision as it will be sent, or the part of it that the action does not allow. */
export function fitDecision(actions: readonly ClaimAction[], given: Decision): Decision | DecisionFault {
  const action = actions.find(({ id }) => id === given.action);
  if (!action) return "not_offered";

  const { comment, amount } = given;
  const within = (value: number, bounds?: { min: number; max: number }) =>
    bounds !== undefined && value >= bounds.min && value <= bounds.max;
  if (comment === "" ? action.comment?.required : !within(comment.length, action.comment)) return "comment";
  if (amount === undefined ? action.amount : !within(amount, action.amount)) return "amount";

  const reason = given.reason ?? (action.reasons.length === 1 ? action.reasons[0]?.id : undefined);
  if (reason === undefined ? action.reasons.length > 0 : !action.reasons.some(({ id }) => id === reason))
    return "reason";
  return { action: action.id, comment, reason, amount };
}
