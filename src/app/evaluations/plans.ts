import { and, avg, inArray, isNotNull, sql } from "drizzle-orm";
import { memoize, range, sumBy, uniq } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { type EvalRun, evalRuns } from "../../db/schema/evals.ts";
import { trialCalls } from "../../db/schema/trials.ts";
import { checkRequest, requestFor, sampleRequests } from "../../domain/evals/requests.ts";
import type { RunKind } from "../../domain/evals/scores.ts";
import { CASE_TASKS, type CaseTask, SCORED_TASKS, type ScoredTask, tasksOf } from "../../domain/evals/sets.ts";
import { lengthOf, type ModelRequest } from "../../domain/models/calls.ts";
import type { Model } from "../../domain/models/catalogue.ts";
import { CHARACTERS_PER_TOKEN, costOf, fromRoubles, toRoubles } from "../../domain/models/cost.ts";
import { type PlannedCall, worstCost } from "../../domain/trials.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";
import { fingerprint } from "../fingerprint.ts";
import { checkSize, freezeTrial } from "../models/trials/trials.ts";
import { type EvalSet, storeSet } from "./sets.ts";

export const promptVersion = memoize((task: ScoredTask | "judge") => fingerprint(sampleRequests(task), 8));

export interface Plan {
  kind: RunKind;
  runs: { model: Model; set: EvalSet; basedOn?: number }[];
  calls: PlannedCall[];
}

type Question = Omit<PlannedCall, "model">;

/** Each question goes to every model in turn, in an order that mixes the categories, so that a run cut short is still a fair sample. */
export function crossed(questions: readonly Question[], models: readonly Model[]): PlannedCall[] {
  checkSize(questions.length * models.length);
  return questions
    .map((question) => ({ question, place: fingerprint(question.subject) }))
    .sort((a, b) => a.question.repetition - b.question.repetition || a.place.localeCompare(b.place))
    .flatMap(({ question }) => models.map((model) => ({ ...question, model })));
}

interface Choice {
  tasks?: readonly CaseTask[];
  /** How many times to ask each case of a category. */
  repeats?: ReadonlyMap<string, number>;
}

export function planCases(
  set: EvalSet<"cases">,
  models: Model[],
  { tasks = CASE_TASKS, repeats = new Map() }: Choice = {},
): Plan {
  const { cases } = set.content;
  const categories = uniq(cases.map(({ category }) => category)).sort();
  const unknown = [...repeats.keys()].find((category) => !categories.includes(category));
  if (unknown) throw new UserError(`The set has no category "${unknown}". It has: ${categories.join(", ")}.`);
  const questions = cases.flatMap((one) => {
    const requests = tasksOf(one).flatMap((task) => (tasks.includes(task) ? requestFor(task, one) : []));
    const repetitions = range(1, (repeats.get(one.category) ?? 1) + 1);
    return repetitions.flatMap((repetition) => requests.map((request) => ({ subject: one.id, repetition, request })));
  });
  if (questions.length === 0) throw new UserError(`The set has no case for ${tasks.join(" or ")}.`);
  return { kind: "cases", runs: models.map((model) => ({ model, set })), calls: crossed(questions, models) };
}

export function planChecks(set: EvalSet<"checks">, models: Model[]): Plan {
  const questions = set.content.checks.map((check) => ({
    subject: check.id,
    repetition: 1,
    request: checkRequest(check),
  }));
  return { kind: "checks", runs: models.map((model) => ({ model, set })), calls: crossed(questions, models) };
}

const TYPICAL_OUTPUT: Record<string, number> = { classify: 35, verify: 90, judge: 10 };
const typicalOutput = ({ task }: ModelRequest) => TYPICAL_OUTPUT[task] ?? 80;
/** Room for a model that turns out to add hidden tokens, which can cost more than the prompt does. */
const CAP_OVER_ESTIMATE = 3;

/** In nanoroubles. A model that has been tried before is priced by the tokens that it really used. */
export async function estimateOf(db: Db, { calls }: Pick<Plan, "calls">): Promise<{ estimate: number; cap: number }> {
  const { model, task, inputTokens, outputTokens, characters, outcome } = trialCalls;
  const surplus = sql`avg(${inputTokens} - ${characters}::float / ${CHARACTERS_PER_TOKEN})`.mapWith(Number);
  const history = await db
    .select({
      model,
      task,
      surplus,
      output: sql`${avg(outputTokens)} filter (where ${outcome} = 'ok')`.mapWith(Number),
    })
    .from(trialCalls)
    .where(and(inArray(model, uniq(calls.map((call) => call.model.id))), isNotNull(inputTokens)))
    .groupBy(model, task);
  const estimate = sumBy(calls, ({ model: { id, price }, request }) => {
    const ofModel = history.filter((row) => row.model === id);
    const known = ofModel.find((row) => row.task === request.task);
    const input = Math.round(lengthOf(request) / CHARACTERS_PER_TOKEN + ((known ?? ofModel[0])?.surplus ?? 0));
    return costOf(
      { inputTokens: input, cachedTokens: 0, outputTokens: Math.round(known?.output || typicalOutput(request)) },
      price,
    );
  });
  const lastCall = calls.reduce(
    (most, call) => Math.max(most, worstCost(call.model, lengthOf(call.request), call.request.maxTokens)),
    0,
  );
  const cap = Math.max(CAP_OVER_ESTIMATE * estimate, 1.5 * estimate + lastCall);
  return { estimate, cap: fromRoubles(Math.max(Math.ceil(toRoubles(cap)), 1)) };
}

/** Freezes a plan as a trial, with a run for each model. */
export function startPlan(
  { db }: App,
  { kind, runs, calls }: Plan,
  terms: { estimate: number; cap: number; askedBy?: number },
): Promise<EvalRun[]> {
  const tasks = [...SCORED_TASKS, "judge" as const].filter((task) =>
    calls.some(({ request }) => request.task === task),
  );
  const prompts = Object.fromEntries(tasks.map((task) => [task, promptVersion(task)]));
  return db.transaction(async (tx) => {
    const version = fingerprint([prompts, runs.map(({ set }) => set.version)]);
    const { id: trialId } = await freezeTrial(tx, { kind: "evaluation", ...terms }, version, calls);
    const setIds = new Map<EvalSet, number>();
    for (const set of uniq(runs.map((run) => run.set))) setIds.set(set, await storeSet(tx, set));
    const rows = runs.map(({ model, set, basedOn }) => ({
      kind,
      trialId,
      model: model.id,
      setId: setIds.get(set) ?? 0,
      prompts,
      basedOn,
    }));
    return tx.insert(evalRuns).values(rows).returning();
  });
}
