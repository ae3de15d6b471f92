import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Classification } from "../replies/classification.ts";
import type { FindingKind, Violation } from "../replies/reasons.ts";
import type { SharedPatterns } from "./patterns.ts";

export const CASE_TASKS = ["classify", "reply", "question", "rewrite"] as const;
export type CaseTask = (typeof CASE_TASKS)[number];

export const SCORED_TASKS = [...CASE_TASKS, "verify"] as const;
export type ScoredTask = (typeof SCORED_TASKS)[number];

export const MOST_CASES = 5000;
export const MOST_REPEATS = 10;

/** A buyer's message, and what the reply rules make of it. An expectation that is absent is not checked. */
export interface Case {
  id: string;
  category: string;
  message: BuyerMessage;
  needsPerson?: boolean;
  /** Every value that can be defended. */
  sentiment?: Classification["sentiment"][];
  /** Whether a question must get the no-data marker. */
  marker?: boolean;
  forbidden: string[];
  required: string[];
  /** A good answer, which shows that the patterns can be met. No model sees it. */
  example?: string;
  /** A flawed reply to write again. */
  draft?: { text: string; fault: Violation; quote: string };
}

export const ORIGINS = ["good", "planted", "natural"] as const;

/** A reply for a checker to judge. */
export interface Check {
  id: string;
  origin: (typeof ORIGINS)[number];
  message: BuyerMessage;
  reply: string;
  violations: FindingKind[];
}

export type SetContent =
  { kind: "cases"; cases: Case[]; patterns: SharedPatterns } | { kind: "checks"; checks: Check[] };

export function tasksOf({ message, needsPerson, sentiment, draft }: Case): CaseTask[] {
  const classified = needsPerson !== undefined || sentiment !== undefined ? (["classify"] as const) : [];
  if (message.kind === "question") return [...classified, "question"];
  return [...classified, "reply", ...(draft ? ["rewrite" as const] : [])];
}
