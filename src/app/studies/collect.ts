import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, NOW } from "../../db/database.ts";
import { studies } from "../../db/schema/studies.ts";
import { trialCalls, trials } from "../../db/schema/trials.ts";
import type { Cause } from "../../domain/studies/standing.ts";
import { peopleWho } from "../access/rights.ts";
import type { App } from "../app.ts";
import { budgetOf } from "../models/spending.ts";
import { runTrial } from "../models/trials/run-trial.ts";
import { type Progress, progressOf } from "../models/trials/trials.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import { answersOfTrial } from "./answers.ts";
import { proposeFor } from "./proposals.ts";
import type { Study } from "./studies.ts";

/** Sent however a study ends. Its state and cause give the outcome. */
export const STUDY_ENDED = defineNotice("study", z.object({ studyId: z.int() }), { urgent: true });

type Ending = Pick<Study, "state" | "cause">;

/** Ends a study. If workers ran it, notifies whoever started it or, when there is no such person, the owners. */
export async function endStudy(tx: Db, { id, seriesId }: Study, ending: Ending): Promise<void> {
  // A protocol that has never worked is not worth paying for on a schedule.
  const repeatAt = ending.state === "failed" && seriesId === null ? null : undefined;
  const [ended] = await tx
    .update(studies)
    .set({ ...ending, repeatAt, endedAt: NOW })
    .where(and(eq(studies.id, id), eq(studies.state, "running")))
    .returning();
  if (!ended?.inWorkers) return;
  const { askedBy, workspaceId } = ended;
  const told = askedBy === null ? await peopleWho(tx, "manage", { workspaceId }) : [askedBy];
  await notify(tx, told, STUDY_ENDED, { studyId: id });
}

async function endingOf(db: Db, { workspaceId }: Study, { state, halts }: Progress): Promise<Ending> {
  if (state === "halted") return { state, cause: { kind: "failures", halts } };
  if (state !== "capped") return { state, cause: null };
  const { spent, cap } = await budgetOf(db, workspaceId, "studies");
  return { state, cause: { kind: spent >= cap ? "workspace_budget" : "budget" } };
}

/** A finished answer is never asked for again, so a bad one is final. */
async function badCanary(db: Db, trialId: number): Promise<Cause | undefined> {
  const systems = (await answersOfTrial(db, trialId))
    .filter(({ status }) => status !== "valid" && status !== "pending")
    .map(({ system, status, answeredBy }) => ({ system, status, answeredBy }));
  return systems.length > 0 ? { kind: "canary", systems } : undefined;
}

async function billsOf(db: Db, canaryId: number): Promise<Map<string, number>> {
  const { system, cost, unbilled, inputTokens, trialId } = trialCalls;
  const rows = await db.select({ system, cost, unbilled, inputTokens }).from(trialCalls).where(eq(trialId, canaryId));
  return new Map(rows.map((row) => [row.system ?? "", row.inputTokens === null ? row.cost + row.unbilled : row.cost]));
}

interface Watching {
  onProgress?(): unknown;
  /** Stops the study as a person would. */
  interrupted?: AbortSignal;
}

/** Takes a started study through its canary and its collection, as far as it can go. Safe to run twice at once. */
export async function runStudy(app: App, id: number, watching: Watching = {}): Promise<void> {
  const { db } = app;
  const [study] = await db.select().from(studies).where(eq(studies.id, id));
  if (study?.state !== "running" || study.canaryTrialId === null || study.trialId === null) return;
  const { canaryTrialId, trialId } = study;
  const running = { ...watching, abroad: study.confirmedAt !== null };

  await runTrial(app, canaryTrialId, {
    ...running,
    conclude: async () => {},
    async announce(tx, trial) {
      const cause = await badCanary(tx, canaryTrialId);
      if (cause) await endStudy(tx, study, { state: "failed", cause });
      else if (trial.state !== "done") await endStudy(tx, study, await endingOf(tx, study, trial));
    },
  });
  const canary = await progressOf(db, canaryTrialId);
  if (canary?.state !== "done" || (await badCanary(db, canaryTrialId))) return;

  await db
    .update(trials)
    .set({ cap: study.cap - canary.spent - canary.unbilled })
    .where(eq(trials.id, trialId));
  await runTrial(app, trialId, {
    ...running,
    bills: await billsOf(db, canaryTrialId),
    conclude: async (trial) => void (await proposeFor(app, { ...study, ...(await endingOf(db, study, trial)) })),
    announce: async (tx, trial) => endStudy(tx, study, await endingOf(tx, study, trial)),
  });
}
