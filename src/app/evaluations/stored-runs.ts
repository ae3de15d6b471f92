// What an admin reads from stored runs, and adds to them with no model.

import { desc, inArray, lt } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import { evalRuns } from "../../db/schema/evals.ts";
import type { RunKind } from "../../domain/evals/scores.ts";
import type { SetContent } from "../../domain/evals/sets.ts";
import { UserError } from "../../domain/user-error.ts";
import { procedure, query } from "../access/use-case.ts";
import { checksReport, reportOn } from "./reports.ts";
import { findRuns, listRuns, rawAnswersOf, scoreAgain } from "./runs.ts";
import { findSet, isBuiltIn, ownSets } from "./sets.ts";
import { styleReport } from "./style.ts";

/** The newest first. */
export const recentRuns = query("admin", ({ db }, _, most?: number) => listRuns(db, undefined, most));

/** The newest first, each with its runs. `before` is an evaluation's id. */
export const recentEvaluations = query("admin", async ({ db }, _, most: number, before?: number) => {
  const { trialId } = evalRuns;
  const earlier = before === undefined ? undefined : lt(trialId, before);
  const newest = db.selectDistinct({ trialId }).from(evalRuns).where(earlier).orderBy(desc(trialId)).limit(most);
  const runs = (await listRuns(db, inArray(trialId, newest))).reverse();
  return uniqBy(runs, (run) => run.trialId)
    .map(({ trialId: id, state, createdAt }) => ({
      id,
      state,
      createdAt,
      runs: runs.filter((run) => run.trialId === id),
    }))
    .sort((a, b) => b.id - a.id);
});

export const runsById = query("admin", ({ db }, _, ids: readonly number[], kind?: RunKind) => findRuns(db, ids, kind));

export const runsReport = query("admin", ({ db }, _, ids: readonly number[]) => reportOn(db, ids));

export const judgesReport = query("admin", async ({ db }, _, ids: readonly number[]) =>
  styleReport(db, await findRuns(db, ids, "cases")),
);

export const rawAnswers = query("admin", async ({ db }, _, id: number) =>
  (await Promise.all((await findRuns(db, [id])).map((run) => rawAnswersOf(db, run)))).flat(),
);

export const storedSets = query("admin", ({ db }, _, kind: SetContent["kind"]) => ownSets(db, kind));

/** Measures the rules alone on a checkers' set, which may be one that is kept in the store. */
export const rulesReport = query("operate", async ({ db }, _, choice: { set?: string }) =>
  checksReport(await findSet(db, "checks", choice)),
);

/** Scores runs of one kind under a set's rules: by default those of their own set as it is now. */
export const rescoreRuns = procedure(
  "operate",
  async (app, _, ids: readonly number[], choice: { set?: string; patterns?: string }) => {
    const [first] = await findRuns(app.db, ids);
    if (!first || first.kind === "judge") throw new UserError("A judge's run has no rules to be scored by.");
    const runs = await findRuns(app.db, ids, first.kind);
    const own = isBuiltIn(first.set.name) ? undefined : first.set.name;
    const set = await findSet(app.db, first.kind, { ...choice, set: choice.set ?? own });
    const scored = [];
    for (const run of runs)
      scored.push({ from: run.id, to: run.set.version === set.version ? run.id : await scoreAgain(app, run, set) });
    return { scored, ownSet: own !== undefined };
  },
);
