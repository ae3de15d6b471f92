import { and, count, desc, eq, gt, inArray, ne, or, sql } from "drizzle-orm";
import { mapValues, uniq } from "es-toolkit";
import { type Db, inSeconds } from "../../db/database.ts";
import { evalRuns } from "../../db/schema/evals.ts";
import { modelCalls } from "../../db/schema/models.ts";
import { Evidence, type Tested } from "../../domain/evals/evidence.ts";
import { isEvidence } from "../../domain/evals/recommend.ts";
import { SCORED_TASKS } from "../../domain/evals/sets.ts";
import { retirementOf } from "../../domain/models/catalogue.ts";
import type { Routes, Task } from "../../domain/models/routing.ts";
import { DAY } from "../../domain/time.ts";
import { query } from "../access/use-case.ts";
import { loadCatalogue } from "../models/catalogue.ts";
import { changesOf, loadRoutes } from "../models/routes.ts";
import { promptVersion } from "./plans.ts";
import { listRuns } from "./runs.ts";

const NEWEST_RUNS = 200;

/** A score made with another version of the prompt says nothing of today's. */
async function loadEvidence(db: Db): Promise<Evidence> {
  const runs = await listRuns(db, ne(evalRuns.kind, "judge"), NEWEST_RUNS);
  return new Evidence(
    runs.flatMap(({ id: runId, model, set, prompts, scores, createdAt: at }) =>
      SCORED_TASKS.flatMap((task): Tested[] => {
        const score = scores[task];
        return score && isEvidence(score) && prompts[task] === promptVersion(task)
          ? [{ task, model, score, runId, set, at }]
          : [];
      }),
    ),
  );
}

/** The past day's calls, by task and model. Trials call a task's models for their own ends, and only they call a judge. */
function recentCalls(db: Db) {
  const { task, model, outcome, fallback, costNanoroubles, inputTokens, createdAt, simulated, id } = modelCalls;
  const counted = (condition: ReturnType<typeof sql>) => sql`count(*) filter (where ${condition})`.mapWith(Number);
  return db
    .select({
      task,
      model,
      calls: count(),
      failed: counted(sql`${outcome} <> 'ok'`),
      asFallback: counted(sql`${fallback} and ${outcome} = 'ok'`),
      costPerCall: sql<number | null>`(avg(${costNanoroubles}) filter (where ${inputTokens} is not null))::float`,
      lastOutcome: sql<string>`(array_agg(${outcome} order by ${desc(id)}))[1]`,
      estimated: sql<boolean>`bool_or(${modelCalls.estimated})`,
      simulated: sql<boolean>`bool_or(${simulated})`,
    })
    .from(modelCalls)
    .where(
      and(
        gt(createdAt, inSeconds(-DAY)),
        or(inArray(modelCalls.purpose, ["replies", "analyst"]), eq(task, "judge")),
        sql`${outcome} not in ('started', 'no_async')`,
      ),
    )
    .groupBy(task, model);
}

/** All that an admin sees before and after switching, read once. */
export const loadSwitchboard = query("admin", async (app) => {
  const { db, gateway } = app;
  const [stored, catalogue, evidence, recent] = await Promise.all([
    loadRoutes(db),
    loadCatalogue(app),
    loadEvidence(db),
    recentCalls(db),
  ]);
  const inForce = (routes: Routes): Routes =>
    mapValues(gateway.chains(routes, catalogue), (chain) => chain.map(({ id }) => id));
  const routes = inForce(stored);
  const entryOf = (model: string) => catalogue.find(({ id }) => id === model);
  const choosable = catalogue.filter((entry) => !entry.obstacle);

  async function standing(task: Task, model: string) {
    const entry = entryOf(model);
    return {
      model,
      obstacle: entry?.obstacle,
      retiresOn: entry && retirementOf(entry),
      paused: await gateway.breaker.isOpen(model),
      day: recent.find((row) => row.task === task && row.model === model),
      tested: evidence.latest(task, model),
    };
  }

  return {
    catalogue,
    choosable,
    evidence,
    /** The chains as they are called: without the models that have no key. */
    routes,

    async task(task: Task) {
      const [lastChange] = await changesOf(db, task, 1);
      return {
        task,
        chain: await Promise.all(routes[task].map((model) => standing(task, model))),
        leftOut: await Promise.all(
          stored[task].filter((id) => !routes[task].includes(id)).map((id) => standing(task, id)),
        ),
        fallbacks: recent.reduce((sum, row) => sum + (row.task === task ? row.asFallback : 0), 0),
        warnings: evidence.warnings(task, routes),
        recommended: evidence.recommend(task, (model) => choosable.some(({ id }) => id === model)),
        lastChange,
      };
    },

    /** What a new chain would change: each model against the one whose place it takes, or else against the primary. */
    preview(task: Task, chain: string[]) {
      const before = routes[task];
      const changes = chain.flatMap((model, place) => {
        const against = before[place] ?? chain[0];
        if (!against || against === model) return [];
        return {
          model,
          against,
          comparison: evidence.compare(task, model, against),
          costs: [model, against].map((id) => evidence.latest(task, id)?.score.costPerCall),
        };
      });
      return {
        task,
        before,
        after: chain,
        changes,
        /** The models whose evaluation would supply the comparisons that are missing. */
        uncompared: SCORED_TASKS.some((one) => one === task)
          ? uniq(changes.flatMap(({ model, against, comparison }) => (comparison ? [] : [model, against])))
          : [],
        warnings: evidence.warnings(task, inForce({ ...stored, [task]: chain })),
      };
    },
  };
});
type Switchboard = Awaited<ReturnType<typeof loadSwitchboard>>;
export type TaskStanding = Awaited<ReturnType<Switchboard["task"]>>;
export type Preview = ReturnType<Switchboard["preview"]>;
