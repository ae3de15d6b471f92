import { desc, eq, getTableColumns, inArray, type SQL } from "drizzle-orm";
import { isEqual, uniq } from "es-toolkit";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { type EvalRun, evalRuns, evalSets } from "../../db/schema/evals.ts";
import { trials } from "../../db/schema/trials.ts";
import { markCases } from "../../domain/evals/mark-cases.ts";
import { balanced, byModel } from "../../domain/evals/mark-checks.ts";
import { byCase, type RunKind, type Scores, scoreOf } from "../../domain/evals/scores.ts";
import type { Case, SetContent } from "../../domain/evals/sets.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { readStyleScore } from "../../domain/prompts/judge.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";
import { runTrial } from "../models/trials/run-trial.ts";
import {
  callsOf,
  dueTrials,
  type Progress,
  responsesOf,
  type StoredCall,
  trialState,
} from "../models/trials/trials.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import type { Work } from "../work.ts";
import { inBoundedTime } from "./bounded.ts";
import { type EvalSet, storedSet, storeSet } from "./sets.ts";

export const EVALUATION_ENDED = defineNotice("evaluation", z.object({ trialId: z.int() }), { urgent: true });

/** The newest first. */
export function listRuns(db: Db, where?: SQL, most = 1000) {
  return db
    .select({
      ...getTableColumns(evalRuns),
      set: { name: evalSets.name, version: evalSets.version },
      state: trialState,
      askedBy: trials.askedBy,
    })
    .from(evalRuns)
    .innerJoin(evalSets, eq(evalSets.id, evalRuns.setId))
    .innerJoin(trials, eq(trials.id, evalRuns.trialId))
    .where(where)
    .orderBy(desc(evalRuns.id))
    .limit(most);
}
export type Run = Awaited<ReturnType<typeof listRuns>>[number];

/** In the order given. Throws `UserError` for an unknown id, or a run of another kind. */
export async function findRuns(db: Db, ids: readonly number[], kind?: RunKind): Promise<Run[]> {
  const found = await listRuns(db, inArray(evalRuns.id, [...ids]));
  return uniq(ids).map((id) => {
    const run = found.find((one) => one.id === id);
    if (!run) throw new UserError(`There is no run ${id}. \`otklik eval list\` shows them.`);
    if (kind && run.kind !== kind)
      throw new UserError(`Run ${id} is a run of ${run.kind}, and this needs one of ${kind}.`);
    return run;
  });
}

/** The runs that a trial was started for, without later scorings of its answers. */
export async function runsOfTrial(db: Db, trialId: number): Promise<Run[]> {
  const runs = await listRuns(db, eq(evalRuns.trialId, trialId));
  return runs.filter(({ kind, basedOn }) => kind === "judge" || basedOn === null).reverse();
}

export function checkSameSet(runs: readonly Run[]): void {
  const [first, ...rest] = runs;
  const other = rest.find(({ set }) => set.version !== first?.set.version);
  if (!first || !other) return;
  const named = ({ id, set }: Run) => `run ${id} is on ${set.name} ${set.version}`;
  throw new UserError(
    `The sets differ: ${named(first)}, and ${named(other)}. If only the rules differ, \`otklik eval score\` brings one to the other's.`,
  );
}

/** A judge's calls are named by the run and the case. */
export const judgedSubject = (runId: number, caseId: string) => `${runId}/${caseId}`;

export async function answersOf(db: Db, { trialId, model, kind, basedOn }: EvalRun): Promise<StoredCall[]> {
  const calls = await callsOf(db, trialId, model);
  if (kind !== "judge") return calls;
  const prefix = judgedSubject(basedOn ?? 0, "");
  return calls.flatMap((call) =>
    call.subject.startsWith(prefix) ? { ...call, subject: call.subject.slice(prefix.length) } : [],
  );
}

