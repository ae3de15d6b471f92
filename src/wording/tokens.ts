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

/** Each thing that a token may allow, and whether this one does. */
export function rightsOf({ tokens: { can } }: Messages, access: Access) {
  const { warnings } = access;
  const right = (label: string, has: boolean, doubt: TokenNote) =>
    ({ label, granted: !has ? "no" : warnings.includes(doubt) ? "unknown" : "yes" }) as const;
  return [
    right(can.review, reads(access, "review"), "review_unchecked"),
    right(can.question, reads(access, "question"), "question_unchecked"),
    right(can.publish, access.canPublish, "unchecked"),
    right(can.cards, !warnings.includes("no_cards"), "unchecked"),
    right(can.sales, !warnings.includes("no_sales"), "unchecked"),
  ];
}

const MARKS = { yes: "✅", no: "❌", unknown: "❔" };

/** What a token can do, until when, and what stands in its way. */
export function accessText(t: Messages, marketplace: MarketplaceName, access: Access, timeZone: string): string {
  const rights = [
    ...rightsOf(t, access).map(({ label, granted }) => `${MARKS[granted]} ${label}`),
    expiryText(t, marketplace, access.expiresAt, timeZone),
  ];
  return [rights, warningLines(t, marketplace, access.warnings)].flatMap((part) => part.join("\n") || []).join("\n\n");
}
