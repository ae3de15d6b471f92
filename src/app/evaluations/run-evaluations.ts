// Planning an evaluation, paying for it, and following it.

import type { CaseTask } from "../../domain/evals/sets.ts";
import type { Model } from "../../domain/models/catalogue.ts";
import { Forbidden } from "../access/actor.ts";
import type { Caller } from "../access/caller.ts";
import { mutation, procedure, query } from "../access/use-case.ts";
import { lockWorkspace } from "../access/workspaces.ts";
import type { App } from "../app.ts";
import { runTrial } from "../models/trials/run-trial.ts";
import type { Progress } from "../models/trials/trials.ts";
import { capToFinish, lastTrialOf, progressOf, reopenTrial, stopTrial } from "../models/trials/trials.ts";
import type { Plan } from "./plans.ts";
import { estimateOf, planCases, planChecks, startPlan } from "./plans.ts";
import { findRuns, runsOfTrial, scoreTrial } from "./runs.ts";
import { findSet, storedSet } from "./sets.ts";
import { planJudging } from "./style.ts";

/** A set's id in the store, or else its name or path. With neither, the built-in one. */
interface SetChoice {
  setId?: number;
  set?: string;
  patterns?: string;
}

export type Wanted =
  | ({ kind: "cases"; tasks?: readonly CaseTask[]; repeats?: ReadonlyMap<string, number> } & SetChoice)
  | ({ kind: "checks" } & SetChoice)
  | { kind: "judge"; runIds: readonly number[]; cases: number };

async function planOf({ db }: App, by: Caller, models: Model[], wanted: Wanted): Promise<Plan> {
  if (wanted.kind === "judge") return planJudging(db, await findRuns(db, wanted.runIds, "cases"), models, wanted.cases);
  if ((wanted.set ?? wanted.patterns) !== undefined && !by.may("operate")) throw new Forbidden();
  const { content, ...set } = await (wanted.setId ? storedSet(db, wanted.setId) : findSet(db, wanted.kind, wanted));
  if (content.kind === "checks") return planChecks({ ...set, content }, models);
  return planCases({ ...set, content }, models, wanted.kind === "cases" ? wanted : {});
}

/** The calls that an evaluation would make, with their price and the usual cap. Throws `UserError` if there are none. */
export const quoteEvaluation = query("admin", async (app, by, models: Model[], wanted: Wanted) => {
  const plan = await planOf(app, by, models, wanted);
  const lastTrial = by.personId === null ? 0 : await lastTrialOf(app.db, by.personId);
  return { plan, lastTrial, ...(await estimateOf(app.db, plan)) };
});
type Quote = Awaited<ReturnType<typeof quoteEvaluation>>;

/**
 * Workers run a person's evaluation; a command runs its own with `runEvaluation`. Undefined when the person has started
 * another since the quote, so that confirming twice pays once.
 */
export const startEvaluation = mutation(
  "admin",
  async (app, { personId, workspaceId }, { plan, lastTrial, estimate, cap }: Quote) => {
    // Two starts at once would both find the same last trial, and both be paid for.
    await lockWorkspace(app.db, workspaceId);
    if (personId !== null && lastTrial !== (await lastTrialOf(app.db, personId))) return undefined;
    const runs = await startPlan(app, plan, { estimate, cap, askedBy: personId ?? undefined });
    const trialId = runs[0]?.trialId ?? 0;
    if (personId !== null) app.wake("trial", trialId);
    return { trialId, runs };
  },
);

export const runEvaluation = procedure(
  "operate",
  (app, _, trialId: number, watching: { onProgress(trial: Progress): void; interrupted: AbortSignal }) =>
    runTrial(app, trialId, { conclude: (trial) => scoreTrial(app, trial), ...watching }),
);

/** An admin sees the installation's trials, and none of a workspace's. */
export const evaluationProgress = query("admin", async ({ db }, _, trialId: number) => {
  const trial = await progressOf(db, trialId);
  if (trial?.kind !== "evaluation") return undefined;
  return {
    ...trial,
    runIds: (await runsOfTrial(db, trialId)).map(({ id }) => id),
    /** The cap to offer, if it has ended early. */
    capToResume: trial.state === "done" || trial.state === "running" ? undefined : capToFinish(trial),
  };
});
export type Evaluation = NonNullable<Awaited<ReturnType<typeof evaluationProgress>>>;

export const stopEvaluation = mutation("admin", async (app, by, trialId: number) => {
  if (await evaluationProgress(app, by, trialId)) await stopTrial(app.db, trialId);
});

/** False when it is done, or is being run. */
export const resumeEvaluation = mutation("admin", async (app, by, trialId: number, cap?: number) => {
  const trial = await evaluationProgress(app, by, trialId);
  // A command may take over a trial that waits for a worker.
  if (!trial || (trial.state === "running" && by.person)) return false;
  if (by.person) app.wake("trial", trialId);
  return reopenTrial(app.db, trialId, { cap, askedBy: by.personId });
});
