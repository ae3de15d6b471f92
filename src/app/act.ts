import type { Person } from "../db/queries/apply-event.ts";
import type { State } from "../domain/replies/lifecycle.ts";

export type { Person };

/** A person's act on the revision that their card shows. */
export interface Act {
  by: Person;
  replyId: number;
  revision: number;
  /** The Telegram message that they tapped, which after a restore may show a draft that the store has lost. */
  card?: { chatId: number; messageId: number };
}

export type Refusal =
  | {
      refused:
        | "no_access"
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
        | "too_late";
    }
  | { refused: "moved_on"; state: State; by: string | null }
  | { refused: "taken"; by: string }
  | { refused: "length"; min: number; max: number };

export type Outcome = Refusal | { refused?: undefined };
