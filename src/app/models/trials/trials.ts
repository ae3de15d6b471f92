import {
  and,
  count,
  eq,
  getTableColumns,
  inArray,
  isNotNull,
  isNull,
  lt,
  max,
  ne,
  or,
  type SQLWrapper,
  sql,
  sum,
} from "drizzle-orm";
import { chunk, uniqBy } from "es-toolkit";
import { type Db, NOW } from "../../../db/database.ts";
import { type Trial, trialCalls, trials } from "../../../db/schema/trials.ts";
import { lengthOf } from "../../../domain/models/calls.ts";
import { CHARACTERS_PER_TOKEN, fromRoubles, toRoubles } from "../../../domain/models/cost.ts";
import { askedOf, MOST_CALLS, type PlannedCall, type TrialState, worstCost } from "../../../domain/trials.ts";
import { UserError } from "../../../domain/user-error.ts";
import { fingerprint } from "../../fingerprint.ts";

export function checkSize(calls: number): void {
  if (calls > MOST_CALLS)
    throw new UserError(`That is ${calls} calls, and a run makes at most ${MOST_CALLS}. Split it.`);
}

type Terms = Pick<typeof trials.$inferInsert, "kind" | "workspaceId" | "askedBy" | "estimate" | "cap">;

export const callKey = (version: string, asked: string, { request, subject, repetition }: Omit<PlannedCall, "model">) =>
  fingerprint([version, asked, request.task, subject, repetition], 20);

/** Stores every request as it will be sent, in this order. `version` names the plan in its calls' keys. */
export async function freezeTrial(
  tx: Db,
  terms: Terms,
  version: string,
  calls: readonly PlannedCall[],
): Promise<Trial> {
  const models = uniqBy(calls, ({ model }) => model.id).map(({ model }) => model);
  const [trial] = await tx
    .insert(trials)
    .values({ ...terms, models })
    .returning();
  if (!trial) throw new TypeError("The insert returned no row");
  const rows = calls.map((call, position) => {
    const { model, system, subject, repetition, request } = call;
    return {
      trialId: trial.id,
      key: callKey(version, askedOf(call), call),
      position,
      model: model.id,
      system,
      task: request.task,
      subject,
      repetition,
      request,
      characters: lengthOf(request),
    };
  });
  for (const batch of chunk(rows, 500)) await tx.insert(trialCalls).values(batch);
  return trial;
}

const total = (column: typeof trialCalls.cost | typeof trialCalls.unbilled) =>
  sql`coalesce(${sum(column)}, 0)`.mapWith(Number);

const largest = (value: SQLWrapper) => sql`coalesce(max(${value}), 0)`.mapWith(Number);

export const unleased = or(isNull(trials.leaseUntil), lt(trials.leaseUntil, NOW));

/** No worker takes over the trial of a command that was killed, so it is stopped, whatever its row says. */
export const trialState = sql<TrialState>`case when ${and(eq(trials.state, "running"), isNull(trials.askedBy), unleased)}
  then 'stopped' else ${trials.state} end`;

export async function progressOf(db: Db, trialId: number) {
  const { characters, inputTokens, outcome, request } = trialCalls;
  const [found] = await db
    .select({
      ...getTableColumns(trials),
      state: trialState,
      planned: count(trialCalls.key),
      answered: count(trialCalls.outcome),
      spent: total(trialCalls.cost),
      unbilled: total(trialCalls.unbilled),
      /** Answers that were charged for with no count of tokens from the provider. */
      estimatedCalls:
        sql`count(*) filter (where ${outcome} is not null and ${inputTokens} is null and ${trialCalls.cost} > 0)`.mapWith(
          Number,
        ),
      largest: {
        characters: largest(characters),
        maxTokens: largest(sql`case when ${outcome} is null then (${request} ->> 'maxTokens')::int end`),
        hiddenTokens: largest(sql`greatest(${inputTokens} - ${characters} / ${CHARACTERS_PER_TOKEN}::float, 0)::int`),
      },
    })
    .from(trials)
    .leftJoin(trialCalls, eq(trialCalls.trialId, trials.id))
    .where(eq(trials.id, trialId))
    .groupBy(trials.id);
  return found;
}
export type Progress = NonNullable<Awaited<ReturnType<typeof progressOf>>>;

/** One model's calls, answered or not, without their bulky requests and bodies. */
export function callsOf(db: Db, trialId: number, model: string) {
  const { request: _request, response: _response, ...columns } = getTableColumns(trialCalls);
  return db
    .select({
      ...columns,
      maxTokens: sql`${trialCalls.request} -> 'maxTokens'`.mapWith(Number),
      fields: sql<string[]>`coalesce(${trialCalls.request} -> 'schema' -> 'required', '[]')`,
    })
    .from(trialCalls)
    .where(and(eq(trialCalls.trialId, trialId), eq(trialCalls.model, model)))
    .orderBy(trialCalls.position);
}
export type StoredCall = Awaited<ReturnType<typeof callsOf>>[number];

/** The providers' bodies, by key. */
export async function responsesOf(db: Db, trialId: number, model: string): Promise<Map<string, string | null>> {
  const rows = await db
    .select({ key: trialCalls.key, response: trialCalls.response })
    .from(trialCalls)
    .where(and(eq(trialCalls.trialId, trialId), eq(trialCalls.model, model)));
  return new Map(rows.map(({ key, response }) => [key, response]));
}

/** Calls in flight finish and are kept. False when it was not running. */
export async function stopTrial(db: Db, id: number): Promise<boolean> {
  const running = and(eq(trials.id, id), eq(trials.state, "running"));
  return (await db.update(trials).set({ stopAsked: true }).where(running).returning({ id: trials.id })).length > 0;
}

/** Makes an unfinished trial due again. False when it is done, or somebody is running it. */
export async function reopenTrial(db: Db, id: number, terms: { cap?: number; askedBy: number | null }) {
  const reopened = await db
    .update(trials)
    .set({ ...terms, state: "running", halts: {}, stopAsked: false, resumes: sql`${trials.resumes} + 1` })
    .where(and(eq(trials.id, id), ne(trials.state, "done"), unleased))
    .returning({ id: trials.id });
  return reopened.length > 0;
}

/** A cap in whole roubles that should see a trial through, going by what it has spent so far. */
export function capToFinish(trial: Progress): number {
  const { cap, spent, unbilled, answered, planned, estimate, models } = trial;
  const { characters, maxTokens, hiddenTokens } = trial.largest;
  // The cheaper models may have answered first.
  const projected = Math.max(estimate, answered > 0 ? (spent * planned) / answered : spent);
  const lastCall = Math.max(...models.map((model) => worstCost(model, characters, maxTokens, hiddenTokens + 1)));
  return fromRoubles(Math.ceil(toRoubles(Math.max(cap, 1.2 * projected + unbilled + lastCall))));
}

/** 0 when they have asked for none. */
export async function lastTrialOf(db: Db, personId: number): Promise<number> {
  const [last] = await db
    .select({ id: max(trials.id) })
    .from(trials)
    .where(eq(trials.askedBy, personId));
  return last?.id ?? 0;
}

export function dueTrials(db: Db, kinds: Trial["kind"][]) {
  return db
    .select({ id: trials.id })
    .from(trials)
    .where(and(eq(trials.state, "running"), isNotNull(trials.askedBy), inArray(trials.kind, kinds), unleased));
}
