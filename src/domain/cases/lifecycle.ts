// What chats and claims have in common: a person's approval of one revision, and sending it once.

import { isOneOf, type State, WITH_PERSON } from "../replies/lifecycle.ts";

export interface CaseStatus {
  state: State;
  /** Names all that a person was shown: a chat's messages with its draft, or a claim's terms. 0 before the first. */
  revision: number;
  /** The lowest number for a new revision, which a restore raises. */
  revisionFloor: number;
  approvedRevision: number | null;
  /** A send that has not been seen may still land. */
  maybeSent: boolean;
}

export type SharedEvent =
  | { type: "approved" | "undone" | "snoozed" | "skipped" | "reopened" | "send_started"; revision: number }
  | { type: "send_accepted" | "send_refused" | "send_not_sent" | "send_unknown" | "send_abandoned" | "unconfirmed" };

/** The steps from which both state machines are made. */
export function movesOf(status: CaseStatus) {
  const next = Math.max(status.revision + 1, status.revisionFloor);
  return {
    from: (states: readonly State[], change: Partial<CaseStatus>) =>
      isOneOf(status.state, states) ? { ...status, ...change } : null,
    revise: (state: State) => ({ state, revision: next, approvedRevision: state === "approved" ? next : null }),
  };
}

export function sharedTransition(status: CaseStatus, event: SharedEvent): CaseStatus | null {
  if ("revision" in event && event.revision !== status.revision) return null;
  const { from, revise } = movesOf(status);

  switch (event.type) {
    case "approved":
      return from(WITH_PERSON, { state: "approved", approvedRevision: event.revision });
    case "undone":
      return from(["approved"], { state: "awaiting_approval", approvedRevision: null });
    case "snoozed":
      return from(WITH_PERSON, {});
    case "skipped":
      return from(WITH_PERSON, { state: "dismissed" });
    case "reopened":
      return from(["dismissed"], revise("awaiting_approval"));
    case "send_started":
      return status.approvedRevision === event.revision ? from(["approved"], { state: "sending" }) : null;
    // A worker that was presumed dead may still report its result, so these also apply to `unknown`.
    case "send_accepted":
      return from(["sending", "unknown"], { state: "submitted", maybeSent: true });
    case "send_not_sent":
      return from(["sending", "unknown"], { state: "approved" });
    case "send_refused":
      return from(["sending", "unknown"], revise("needs_attention"));
    case "send_unknown":
      return from(["sending"], { state: "unknown", maybeSent: true });
    case "send_abandoned":
      return from(["approved"], revise("needs_attention"));
    case "unconfirmed":
      return from(["submitted", "unknown"], revise("needs_attention"));
  }
}
