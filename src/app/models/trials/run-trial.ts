import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { trials } from "../../../db/schema/trials.ts";
import type { TrialState } from "../../../domain/trials.ts";
import type { App } from "../../app.ts";
import { Collector, type CollectorOptions } from "./collector.ts";
import { type Progress, progressOf, unleased } from "./trials.ts";

export const LEASE_SECONDS = 10;
const BEAT_SECONDS = 2;

interface Running extends CollectorOptions {
  /** Works out what the answers so far come to. It may be called again after a crash. */
  conclude(trial: Progress): Promise<void>;
  /** Commits with the trial's new state. */
  announce?(tx: Db, trial: Progress): Promise<void>;
  onProgress?(trial: Progress): unknown;
  /** Stops the trial as a person would. */
  interrupted?: AbortSignal;
}

/**
 * Runs a trial until it can go no further, and returns how it then stands. Undefined when another process has it, or
 * when this one is shutting down, which leaves it due.
 */
export async function runTrial(app: App, id: number, running: Running) {
  const { conclude, announce, onProgress, interrupted } = running;
  const { db } = app;
  const runner = randomUUID();
  const lease = { runner, leaseUntil: inSeconds(LEASE_SECONDS) };
  const ours = and(eq(trials.id, id), eq(trials.runner, runner));
  const [claimed] = await db
    .update(trials)
    .set(lease)
    .where(and(eq(trials.id, id), eq(trials.state, "running"), unleased))
    .returning({ id: trials.id });
  const before = claimed && (await progressOf(db, id));
  if (!before) return undefined;

  const [stopped, lost, ended] = [new AbortController(), new AbortController(), new AbortController()];
  if (before.stopAsked) stopped.abort();
  async function beat(): Promise<void> {
    const [held] = await db.update(trials).set(lease).where(ours).returning({ stopAsked: trials.stopAsked });
    if (!held) lost.abort();
    if (held?.stopAsked) stopped.abort();
    const now = onProgress && (await progressOf(db, id));
    if (now) await onProgress?.(now);
  }
  const beating = (async () => {
    // A runner that can't renew its lease must stop, or two would pay for the same calls.
    while (await pause(BEAT_SECONDS * 1000, true, { signal: ended.signal }).catch(() => false))
      await beat().catch(() => lost.abort());
  })();

  const byPerson = AbortSignal.any([stopped.signal, ...(interrupted ? [interrupted] : [])]);
  const collector = new Collector(app, before, AbortSignal.any([byPerson, lost.signal, app.stopping]), running);
  try {
    await collector.collect();
    const after = await progressOf(db, id);
    if (!after || lost.signal.aborted || app.stopping.aborted) return undefined;
    const unfinished: TrialState = byPerson.aborted ? "stopped" : collector.capped ? "capped" : "halted";
    const reached = { state: after.answered === after.planned ? "done" : unfinished, halts: collector.halts } as const;
    await conclude({ ...after, ...reached });
    await db.transaction(async (tx) => {
      await tx
        .update(trials)
        .set({ ...reached, leaseUntil: null })
        .where(ours);
      await announce?.(tx, { ...after, ...reached });
    });
    return { ...after, ...reached };
  } finally {
    ended.abort();
    await beating;
    await db.update(trials).set({ runner: null, leaseUntil: null }).where(ours);
  }
}
