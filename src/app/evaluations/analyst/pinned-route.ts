import { setTimeout as pause } from "node:timers/promises";
import { isLasting, isTransient, requestOf } from "../../../domain/models/calls.ts";
import type { Model } from "../../../domain/models/catalogue.ts";
import { SpendingCap } from "../../../domain/trials.ts";
import { UserError } from "../../../domain/user-error.ts";
import type { Route } from "../../../models/gateway.ts";
import { procedure } from "../../access/use-case.ts";
import { storedLedger } from "../../models/ledger.ts";

const TRIES = 3;

/**
 * One model with no fallback, under a cap. A conversation's next prompt depends on the last answer, so it can't be
 * frozen as a trial. A provider's trouble ends the run, since it says nothing of the model.
 */
export const pinnedRoute = procedure("operate", ({ db, gateway }, _, model: Model, cap: number) => {
  const ledger = storedLedger(db, { workspaceId: null, purpose: "evaluations" });
  const spending = new SpendingCap(cap, 0);
  const bill = { calls: 0, cutOff: 0, cost: 0, simulated: false };
  const route: Route = async (prompt) => {
    const request = requestOf(prompt);
    for (let attempt = 1; ; attempt++) {
      const reserved = spending.worstCost({ model, request });
      if (!spending.reserve(reserved))
        throw new UserError("The cap was reached before the last question. Raise --cap, or lower --repeats.");
      const {
        outcome,
        text,
        cost,
        usage,
        simulated,
        retryAfterSeconds = attempt,
      } = await gateway.pinned(model, request, ledger);
      spending.settle(reserved, usage ? cost : reserved);
      bill.calls++;
      bill.cost += cost;
      bill.cutOff += +(outcome === "cut_off" || outcome === "empty");
      bill.simulated ||= simulated === true;
      if (isLasting(outcome) || (isTransient(outcome) && attempt === TRIES))
        throw new UserError(`${model.id} failed: ${outcome}.`);
      if (!isTransient(outcome)) {
        const answer = outcome === "ok" ? prompt.read(text) : undefined;
        return answer === undefined ? { ok: false, cause: "unusable" } : { ok: true, answer, model: model.id };
      }
      await pause(Math.min(retryAfterSeconds, 60) * 1000);
    }
  };
  return { route, bill };
});
