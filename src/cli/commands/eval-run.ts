import { existsSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import type { App } from "../../app/app.ts";
import { estimateOf, type Plan, planCases, planChecks, startPlan } from "../../app/evaluations/plans.ts";
import { checksReport, reportOn } from "../../app/evaluations/reports.ts";
import { findRuns, runsOfTrial, scoreTrial } from "../../app/evaluations/runs.ts";
import { BUILT_IN, findSet } from "../../app/evaluations/sets.ts";
import { planJudging } from "../../app/evaluations/style.ts";
import { loadChains } from "../../app/models/routes.ts";
import { chooseOrSync } from "../../app/models/sync.ts";
import { LEASE_SECONDS, runTrial } from "../../app/models/trials/run-trial.ts";
import { capToFinish, type Progress, progressOf, reopenTrial } from "../../app/models/trials/trials.ts";
import type { CaseTask } from "../../domain/evals/sets.ts";
import { fromRoubles, toRoubles } from "../../domain/models/cost.ts";
import { UserError } from "../../domain/user-error.ts";
import { NO_PROVIDER } from "../../service/gateway.ts";
import { withApp } from "../../service/runtime.ts";
import { MESSAGES } from "../../wording/messages.ts";
import { nameFor } from "../../wording/models.ts";
import { roubles } from "../../wording/numbers.ts";
import { checkPage, print, printJson } from "../output.ts";
import { type Reporting, showReport } from "./eval-read.ts";

const t = MESSAGES.en;
/** Above this a cap must be typed, so that a slip of the hand spends little. */
const UNASKED_ROUBLES = 300;

interface Paying extends Reporting {
  cap?: number;
  estimate?: boolean;
  set?: string;
}

function showProgress({ answered, planned, spent }: Progress): void {
  console.error(`${answered} of ${planned} calls, ${roubles(t, spent)}`);
}

function whyUnfinished(trial: Progress, runId: number): string {
  const halts = Object.entries(trial.halts).map(([model, why]) => `${model}: ${nameFor(t, why)}`);
  const causes = {
    capped: `the cap of ${roubles(t, trial.cap)} was reached`,
    stopped: "it was stopped",
    halted: "calls kept failing",
  };
  const cause = trial.state === "capped" || trial.state === "stopped" ? causes[trial.state] : causes.halted;
  const cap = trial.state === "capped" ? ` --cap ${toRoubles(capToFinish(trial))}` : "";
  return `Unfinished: ${cause}${halts.length > 0 ? ` (${halts.join("; ")})` : ""}. The answers are kept. To go on: otklik eval resume ${runId}${cap}`;
}

async function carryOut(app: App, trialId: number, options: Reporting): Promise<void> {
  const ids = (await runsOfTrial(app.db, trialId)).map(({ id }) => id);
  const interrupted = new AbortController();
  const interrupt = () => {
    console.error("Stopping once the calls in flight are answered…");
    interrupted.abort();
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  await runTrial(app, trialId, {
    conclude: (trial) => scoreTrial(app, trial),
    onProgress: showProgress,
    interrupted: interrupted.signal,
  });
  process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  const trial = await progressOf(app.db, trialId);
  if (!trial || trial.state === "running") throw new UserError(`Another process has taken run ${ids[0]} over.`);
  showProgress(trial);
  if (trial.estimatedCalls > 0) console.error(t.models.costs.estimated(`${trial.estimatedCalls}`));
  if (trial.unbilled > 0) console.error(t.evals.unbilled(roubles(t, trial.unbilled)));
  if (trial.answered > 0) await showReport(await reportOn(app.db, ids), options);
  if (trial.state !== "done") throw new UserError(whyUnfinished(trial, ids[0] ?? 0));
}

async function pay(options: Paying, planning: (app: App) => Promise<Plan>): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => {
    if (!app.gateway.hasModels) throw new UserError(NO_PROVIDER);
    const plan = await planning(app);
    const { estimate, cap: usual } = await estimateOf(app.db, plan);
    const cap = options.cap === undefined ? usual : fromRoubles(options.cap);
    const quote = `Calls: ${plan.calls.length}. Estimate: ${roubles(t, estimate)}. Cap: ${roubles(t, cap)}.`;
    if (options.estimate)
      return options.json
        ? printJson({ calls: plan.calls.length, estimate: toRoubles(estimate), cap: toRoubles(cap) })
        : print(quote);
    console.error(quote);
    if (options.cap === undefined && cap > fromRoubles(UNASKED_ROUBLES))
      throw new UserError(`That may cost over ${UNASKED_ROUBLES} ₽. Name the most to spend with --cap.`);
    if (estimate > cap) console.error("The cap is below the estimate, so the run will probably stop short.");
    const runs = await startPlan(app, plan, { estimate, cap });
    for (const { id, model } of runs) console.error(t.evals.run(id, model));
    await carryOut(app, runs[0]?.trialId ?? 0, options);
  });
}

export function run(
  names: string[],
  options: Paying & { tasks?: CaseTask[]; patterns?: string; repeat?: [string, number][] },
) {
  return pay(options, async (app) => {
    const set = await findSet(app.db, "cases", options);
    return planCases(set, await chooseOrSync(app, names), { tasks: options.tasks, repeats: new Map(options.repeat) });
  });
}

export async function verify(names: string[], options: Paying): Promise<void> {
  if (names.length > 0)
    return pay(options, async (app) =>
      planChecks(await findSet(app.db, "checks", options), await chooseOrSync(app, names)),
    );
  if (options.estimate) throw new UserError("--estimate needs a model. The rules alone are measured for free.");
  await checkPage(options.out);
  // The rules need no store, unless the set is kept there.
  const { set = BUILT_IN } = options;
  const found = await (set === BUILT_IN || existsSync(set)
    ? findSet(undefined, "checks", options)
    : withApp(({ db }) => findSet(db, "checks", options)));
  await showReport(await checksReport(found), options);
}

export function judge(ids: number[], options: Paying & { judge?: string[]; cases: number }): Promise<void> {
  return pay(options, async (app) => {
    const runs = await findRuns(app.db, ids, "cases");
    const judges = options.judge ? await chooseOrSync(app, options.judge) : (await loadChains(app)).judge;
    if (judges.length === 0)
      throw new UserError("The judge task has no model that can be called. Name one with --judge.");
    return planJudging(app.db, runs, judges, options.cases);
  });
}

export async function resume(id: number, options: Paying): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => {
    const [{ trialId = 0, state = "done" } = {}] = await findRuns(app.db, [id]);
    const terms = { cap: options.cap === undefined ? undefined : fromRoubles(options.cap), askedBy: null };
    // The lease of a process that was killed has to run out first.
    for (let waited = 0; state !== "done" && !(await reopenTrial(app.db, trialId, terms)); waited++) {
      if (waited > LEASE_SECONDS) throw new UserError(`Run ${id} is running in another process.`);
      await pause(1000);
    }
    await carryOut(app, trialId, options);
  });
}
