import { estimateOf, startPlan } from "../../src/app/evaluations/plans.ts";
import { scoreTrial } from "../../src/app/evaluations/runs.ts";
import { findSet } from "../../src/app/evaluations/sets.ts";
import { runTrial } from "../../src/app/models/trials/run-trial.ts";

/** Every `step`th row of a built-in set. */
export async function partOf(kind, step) {
  const { content } = await findSet(undefined, kind, {});
  const rows = content[kind].filter((_, index) => index % step === 0);
  return { name: `part-${step}`, version: `${kind}-${step}`, content: { ...content, [kind]: rows } };
}

export const carryOut = (app, trialId, options) =>
  runTrial(app, trialId, { conclude: (trial) => scoreTrial(app, trial), ...options });

/** Runs a plan in this process, and returns its trial with the ids of its runs. */
export async function evaluate(app, plan, terms) {
  const runs = await startPlan(app, plan, { ...(await estimateOf(app.db, plan)), ...terms });
  return { ...(await carryOut(app, runs[0].trialId)), runs: runs.map(({ id }) => id) };
}
