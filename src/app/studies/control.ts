import { and, eq, inArray, isNotNull, isNull, not, or } from "drizzle-orm";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { studies } from "../../db/schema/studies.ts";
import type { Protocol } from "../../domain/studies/protocol.ts";
import type { Problem } from "../../domain/studies/standing.ts";
import { DAY } from "../../domain/time.ts";
import { peopleWho } from "../access/rights.ts";
import { mutation, procedure } from "../access/use-case.ts";
import type { App } from "../app.ts";
import { freezeTrial, reopenTrial, stopTrial } from "../models/trials/trials.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import { runStudy } from "./collect.ts";
import { type Prepared, preflight, prepare } from "./preflight.ts";
import { beingRun, draftStudy, findStudy, inSeries, onStudy, type Study } from "./studies.ts";

export const TO_CONFIRM = defineNotice("study_confirm", z.object({ studyId: z.int() }));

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

/** Agrees that the protocol's queries or cards go abroad. The first consent stays on record. */
export const confirmAbroad = mutation(
  "manage",
  onStudy(async ({ db }, by, { id }) => {
    await db
      .update(studies)
      .set({ confirmedAt: NOW, confirmedBy: by.personId, confirmedByName: by.person?.name })
      .where(and(eq(studies.id, id), isNull(studies.confirmedAt)));
  }),
);

export const confirmAndStart = procedure(
  "manage",
  onStudy(async (app, by, study) => {
    if (study.state !== "draft") return;
    await confirmAbroad(app, by, study.id);
    await startStudy(app, study);
  }),
);

/**
 * Freezes a protocol and starts it. The actor has been shown where it goes, and if that is abroad and they are no
 * owner, it waits for one. Throws `UserError` for a protocol that is refused.
 */
export const launchStudy = procedure("analyse", async (app, by, protocol: Protocol) => {
  const study = await draftStudy(app, by, protocol);
  const { abroad } = await preflight(app, study);
  if (abroad && !by.may("manage")) {
    await notify(app.db, await peopleWho(app.db, "manage", { workspaceId: by.workspaceId }), TO_CONFIRM, {
      studyId: study.id,
    });
    return { study, problems: [] };
  }
  if (abroad) await confirmAbroad(app, by, study.id);
  return { study, problems: (await startStudy(app, study)).problems };
});

/** Runs a study in this process. */
export const collectStudy = procedure(
  "operate",
  onStudy((app, _, { id }, watching: Parameters<typeof runStudy>[2]) => runStudy(app, id, watching)),
);

const trialsOf = ({ canaryTrialId, trialId }: Study) => [canaryTrialId, trialId].filter((id) => id !== null);

/** Calls in flight finish and are kept, and a schedule stays. False when it was not running. */
export const stopStudy = procedure(
  "analyse",
  onStudy(async (app, _, { id }) => {
    const [study] = await app.db.select().from(studies).where(eq(studies.id, id));
    if (study?.state !== "running") return false;
    for (const trialId of trialsOf(study)) await stopTrial(app.db, trialId);
    // Nobody else would wind up the study of a command that was killed.
    if (study.inWorkers) app.wake("study", id);
    else await runStudy(app, id);
    return true;
  }),
);

/**
 * Makes an unfinished study due again: in workers for a person, and otherwise for the command to run. `cap` is a new
 * budget in nanoroubles, which counts what is spent. False when it can't be resumed, or is running.
 */
export const resumeStudy = mutation(
  "analyse",
  onStudy(async ({ db, wake }, { personId }, { id }, cap?: number) => {
    const inWorkers = personId !== null;
    const killed = and(eq(studies.state, "running"), not(studies.inWorkers), not(beingRun));

    const [study] = await db
      .update(studies)
      .set({ state: "running", cause: null, endedAt: null, askedBy: personId, inWorkers, cap })
      .where(and(eq(studies.id, id), or(inArray(studies.state, ["capped", "halted", "stopped"]), killed)))
      .returning();
    if (!study) return false;
    for (const trialId of trialsOf(study)) await reopenTrial(db, trialId, { cap: study.cap, askedBy: null });
    if (inWorkers) wake("study", id);
    return true;
  }),
);

/** Ends the schedule of the series that this study belongs to. False when it had none. */
export const stopRepeating = procedure(
  "analyse",
  onStudy(async ({ db }, _, study) => {
    const scheduled = and(inSeries(study), isNotNull(studies.repeatAt));
    const clear = async () =>
      (await db.update(studies).set({ repeatAt: null }).where(scheduled).returning({ id: studies.id })).length > 0;
    // The first pass misses a repeat that a worker commits while it waits for the row.
    return (await clear()) || clear();
  }),
);