function scoresOf(kind: RunKind, content: SetContent, calls: StoredCall[]): Scores {
  if (kind === "judge") {
    const given = calls.flatMap(({ subject, outcome, text }) => {
      const value = outcome === "ok" && readStyleScore(text ?? "");
      return value ? { subject, value } : [];
    });
    return { judge: scoreOf(calls, byCase(given)) };
  }
  if (content.kind === "checks") return { verify: scoreOf(calls, balanced(byModel(content.checks, calls))) };
  return inBoundedTime(() => markCases(content, calls)).scores;
}

export async function scoreTrial({ db }: App, trial: Progress): Promise<void> {
  for (const run of await listRuns(db, eq(evalRuns.trialId, trial.id))) {
    const [{ content }, calls] = await Promise.all([storedSet(db, run.setId), answersOf(db, run)]);
    await db
      .update(evalRuns)
      .set({ scores: scoresOf(run.kind, content, calls) })
      .where(eq(evalRuns.id, run.id));
  }
}

export function evaluationWork(app: App): Work {
  return {
    queue: "trial",
    concurrency: 2,
    everySeconds: 5,
    due: () => dueTrials(app.db, ["evaluation"]),
    async run(id) {
      await runTrial(app, id, {
        conclude: (trial) =>
          scoreTrial(app, trial).catch((err) => {
            // Patterns that never finish would otherwise freeze a worker at every sweep. The report names the cause.
            if (!(err instanceof UserError)) throw err;
          }),
        announce: (tx, { askedBy }) => notify(tx, askedBy === null ? [] : [askedBy], EVALUATION_ENDED, { trialId: id }),
      });
    },
  };
}

const inputsOf = ({ message, draft }: Case) => JSON.parse(JSON.stringify({ message, draft }));

/** A new run with the same answers, under another set's expectations. No model is called, and the old run stays. */
export async function scoreAgain({ db }: App, run: Run, set: EvalSet): Promise<number> {
  const [old, calls] = await Promise.all([storedSet(db, run.setId), answersOf(db, run)]);
  const asked = (content: SetContent) =>
    content.kind === "cases"
      ? content.cases.map((one) => [one.id, inputsOf(one)] as const)
      : content.checks.map(({ id, message, reply }) => [id, { message, reply }] as const);
  const before = new Map<string, unknown>(asked(old.content));
  const changed = asked(set.content).flatMap(([id, inputs]) => (isEqual(before.get(id), inputs) ? [] : id));
  if (changed.length > 0) {
    const ids = `${changed.slice(0, 5).join(", ")}${changed.length > 5 ? ` and ${changed.length - 5} more` : ""}`;
    throw new UserError(
      `Run ${run.id} has no answers to cases that are new or reworded: ${ids}. Only expectations may change.`,
    );
  }
  const { kind, trialId, model, prompts, basedOn, id } = run;
  const scores = scoresOf(kind, set.content, calls);
  const [row] = await db
    .insert(evalRuns)
    .values({ kind, trialId, model, prompts, scores, basedOn: basedOn ?? id, setId: await storeSet(db, set) })
    .returning({ id: evalRuns.id });
  if (!row) throw new TypeError("The insert returned no row");
  return row.id;
}

/** Every answered call, with the provider's whole body and the versions that it was asked under. */
export async function rawAnswersOf(db: Db, run: Run) {
  const [calls, bodies] = await Promise.all([answersOf(db, run), responsesOf(db, run.trialId, run.model)]);
  return calls.flatMap(
    ({ key, subject: id, task, repetition, outcome, text, inputTokens, outputTokens, cost, latencyMs, simulated }) => {
      const versions = { prompt: run.prompts[task], set: run.set.version };
      const billed = { inputTokens, outputTokens, roubles: toRoubles(cost), latencyMs, simulated };
      return outcome
        ? {
            key,
            id,
            task,
            repetition,
            model: run.model,
            ...versions,
            outcome,
            text,
            ...billed,
            response: bodies.get(key),
          }
        : [];
    },
  );
}
