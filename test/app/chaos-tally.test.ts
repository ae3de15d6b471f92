// The chaos run is only as good as its count, so each fault that it must catch is planted here.
import { expect, it } from "vitest";
import { isOvertaken, tallyCases, writesOf } from "../../bench/chaos/cases/tally.ts";
import { SandboxChats } from "../../src/sandbox/marketplaces/chats.ts";
import { SandboxClaims } from "../../src/sandbox/marketplaces/claims.ts";

const REFUND = { action: "1020", comment: "Скол на крышке", amount: 300 };

/** Plays the steps on one case, and names every count that it ends up in. */
function counted(kind, steps) {
  const [id, lag] = [() => "1", () => 0];
  const shop = { chats: new SandboxChats(id, lag), claims: new SandboxClaims(id, lag, id) };
  const item = shop[`${kind}s`].open({ text: "Течёт" });
  const entry = { kind, shop, item, number: 0, acts: [] };
  const inbox = new Map();
  let read = { revision: 1, upTo: 0, price: item.price };
  const sent = kind === "chat" ? { text: "Поможем" } : REFUND;
  const act = (type, taken) =>
    entry.acts.push({
      type,
      taken,
      sent,
      ...read,
      overtaken: isOvertaken(entry, read),
      writesBefore: writesOf(entry).length,
    });
  const send = (what) => (kind === "chat" ? shop.chats.send(item, what.text) : shop.claims.decide(item, what));
  const STEPS = {
    approve: () => act("approve", true),
    refused: () => act("approve", false),
    skip: () => act("skip", true),
    send: () => send(sent),
    altered: () => send(kind === "chat" ? { text: "Вернём деньги" } : { ...REFUND, amount: 3000 }),
    buyer: () => (kind === "chat" ? shop.chats.write(item, { text: "И шумит" }) : item.price++),
    read() {
      read = {
        revision: read.revision + 1,
        upTo: item.messages?.findLastIndex(({ from }) => from === "buyer"),
        price: item.price,
      };
    },
    shown: () => inbox.set(0, read),
  };
  for (const step of steps.split(" ")) STEPS[step]();
  const { chat, claim, ...outcomes } = tallyCases([entry], inbox);
  const counts = Object.entries({ ...outcomes, ...{ chat, claim }[kind] });
  return counts.flatMap(([name, lines]) => (lines.length > 0 ? name : [])).join(" ");
}

it.each([
  ["chat", "approve send", "answered"],
  ["chat", "approve send buyer read approve send", "answered"],
  ["chat", "approve send send", "answered doubled"],
  ["chat", "approve send read approve send", "answered doubled"],
  ["chat", "refused send", "lost unapproved"],
  ["chat", "send approve", "lost unapproved"],
  ["chat", "approve altered", "lost unapproved"],
  ["chat", "buyer approve send read shown", "waiting stale"],
  ["chat", "approve buyer send", "lost"],
  ["chat", "skip", "skipped"],
  ["chat", "skip buyer", "lost"],
  ["chat", "shown buyer", "lost"],
  ["claim", "approve send", "decided"],
  ["claim", "approve send send", "decided doubled"],
  ["claim", "approve altered", "decided unapproved"],
  ["claim", "buyer approve send", "decided stale"],
  ["claim", "shown", "waiting"],
  ["claim", "approve", "lost"],
])("a %s after «%s» counts as %s", (kind, steps, expected) => {
  expect(counted(kind, steps)).toBe(expected);
});
