// What an admin reads from stored runs, and adds to them with no model.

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
