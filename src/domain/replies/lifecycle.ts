export const STATES = [
  "received",
  "drafting",
  "awaiting_approval",
  "awaiting_facts",
  "approved",
  "sending",
  "submitted",
  "unknown",
  "needs_attention",
  "published",
  "dismissed",
  "answered_elsewhere",
  "withdrawn",
] as const;
export type State = (typeof STATES)[number];

export const BEING_DRAFTED = ["received", "drafting"] as const satisfies State[];
export const WITH_PERSON = ["awaiting_approval", "awaiting_facts", "needs_attention"] as const satisfies State[];
/** A send has begun, and the marketplace has not yet shown what became of it. */
export const IN_FLIGHT = ["sending", "submitted", "unknown"] as const satisfies State[];
/** A finished draft waits for a person or for its send. */
export const DRAFT_WAITS = [...WITH_PERSON, "approved"] as const satisfies State[];
export const BEFORE_SENDING = [...BEING_DRAFTED, ...DRAFT_WAITS] as const satisfies State[];

export function isOneOf(state: State, states: readonly State[]): boolean {
  return states.includes(state);
}

interface Status {
  state: State;
  /** The newest revision, or 0. A new text, or a new reason to look at it, makes a new one, and older ones go stale. */
  revision: number;
  /** The lowest number for a new revision. A restore raises it, so numbers issued after the backup are not reused. */
  revisionFloor?: number;
  approvedRevision: number | null;
  /** Some send may have landed. From then on only a person can approve another. */
  maybeSent: boolean;
  /** The published text that a person is correcting, from their first draft until the correction is settled. */
  correctedText: string | null;
  /** It is the shop's history, to which nothing more happens. */
  imported?: boolean;
}

export type AfterDrafting = "approved" | "awaiting_approval" | "awaiting_facts";

export type ReplyEvent =
  | { type: "drafting_started" | "facts_changed" | "settings_changed" | "basis_withdrawn" | "held" }
  | { type: "still_unanswered"; partly?: boolean }
  | { type: "drafted"; next: AfterDrafting }
  | { type: "approved" | "edited" | "rewrite_requested" | "skipped" | "reopened" | "send_started"; revision: number }
  | { type: "undone" | "snoozed"; revision: number }
  | { type: "correction_typed"; revision: number; published: string }
  | { type: "correction_dropped"; revision: number; sendBegan: boolean }
  | { type: "buyer_edited" | "answered_elsewhere" | "withdrawn" | "reappeared" }
  | { type: "send_accepted" | "send_refused" | "send_not_sent" | "send_unknown" | "send_abandoned" }
  | { type: "moderation_seen" | "confirmed" | "rejected" | "unconfirmed" };

/** The status after an event, or null when the event does not apply and must change nothing. */
export function transition(status: Status, event: ReplyEvent): Status | null {
  if (status.imported) return null;
  if ("revision" in event && event.revision !== status.revision) return null;

  const from = (states: readonly State[], change: Partial<Status>) =>
    isOneOf(status.state, states) ? { ...status, ...change } : null;
  const next = Math.max(status.revision + 1, status.revisionFloor ?? 0);
  const revise = (state: State) => ({ state, revision: next, approvedRevision: state === "approved" ? next : null });

  switch (event.type) {
    case "drafting_started":
      return from(["received"], { state: "drafting" });
    case "drafted":
      return from(
        ["drafting"],
        revise(event.next === "approved" && status.maybeSent ? "awaiting_approval" : event.next),
      );
    case "still_unanswered":
      return from(["drafting"], { state: event.partly ? "awaiting_approval" : "awaiting_facts" });
    case "approved":
      return from(["awaiting_approval", "needs_attention"], { state: "approved", approvedRevision: event.revision });
    case "undone":
      return from(["approved"], { state: "awaiting_approval", approvedRevision: null });
    case "held":
      return from(DRAFT_WAITS, revise(status.state === "needs_attention" ? status.state : "awaiting_approval"));
    case "snoozed":
      return from(WITH_PERSON, {});
    case "edited":
      return from(WITH_PERSON, revise("awaiting_approval"));
    case "rewrite_requested":
      return from(["awaiting_approval", "needs_attention"], { state: "drafting" });
    case "skipped":
      return status.correctedText === null ? from(WITH_PERSON, { state: "dismissed" }) : null;
    case "correction_typed":
      return from(["published"], { ...revise("awaiting_approval"), correctedText: event.published });
    // The published text becomes the newest revision again.
    case "correction_dropped":
      if (status.correctedText === null) return null;
      // A send may have got halfway, so what stands on the marketplace is then read back and not assumed.
      if (event.sendBegan) return from(WITH_PERSON, { ...revise("submitted"), correctedText: null });
      return from(WITH_PERSON, { ...revise("published"), approvedRevision: next, correctedText: null });
    case "reopened":
      return from(["dismissed"], revise("awaiting_approval"));
    case "buyer_edited":
    case "facts_changed":
    case "settings_changed":
    case "basis_withdrawn":
      if (status.correctedText !== null) return null;
      return from(BEFORE_SENDING, { state: "received", approvedRevision: null });
    case "reappeared":
      return from(["withdrawn"], { state: "received", approvedRevision: null });
    case "answered_elsewhere":
    case "withdrawn":
      return from([...BEFORE_SENDING, "submitted", "unknown"], { state: event.type, correctedText: null });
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
    // A send that was given up on can surface at any later time.
    case "moderation_seen":
    case "confirmed": {
      const change: Partial<Status> =
        event.type === "confirmed" ? { state: "published", correctedText: null } : { state: "submitted" };
      return status.maybeSent ? from([...BEFORE_SENDING, "submitted", "unknown"], change) : null;
    }
    case "rejected":
    case "unconfirmed":
      return from(["submitted", "unknown"], revise("needs_attention"));
  }
}
