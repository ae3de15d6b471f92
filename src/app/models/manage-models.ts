// What an admin sees of the models, and does to them.

import { eq, sql } from "drizzle-orm";
import { models } from "../../db/schema/models.ts";
import type { ModelOptions } from "../../domain/models/catalogue.ts";
import { hasNativeApi, nameOf, providerOf } from "../../domain/models/catalogue.ts";
import { UserError } from "../../domain/user-error.ts";
import { mutation, procedure, query } from "../access/use-case.ts";
import type { Obstacle } from "./catalogue.ts";
import { catalogued, findModel, loadCatalogue } from "./catalogue.ts";
import { loadChains } from "./routes.ts";
import { chooseOrSync, syncCatalogue } from "./sync.ts";

export const listModels = query("admin", loadCatalogue);

/** Each task's models that can be called, the primary first. */
export const currentChains = query("admin", loadChains);

export const hasModels = query("see", ({ gateway }) => gateway.hasModels);

export const syncModels = procedure("admin", (app) => syncCatalogue(app));

/** The named models, ready to call. Throws `UserError` for one with an obstacle that is not listed in `tolerated`. */
export const resolveModels = procedure("admin", (app, _, names: readonly string[], tolerated?: Obstacle[]) =>
  chooseOrSync(app, names, tolerated),
);

/** Null takes an option back to its default. */
export type OptionChanges = { [Name in keyof ModelOptions]?: ModelOptions[Name] | null };

export const setOptions = mutation("admin", async (app, _, id: string, changes: OptionChanges) => {
  const entry = findModel(await loadCatalogue(app), id);
  if (changes.api && changes.api !== "openai" && !hasNativeApi(entry)) {
    throw new UserError(`${entry.id} has no native API. Only YandexGPT and aliceai-llm do.`);
  }
  const [changed = entry] = await app.db
    .update(models)
    .set({ options: sql`jsonb_strip_nulls(${models.options} || ${JSON.stringify(changes)}::text::jsonb)` })
    .where(eq(models.id, entry.id))
    .returning();
  return catalogued(app, changed);
});

/** For a model that its provider doesn't list. Cloud.ru's can't be added: only its list says where each is hosted. */
export const addModel = mutation("admin", async (app, by, id: string, options: OptionChanges) => {
  const [provider, name] = [providerOf(id), nameOf(id)];
  if (!/^(yandex:[\w.-]{1,200}|own:[\w./:@+-]{1,200})$/.test(id) || (provider !== "yandex" && provider !== "own")) {
    throw new UserError("Name the model as yandex:NAME or own:NAME. Cloud.ru's come from `otklik models sync`.");
  }
  await app.db
    .insert(models)
    .values({ id, provider, name, foreign: false, reasons: false })
    .onConflictDoUpdate({ target: models.id, set: { vanishedAt: null } });
  return setOptions(app, by, id, options);
});
