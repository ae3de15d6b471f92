import { and, eq, gt, inArray, isNull, notInArray, sql } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import { inSeconds, NOW } from "../../db/database.ts";
import { catalogueSyncs, modelCalls, models } from "../../db/schema/models.ts";
import type { ModelRequest } from "../../domain/models/calls.ts";
import {
  callable,
  idOf,
  type Listing,
  type Model,
  type ProviderName,
  retirementOf,
} from "../../domain/models/catalogue.ts";
import { DAY, HOUR, secondsSince } from "../../domain/time.ts";
import { UserError } from "../../domain/user-error.ts";
import type { App } from "../app.ts";
import type { Work } from "../work.ts";
import { type Catalogued, chooseModels, loadCatalogue, type Obstacle } from "./catalogue.ts";
import { storedLedger } from "./ledger.ts";
import { loadChains, loadRoutes } from "./routes.ts";
import { tellAdmins } from "./troubles.ts";

/** Admins hear of a retirement as each of these many days before it is passed. */
const WARNING_DAYS = [0, 3, 14];

const PROBE: ModelRequest = { task: "probe", messages: [{ role: "user", content: "1" }], maxTokens: 1 };

async function store({ db }: App, provider: ProviderName, listings: Listing[]): Promise<void> {
  const rows = uniqBy(listings, ({ name }) => name).map((one) => ({
    ...one,
    provider,
    id: idOf({ provider, ...one }),
  }));
  await db.transaction(async (tx) => {
    await tx
      .insert(models)
      .values(rows)
      .onConflictDoUpdate({
        target: models.id,
        set: {
          price: sql`coalesce(excluded.price, ${models.price})`,
          foreign: sql`excluded.foreign`,
          reasons: provider === "cloudru" ? sql`excluded.reasons` : undefined,
          vanishedAt: null,
        },
      });
    // Only Cloud.ru's list is known to be whole: a local server also answers to names that it doesn't list.
    if (provider !== "cloudru") return;
    const unlisted = notInArray(
      models.id,
      rows.map(({ id }) => id),
    );
    await tx
      .update(models)
      .set({ vanishedAt: NOW })
      .where(and(eq(models.provider, provider), unlisted, isNull(models.vanishedAt)));
  });
}

export async function readList(
  app: App,
  provider: ProviderName,
): Promise<{ provider: ProviderName; listed: number; failure?: string }> {
  const list = (await app.gateway.clients.get(provider)?.list()) ?? { failure: "no_key" };
  if ("failure" in list) return { provider, listed: 0, ...list };
  await store(app, provider, list.listings);
  return { provider, listed: list.listings.length };
}

/** A fallback can go unused for months, so a model with no successful call in a day is sent a minimal prompt. */
async function probe(app: App, entry: Catalogued): Promise<void> {
  const { db, gateway, stopping } = app;
  const model = callable(entry);
  if (!model || secondsSince(entry.createdAt) < DAY - HOUR) return;
  const [answered] = await db
    .select({ id: modelCalls.id })
    .from(modelCalls)
    .where(and(gt(modelCalls.createdAt, inSeconds(-DAY)), eq(modelCalls.model, entry.id), eq(modelCalls.outcome, "ok")))
    .limit(1);
  const ledger = storedLedger(db, { workspaceId: null, purpose: "probes" });
  const asked = answered
    ? undefined
    : await gateway.pinned({ ...model, outputCap: undefined }, PROBE, ledger, stopping);
  const { outcome = "ok" } = asked ?? {};
  if (outcome === "no_money" || outcome === "unauthorized") await tellAdmins(db, { model: entry.id, cause: outcome });
  const up = ["ok", "cut_off", "empty"].includes(outcome);
  if (entry.provider === "cloudru" || !(up || outcome === "unknown_model")) return;
  const vanishedAt = up ? null : sql`coalesce(${models.vanishedAt}, now())`;
  await db.update(models).set({ vanishedAt }).where(eq(models.id, entry.id));
}

async function warnOf({ db }: App, entry: Catalogued): Promise<void> {
  const { id: model, vanishedAt, foreign } = entry;
  if (foreign) await tellAdmins(db, { model, cause: "foreign" });
  if (vanishedAt) return tellAdmins(db, { model, cause: "vanished" }, vanishedAt.toISOString());
  const on = retirementOf(entry);
  const passed = on && WARNING_DAYS.find((days) => -secondsSince(new Date(on)) <= days * DAY);
  if (typeof passed === "number") await tellAdmins(db, { model, cause: "retiring", on }, `${on} ${passed}`);
}

/** Reads each provider's list, and tells the admins what it means for the routed models. A failed read changes nothing. */
export async function syncCatalogue(app: App, providers = [...app.gateway.clients.keys()]) {
  const results = await Promise.all(providers.map((provider) => readList(app, provider)));

  const [routes, chains] = await Promise.all([loadRoutes(app.db), loadChains(app)]);
  const ids = new Set([
    ...Object.values(routes).flat(),
    ...Object.values(chains).flatMap((chain) => chain.map(({ id }) => id)),
  ]);
  const routed = async () =>
    (await loadCatalogue(app)).filter(({ id, provider }) => ids.has(id) && providers.includes(provider));
  for (const entry of await routed()) await probe(app, entry);
  for (const entry of await routed()) await warnOf(app, entry);

  for (const { provider, failure } of results) {
    // A 404 is a provider that keeps no list, which an hour won't change.
    const wait = failure && failure !== "unknown_model" ? HOUR : DAY;
    const set = { dueAt: inSeconds(wait), listedAt: failure ? undefined : NOW };
    await app.db
      .insert(catalogueSyncs)
      .values({ provider, ...set })
      .onConflictDoUpdate({ target: catalogueSyncs.provider, set });
  }
  return results;
}

/** The named models. A name that is unknown may have been listed since the last sync. */
export async function chooseOrSync(app: App, names: readonly string[], tolerated?: Obstacle[]): Promise<Model[]> {
  try {
    return await chooseModels(app, names, tolerated);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    for (const provider of app.gateway.clients.keys()) await readList(app, provider);
    return chooseModels(app, names, tolerated);
  }
}

async function dueProviders({ db, gateway }: App): Promise<ProviderName[]> {
  const configured = [...gateway.clients.keys()];
  const fresh = await db
    .select()
    .from(catalogueSyncs)
    .where(and(inArray(catalogueSyncs.provider, configured), gt(catalogueSyncs.dueAt, NOW)));
  return configured.filter((name) => !fresh.some(({ provider }) => provider === name));
}

export function catalogueWork(app: App): Work {
  return {
    queue: "catalogue",
    concurrency: 1,
    everySeconds: 60,
    due: async () => ((await dueProviders(app)).length > 0 ? [{ id: 0 }] : []),
    run: async () => void (await syncCatalogue(app, await dueProviders(app))),
  };
}
