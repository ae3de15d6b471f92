import { createHash } from "node:crypto";
import { and, desc, eq, getTableColumns, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type Study, studies } from "../../db/schema/studies.ts";
import { fromRoubles } from "../../domain/models/cost.ts";
import { canonical, parseProtocol } from "../../domain/studies/protocol.ts";
import type { StudyState } from "../../domain/studies/standing.ts";
import { Forbidden } from "../access/actor.ts";
import type { Caller } from "../access/caller.ts";
import { query } from "../access/use-case.ts";
import type { App } from "../app.ts";

export type { Study };

/** Whether some process is making a study's calls now. */
export const beingRun = sql<boolean>`exists (select from trials
  where trials.id in (studies.canary_trial_id, studies.trial_id) and trials.lease_until >= now())`;

/** No worker takes over the study of a command that was killed, so it is stopped, whatever its row says. */
const shownState = sql<StudyState>`case when ${studies.state} = 'running' and not ${studies.inWorkers} and not ${beingRun}
  then 'stopped' else ${studies.state} end`;

function selectStudies(db: Db, workspaceId: number, where?: SQL) {
  return db
    .select({ ...getTableColumns(studies), state: shownState })
    .from(studies)
    .where(and(eq(studies.workspaceId, workspaceId), where))
    .orderBy(desc(studies.id));
}

/** Undefined alike for a study that does not exist and for another workspace's. */
export async function findStudy(db: Db, workspaceId: number, id: number): Promise<Study | undefined> {
  return (await selectStudies(db, workspaceId, eq(studies.id, id)))[0];
}

/** The newest first. */
export const studiesIn = (db: Db, workspaceId: number, most = 1000) => selectStudies(db, workspaceId).limit(most);

export const listStudies = query("analyse", ({ db }, by, most?: number) => studiesIn(db, by.workspaceId, most));

export function inSeries({ id, seriesId }: Study): SQL | undefined {
  return or(eq(studies.id, seriesId ?? id), eq(studies.seriesId, seriesId ?? id));
}

/** A study with its repeats, the newest first. */
export function seriesOf(db: Db, study: Study): Promise<Study[]> {
  return selectStudies(db, study.workspaceId, inSeries(study));
}

/** Freezes a protocol. No model is called. Throws `UserError` for a protocol that is refused. */
export async function draftStudy(
  { db }: Pick<App, "db">,
  { workspaceId, personId }: { workspaceId: number; personId: number | null },
  written: unknown,
): Promise<Study> {
  const protocol = parseProtocol(written);
  const [study] = await db
    .insert(studies)
    .values({
      workspaceId,
      personId,
      askedBy: personId,
      inWorkers: personId !== null,
      kind: protocol.kind,
      name: protocol.name,
      protocol,
      protocolHash: createHash("sha256").update(canonical(protocol)).digest("hex"),
      cap: fromRoubles(protocol.budget),
    })
    .returning();
  if (!study) throw new TypeError("The insert returned no row");
  return study;
}

/** For a use case whose first argument names a study of the actor's workspace. */
export function onStudy<Args extends unknown[], Result>(
  handle: (app: App, by: Caller, study: Study, ...args: Args) => Result | Promise<Result>,
) {
  return async (app: App, by: Caller, id: number, ...args: Args): Promise<Result> => {
    const study = await findStudy(app.db, by.workspaceId, id);
    if (!study) throw new Forbidden();
    return handle(app, by, study, ...args);
  };
}

export const ownStudy = query(
  "analyse",
  onStudy((_app, _by, study) => study),
);
