/** What an answer does with a brand. Only the first two count as recommending it. */
export const ROLES = [
  "explicit_recommendation",
  "included_in_recommended_list",
  "neutral_mention",
  "negative_or_discouraged",
  "uncertain",
] as const;
export type Role = (typeof ROLES)[number];

export const recommends = (role: string) => role === ROLES[0] || role === ROLES[1];

export interface Brand {
  name: string;
  /** Other names, and the case forms to look for. */
  aliases: string[];
  domains: string[];
  /** The name is also an ordinary word or a unit, so a match needs evidence around it. */
  ambiguous: boolean;
  /** The seller's own. */
  own?: boolean;
}

export interface Citation {
  url: string;
  /** The citation has no position if `start` and `end` are both null or both zero. */
  start: number | null;
  end: number | null;
}

/** One valid answer of one system to one query. */
export interface Answer {
  system: string;
  query: string;
  repetition: number;
  text: string;
  citations: Citation[];
}

/** Words found in an answer, and the brand that they are taken to mean. */
export interface Span {
  /** In UTF-16 units of the answer's text. */
  start: number;
  end: number;
  text: string;
  /** Every brand that the words could name. */
  candidates: string[];
  /** Null when the context doesn't settle it. */
  brand: string | null;
}

/** The role and rank that one answer gives to one brand. */
export interface Unit extends Pick<Answer, "system" | "query" | "repetition"> {
  brand: string;
  role: Role;
  /** Null unless the answer's structure proves an order. */
  rank: number | null;
}

export interface Share {
  count: number;
  of: number;
}

/** How one run of an order test ended. */
export const ORDER_OUTCOMES = ["choice", "refusal", "ambiguous", "violation"] as const;
export type OrderOutcome = (typeof ORDER_OUTCOMES)[number];
