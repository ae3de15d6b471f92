import type { EntryKind } from "./knowledge/entry.ts";
import type { MarketplaceName } from "./marketplace.ts";
import { PROFILES } from "./marketplace.ts";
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
  /** A connected shop has this item, and it is answered there. */
  known?: true;
  /** What a seller finds the review by in the cabinet, as the file has it. */
  pointers?: { date?: string; article?: string; order?: string };
  /** Its product, as a shop's knowledge names it. */
  about?: { sku?: string; brand?: string; category?: string };
  /** Prose in columns that no field is read from. It may be the buyer's, or the seller's own note. */
  unread?: { column: string; text: string }[];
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
  /** The entries of the shop's knowledge that the reply draws on, if any. */
  knowledge?: { id: number; kind: EntryKind; text: string }[];
  /** The row has a reply already, and was skipped for that. */
  answered?: true;
  /** The row has a reply already, whether or not it was drafted: publishing `reply` would give it a second. */
  has_reply?: true;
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

export function isAnswered({ reply, hasUnseenReply, message }: ReviewRow): boolean {
  // «Нет» in the reply column means that there is no reply, except under a question, where it may be the answer.
  return hasUnseenReply === true || (reply !== null && (message.kind === "question" || !/^(?:нет|no)$/i.test(reply)));
}

export function takesNoReply({ message, unread }: ReviewRow): boolean {
  return !PROFILES[message.marketplace].answersBareRatings && isBareRating(message) && !unread;
}

/** A message of just this text, so that no stars or other words sway how it is read. */
export function wordsAlone(text: string, about?: Pick<BuyerMessage, "marketplace" | "product">): BuyerMessage {
  const { marketplace = "wildberries", product = "" } = about ?? {};
  return {
    kind: "review",
    marketplace,
    product,
    card: "",
    rating: null,
    buyerName: "",
    text,
    pros: "",
    cons: "",
    tags: [],
  };
}

/** What processing a row needs. */
export type RowNeed = "answered" | "known" | "model" | "unread" | "template" | "nothing";

export function rowNeed(row: ReviewRow): RowNeed {
  if (isAnswered(row)) return "answered";
  if (row.known) return "known";
  if (buyerWords(row.message) !== "") return "model";
  if (row.unread) return "unread";
  return isBareRating(row.message) && row.message.rating !== null && !takesNoReply(row) ? "template" : "nothing";
}

const MOST_NAMED_COLUMNS = 10;

/** The first unknown columns that hold prose. */
export function unreadColumns(rows: readonly ReviewRow[]): string[] {
  const columns = new Set(rows.flatMap(({ unread = [] }) => unread.map(({ column }) => column)));
  return [...columns].slice(0, MOST_NAMED_COLUMNS);
}

export type FileCounts = Record<RowNeed | "rows", number> & {
  marketplaces: MarketplaceName[];
  unreadColumns?: string[];
  /** Its rows have dates, and its sender may import it as history. */
  dated?: true;
};

/** Whether drafting would give anything. */
export const hasWork = ({ model, unread, template }: FileCounts) => model + unread + template > 0;

export function countRows(rows: readonly ReviewRow[]): FileCounts {
  const needs = { answered: 0, known: 0, model: 0, unread: 0, template: 0, nothing: 0 };
  for (const row of rows) needs[rowNeed(row)]++;
  const marketplaces = [...new Set(rows.map(({ message }) => message.marketplace))];
  return { ...needs, rows: rows.length, marketplaces, unreadColumns: unreadColumns(rows) };
}
