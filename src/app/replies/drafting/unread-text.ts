import { classifyPrompt } from "../../../domain/prompts/classify.ts";
import { LONGEST_BUYER_TEXT } from "../../../domain/prompts/prompt.ts";
import { buyerWords } from "../../../domain/replies/buyer-message.ts";
import { flag } from "../../../domain/replies/draft.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { withAlerts } from "../../../domain/replies/risk.ts";
import { type ReviewRow, wordsAlone } from "../../../domain/review-files.ts";
import { triage } from "../../../domain/triage/triage.ts";
import type { Route } from "../../../models/gateway.ts";

export const namingColumns = ({ unread = [] }: ReviewRow): Flag[] =>
  [...new Set(unread.map(({ column }) => column))].map((column) => flag("unread_text", column));

/**
 * The flags raised by a row's prose in unknown columns. It may be the seller's own note, so no reply is written to it.
 * It is only triaged and classified, and harmless prose beside a buyer's text raises no flag.
 */
export async function unreadFlags(row: ReviewRow, route: Route): Promise<{ flags: Flag[]; outage: boolean }> {
  if (!row.unread) return { flags: [], outage: false };
  const message = wordsAlone(row.unread.map(({ text }) => text).join("\n"), row.message);
  const byRules = triage(message);
  if (buyerWords(row.message) === "") return { flags: [...byRules, ...namingColumns(row)], outage: false };

  const classified = await route(classifyPrompt(message));
  if (!classified.ok) return { flags: [...byRules, ...namingColumns(row)], outage: classified.cause === "outage" };
  const { alerts, sentiment, owner } = classified.answer;
  const flags = withAlerts(byRules, alerts);
  const complains = sentiment === "negative" || sentiment === "mixed" || owner !== "none";
  const holds = flags.length > 0 || complains || message.text.length > LONGEST_BUYER_TEXT;
  return { flags: holds ? [...flags, ...namingColumns(row)] : [], outage: false };
}

/** The row looks like a bare rating, but has prose in a column that was not recognised. */
export const hasOnlyUnread = ({ message, unread }: ReviewRow) => unread !== undefined && buyerWords(message) === "";
