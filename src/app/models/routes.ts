import { desc, eq, or, sql } from "drizzle-orm";
import { isEqual } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { prepared } from "../../db/prepared.ts";
import { modelRoutes, models, routeChanges } from "../../db/schema/models.ts";
import {
  type Chains,
  DEFAULT_ROUTES,
  LONGEST_CHAIN,
  type Routes,
  type Routing,
  type Task,
} from "../../domain/models/routing.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";
import { chooseModels } from "./catalogue.ts";

export type RouteChange = typeof routeChanges.$inferSelect;

const routesIn = (rows: (typeof modelRoutes.$inferSelect)[]): Routes => ({
  ...DEFAULT_ROUTES,
  ...Object.fromEntries(rows.map(({ task, models }) => [task, models])),
});

export async function loadRoutes(db: Db): Promise<Routes> {
  return routesIn(await db.select().from(modelRoutes));
}

export async function loadRouting(db: Db): Promise<Routing> {
  return { routes: await loadRoutes(db), catalogue: await db.select().from(models) };
}

const routesWithModels = prepared((db) =>
  db
    .select({ route: modelRoutes, entry: models })
    .from(modelRoutes)
    .leftJoin(models, or(sql`${modelRoutes.models} ? ${models.id}`, eq(models.id, sql.placeholder("own")))),
);

/** Read afresh for each draft, so that a switch takes effect in every worker at once. */
export async function loadChains({ db, gateway }: App): Promise<Chains> {
  const rows = await routesWithModels(db, { own: gateway.own ?? "" });
  return gateway.chains(
    routesIn(rows.map(({ route }) => route)),
    rows.flatMap(({ entry }) => entry ?? []),
  );
}

export function changesOf(db: Db, task: Task | undefined, most: number): Promise<RouteChange[]> {
  const chosen = task && eq(routeChanges.task, task);
  return db.select().from(routeChanges).where(chosen).orderBy(desc(routeChanges.id)).limit(most);
}

interface Switching {
  /** Absent for the command line. */
  by?: { id: number; name: string };
  /** The id of the task's last change when the admin looked, or 0. A switch made on an older view is refused. */
  seen?: number;
  undoes?: number;
}

export function checkLength(chain: readonly unknown[]): void {
  if (chain.length > LONGEST_CHAIN) throw new UserError(`A chain holds at most ${LONGEST_CHAIN} models.`);
}

/** Sets a task's chain, and records who did. Throws `UserError` for a model that may not be chosen. */
export async function setRoute(app: App, task: Task, names: readonly string[], { by, seen, undoes }: Switching = {}) {
  // Going back must work even though a provider's list has lost the model.
  const chosen = await chooseModels(app, names, undoes ? ["no_key", "vanished"] : ["no_key"]);
  checkLength(chosen);
  const after = chosen.map(({ id }) => id);
  return app.db.transaction(async (tx): Promise<RouteChange | "stale" | "same"> => {
    const [route] = await tx.select().from(modelRoutes).where(eq(modelRoutes.task, task)).for("update");
    const [last] = await changesOf(tx, task, 1);
    if (!route || (seen !== undefined && seen !== (last?.id ?? 0))) return "stale";
    if (isEqual(route.models, after)) return "same";
    await tx.update(modelRoutes).set({ models: after }).where(eq(modelRoutes.task, task));
    const [change] = await tx
      .insert(routeChanges)
      .values({ task, before: route.models, after, byId: by?.id, byName: by?.name, undoes })
      .returning();
    return change ?? "stale";
  });
}

/** Takes back a task's last change. */
export async function undoRoute(app: App, task: Task, { by, seen }: Switching = {}) {
  const [last] = await changesOf(app.db, task, 1);
  return last ? setRoute(app, task, last.before, { by, seen: seen ?? last.id, undoes: last.id }) : "same";
}
