import { hideContacts } from "../domain/buyers/contacts.ts";
import { type Flag, type Reason, TRIAGE_REASONS } from "../domain/replies/reasons.ts";
import { oneLine } from "../domain/text/shorten.ts";
import type { Messages } from "./messages.ts";

const LONGEST_QUOTE = 140;
const QUOTING_BUYER: readonly Reason[] = [...TRIAGE_REASONS, "needs_person", "maybe_answered", "no_data"];

/** A flag's quote as a person may see it. */
export const shownQuote = ({ kind, quote }: Flag) => (QUOTING_BUYER.includes(kind) ? hideContacts(quote) : quote);

export function reasonLine(t: Messages, flag: Flag): string {
  const evidence = oneLine(shownQuote(flag), LONGEST_QUOTE);
  return `• ${t.reasons[flag.kind]}${evidence && `: «${evidence}»`}`;
}
