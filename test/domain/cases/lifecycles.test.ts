import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chatTransition } from "../../../src/domain/chats/lifecycle.ts";
import { cameFrom, unanswered } from "../../../src/domain/chats/thread.ts";
import { fitDecision } from "../../../src/domain/claims/claim.ts";
import { claimTransition } from "../../../src/domain/claims/lifecycle.ts";
import { IN_FLIGHT, STATES } from "../../../src/domain/replies/lifecycle.ts";

const START = { revision: 0, revisionFloor: 0, approvedRevision: null, maybeSent: false };
const RUNS = { seed: 19, numRuns: 300 };

const plain = (...types) => types.map((type) => ({ type }));
const naming = ({ revision }, ...types) =>
  types.flatMap((type) => [revision - 1, revision, revision + 1].map((named) => ({ type, revision: named })));
const shared = (status) => [
  ...naming(status, "approved", "undone", "snoozed", "skipped", "reopened", "send_started"),
  ...plain("send_accepted", "send_refused", "send_not_sent", "send_unknown", "send_abandoned", "unconfirmed"),
];

const MACHINES = {
  chat: {
    transition: chatTransition,
    start: { ...START, state: "answered_elsewhere" },
    unused: ["awaiting_facts"],
    /** News after which a person must look again. */
    voiding: ["message_arrived", "basis_withdrawn", "held", "withdrawn"],
    eventsAt: (status) => [
      ...shared(status),
      ...naming(status, "edited", "rewrite_requested"),
      ...plain("drafting_started", "basis_withdrawn", "held", "withdrawn"),
      ...["approved", "awaiting_approval"].map((next) => ({ type: "drafted", next })),
      ...[true, false].flatMap((waits) => ["message_arrived", "confirmed"].map((type) => ({ type, waits }))),
    ],
  },
  claim: {
    transition: claimTransition,
    start: { ...START, state: "received" },
    unused: ["awaiting_facts", "drafting"],
    voiding: ["terms_changed", "answered_elsewhere", "withdrawn"],
    eventsAt: (status) => [
      ...shared(status),
      ...plain("terms_changed", "summed_up", "confirmed", "answered_elsewhere", "withdrawn"),
    ],
  },
};

/** Histories of events that each took effect. Voiding ones are rarer, so that long runs reach the deep states. */
function historiesOf({ transition, start, eventsAt, voiding }) {
  return fc.array(fc.nat(), { minLength: 40, maxLength: 150 }).map((choices) => {
    let before = start;
    return choices.map((choice) => {
      const possible = eventsAt(before).filter((event) => transition(before, event));
      const calm = possible.filter(({ type }) => !voiding.includes(type));
      const among = choice % 5 === 0 || calm.length === 0 ? possible : calm;
      const event = among[Math.floor(choice / 5) % among.length];
      const step = { before, event, after: transition(before, event) };
      before = step.after;
      return step;
    });
  });
}

describe.each(Object.entries(MACHINES))("a %s", (_, machine) => {
  const histories = historiesOf(machine);
  const holds = (property) => fc.assert(fc.property(histories, property), RUNS);
  const everyStep = (check) => holds((steps) => steps.forEach(check));

  it("reaches every state that it has", () => {
    const reached = fc.sample(histories, RUNS).flatMap((steps) => steps.map(({ after }) => after.state));
    expect(new Set(reached)).toEqual(new Set(STATES.filter((state) => !machine.unused.includes(state))));
  });

  it("sends only the newest revision, approved since the last news", () =>
    holds((steps) => {
      let approved;
      for (const { before, event, after } of steps) {
        if (event.type === "send_started") expect(approved).toBe(after.revision);
        if (event.type === "approved" || (event.type === "drafted" && after.state === "approved"))
          approved = after.revision;
        const voids = machine.voiding.includes(event.type) && !IN_FLIGHT.includes(before.state);
        if (voids || event.type === "undone") approved = undefined;
      }
    }));

  it("sends a revision again only when the last send provably never arrived", () =>
    holds((steps) => {
      const sent = new Set();
      for (const { event, after } of steps) {
        if (event.type === "send_not_sent") sent.delete(after.revision);
        if (event.type !== "send_started") continue;
        expect(sent).not.toContain(after.revision);
        sent.add(after.revision);
      }
    }));

  it("takes no act that names another revision", () =>
    everyStep(({ before, event }) => {
      if ("revision" in event) expect(event.revision).toBe(before.revision);
    }));

  it("never reuses a revision's number, and keeps what the store's check demands", () =>
    everyStep(({ before, after }) => {
      expect(after.revision).toBeGreaterThanOrEqual(before.revision);
      if (["approved", "sending"].includes(after.state)) expect(after.approvedRevision).toBe(after.revision);
    }));

  it("is confirmed only after a send began", () =>
    holds((steps) => {
      const first = (type) => steps.findIndex(({ event }) => event.type === type);
      if (first("confirmed") >= 0)
        expect(steps.slice(0, first("confirmed")).map(({ event }) => event.type)).toContain("send_started");
    }));
});

