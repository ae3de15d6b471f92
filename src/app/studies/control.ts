import { and, eq, inArray, isNotNull, not, or } from "drizzle-orm";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { studies } from "../../db/schema/studies.ts";
import type { Problem } from "../../domain/studies/standing.ts";
import { DAY } from "../../domain/time.ts";
import type { App } from "../app.ts";
import { freezeTrial, reopenTrial, stopTrial } from "../models/trials/trials.ts";
import { runStudy } from "./collect.ts";
import { type Prepared, prepare } from "./preflight.ts";
import { beingRun, findStudy, inSeries, type Study } from "./studies.ts";

export const nextRepeat = ({ protocol }: Study) => (protocol.every_days ? inSeconds(protocol.every_days * DAY) : null);

/** Stores every call that the study will make. */
export async function freezeCalls(tx: Db, study: Study, { checked, canaries, calls }: Prepared): Promise<void> {
  const terms = { kind: "study", workspaceId: study.workspaceId, estimate: checked.estimate, cap: study.cap } as const;
  const canary = await freezeTrial(tx, terms, study.protocolHash, canaries);
  const main = await freezeTrial(tx, terms, study.protocolHash, calls);
  await tx.update(studies).set({ canaryTrialId: canary.id, trialId: main.id }).where(eq(studies.id, study.id));
}

/**
 * Starts a draft that passes its preflight. Workers then run a person's study, and a command runs its own with
 * `runStudy`. Not started and with no problems means that it had been started already.
 */
export async function startStudy(app: App, draft: Study): Promise<{ started: boolean; problems: Problem[] }> {
  const study = await findStudy(app.db, draft.workspaceId, draft.id);
  if (study?.state !== "draft") return { started: false, problems: [] };
  const prepared = await prepare(app, study);
  const { problems } = prepared.checked;
  if (problems.length > 0) return { started: false, problems };
  const started = await app.db.transaction(async (tx) => {
    const [claimed] = await tx
      .update(studies)
      .set({ state: "running", startedAt: NOW, repeatAt: nextRepeat(study) })
      .where(and(eq(studies.id, study.id), eq(studies.state, "draft")))
      .returning();
    if (claimed) await freezeCalls(tx, claimed, prepared);
    return claimed !== undefined;
  });
  if (started && study.inWorkers) app.wake("study", study.id);
  return { started, problems };
}

const trialsOf = ({ canaryTrialId, trialId }: Study) => [canaryTrialId, trialId].filter((id) => id !== null);

/** Calls in flight finish and are kept, and a schedule stays. False when it was not running. */
export async function stopStudy(app: App, { id }: Study): Promise<boolean> {
  const [study] = await app.db.select().from(studies).where(eq(studies.id, id));
  if (study?.state !== "running") return false;
  for (const trialId of trialsOf(study)) await stopTrial(app.db, trialId);
  // Nobody else would wind up the study of a command that was killed.
  if (study.inWorkers) app.wake("study", id);
  else await runStudy(app, id);
  return true;
}

/**
 * Makes an unfinished study due again: in workers for a person, and otherwise for the command to run. `cap` is a new
 * budget in nanoroubles, which counts what is spent. False when it can't be resumed, or is running.
 */
export async function resumeStudy(
  app: App,
  { id }: Study,
  { personId, cap }: { personId: number | null; cap?: number },
) {
  const inWorkers = personId !== null;
  const killed = and(eq(studies.state, "running"), not(studies.inWorkers), not(beingRun));
  const resumed = await app.db.transaction(async (tx) => {
    const [study] = await tx
      .update(studies)
      .set({ state: "running", cause: null, endedAt: null, askedBy: personId, inWorkers, cap })
      .where(and(eq(studies.id, id), or(inArray(studies.state, ["capped", "halted", "stopped"]), killed)))
      .returning();
    if (!study) return false;
    for (const trialId of trialsOf(study)) await reopenTrial(tx, trialId, { cap: study.cap, askedBy: null });
    return true;
  });
  if (resumed && inWorkers) app.wake("study", id);
  return resumed;
}

/** Ends the schedule of the series that this study belongs to. False when it had none. */
export async function stopRepeating({ db }: Pick<App, "db">, study: Study): Promise<boolean> {
  const scheduled = and(inSeries(study), isNotNull(studies.repeatAt));
  const clear = async () =>
    (await db.update(studies).set({ repeatAt: null }).where(scheduled).returning({ id: studies.id })).length > 0;
  // The first pass misses a repeat that a worker commits while it waits for the row.
  return (await clear()) || clear();
}
