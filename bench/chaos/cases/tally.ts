// Compares what the marketplaces received with what people did. Nothing here reads Otklik's tables.
import { isEqual, maxBy, pick } from "es-toolkit";

/** On Ozon, an item that was sent for inspection needs a second decision. */
const TO_INSPECTION = "1002";
const AFTER_INSPECTION = ["1003", "-10"];

export function writesOf({ kind, shop, item }) {
  return shop[`${kind}s`].writes.filter((write) => (write.chatId ?? write.claimId) === item.id);
}

/** Whether the marketplace already holds something newer than what the person has read. */
export function isOvertaken({ kind, item, decidedInCabinet = false }, { upTo, price }) {
  if (kind === "claim") return item.withdrawn || decidedInCabinet || item.price !== price;
  return item.messages.slice(upTo + 1).some(({ from }) => from !== "api");
}

const contentOf = (sent) => ({
  reason: undefined,
  amount: undefined,
  ...pick(sent, ["text", "action", "comment", "reason", "amount"]),
});

/** An act counts unless it was refused or undone: one whose answer was lost may have been taken. */
const actsOf = ({ acts }, type) => acts.filter((act) => act.type === type && act.taken !== false);

/** Each write with the approvals that came before it and allow exactly it, of the latest such revision. */
function sendsOf(entry) {
  return writesOf(entry).map((write, index) => {
    const fitting = actsOf(entry, "approve").filter(
      ({ sent, writesBefore }) => writesBefore <= index && isEqual(contentOf(sent), contentOf(write)),
    );
    const latest = maxBy(fitting, ({ revision }) => revision);
    return {
      approval: latest,
      stale: latest && fitting.every(({ revision, overtaken }) => overtaken || revision !== latest.revision),
      // What it answers: the buyer's words up to a message, or a claim at one stage.
      subject: entry.kind === "chat" ? latest?.upTo : AFTER_INSPECTION.includes(write.action),
    };
  });
}

/** Whether a message of ours that answers this one of the buyer's is in the chat. */
export const isAnsweredUpTo = (entry, upTo) => sendsOf(entry).some(({ approval }) => approval?.upTo >= upTo);

function chatOutcome(entry, shown) {
  const { messages } = entry.item;
  const last = messages.findLastIndex(({ from }) => from === "buyer");
  if (isAnsweredUpTo(entry, last)) return "answered";
  if (messages.slice(last).some(({ from }) => from === "cabinet")) return "elsewhere";
  if (actsOf(entry, "skip").some(({ upTo }) => upTo >= last)) return "skipped";
  return shown?.upTo >= last ? "waiting" : "lost";
}

function claimOutcome({ item, decidedInCabinet }, shown) {
  if (item.withdrawn || decidedInCabinet) return "elsewhere";
  if (item.decisions.length > 0 && item.decisions.at(-1).action !== TO_INSPECTION) return "decided";
  return shown ? "waiting" : "lost";
}

/** `inbox` has what a person is shown at the end, by the case's number. */
export function tallyCases(entries, inbox) {
  const outcomes = { answered: [], decided: [], elsewhere: [], skipped: [], waiting: [], lost: [] };
  const faults = () => ({ doubled: [], unapproved: [], stale: [] });
  const found = { ...outcomes, chat: faults(), claim: faults() };
  for (const entry of entries) {
    const { kind, shop, sort, item, number } = entry;
    const sends = sendsOf(entry);
    const line = `${shop.name}, ${kind} ${item.id} (${sort}): ${sends.length} writes`;
    found[(kind === "chat" ? chatOutcome : claimOutcome)(entry, inbox.get(number))].push(line);
    const subjects = sends.map(({ subject }) => subject).filter((subject) => subject !== undefined);
    if (new Set(subjects).size < subjects.length) found[kind].doubled.push(line);
    if (sends.some(({ approval }) => !approval)) found[kind].unapproved.push(line);
    if (sends.some(({ stale }) => stale)) found[kind].stale.push(line);
  }
  return found;
}
