import { checkReply } from "../../domain/gates/check-reply.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { DEFAULT_ROUTES } from "../../domain/models/routing.ts";
import { isBareRating } from "../../domain/replies/buyer-message.ts";
import { decide, flag } from "../../domain/replies/draft.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import type { ReviewRow } from "../../domain/review-files.ts";
import type { ModelGateway } from "../../models/gateway.ts";
import { Tally } from "../models/ledger.ts";
import { Composer } from "./compose.ts";
import { factCheck } from "./fact-check.ts";

const DECISIONS = { approved: "publish", awaiting_approval: "review", awaiting_facts: "ask_seller" } as const;

/** One row's draft, decided as a shop in `auto` mode would. The fields are the `draft` command's output. */
export async function draftRow(gateway: ModelGateway, { id, message }: ReviewRow, variant: number) {
  const tally = new Tally();
  const composed = await new Composer(message, { route: gateway.router(DEFAULT_ROUTES, tally) }).draft(variant);
  const { next, flags } = decide("auto", message, composed);
  const skip = message.marketplace === "ozon" && isBareRating(message);
  return {
    id,
    decision: skip ? ("skip" as const) : DECISIONS[next],
    reply: skip ? null : composed.text,
    greeting_name: composed.greetingName,
    reasons: skip ? [] : [...new Set(flags.map(({ kind }) => kind))],
    model: composed.model,
    cost_rub: toRoubles(tally.cost),
    findings: flags.filter(({ quote }) => quote),
  };
}

/** The audit of one existing reply, with the fact check when given a gateway. The `check` command's output. */
export async function checkRow({ id, message, reply }: ReviewRow, gateway?: ModelGateway) {
  const violations: Flag[] = checkReply({ reply: reply ?? "", message });
  if (gateway && reply) {
    const { findings, failure } = await factCheck(gateway.router(DEFAULT_ROUTES, new Tally()), message, [], reply);
    violations.push(...findings.filter((found) => !violations.some(({ kind }) => kind === found.kind)));
    if (failure) violations.push(flag("check_failed"));
  }
  return { id, ok: violations.length === 0, violations };
}
