import { meanBy } from "es-toolkit";
import type { MessageKind } from "../marketplace.ts";
import { type BuyerMessage, isBareRating } from "../replies/buyer-message.ts";

export const BACKLOG_CHOICES = ["all", "recent", "none"] as const;
export type BacklogChoice = (typeof BACKLOG_CHOICES)[number];

export const RECENT_DAYS = 7;

/** Unanswered items by what a reply costs. Praise takes short prompts, and a bare rating needs no model. */
export type Counts = Record<"bare" | "praise" | "complaint" | "question", number>;

export interface Backlog {
  all: Counts;
  recent: Counts;
  /** Left out of the counts: they have a comment, which is most often the seller's own reply. */
  commented: number;
  /** The kinds that were not counted to the end. */
  uncounted: MessageKind[];
}

export const noCounts = (): Counts => ({ bare: 0, praise: 0, complaint: 0, question: 0 });

export const totalOf = ({ bare, praise, complaint, question }: Counts) => bare + praise + complaint + question;

type Words = Pick<BuyerMessage, "kind" | "rating" | "text" | "pros" | "cons" | "tags">;

export function groupOf(item: Words): keyof Counts {
  if (item.kind === "question") return "question";
  if (isBareRating(item)) return "bare";
  return (item.rating ?? 0) >= 4 ? "praise" : "complaint";
}

/** A question takes four calls, three of them with the whole card. */
const COMPLAINTS_PER_QUESTION = 2;

/**
 * Prices each group at the mean of its own trial drafts, since the trial has far more complaints than a backlog does. A
 * group with no trial drafts (questions never have any) is priced from complaints, or else from `typical`.
 */
export function costOfBacklog(counts: Counts, trial: readonly { message: Words; cost: number }[], typical: number) {
  const mean = (group: keyof Counts) => {
    const drafts = trial.filter(({ message }) => groupOf(message) === group);
    return drafts.length > 0 ? meanBy(drafts, ({ cost }) => cost) : undefined;
  };
  const complaint = mean("complaint") ?? typical;
  return (
    counts.praise * (mean("praise") ?? complaint) +
    (counts.complaint + COMPLAINTS_PER_QUESTION * counts.question) * complaint
  );
}
