import { uniq } from "es-toolkit";
import type { CaseKind } from "../cases/case.ts";
import { type BuyerMessage, isBareRating } from "./buyer-message.ts";
import { type Flag, MODE_REASONS, type Reason } from "./reasons.ts";

/** The order of the queue, most pressing first. Stored, so the numbers leave room between them. */
export const RISK = {
  urgent: 10,
  /** An angry buyer, a danger that only a rule sees, or a reply that failed to go out. */
  serious: 20,
  /** A buyer waits in a chat, whose deadlines are shorter than a review's. */
  chat: 25,
  flagged: 30,
  /** Passed every gate, and waits only because of the shop's mode. */
  clean: 40,
  /** The same, for a rating with no text. */
  template: 50,
} as const;

const URGENT: readonly Reason[] = ["health", "legal"];
const SERIOUS: readonly Reason[] = ["insult", "fraud_accusation", "unconfirmed", "refused", "rejected", "not_sent"];
/** Reasons that hold all of a shop's bare ratings alike, so they do not raise one above `RISK.template`. */
const SHOP_WIDE: readonly Reason[] = [...MODE_REASONS, "stop_word", "drafts_only", "redrafted"];

type Subject = Pick<BuyerMessage, "kind" | "text" | "pros" | "cons" | "tags">;

/** Merges the triage rules' flags with the classifier's alerts. A flag with no matching alert is `ruleOnly`. */
export function withAlerts(byRules: readonly Flag[], alerts: readonly Reason[]): Flag[] {
  const added = uniq(alerts).filter((alert) => !byRules.some(({ kind }) => kind === alert));
  return [
    ...byRules.map((flag): Flag => (alerts.includes(flag.kind) ? flag : { ...flag, ruleOnly: true })),
    ...added.map((kind) => ({ kind, quote: "" })),
  ];
}

/** Whether to notify a person at once, at any hour. A rule alone is not enough: it may flag a cured rash too. */
export function isUrgent(flags: readonly Flag[]): boolean {
  return flags.some(({ kind, ruleOnly }) => URGENT.includes(kind) && !ruleOnly);
}

export function riskOf(message: Subject, draft: { text: string | null; flags: readonly Flag[]; source: string }) {
  const has = (reasons: readonly Reason[]) => draft.flags.some(({ kind }) => reasons.includes(kind));
  if (isUrgent(draft.flags)) return RISK.urgent;
  if (has(URGENT) || has(SERIOUS)) return RISK.serious;
  // A person's own unpublished text is left for them to finish, so it never qualifies for bulk approval.
  const passed = draft.text !== null && draft.source !== "person";
  const only = (reasons: readonly Reason[]) => passed && draft.flags.every(({ kind }) => reasons.includes(kind));
  if (draft.source === "template" && isBareRating(message) && only(SHOP_WIDE)) return RISK.template;
  return only(MODE_REASONS) ? RISK.clean : RISK.flagged;
}

/** A claim moves money and can be approved by itself, soonest where only the cabinet can decide it. */
export function riskOfCase(kind: CaseKind, flags: readonly Flag[]): number {
  const has = (reasons: readonly Reason[]) => flags.some((flag) => reasons.includes(flag.kind));
  if (isUrgent(flags) || has(["cabinet_only"])) return RISK.urgent;
  return kind === "claim" || has([...URGENT, ...SERIOUS, "dispute"]) ? RISK.serious : RISK.chat;
}
