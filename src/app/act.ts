import type { DecisionFault } from "../domain/claims/claim.ts";
import type { EntryFault } from "../domain/knowledge/faults.ts";
import type { State } from "../domain/replies/lifecycle.ts";

/** A person's act on the revision that they were shown. */
export interface Act {
  replyId: number;
  revision: number;
}

/** The same on a chat or a claim. */
export interface CaseAct {
  caseId: number;
  revision: number;
}

export type ItemAct = Act | CaseAct;

/** The two columns by which a row names a reply or a case. */
export function subjectOf(act: ItemAct): { replyId: number | null; caseId: number | null } {
  return "caseId" in act ? { replyId: null, caseId: act.caseId } : { replyId: act.replyId, caseId: null };
}

export type Refusal =
  | {
      refused:
        | "stale"
        | "redrawn"
        | "outdated"
        | "expired"
        | "no_draft"
        | "drafts_only"
        | "marker"
        | "remembered"
        | "stale_fact"
        | "unchanged"
        | "not_editable"
        | "too_late"
        | "already_sent"
        | "thread_moved"
        | "not_for_kind"
        | "no_refund_right"
        | "paused"
        | `decision_${DecisionFault}`;
    }
  | { refused: "moved_on"; state: State; by: string | null }
  | { refused: "fault"; fault: EntryFault }
  | { refused: "twin"; factId: number }
  | { refused: "contradicts"; factId: number }
  | { refused: "taken"; by: string }
  | { refused: "length"; min: number; max: number };

export type Outcome = Refusal | { refused?: undefined };
