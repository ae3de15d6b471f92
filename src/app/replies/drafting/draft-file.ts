import { toRoubles } from "../../../domain/models/cost.ts";
import { decide } from "../../../domain/replies/draft.ts";
import { isUrgent } from "../../../domain/replies/risk.ts";
import { type Receipts, type ReviewRow, type RowDraft, takesNoReply } from "../../../domain/review-files.ts";
import type { Ledger, Route } from "../../../models/gateway.ts";
import { Composer, type Sources } from "./compose.ts";
import { hasOnlyUnread, unreadFlags } from "./unread-text.ts";

const DECISIONS = { approved: "publish", awaiting_approval: "review", awaiting_facts: "ask_seller" } as const;

const NOT_COMPOSED = { text: null, flags: [], model: null, classification: null, greetingName: null, outage: false };

export type Paid = Pick<Receipts, "cost" | "estimated">;

/** One row's draft, decided as a shop in `auto` mode would. `paid` is where the route adds up its cost. */
export async function draftRow(row: ReviewRow, variant: number, sources: Sources, paid: Paid) {
  const { id, message } = row;
  const unread = await unreadFlags(row, sources.route);
  const composed = hasOnlyUnread(row) ? NOT_COMPOSED : await new Composer(message, sources).draft(variant);
  const { next, flags } = decide("auto", message, { ...composed, flags: [...composed.flags, ...unread.flags] });
  const skip = takesNoReply(row);
  const used = "entries" in composed ? composed.entries.cited : [];
  const drafted: RowDraft = {
    id,
    decision: skip ? "skip" : DECISIONS[next],
    reply: skip ? null : composed.text,
    greeting_name: composed.greetingName,
    reasons: skip ? [] : [...new Set(flags.map(({ kind }) => kind))],
    urgent: isUrgent(flags),
    model: composed.model,
    cost_rub: toRoubles(paid.cost),
    cost_estimated: paid.estimated ?? false,
    findings: flags.filter(({ quote }) => quote),
    ...(used.length > 0 && { knowledge: used.map(({ id, kind, answer }) => ({ id, kind, text: answer })) }),
  };
  return { drafted, outage: composed.outage || unread.outage };
}

/** Makes the route of one row, whose calls are added up in the ledger. */
export type RouteFor = (ledger: Ledger) => Route;

/** The line of a row that has a reply already. */
export function answeredRow({ id }: ReviewRow): RowDraft {
  return {
    id,
    decision: "skip",
    reply: null,
    greeting_name: null,
    reasons: [],
    urgent: false,
    model: null,
    cost_rub: 0,
    cost_estimated: false,
    findings: [],
    answered: true,
    has_reply: true,
  };
}
