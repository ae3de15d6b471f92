import { checkReply } from "../../domain/gates/check-reply.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { decide, flag } from "../../domain/replies/draft.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { type ReviewRow, type RowDraft, takesNoReply } from "../../domain/review-files.ts";
import type { Ledger, Route } from "../../models/gateway.ts";
import { Tally } from "../models/ledger.ts";
import { Composer, type Sources } from "./compose.ts";
import { factCheck } from "./fact-check.ts";

const DECISIONS = { approved: "publish", awaiting_approval: "review", awaiting_facts: "ask_seller" } as const;

/** One row's draft, decided as a shop in `auto` mode would. `paid` is where the route adds up its cost. */
export async function draftRow({ id, message }: ReviewRow, variant: number, sources: Sources, paid: { cost: number }) {
  const composed = await new Composer(message, sources).draft(variant);
  const { next, flags } = decide("auto", message, composed);
  const skip = takesNoReply(message);
  const drafted: RowDraft = {
    id,
    decision: skip ? "skip" : DECISIONS[next],
    reply: skip ? null : composed.text,
    greeting_name: composed.greetingName,
    reasons: skip ? [] : [...new Set(flags.map(({ kind }) => kind))],
    model: composed.model,
    cost_rub: toRoubles(paid.cost),
    findings: flags.filter(({ quote }) => quote),
  };
  return { drafted, outage: composed.outage };
}

/** Makes the route of one row, whose calls are added up in the ledger. */
export type RouteFor = (ledger: Ledger) => Route;

/** The same for the command line, in the standard voice. */
export async function draftRowAlone(routeFor: RouteFor, row: ReviewRow, variant: number): Promise<RowDraft> {
  const tally = new Tally();
  return (await draftRow(row, variant, { route: routeFor(tally) }, tally)).drafted;
}

/** The audit of one existing reply, with the fact check when given a gateway. The `check` command's output. */
export async function checkRow({ id, message, reply }: ReviewRow, routeFor?: RouteFor) {
  const violations: Flag[] = checkReply({ reply: reply ?? "", message });
  if (routeFor && reply) {
    const { findings, failure } = await factCheck(routeFor(new Tally()), message, [], reply);
    violations.push(...findings.filter((found) => !violations.some(({ kind }) => kind === found.kind)));
    if (failure) violations.push(flag("check_failed"));
  }
  return { id, ok: violations.length === 0, violations };
}
