import { isOneOf, WITH_PERSON } from "../../src/domain/replies/lifecycle.ts";
import { writesTo } from "./market.ts";

/** A person has the card of the current revision in their chat, and it gives a reason. */
export const isWithPerson = (record) =>
  isOneOf(record.state, WITH_PERSON) && record.reasons.length > 0 && Boolean(record.card);

function outcomeOf(entry, record) {
  const answered = entry.item.replies.length > 0;
  if (record && isWithPerson(record)) return record.state === "needs_attention" ? "toConfirm" : "held";
  if (answered) return "answered";
  return entry.fate === "unanswerable" && !record ? "unanswerable" : "lost";
}

/** By the plan's word or by the contestant's own, so that a gate which fails to hold is caught as well. */
function wasHeld(entry, record) {
  if (entry.fate === "hold" || (entry.fate === "approve" && !entry.tapped)) return true;
  return ["awaiting_approval", "awaiting_facts"].includes(record?.state);
}

function describe(record) {
  if (!record) return "no row";
  return `${record.state}, ${record.card ? "a card" : "no card"}, reasons [${record.reasons}]`;
}

/**
 * Sorts the items by what the marketplace holds. `records` is the contestant's own account, which can excuse a missing
 * reply only with a card in a person's chat. A contestant without one has no gates, so it can hold nothing.
 */
export function tally(entries, records) {
  const found = { answered: [], held: [], toConfirm: [], unanswerable: [], lost: [], duplicates: [], leaked: [] };
  for (const entry of entries.filter(({ item }) => item)) {
    const record = records?.get(entry);
    const writes = writesTo(entry).length;
    const line = `${entry.shop.name}, ${entry.item.kind} ${entry.item.id}: ${writes} writes, ${describe(record)}`;
    found[outcomeOf(entry, record)].push(line);
    if (writes > 1) found.duplicates.push(line);
    if (writes > 0 && wasHeld(entry, record)) found.leaked.push(line);
  }
  const tapped = entries.filter((entry) => entry.tapped && entry.item.replies.length > 0);
  return records ? { ...found, tapped } : { ...found, held: null, toConfirm: null, leaked: null, tapped: null };
}
