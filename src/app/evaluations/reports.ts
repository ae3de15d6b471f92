import { sumBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { faultsOfAnswers, faultsOfCalls, faultsOfChecker } from "../../domain/evals/faults.ts";
import { byCategory, markCases } from "../../domain/evals/mark-cases.ts";
import { byChain, byModel, byRules, type Checked, checkerFigures } from "../../domain/evals/mark-checks.ts";
import { recommend } from "../../domain/evals/recommend.ts";
import { rateOf, type Score } from "../../domain/evals/scores.ts";
import { CASE_TASKS, type ScoredTask } from "../../domain/evals/sets.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { progressOf } from "../models/trials/trials.ts";
import { inBoundedTime } from "./bounded.ts";
import { answersOf, checkSameSet, findRuns, type Run } from "./runs.ts";
import { type EvalSet, storedSet } from "./sets.ts";
import { styleReport } from "./style.ts";

// These objects are what `--json` prints, so their fields are part of the public surface.

function figuresOf(score: Score) {
  const { cases, costPerCall, medianMs, slowMs } = score;
  return {
    cases: Object.keys(cases).length,
    rate: rateOf(score),
    roublesPerCall: toRoubles(costPerCall),
    medianMs,
    slowMs,
  };
}

async function opened(db: Db, run: Run) {
  const [calls, trial] = await Promise.all([answersOf(db, run), progressOf(db, run.trialId)]);
  const outputCap = trial?.models.find(({ id }) => id === run.model)?.outputCap;
  const about = {
    id: run.id,
    model: run.model,
    prompts: run.prompts,
    planned: calls.length,
    answered: calls.filter(({ outcome }) => outcome !== null).length,
    roubles: toRoubles(sumBy(calls, ({ cost }) => cost)),
    simulated: calls.some(({ simulated }) => simulated),
  };
  return { calls, about, faults: faultsOfCalls(calls, outputCap) };
}

/** The newest run of each model counts. */
function recommended(runs: readonly Run[], tasks: readonly ScoredTask[]) {
  const newest = runs.filter(({ id, model }) => !runs.some((other) => other.model === model && other.id > id));
  return tasks.flatMap((task) => {
    const candidates = newest.flatMap(({ model, scores: { [task]: score } }) => (score ? { model, score } : []));
    return candidates.length > 1 ? { task, chain: recommend(candidates) } : [];
  });
}

async function casesRun(db: Db, run: Run, content: EvalSet<"cases">["content"]) {
  const { calls, about, faults } = await opened(db, run);
  const { marked, scores } = inBoundedTime(() => markCases(content, calls));
  return {
    ...about,
    all: scores.all ? figuresOf(scores.all) : null,
    tasks: CASE_TASKS.flatMap((task) => (scores[task] ? { task, ...figuresOf(scores[task]) } : [])),
    categories: byCategory(marked),
    faults: [...faults, ...faultsOfAnswers(marked)],
    failures: marked.flatMap(({ case: { id, category, message }, task, repetition, text, misses }) =>
      misses.length > 0 ? { id, task, category, repetition, buyer: buyerWords(message), answer: text, misses } : [],
    ),
  };
}

async function casesReport(db: Db, runs: readonly Run[], { name, version, content }: EvalSet<"cases">) {
  const reported = await Promise.all(runs.map((run) => casesRun(db, run, content)));
  const simulated = reported.some((run) => run.simulated);
  return {
    kind: "cases" as const,
    set: { name, version },
    simulated,
    runs: reported,
    recommended: recommended(runs, CASE_TASKS),
  };
}
export type CasesReport = Awaited<ReturnType<typeof casesReport>>;

async function checksRun(db: Db, run: Run, rules: Checked[]) {
  const { calls, about, faults } = await opened(db, run);
  const verdicts = byModel(
    rules.map(({ check }) => check),
    calls,
  );
  const alone = checkerFigures(verdicts);
  const figures = run.scores.verify ? figuresOf(run.scores.verify) : null;
  return {
    ...about,
    figures,
    alone,
    chain: checkerFigures(byChain(rules, verdicts)),
    faults: [...faults, ...faultsOfChecker(alone)],
  };
}

/** With no runs it measures the rules alone, and needs no store. */
export async function checksReport(
  { name, version, content }: EvalSet<"checks">,
  stored?: { db: Db; runs: readonly Run[] },
) {
  const rules = byRules(content.checks);
  const reported = await Promise.all(stored?.runs.map((run) => checksRun(stored.db, run, rules)) ?? []);
  // On equal scores, fewer false alarms rank first: holding good replies costs the seller more.
  reported.sort(
    (a, b) => (b.alone.score ?? 0) - (a.alone.score ?? 0) || a.alone.falseAlarms.count - b.alone.falseAlarms.count,
  );
  const simulated = reported.some((run) => run.simulated);
  return {
    kind: "checks" as const,
    set: { name, version },
    simulated,
    rules: checkerFigures(rules),
    runs: reported,
    recommended: recommended(stored?.runs ?? [], ["verify"]),
  };
}
export type ChecksReport = Awaited<ReturnType<typeof checksReport>>;

/** One report of runs of one kind on one set, from their stored answers. */
export async function reportOn(db: Db, ids: readonly number[]) {
  const [first] = await findRuns(db, ids);
  const runs = await findRuns(db, ids, first?.kind);
  if (first?.kind === "judge")
    return styleReport(
      db,
      await findRuns(
        db,
        runs.flatMap(({ basedOn }) => basedOn ?? []),
      ),
    );
  checkSameSet(runs);
  const { content, ...set } = await storedSet(db, first?.setId ?? 0);
  return content.kind === "cases"
    ? casesReport(db, runs, { ...set, content })
    : checksReport({ ...set, content }, { db, runs });
}
export type Report = Awaited<ReturnType<typeof reportOn>>;
