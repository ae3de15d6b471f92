import type { Db } from "../../db/database.ts";
import { modelRoutes } from "../../db/schema/models.ts";
import { DEFAULT_ROUTES, KNOWN_MODELS, type Routes, TASKS, type Task } from "../../domain/models/routing.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";

/** Stores the default route of each task that has none, so that a later release changes nobody's models unasked. */
export async function seedRoutes(db: Db): Promise<void> {
  await db
    .insert(modelRoutes)
    .values(TASKS.map((task) => ({ task, models: DEFAULT_ROUTES[task] })))
    .onConflictDoNothing();
}

export async function loadRoutes(db: Db): Promise<Routes> {
  const rows = await db.select().from(modelRoutes);
  return { ...DEFAULT_ROUTES, ...Object.fromEntries(rows.map(({ task, models }) => [task, models])) };
}

export async function setRoute({ db, gateway }: App, task: Task, chain: string[]): Promise<void> {
  const known = new Set([...KNOWN_MODELS, ...gateway.models].map((model) => model.id));
  const unknown = chain.find((id) => !known.has(id));
  if (unknown) throw new UserError(`"${unknown}" is not a known model. Choose from:\n  ${[...known].join("\n  ")}`);
  const models = [...new Set(chain)];
  await db
    .insert(modelRoutes)
    .values({ task, models })
    .onConflictDoUpdate({ target: modelRoutes.task, set: { models } });
}
