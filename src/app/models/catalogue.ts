import { asc, ne, sql } from "drizzle-orm";
import { modelRoutes, models } from "../../db/schema/models.ts";
import { callable, idOf, KNOWN_MODELS, type Model } from "../../domain/models/catalogue.ts";
import { DEFAULT_ROUTES, TASKS } from "../../domain/models/routing.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";

type Stored = typeof models.$inferSelect;

/** `obstacle` is why it can't be chosen, if it can't. */
export type Catalogued = Stored & { hasKey: boolean; obstacle?: Obstacle };

/** Stores the known models, and a default route for each task with none. An upgrade never changes a stored route. */
export async function seedModels({ db, gateway }: App): Promise<void> {
  const known = [...KNOWN_MODELS, ...gateway.known.filter(({ provider }) => provider === "own")];
  await db
    .insert(models)
    .values(known.map((entry) => ({ ...entry, id: idOf(entry) })))
    // Cloud.ru lists its prices, so a sync knows better than a release.
    .onConflictDoUpdate({
      target: models.id,
      set: { price: sql`excluded.price` },
      setWhere: ne(models.provider, "cloudru"),
    });
  await db
    .insert(modelRoutes)
    .values(TASKS.map((task) => ({ task, models: DEFAULT_ROUTES[task] })))
    .onConflictDoNothing();
}

export async function loadCatalogue(app: App): Promise<Catalogued[]> {
  return (await app.db.select().from(models).orderBy(asc(models.id))).map((entry) => catalogued(app, entry));
}

export type Obstacle = "foreign" | "no_price" | "vanished" | "no_key";

/** A stored model as this installation's settings and keys make it. */
export function catalogued({ gateway }: App, stored: Stored): Catalogued {
  const entry = { ...gateway.withSettings(stored), hasKey: gateway.clients.has(stored.provider) };
  if (entry.foreign) return { ...entry, obstacle: "foreign" };
  if (!callable(entry)) return { ...entry, obstacle: "no_price" };
  if (entry.vanishedAt) return { ...entry, obstacle: "vanished" };
  return entry.hasKey ? entry : { ...entry, obstacle: "no_key" };
}

/** What an admin is shown of the catalogue, and how many more are hosted abroad. */
export function onOffer(catalogue: readonly Catalogued[]) {
  const all = catalogue.filter(({ hasKey }) => hasKey);
  return {
    listed: all.filter(({ foreign, vanishedAt }) => !foreign && !vanishedAt),
    foreign: all.filter(({ foreign }) => foreign).length,
  };
}

const OBSTACLES: Record<Obstacle, string> = {
  foreign: "is not known to be hosted in Russia, so buyers' words may not go to it",
  no_price: "has no known price. Set one with `otklik models options`",
  vanished: "is no longer offered by its provider",
  no_key: "can't be called, as its provider has no key",
};

/** By id, or by as much of a name as only one model has. Throws `UserError`. */
export function findModel(catalogue: readonly Catalogued[], written: string): Catalogued {
  const wanted = written.trim().toLowerCase();
  const named = [
    catalogue.filter(({ id }) => id === written),
    catalogue.filter(({ id, name }) => [id, name, name.split("/").at(-1)].some((one) => one?.toLowerCase() === wanted)),
  ].find(({ length }) => length > 0);
  if (named?.length === 1 && named[0]) return named[0];
  const choice = named ?? catalogue.filter((entry) => [undefined, "no_key"].includes(entry.obstacle));
  const problem = named ? "could be several models" : "is not a known model";
  throw new UserError(`"${written}" ${problem}. Choose from:\n  ${choice.map(({ id }) => id).join("\n  ")}`);
}

/** The named models, ready to call. Throws `UserError` for one with an obstacle that is not listed in `tolerated`. */
export async function chooseModels(app: App, names: readonly string[], tolerated: Obstacle[] = []): Promise<Model[]> {
  const catalogue = await loadCatalogue(app);
  return [...new Set(names.map((name) => findModel(catalogue, name)))].flatMap((entry) => {
    const { obstacle } = entry;
    if (obstacle && !tolerated.includes(obstacle)) throw new UserError(`${entry.id} ${OBSTACLES[obstacle]}.`);
    return callable(entry) ?? [];
  });
}
