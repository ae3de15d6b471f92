export const TRIAGE_REASONS = ["legal", "health", "insult", "fraud_accusation", "injection"] as const;
export type TriageReason = (typeof TRIAGE_REASONS)[number];

export const VIOLATIONS = [
  "invented_action",
  "money_promise",
  "contacts",
  "data_request",
  "defect_to_marketplace",
  "delivery_promise",
  "rudeness",
  "false_claim",
  "rating_request",
  "missing_marker",
  "contradiction",
  "misleading",
  "mismatch",
] as const;
export type Violation = (typeof VIOLATIONS)[number];

/** What a gate can find wrong with a reply. */
export type FindingKind = Violation | "missing_referral" | "cancel_request" | "format" | "repetition";

export interface Finding {
  kind: FindingKind;
  /** The offending phrase exactly as the reply has it; empty when the fault is something missing. */
  quote: string;
}

/** Why a reply waits for a person. */
export type Reason =
  | TriageReason
  | FindingKind
  | "needs_person"
  | "no_data"
  | "unread_text"
  | "second_reading"
  | "no_model"
  | "model_unavailable"
  | "over_budget"
  | "check_failed"
  | "shop_mode"
  | "mode_rule"
  | "stop_word"
  | "drafts_only"
  | "stale_card"
  | "rewrite_failed"
  | "not_sent"
  | "old_reply_gone"
  | "buyer_edited"
  | "redrafted"
  | "outdated"
  | "signature_changed"
  | "not_editable"
  | "maybe_answered"
  | "restored"
  | "refused"
  | "rejected"
  | "unconfirmed"
  | "chat"
  | "dispute"
  | "thread_moved"
  | "window_closed"
  | "no_right"
  | "claim_changed"
  | "cabinet_only";

/** These hold a draft that has passed every gate. */
export const MODE_REASONS: readonly Reason[] = ["shop_mode", "mode_rule"];

/** A reason with its evidence: the buyer's words for triage, the draft's for a gate, or nothing. */
export interface Flag {
  kind: Reason;
  quote: string;
  /** A triage rule raised it, and the classifier read the message and saw no such thing. */
  ruleOnly?: true;
}

/** The reply has been sent once, so publishing it is sending it again. */
export const wasSentBefore = (reasons: readonly string[]) =>
  reasons.some((reason) => ["unconfirmed", "refused", "rejected"].includes(reason));
