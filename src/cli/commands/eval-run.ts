import { existsSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { OPERATOR } from "../../app/access/actor.ts";
import type { Backend } from "../../app/app.ts";
import { checksReport } from "../../app/evaluations/reports.ts";
import type { Wanted } from "../../app/evaluations/run-evaluations.ts";
import {
  evaluationProgress,
  quoteEvaluation,
  resumeEvaluation,
  runEvaluation,
  startEvaluation,
} from "../../app/evaluations/run-evaluations.ts";
import { BUILT_IN, findSet } from "../../app/evaluations/sets.ts";
import { rulesReport, runsById, runsReport } from "../../app/evaluations/stored-runs.ts";
import { currentChains, hasModels, resolveModels } from "../../app/models/manage-models.ts";
import { LEASE_SECONDS } from "../../app/models/trials/run-trial.ts";
import { capToFinish, type Progress } from "../../app/models/trials/trials.ts";
import type { CaseTask } from "../../domain/evals/sets.ts";
import type { Model } from "../../domain/models/catalogue.ts";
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

async function carryOut(app: Backend, trialId: number, options: Reporting): Promise<void> {
  const interrupted = new AbortController();
  const interrupt = () => {
    console.error("Stopping once the calls in flight are answered…");
    interrupted.abort();
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  await runEvaluation(app, OPERATOR, trialId, {
    onProgress: showProgress,
    interrupted: interrupted.signal,
  });
  process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  const trial = await evaluationProgress(app, OPERATOR, trialId);
  const ids = trial?.runIds ?? [];
  if (!trial || trial.state === "running") throw new UserError(`Another process has taken run ${ids[0]} over.`);
  showProgress(trial);
  if (trial.estimatedCalls > 0) console.error(t.models.costs.estimated(`${trial.estimatedCalls}`));
  if (trial.unbilled > 0) console.error(t.evals.unbilled(roubles(t, trial.unbilled)));
  if (trial.answered > 0) await showReport(await runsReport(app, OPERATOR, ids), options);
  if (trial.state !== "done") throw new UserError(whyUnfinished(trial, ids[0] ?? 0));
}

async function pay(options: Paying, choose: (app: Backend) => Promise<Model[]>, wanted: Wanted): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => {
    if (!(await hasModels(app, OPERATOR))) throw new UserError(NO_PROVIDER);
    const quoted = await quoteEvaluation(app, OPERATOR, await choose(app), wanted);
    const { plan, estimate, cap: usual } = quoted;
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
    const { runs = [], trialId = 0 } = (await startEvaluation(app, OPERATOR, { ...quoted, cap })) ?? {};
    for (const { id, model } of runs) console.error(t.evals.run(id, model));
    await carryOut(app, trialId, options);
  });
}

export function run(
  names: string[],
  options: Paying & { tasks?: CaseTask[]; patterns?: string; repeat?: [string, number][] },
) {
  const { set, patterns, tasks } = options;
  return pay(options, (app) => resolveModels(app, OPERATOR, names), {
    kind: "cases",
    set,
    patterns,
    tasks,
    repeats: new Map(options.repeat),
  });
}

export async function verify(names: string[], options: Paying): Promise<void> {
  if (names.length > 0)
    return pay(options, (app) => resolveModels(app, OPERATOR, names), { kind: "checks", set: options.set });
  if (options.estimate) throw new UserError("--estimate needs a model. The rules alone are measured for free.");
  await checkPage(options.out);
  // The rules need no store, unless the set is kept there.
  const { set = BUILT_IN } = options;
  const inFile = set === BUILT_IN || existsSync(set);
  const report = inFile
    ? checksReport(await findSet(undefined, "checks", options))
    : withApp((app) => rulesReport(app, OPERATOR, options));
  await showReport(await report, options);
}

export function judge(ids: number[], options: Paying & { judge?: string[]; cases: number }): Promise<void> {
  async function choose(app: Backend): Promise<Model[]> {
    const judges = options.judge
      ? await resolveModels(app, OPERATOR, options.judge)
      : (await currentChains(app, OPERATOR)).judge;
    if (judges.length === 0)
      throw new UserError("The judge task has no model that can be called. Name one with --judge.");
    return judges;
  }
  return pay(options, choose, { kind: "judge", runIds: ids, cases: options.cases });
}

export async function resume(id: number, options: Paying): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => {
    const [{ trialId = 0, state = "done" } = {}] = await runsById(app, OPERATOR, [id]);
    const cap = options.cap === undefined ? undefined : fromRoubles(options.cap);
    // The lease of a process that was killed has to run out first.
    for (let waited = 0; state !== "done" && !(await resumeEvaluation(app, OPERATOR, trialId, cap)); waited++) {
      if (waited > LEASE_SECONDS) throw new UserError(`Run ${id} is running in another process.`);
      await pause(1000);
    }
    await carryOut(app, trialId, options);
  });
}
