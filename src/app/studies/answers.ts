import { and, eq, inArray } from "drizzle-orm";
import { countBy, sumBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { trialCalls } from "../../db/schema/trials.ts";
import { fromRoubles, toRoubles } from "../../domain/models/cost.ts";
import { plannedRuns, type RunStatus, statusOf } from "../../domain/studies/runs.ts";
import type { Citation } from "../../domain/studies/terms.ts";
import { callKey } from "../models/trials/trials.ts";
import { findStudy, type Study } from "./studies.ts";

export interface StudyAnswer {
  /** The run id, hashed from the protocol, the system, the subject and the repetition. Repeats of a study share it. */
  key: string;
  system: string;
  /** The query's id, or the order run's subject. */
  subject: string;
  /** From 1. In an order test, the round. */
  repetition: number;
  status: RunStatus;
  /** Empty when there is none. */
  text: string;
  citations: Citation[];
  /** The model and host that the provider named. */
  answeredBy: string | null;
  /** Nanoroubles, of every try. */
  cost: number;
  simulated: boolean;
}

export async function answersOfTrial(db: Db, id: number): Promise<StudyAnswer[]> {
  const { key, system, subject, repetition, outcome, text, citations, answeredBy, cost, simulated } = trialCalls;
  const rows = await db
    .select({ key, system, subject, repetition, outcome, text, citations, answeredBy, cost, simulated })
    .from(trialCalls)
    .where(eq(trialCalls.trialId, id))
    .orderBy(trialCalls.position);
  return rows.map(({ outcome, ...row }) => ({
    ...row,
    system: row.system ?? "",
    status: statusOf(outcome),
    text: row.text ?? "",
    citations: row.citations ?? [],
  }));
}

/** Reads the study again, since the caller's copy may have been read before the study started. */
async function current(db: Db, study: Study): Promise<Study> {
  return (await findStudy(db, study.workspaceId, study.id)) ?? study;
}

/** Every planned run, answered or not, in the order of sending. The canary is not among them. */
export async function answersOf(db: Db, study: Study): Promise<StudyAnswer[]> {
  const trialId = study.trialId ?? (await current(db, study)).trialId;
  if (trialId !== null) return answersOfTrial(db, trialId);
  return plannedRuns(study.protocol).map((run) => {
    const { system, subject, repetition } = run;
    const none = { text: "", citations: [], answeredBy: null, cost: 0, simulated: false };
    return { key: callKey(study.protocolHash, system, run), system, subject, repetition, status: "pending", ...none };
  });
}

const trialsOf = ({ canaryTrialId, trialId }: Study) => inArray(trialCalls.trialId, [canaryTrialId ?? 0, trialId ?? 0]);

/** The bodies of a run's or a canary's request and response as they went over the wire. Undefined until it is answered. */
export async function rawOf(db: Db, study: Study, key: string) {
  const [row] = await db
    .select({ request: trialCalls.sent, response: trialCalls.response })
    .from(trialCalls)
    .where(and(trialsOf(await current(db, study)), eq(trialCalls.key, key)));
  return row?.request ? { request: row.request, response: row.response } : undefined;
}

/** How a study stands now. Money is in nanoroubles, and includes the canary's. */
export async function studyProgress(db: Db, of: Study) {
  const study = await current(db, of);
  const { trialId, outcome, cost, unbilled, simulated } = trialCalls;
  const rows = await db.select({ trialId, outcome, cost, unbilled, simulated }).from(trialCalls).where(trialsOf(study));
  const runs = rows.filter((row) => row.trialId === study.trialId);
  const planned = study.trialId === null ? plannedRuns(study.protocol).length : runs.length;
  const answered = runs.filter((row) => row.outcome !== null);
  const statuses: Partial<Record<RunStatus, number>> = countBy(answered, (row) => statusOf(row.outcome));
  const money = { spent: sumBy(rows, (row) => row.cost), unbilled: sumBy(rows, (row) => row.unbilled) };

  const bills = rows.flatMap((row) => (row.outcome === null ? [] : row.cost + row.unbilled));
  const rest = (1.2 * sumBy(bills, Number) * (rows.length - bills.length)) / Math.max(bills.length, 1);
  // Spending stops short of the cap by one call's reservation, and the last call needs that room too.
  const enough = Math.max(study.cap, money.spent + money.unbilled) + rest + 2 * Math.max(0, ...bills);
  return {
    state: study.state,
    cause: study.cause,
    stage: rows.some((row) => row.trialId === study.canaryTrialId && !row.outcome) ? "canary" : "collection",
    planned,
    answered: answered.length,
    /** Of the answered runs. */
    statuses,
    ...money,
    cap: study.cap,
    /** A budget in whole roubles that should see a capped study through. */
    capToFinish: fromRoubles(Math.ceil(toRoubles(enough))),
    simulated: rows.some((row) => row.simulated),
  } as const;
}
export type StudyProgress = Awaited<ReturnType<typeof studyProgress>>;
