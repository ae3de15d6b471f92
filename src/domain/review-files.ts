import type { MarketplaceName } from "./marketplace.ts";
import { type BuyerMessage, buyerWords, isBareRating } from "./replies/buyer-message.ts";
import type { Flag, Reason } from "./replies/reasons.ts";

export interface ReviewRow {
  /** As written in the file, or else the row's number among the data rows, from 1. Not necessarily unique. */
  id: string;
  message: BuyerMessage;
  /** The seller's existing reply: the field `reply` or `seller_reply`. */
  reply: string | null;
  /** Ozon's export counts a review's replies, and leaves their text out. */
  hasUnseenReply?: true;
  /** What a seller finds the review by in the cabinet, as the file has it. */
  pointers?: { date?: string; article?: string; order?: string };
}

/** The fields are the `draft` command's output. */
export interface RowDraft {
  id: string;
  decision: "publish" | "review" | "ask_seller" | "skip";
  reply: string | null;
  greeting_name: string | null;
  reasons: Reason[];
  /** A shop's people would be told at once, at any hour. */
  urgent: boolean;
  model: string | null;
  cost_rub: number;
  /** A provider reported no usage, so the cost was worked out from the lengths of the texts. */
  cost_estimated: boolean;
  findings: Flag[];
}

/** What one row has paid for: the answers by their prompt's hash, and their cost in nanoroubles. */
export interface Receipts {
  answers: Record<string, { answer: string; model: string }>;
  cost: number;
  /** Some of the cost was worked out from the lengths of the texts. */
  estimated?: boolean;
}

export type FileEnding = "done" | "stopped" | "outage" | "over_budget";

/** A row of the result. It has no draft if it needed none, or the work ended before its turn. */
export interface DraftedRow {
  review: ReviewRow;
  draft: RowDraft | null;
}

export function isAnswered(row: ReviewRow): boolean {
  return row.reply !== null || row.hasUnseenReply === true;
}

export function takesNoReply(message: BuyerMessage): boolean {
  return message.marketplace === "ozon" && isBareRating(message);
}

/** What a row asks of the bot. */
export type RowNeed = "answered" | "model" | "template" | "nothing";

export function rowNeed(row: ReviewRow): RowNeed {
  if (isAnswered(row)) return "answered";
  if (buyerWords(row.message) !== "") return "model";
  return isBareRating(row.message) && row.message.rating !== null && !takesNoReply(row.message)
    ? "template"
    : "nothing";
}

export type FileCounts = Record<RowNeed | "rows", number> & { marketplaces: MarketplaceName[] };

export function countRows(rows: readonly ReviewRow[]): FileCounts {
  const needs = { answered: 0, model: 0, template: 0, nothing: 0 };
  for (const row of rows) needs[rowNeed(row)]++;
  return { ...needs, rows: rows.length, marketplaces: [...new Set(rows.map(({ message }) => message.marketplace))] };
}
