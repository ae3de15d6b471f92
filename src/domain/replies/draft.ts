import { hasNoDataMarker } from "../gates/no-data.ts";
import { PROFILES } from "../marketplace.ts";
import type { Mode } from "../shops.ts";
import type { BuyerMessage } from "./buyer-message.ts";
import type { Classification } from "./classification.ts";
import type { AfterDrafting } from "./lifecycle.ts";
import { type Flag, type Reason, TRIAGE_REASONS } from "./reasons.ts";

export interface Draft {
  /** Null when there is nothing to show: the card is silent, or no model answered. */
  text: string | null;
  /** Everything that stands against publishing. Empty only when every gate ran and passed. */
  flags: Flag[];
  /** The model that wrote the text; null for a template. */
  model: string | null;
  classification: Classification | null;
}

/** A person approves only what they can read whole, and a card is one Telegram message of 4,096 characters. */
export const LONGEST_DRAFT = 3000;

/** Of a seller's wish for a rewrite. */
export const LONGEST_INSTRUCTION = 500;

type Addressed = Pick<BuyerMessage, "marketplace" | "kind" | "chat">;

/** What the marketplace takes. */
export function replyLength({ marketplace, kind, chat }: Addressed) {
  const profile = PROFILES[marketplace];
  return chat ? { min: 1, max: profile.chat.longestMessage } : profile.replyLength[kind];
}

export function draftLength(message: Addressed) {
  const { min, max } = replyLength(message);
  return { min, max: Math.min(max, LONGEST_DRAFT) };
}

/** The faults that not even a person may override. */
export function unpublishable(text: string, message: Addressed): "length" | "marker" | null {
  const { min, max } = draftLength(message);
  if (text.length < min || text.length > max) return "length";
  return hasNoDataMarker(text) ? "marker" : null;
}

type Rated = Pick<BuyerMessage, "kind" | "rating" | "chat">;

/** A bare rating has only its stars to go by. A text must read as praise and must not contradict them. */
export function isPraise(message: Rated, classification: Classification | null): boolean {
  if (message.kind !== "review" || message.chat) return false;
  if (!classification) return (message.rating ?? 0) >= 4;
  return classification.sentiment === "positive" && classification.owner === "none" && (message.rating ?? 5) >= 4;
}

/** Whether this mode lets a clean reply to this message out with no person. */
export function goesOutIn(mode: Mode, message: Rated, classification: Classification | null): boolean {
  return mode === "auto" || (mode === "praise" && isPraise(message, classification));
}

/** Where a finished draft goes in a shop with this mode, and why if it goes to a person. */
export function decide(mode: Mode, message: BuyerMessage, draft: Draft): { next: AfterDrafting; flags: Flag[] } {
  const { flags } = draft;
  if (draft.text === null && message.kind === "question") return { next: "awaiting_facts", flags };
  if (draft.text === null || flags.length > 0) return { next: "awaiting_approval", flags };
  if (goesOutIn(mode, message, draft.classification)) return { next: "approved", flags };
  return { next: "awaiting_approval", flags: [flag("shop_mode")] };
}

export function flag(kind: Reason, quote = ""): Flag {
  return { kind, quote };
}

const LASTING: readonly Reason[] = [
  ...TRIAGE_REASONS,
  "needs_person",
  "unconfirmed",
  "maybe_answered",
  "restored",
  "stale_card",
  "dispute",
  "cabinet_only",
];

/** The flags that a rewrite cannot clear, since they are about the buyer's message, its card or an earlier send. */
export function lastingFlags(flags: readonly Flag[]): Flag[] {
  return flags.filter(({ kind }) => LASTING.includes(kind));
}
