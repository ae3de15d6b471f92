/** What a shop publishes without a person: nothing, clean replies to praise, or every clean reply. */
export const MODES = ["review", "praise", "auto"] as const;
export type Mode = (typeof MODES)[number];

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
  | "unavailable";

export const LONGEST_SHOP_NAME = 60;

/** A name as it is stored, or undefined unless it is one short line. */
export function shopName(typed: string): string | undefined {
  const name = typed.trim();
  return name !== "" && name.length <= LONGEST_SHOP_NAME && !/\p{Cc}/u.test(name) ? name : undefined;
}

export const LANGUAGES = ["ru", "en"] as const;
export type Language = (typeof LANGUAGES)[number];
