import { type CaseStatus, movesOf, type SharedEvent, sharedTransition } from "../cases/lifecycle.ts";
import { DRAFT_WAITS, IN_FLIGHT, isOneOf, type State } from "../replies/lifecycle.ts";

/** The marketplace still waited for a decision when the claim was last read. */
export const UNDECIDED = [...DRAFT_WAITS, ...IN_FLIGHT, "dismissed"] as const satisfies State[];

export type ClaimEvent =
  SharedEvent | { type: "terms_changed" | "summed_up" | "confirmed" | "answered_elsewhere" | "withdrawn" };

/** The status after an event, or null when it does not apply. Only a person's `approved` leads to a send. */
export function claimTransition(status: CaseStatus, event: ClaimEvent): CaseStatus | null {
  const { from, revise } = movesOf(status);

  switch (event.type) {
    // A new claim, other words or actions, or a further decision that the marketplace now asks for.
    case "terms_changed":
      return isOneOf(status.state, IN_FLIGHT) ? null : { ...status, ...revise("awaiting_approval") };
    case "summed_up":
      return status;
    case "confirmed":
      if (!status.maybeSent && status.state !== "sending") return null;
      return from(UNDECIDED, { state: "published", maybeSent: false });
    case "answered_elsewhere":
    case "withdrawn":
      return from(UNDECIDED, { state: event.type, approvedRevision: null, maybeSent: false });
    default:
      return sharedTransition(status, event);
  }
}
