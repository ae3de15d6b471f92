import { desc, eq, or, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { prepared } from "../../db/prepared.ts";
import { modelRoutes, models, routeChanges } from "../../db/schema/models.ts";
import { type Chains, DEFAULT_ROUTES, type Routes, type Routing, type Task } from "../../domain/models/routing.ts";
import type { App } from "../app.ts";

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
