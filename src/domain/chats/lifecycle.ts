import { type CaseStatus, movesOf, type SharedEvent, sharedTransition } from "../cases/lifecycle.ts";
import { BEFORE_SENDING, DRAFT_WAITS, IN_FLIGHT, isOneOf, STATES, WITH_PERSON } from "../replies/lifecycle.ts";

/** `waits` says whether some of the buyer's words are unanswered after the event. */
export type ChatEvent =
  | SharedEvent
  | { type: "message_arrived" | "confirmed"; waits: boolean }
  | { type: "drafted"; next: "approved" | "awaiting_approval" }
  | { type: "edited" | "rewrite_requested"; revision: number }
  | { type: "drafting_started" | "basis_withdrawn" | "held" | "withdrawn" };

/**
 * The status after an event, or null when it does not apply. A thread goes round once for each turn of the buyer's, so
 * no state is final.
 */
export function chatTransition(status: CaseStatus, event: ChatEvent): CaseStatus | null {
  if ("revision" in event && event.revision !== status.revision) return null;
  const { from, revise } = movesOf(status);
  const redraft = { state: "received", approvedRevision: null } as const;

  switch (event.type) {
    case "message_arrived":
      // What became of a send is settled first, or the next draft could repeat it.
      if (isOneOf(status.state, IN_FLIGHT)) return status;
      if (event.waits) return { ...status, ...redraft };
      return from(BEFORE_SENDING, { state: "answered_elsewhere", approvedRevision: null }) ?? status;
    // A poll can see a message before its sender has heard back, or long after it was given up on.
    case "confirmed":
      if (!status.maybeSent && status.state !== "sending") return null;
      return from(STATES, { ...(event.waits ? redraft : { state: "published" }), maybeSent: false });
    case "drafting_started":
      return from(["received"], { state: "drafting" });
    case "drafted":
      return from(["drafting"], revise(status.maybeSent ? "awaiting_approval" : event.next));
    case "edited":
      return from(WITH_PERSON, revise("awaiting_approval"));
    case "rewrite_requested":
      return from(WITH_PERSON, { state: "drafting" });
    case "basis_withdrawn":
      return from(BEFORE_SENDING, redraft);
    case "held":
      return from(DRAFT_WAITS, revise("awaiting_approval"));
    case "withdrawn":
      return from([...BEFORE_SENDING, "dismissed"], { state: "withdrawn", approvedRevision: null });
    default:
      return sharedTransition(status, event);
  }
}
