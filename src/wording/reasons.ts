import { hideContacts } from "../domain/buyers/privacy.ts";
import { type Flag, type Reason, TRIAGE_REASONS } from "../domain/replies/reasons.ts";
import { oneLine } from "../domain/text/shorten.ts";
import type { Messages } from "./messages.ts";

const LONGEST_QUOTE = 140;
const QUOTING_BUYER: readonly Reason[] = [...TRIAGE_REASONS, "needs_person", "maybe_answered", "no_data"];

export function reasonLine(t: Messages, { kind, quote }: Flag): string {
  const evidence = oneLine(QUOTING_BUYER.includes(kind) ? hideContacts(quote) : quote, LONGEST_QUOTE);
  return `• ${t.reasons[kind]}${evidence && `: «${evidence}»`}`;
}
