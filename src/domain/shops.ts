import { sumBy, uniq } from "es-toolkit";
import type { CaseKind } from "./cases/case.ts";
import type { MarketplaceName } from "./marketplace.ts";
import { oneLine } from "./text/shorten.ts";

/** What a shop publishes without a person: nothing, clean replies to praise, or every clean reply. */
export const MODES = ["review", "praise", "auto"] as const;
export type Mode = (typeof MODES)[number];

export function isLooser(mode: Mode, than: Mode): boolean {
  return MODES.indexOf(mode) > MODES.indexOf(than);
}

/** What an owner is told about a shop: once when it starts, and once when it ends. */
export type AlertTopic =
  | "token"
  | "token_expiring"
  | "no_write"
  | "no_cards"
  | "drafts_only"
  | "review_plan"
  | "question_plan"
  | "group_lost"
  | "restored"
  | "retired"
  | "stalled"
  | "unavailable"
  | "cards_unreadable"
  | "sales_unreadable"
  | "chat_access"
  | "claim_access"
  | "cases_unavailable"
  | (typeof UNREADABLE_TOPICS)[number];

/** Buyers wait, and only an upgrade will let them be answered. */
export const UNREADABLE_TOPICS = ["review_unreadable", "question_unreadable", "list_unreadable"] as const;

/** What could not be read. The fields are paths in the marketplace's response, and never its words. */
interface UnreadDetail {
  fields: string[];
  /** Absent when a whole response could not be read. */
  count?: number;
  atLeast?: boolean;
}

/** The right that a token lacks, which each marketplace calls by its own name. */
interface MissingRight {
  lacks: CaseKind;
  marketplace: MarketplaceName;
}

export type AlertDetail = UnreadDetail | MissingRight;

const FIELDS_NAMED = 5;

export function alertDetail(byField: readonly { field: string; count: number }[]): UnreadDetail {
  const fields = uniq(byField.map(({ field }) => field)).slice(0, FIELDS_NAMED);
  return { fields, count: sumBy(byField, ({ count }) => count) };
}

export const LONGEST_SHOP_NAME = 60;

/** A name as it is stored, or undefined unless it is one short line. */
export function shopName(typed: string): string | undefined {
  const name = typed.trim();
  return name !== "" && name.length <= LONGEST_SHOP_NAME && !/\p{Cc}/u.test(name) ? name : undefined;
}

/** For a name that is typed to confirm a deletion. */
export const sameName = (one: string, other: string) =>
  oneLine(one, LONGEST_SHOP_NAME).toLowerCase() === oneLine(other, LONGEST_SHOP_NAME).toLowerCase();

/** The deadlines for questions that an owner chooses among. */
export const DEADLINE_HOURS = [2, 4, 6, 12, 24, 48];

export const LANGUAGES = ["ru", "en"] as const;
export type Language = (typeof LANGUAGES)[number];
