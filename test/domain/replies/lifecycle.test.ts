import fc from "fast-check";
import { expect, it } from "vitest";
import { STATES, transition } from "../../../src/domain/replies/lifecycle.ts";

const START = { state: "received", revision: 0, approvedRevision: null, maybeSent: false, correctedText: null };
const NAMING = ["approved", "edited", "rewrite_requested", "skipped", "reopened", "send_started", "undone", "snoozed"];
const PLAIN = [
  ...[
    "drafting_started",
    "still_unanswered",
    "facts_changed",
    "settings_changed",
    "basis_withdrawn",
    "held",
    "buyer_edited",
    "answered_elsewhere",
    "withdrawn",
    "reappeared",
  ],
  ...["send_accepted", "send_refused", "send_not_sent", "send_unknown", "send_abandoned"],
  ...["moderation_seen", "confirmed", "rejected", "unconfirmed"],
];

const eventsAt = ({ revision }) => [
  ...["approved", "awaiting_approval", "awaiting_facts"].map((next) => ({ type: "drafted", next })),
  ...NAMING.flatMap((type) => [revision - 1, revision, revision + 1].map((named) => ({ type, revision: named }))),
  { type: "correction_typed", revision, published: "Спасибо" },
  ...[true, false].map((sendBegan) => ({ type: "correction_dropped", revision, sendBegan })),
  ...PLAIN.map((type) => ({ type })),
];

/** A history of events that each took effect, so that long runs reach the deep states. */
function history(choices) {
  const steps = [];
  let status = START;
  for (const choice of choices) {
    // Histories would mostly end at once on these, the only events with no way back.
    const possible = eventsAt(status).filter(
      (event) =>
        transition(status, event) && (choice % 7 === 0 || !["answered_elsewhere", "confirmed"].includes(event.type)),
    );
    const event = possible[Math.floor(choice / 7) % possible.length];
    if (!event) continue;
    const after = transition(status, event);
    steps.push({ before: status, event, after });
    status = after;
  }
  return steps;
}

const histories = fc.array(fc.nat(), { minLength: 20, maxLength: 120 }).map(history);
const holds = (property) => fc.assert(fc.property(histories, property), { seed: 7, numRuns: 500 });

it("the histories reach every state", () => {
  const reached = fc
    .sample(histories, { seed: 7, numRuns: 500 })
    .flatMap((steps) => steps.map(({ after }) => after.state));
  expect(new Set(reached)).toEqual(new Set(STATES));
});

it("sends only a revision that was approved, with no edit by the buyer since", () => {
  holds((steps) => {
    let approved;
    for (const { event, after } of steps) {
      if (event.type === "approved") approved = event.revision;
      if (event.type === "drafted" && event.next === "approved") approved = after.revision;
      if (
        [
          "buyer_edited",
          "facts_changed",
          "settings_changed",
          "basis_withdrawn",
          "held",
          "undone",
          "reappeared",
        ].includes(event.type)
      )
        approved = undefined;
      if (event.type === "send_started") expect(event.revision).toBe(approved);
    }
  });
});

it("never sends again while a send may have landed, unless a person approved a new revision", () => {
  holds((steps) => {
    const mayHaveLanded = [];
    let byPerson;
    for (const { event } of steps) {
      if (event.type === "approved") byPerson = event.revision;
      if (event.type === "send_not_sent" || event.type === "send_refused") mayHaveLanded.pop();
      if (event.type !== "send_started") continue;
      if (mayHaveLanded.length > 0) {
        expect(event.revision).toBe(byPerson);
        expect(event.revision).toBeGreaterThan(mayHaveLanded.at(-1));
      }
      mayHaveLanded.push(event.revision);
    }
  });
});

it("is published only after a send, and only a person's correction follows", () => {
  holds((steps) => {
    const index = steps.findIndex(({ after }) => after.state === "published");
    if (index < 0) return;
    expect(steps.some(({ event }) => event.type === "send_started")).toBe(true);
    for (const { before, event } of steps)
      if (before.state === "published") expect(event.type).toBe("correction_typed");
  });
});

it("ignores an event that names another revision", () => {
  holds((steps) => {
    for (const { before, event } of steps) expect(event.revision ?? before.revision).toBe(before.revision);
  });
});