it("a claim is approved by nothing but a person's act", () =>
  fc.assert(
    fc.property(historiesOf(MACHINES.claim), (steps) => {
      for (const { before, event, after } of steps) {
        if (after.state === "approved" && before.state !== "approved")
          expect(["approved", "send_not_sent"]).toContain(event.type);
      }
    }),
    RUNS,
  ));

it("a chat whose buyer has written is drafted, unless a send is in flight, and never goes out alone after a doubtful send", () =>
  fc.assert(
    fc.property(historiesOf(MACHINES.chat), (steps) => {
      for (const { before, event, after } of steps) {
        const held = event.type === "message_arrived" && IN_FLIGHT.includes(before.state);
        if (event.waits) expect(after.state).toBe(held ? before.state : "received");
        if (event.type === "drafted" && before.maybeSent) expect(after.state).toBe("awaiting_approval");
      }
    }),
    RUNS,
  ));

describe("a thread", () => {
  const AUTHORS = { b: "buyer", c: "seller", o: "seller", m: "marketplace" };
  const waiting = (letters, settledUpTo = 0) =>
    unanswered(
      [...letters].map((letter, at) => ({ id: at + 1, author: AUTHORS[letter], ours: letter === "o" })),
      settledUpTo,
    ).map(({ id }) => id);

  it("waits for the buyer's words after a colleague's, whatever the marketplace adds", () => {
    expect(waiting("bbc")).toEqual([]);
    expect(waiting("bcbmb")).toEqual([3, 5]);
    expect(waiting("bm")).toEqual([1]);
  });

  it("still waits for a message that crossed our reply", () => {
    expect(waiting("bbo", 2)).toEqual([]);
    expect(waiting("bbo", 1)).toEqual([2]);
  });

  it("takes for our send only a later message of the seller's with its words", () => {
    const sent = { text: "Да, 1,5 л.", after: new Date(2000) };
    const message = { author: "seller", text: "Да,  1,5 л", sentAt: new Date(2000) };
    expect(cameFrom(message, sent)).toBe(true);
    for (const other of [
      { sentAt: new Date(1999) },
      { author: "buyer" },
      { fromCabinet: true },
      { text: "Да, 15 л." },
    ]) {
      expect(cameFrom({ ...message, ...other }, sent)).toBe(false);
    }
  });
});

it.each([
  [{ action: "repair" }, "not_offered"],
  [{ action: "refund", comment: "Извините" }, "comment"],
  [{ action: "refund", amount: 100 }, "amount"],
  [{ action: "refund", reason: "used" }, "reason"],
  [{ action: "refuse", reason: "used" }, "comment"],
  [{ action: "refuse", reason: "used", comment: "Нет" }, "comment"],
  [{ action: "refuse", comment: "Следы носки" }, "reason"],
  [{ action: "part" }, "amount"],
  [{ action: "part", amount: 50_001 }, "amount"],
  [
    { action: "part", amount: 50_000 },
    { action: "part", comment: "", amount: 50_000, reason: "only" },
  ],
])("the decision %j gives %j", (given, expected) => {
  const reasons = (...ids) => ids.map((id) => ({ id, name: "" }));
  const actions = [
    { id: "refund", reasons: [] },
    { id: "refuse", reasons: reasons("used", "late"), comment: { required: true, min: 10, max: 1000 } },
    { id: "part", reasons: reasons("only"), amount: { min: 100, max: 50_000 } },
  ];
  expect(fitDecision(actions, { comment: "", ...given })).toEqual(expected);
});
