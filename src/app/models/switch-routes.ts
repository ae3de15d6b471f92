import { eq } from "drizzle-orm";
import { isEqual } from "es-toolkit";
import { modelRoutes, routeChanges } from "../../db/schema/models.ts";
import type { Task } from "../../domain/models/routing.ts";
import { LONGEST_CHAIN } from "../../domain/models/routing.ts";
import { UserError } from "../../domain/user-error.ts";
import type { Caller } from "../access/caller.ts";
import { mutation, query } from "../access/use-case.ts";
import type { App } from "../app.ts";
import { chooseModels } from "./catalogue.ts";
import type { RouteChange } from "./routes.ts";
import { changesOf, loadRoutes } from "./routes.ts";

export function checkLength(chain: readonly unknown[]): void {
  if (chain.length > LONGEST_CHAIN) throw new UserError(`A chain holds at most ${LONGEST_CHAIN} models.`);
}

/** `seen` is the id of the task's last change when the admin looked, or 0. A switch made on an older view is refused. */
async function switchRoute(
  app: App,
  { person: by }: Caller,
  task: Task,
  names: readonly string[],
  seen?: number,
  undoes?: number,
): Promise<RouteChange | "stale" | "same"> {
  const { db } = app;
  // Going back must work even though a provider's list has lost the model.
  const chosen = await chooseModels(app, names, undoes ? ["no_key", "vanished"] : ["no_key"]);
  checkLength(chosen);
  const after = chosen.map(({ id }) => id);

  const [route] = await db.select().from(modelRoutes).where(eq(modelRoutes.task, task)).for("update");
  const [last] = await changesOf(db, task, 1);
  if (!route || (seen !== undefined && seen !== (last?.id ?? 0))) return "stale";
  if (isEqual(route.models, after)) return "same";
  await db.update(modelRoutes).set({ models: after }).where(eq(modelRoutes.task, task));
  const [change] = await db
    .insert(routeChanges)
    .values({ task, before: route.models, after, byId: by?.id, byName: by?.name, undoes })
    .returning();
  return change ?? "stale";
}

/** Sets a task's chain, and records who did. Throws `UserError` for a model that may not be chosen. */
export const setRoute = mutation("admin", (app, by, task: Task, names: readonly string[], seen?: number) =>
  switchRoute(app, by, task, names, seen),
);

/** Takes back a task's last change. */
export const undoRoute = mutation("admin", async (app, by, task: Task, seen?: number) => {
  const [last] = await changesOf(app.db, task, 1);
  return last ? switchRoute(app, by, task, last.before, seen ?? last.id, last.id) : "same";
});

export const routeHistory = query("admin", ({ db }, _, task: Task | undefined, most: number) =>
  changesOf(db, task, most),
);

export const storedRoutes = query("admin", ({ db }) => loadRoutes(db));
