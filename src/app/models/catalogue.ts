import { asc, eq, ne, sql } from "drizzle-orm";
import { modelRoutes, models } from "../../db/schema/models.ts";
import {
  callable,
  hasNativeApi,
  idOf,
  KNOWN_MODELS,
  type Model,
  type ModelOptions,
  nameOf,
  providerOf,
} from "../../domain/models/catalogue.ts";
import { DEFAULT_ROUTES, TASKS } from "../../domain/models/routing.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";

export type Catalogued = typeof models.$inferSelect;

/** Stores the known models, and the default route of each task that has none: a later release changes nobody's unasked. */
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

export async function loadCatalogue({ db, gateway }: App): Promise<Catalogued[]> {
  const entries = await db.select().from(models).orderBy(asc(models.id));
  return entries.map((entry) => gateway.withSettings(entry));
}

export type Obstacle = "foreign" | "no_price" | "vanished" | "no_key";

/** Why a model can't be chosen, if it can't. */
export function obstacleTo({ gateway }: App, entry: Catalogued): Obstacle | undefined {
  if (entry.foreign) return "foreign";
  if (!callable(entry)) return "no_price";
  if (entry.vanishedAt) return "vanished";
  return gateway.lanes.has(entry.provider) ? undefined : "no_key";
}

const OBSTACLES: Record<Obstacle, string> = {
  foreign: "is not known to be hosted in Russia, so buyers' words may not go to it",
  no_price: "has no known price. Set one with `otklik models options`",
  vanished: "is no longer offered by its provider",
  no_key: "can't be called, as its provider has no key",
};

/** By id, or by as much of a name as only one model has. Throws `UserError`. */
export function findModel(app: App, catalogue: readonly Catalogued[], written: string): Catalogued {
  const wanted = written.trim().toLowerCase();
  const named = [
    catalogue.filter(({ id }) => id === written),
    catalogue.filter(({ id, name }) => [id, name, name.split("/").at(-1)].some((one) => one?.toLowerCase() === wanted)),
  ].find(({ length }) => length > 0);
  if (named?.length === 1 && named[0]) return named[0];
  const choice = named ?? catalogue.filter((entry) => [undefined, "no_key"].includes(obstacleTo(app, entry)));
  const problem = named ? "could be several models" : "is not a known model";
  throw new UserError(`"${written}" ${problem}. Choose from:\n  ${choice.map(({ id }) => id).join("\n  ")}`);
}

/** The named models, ready to call. Throws `UserError` for one that has an obstacle other than those `borne`. */
export async function chooseModels(app: App, names: readonly string[], borne: Obstacle[] = []): Promise<Model[]> {
  const catalogue = await loadCatalogue(app);
  return [...new Set(names.map((name) => findModel(app, catalogue, name)))].flatMap((entry) => {
    const obstacle = obstacleTo(app, entry);
    if (obstacle && !borne.includes(obstacle)) throw new UserError(`${entry.id} ${OBSTACLES[obstacle]}.`);
    return callable(entry) ?? [];
  });
}

/** For a model that its provider doesn't list. Cloud.ru's can't be added: only its list says where each is hosted. */
export async function addModel({ db }: Pick<App, "db">, id: string): Promise<Catalogued> {
  const [provider, name] = [providerOf(id), nameOf(id)];
  if (!/^(yandex:[\w.-]{1,200}|own:[\w./:@+-]{1,200})$/.test(id) || (provider !== "yandex" && provider !== "own")) {
    throw new UserError("Name the model as yandex:NAME or own:NAME. Cloud.ru's come from `otklik models sync`.");
  }
  const [added] = await db
    .insert(models)
    .values({ id, provider, name, foreign: false, reasons: false })
    .onConflictDoUpdate({ target: models.id, set: { vanishedAt: null } })
    .returning();
  if (!added) throw new TypeError("The insert returned no row");
  return added;
}

/** Null takes an option back to its default. */
export type OptionChanges = { [Name in keyof ModelOptions]?: ModelOptions[Name] | null };

export async function setOptions(
  { db }: Pick<App, "db">,
  entry: Catalogued,
  changes: OptionChanges,
): Promise<Catalogued> {
  if (changes.api && changes.api !== "openai" && !hasNativeApi(entry)) {
    throw new UserError(`${entry.id} has no native API. Only YandexGPT and aliceai-llm do.`);
  }
  const [changed = entry] = await db
    .update(models)
    .set({ options: sql`jsonb_strip_nulls(${models.options} || ${JSON.stringify(changes)}::text::jsonb)` })
    .where(eq(models.id, entry.id))
    .returning();
  return changed;
}
