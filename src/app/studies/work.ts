import { and, eq, lte, ne, not, or } from "drizzle-orm";
import { pick } from "es-toolkit";
import { NOW } from "../../db/database.ts";
import { studies } from "../../db/schema/studies.ts";
import type { App } from "../app.ts";
import type { Work } from "../work.ts";
import { beingRun } from "./studies.ts";

/** Most workers never run a study, so its parsers are loaded with the first. */
const loadSteps = () => Promise.all([import("./collect.ts"), import("./control.ts"), import("./preflight.ts")]);

const waitingForWorker = and(eq(studies.state, "running"), studies.inWorkers, not(beingRun));
/** After an outage there is one repeat, and the next is counted from it. */
const repeatDue = and(
  lte(studies.repeatAt, NOW),
  not(beingRun),
  or(ne(studies.state, "running"), not(studies.inWorkers)),
);

/** A repeat is a new study with the same protocol and consent. One that can't start says why, and the schedule goes on. */
async function repeat(app: App, id: number): Promise<void> {
  const due = and(eq(studies.id, id), repeatDue);
  const [last] = await app.db.select().from(studies).where(due);
  if (!last) return;
  const [{ endStudy }, { freezeCalls, nextRepeat }, { prepare }] = await loadSteps();
  const prepared = await prepare(app, last);
  const { problems, cap } = prepared.checked;
  const next = await app.db.transaction(async (tx) => {
    const [claimed] = await tx.update(studies).set({ repeatAt: null }).where(due).returning();
    if (!claimed) return undefined;
    const [study] = await tx
      .insert(studies)
      .values({
        ...pick(claimed, ["workspaceId", "kind", "name", "protocol", "protocolHash", "personId"]),
        ...pick(claimed, ["confirmedAt", "confirmedBy", "confirmedByName"]),
        askedBy: claimed.personId,
        inWorkers: true,
        cap,
        state: "running",
        seriesId: claimed.seriesId ?? claimed.id,
        startedAt: NOW,
        repeatAt: nextRepeat(claimed),
      })
      .returning();
    if (!study) throw new TypeError("The insert returned no row");
    if (problems.length > 0) await endStudy(tx, study, { state: "failed", cause: { kind: "preflight", problems } });
    else await freezeCalls(tx, study, prepared);
    return study;
  });
  if (next) app.wake("study", next.id);
}

export function studyWork(app: App): Work {
  return {
    queue: "study",
    concurrency: 4,
    everySeconds: 5,
    due: () => app.db.select({ id: studies.id }).from(studies).where(or(waitingForWorker, repeatDue)),
    async run(id) {
      const [{ runStudy }] = await loadSteps();
      if (await app.db.$count(studies, and(eq(studies.id, id), waitingForWorker))) await runStudy(app, id);
      await repeat(app, id);
    },
  };
}
