import { checkReply } from "../../../domain/gates/check-reply.ts";
import { toRoubles } from "../../../domain/models/cost.ts";
import { classifyPrompt } from "../../../domain/prompts/classify.ts";
import { type BuyerMessage, buyerWords } from "../../../domain/replies/buyer-message.ts";
import { decide, flag, isPraise } from "../../../domain/replies/draft.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { isUrgent } from "../../../domain/replies/risk.ts";
import { type Receipts, type ReviewRow, type RowDraft, takesNoReply } from "../../../domain/review-files.ts";
import type { Ledger, Route } from "../../../models/gateway.ts";
import { Tally } from "../../models/ledger.ts";
import { Composer, type Sources } from "./compose.ts";
import { modelCheck, readAgain, withModelFindings } from "./model-check.ts";
import { namingColumns, unreadFlags } from "./unread-text.ts";

const DECISIONS = { approved: "publish", awaiting_approval: "review", awaiting_facts: "ask_seller" } as const;

const NOT_COMPOSED = { text: null, flags: [], model: null, classification: null, greetingName: null, outage: false };

/** The row looks like a bare rating, but has prose in a column that was not recognised. */
const hasOnlyUnread = ({ message, unread }: ReviewRow) => unread !== undefined && buyerWords(message) === "";

export type Paid = Pick<Receipts, "cost" | "estimated">;

/** One row's draft, decided as a shop in `auto` mode would. `paid` is where the route adds up its cost. */
export async function draftRow(row: ReviewRow, variant: number, sources: Sources, paid: Paid) {
  const { id, message } = row;
  const unread = await unreadFlags(row, sources.route);
  const composed = hasOnlyUnread(row) ? NOT_COMPOSED : await new Composer(message, sources).draft(variant);
  const { next, flags } = decide("auto", message, { ...composed, flags: [...composed.flags, ...unread.flags] });
  const skip = takesNoReply(row);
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

/** The audit of one existing reply, as the `check` command prints it. Without a route, only the rules look at it. */
export async function checkRow(row: ReviewRow, routeFor?: RouteFor) {
  const { id, message, reply } = row;
  const found: Flag[] =
    routeFor && reply
      ? await audit(routeFor(new Tally()), message, reply)
      : checkReply({ reply: reply ?? "", message });
  // The reply was checked as if to a bare rating, so a pass proves nothing: flag the unread columns.
  const violations = hasOnlyUnread(row) ? [...found, ...namingColumns(row)] : found;
  return { id, ok: violations.length === 0, violations };
}

/** The checks that a draft would meet: a review is classified first, and a question is read a second time. */
async function audit(route: Route, message: BuyerMessage, reply: string): Promise<Flag[]> {
  const isQuestion = message.kind === "question";
  const classified = isQuestion || buyerWords(message) === "" ? undefined : await route(classifyPrompt(message));
  const classification = classified?.ok ? classified.answer : undefined;
  const reading = isQuestion ? await readAgain(route, message, []) : undefined;
  const praise = classification && isPraise(message, classification);
  const { findings, disagreement, failure } = await modelCheck(route, { message, facts: [], reply, praise, reading });
  return [
    ...withModelFindings(checkReply({ reply, message, classification, readByModels: isQuestion }), findings),
    ...(disagreement ? [disagreement] : []),
    ...(failure || classified?.ok === false ? [flag("check_failed")] : []),
  ];
}
