// Chats' and claims' figures in words, the same in Telegram, mail and the pages.

import { compact } from "es-toolkit";
import type { CaseFigures } from "../app/analytics/reports/case-figures.ts";
import type { ClaimReason } from "../app/analytics/reports/claim-reasons.ts";
import { oneLine } from "../domain/text/shorten.ts";
import type { Messages } from "./messages.ts";
import { duration, whole } from "./numbers.ts";

const tile = (title: string, value: string, note = "") => ({ title, value, note });

function chatTiles(t: Messages, chats: NonNullable<CaseFigures["chats"]>) {
  const { chats: words, waiting } = t.caseReports;
  const automatic = chats.answered > 0 ? `${words.automatic}: ${whole(t, chats.automatic)}` : "";
  return compact([
    tile(words.waited, whole(t, chats.waited)),
    tile(words.answered, whole(t, chats.answered), automatic),
    chats.medianSeconds !== null && tile(words.median, duration(t, chats.medianSeconds)),
    tile(waiting, whole(t, chats.waiting)),
  ]);
}

function claimTiles(t: Messages, claims: NonNullable<CaseFigures["claims"]>) {
  const { claims: words, waiting } = t.caseReports;
  const outcomes = (["refunded", "refused", "other"] as const).flatMap((outcome) =>
    claims.outcomes[outcome] > 0 ? `${words.outcomes[outcome]}: ${whole(t, claims.outcomes[outcome])}` : [],
  );
  return [
    tile(words.received, whole(t, claims.received)),
    tile(words.decided, whole(t, claims.decided), outcomes.join(", ")),
    tile(words.elsewhere, whole(t, claims.elsewhere)),
    tile(waiting, whole(t, claims.waiting)),
  ];
}

/** One for chats and one for claims, each only where there are any. */
export function caseSections(t: Messages, { chats, claims }: CaseFigures) {
  return compact([
    chats && { title: t.caseReports.chats.title, tiles: chatTiles(t, chats) },
    claims && { title: t.caseReports.claims.title, tiles: claimTiles(t, claims) },
  ]);
}

/** Each section's lines. */
export const caseParagraphs = (t: Messages, figures: CaseFigures) =>
  caseSections(t, figures).map(({ title, tiles }) => [
    title,
    ...tiles.map((one) => `• ${one.title}: ${one.value}${one.note && ` (${one.note})`}`),
  ]);

export const reasonName = (t: Messages, { topic, picked }: ClaimReason) =>
  topic ? t.analyst.topics[topic] : oneLine(picked, 80) || t.caseReports.complaints.unsorted;

export const reasonsText = (t: Messages, reasons: ClaimReason[]) =>
  reasons.map((reason) => `${reasonName(t, reason)} (${whole(t, reason.claims)})`).join(", ");
