import type { MarketplaceName } from "../domain/marketplace.ts";
import { PROFILES } from "../domain/marketplace.ts";
import { type Access, lacksRights, reads, type TokenNote, type TokenRefusal } from "../domain/tokens.ts";
import { day } from "./dates.ts";
import type { Messages } from "./messages.ts";

export function refusedText({ tokens }: Messages, marketplace: MarketplaceName, refusal: TokenRefusal): string {
  return tokens.refusals[refusal] + (refusal === "no_rights" ? ` ${tokens.needs[marketplace]}` : "");
}

export function warningLines({ tokens }: Messages, marketplace: MarketplaceName, notes: readonly TokenNote[]) {
  const worded = (note: TokenNote) =>
    tokens.notes[note] + (note === "no_sales" ? ` ${tokens.salesNeed[marketplace]}` : "");
  return [...notes.map(worded), ...(lacksRights(notes) ? [tokens.needs[marketplace]] : [])];
}

export function expiryText({ tokens }: Messages, marketplace: MarketplaceName, expiresAt: Date | null, zone: string) {
  if (expiresAt) return tokens.until(day(expiresAt, zone));
  return PROFILES[marketplace].token.neverExpires ? tokens.noExpiry : tokens.unknownExpiry;
}

/** What a token can do, until when, and what stands in its way. */
export function accessText(t: Messages, marketplace: MarketplaceName, access: Access, timeZone: string): string {
  const { can } = t.tokens;
  const { warnings } = access;
  const right = (label: string, has: boolean, doubt: TokenNote) =>
    `${!has ? "❌" : warnings.includes(doubt) ? "❔" : "✅"} ${label}`;
  const rights = [
    right(can.review, reads(access, "review"), "review_unchecked"),
    right(can.question, reads(access, "question"), "question_unchecked"),
    right(can.publish, access.canPublish, "unchecked"),
    right(can.cards, !warnings.includes("no_cards"), "unchecked"),
    right(can.sales, !warnings.includes("no_sales"), "unchecked"),
    expiryText(t, marketplace, access.expiresAt, timeZone),
  ];
  return [rights, warningLines(t, marketplace, warnings)].flatMap((part) => part.join("\n") || []).join("\n\n");
}
