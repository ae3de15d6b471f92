import { and, avg, eq, inArray, isNotNull, sql } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { trialCalls } from "../../db/schema/trials.ts";
import { lengthOf } from "../../domain/models/calls.ts";
import { callable, type Model, nameOf, providerOf } from "../../domain/models/catalogue.ts";
import { CHARACTERS_PER_TOKEN, costOf, fromRoubles, SEARCH_TOKENS } from "../../domain/models/cost.ts";
import type { Protocol } from "../../domain/studies/protocol.ts";
import { canariesOf, type PlannedRun, plannedRuns } from "../../domain/studies/runs.ts";
import type { Problem } from "../../domain/studies/standing.ts";
import { type PlannedCall, SpendingCap } from "../../domain/trials.ts";
import { procedure } from "../access/use-case.ts";
import type { App } from "../app.ts";
import { type Catalogued, loadCatalogue } from "../models/catalogue.ts";
import { budgetOf } from "../models/spending.ts";
import { readList } from "../models/sync.ts";
import type { Study } from "./studies.ts";

/** What an estimate goes by until a model has been billed. The prices are for OpenRouter, whose list is not read. */
export const ASSUMED = { dollarsPerMillion: { input: 3, output: 15 }, outputTokens: 1000, searches: 2 };

type Obstacle = Extract<Problem, { model: string }>["kind"];

function resolve({ gateway }: App, id: string, entry: Catalogued | undefined): Model | Obstacle {
  if (providerOf(id) === "openrouter") {
    const rate = gateway.pinnedClient("openrouter")?.provider.roublesPerDollar;
    if (rate === undefined) return "no_key";
    const { input, output } = ASSUMED.dollarsPerMillion;
    const price = { input: (input * rate) / 1000, output: (output * rate) / 1000 };
    return { id, provider: "openrouter", name: nameOf(id), price, reasoningOff: false, api: "openai" };
  }
  if (![...gateway.clients.keys()].some((provider) => provider === providerOf(id))) return "no_key";
  if (!entry) return "unknown_model";
  if (entry.vanishedAt) return "vanished";
  const model = callable({ ...entry, foreign: false });
  // The protocol sets the output cap, and only the OpenAI protocol says which model answered.
  return model ? { ...model, outputCap: undefined, api: "openai" } : "no_price";
}

async function systemsOf(app: App, { systems }: Protocol) {
  let catalogue = await loadCatalogue(app);
  const entryOf = (model: string) => catalogue.find(({ id }) => id === model);
  // A model that is unknown may have been listed since the last sync.
  for (const provider of app.gateway.clients.keys()) {
    if (!systems.some(({ model }) => providerOf(model) === provider && !entryOf(model))) continue;
    await readList(app, provider);
    catalogue = await loadCatalogue(app);
  }
  return systems.map(({ name, model: id }) => ({
    name,
    id,
    model: resolve(app, id, entryOf(id)),
    foreign: entryOf(id)?.foreign ?? providerOf(id) === "openrouter",
  }));
}

/** The mean bill of a call, by model and by whether it could search. */
async function billsOf(db: Db, { kind, systems }: Protocol) {
  const { model, task, cost, inputTokens, request } = trialCalls;
  const searched = sql<boolean>`${request} -> 'pin' -> 'search' is not null`;
  const ids = systems.map((system) => system.model);
  const rows = await db
    .select({ model, searched, mean: avg(cost).mapWith(Number) })
    .from(trialCalls)
    .where(and(inArray(model, ids), eq(task, kind), isNotNull(inputTokens)))
    .groupBy(model, searched);
  return (call: PlannedCall) =>
    rows.find((row) => row.model === call.model.id && row.searched === (call.request.pin?.search !== undefined))?.mean;
}

function assumedCost({ model, request }: PlannedCall): number {
  const searches = Math.min(request.pin?.search?.maxSearches ?? 0, ASSUMED.searches);
  const inputTokens = Math.ceil(lengthOf(request) / CHARACTERS_PER_TOKEN) + searches * SEARCH_TOKENS;
  const outputTokens = Math.min(request.maxTokens, ASSUMED.outputTokens);
  return costOf({ inputTokens, cachedTokens: 0, outputTokens }, model.price);
}

/** Money is in nanoroubles. */
export interface Preflight {
  /** The study can start when there are none. */
  problems: Problem[];
  /** Paid calls: one for each answer, and a canary for each system. */
  calls: number;
  answers: number;
  /** Leaves out the systems that have a problem. It may exceed the cap, and the study then stops short. */
  estimate: number;
  /** The systems that are estimated from `ASSUMED`, for want of past bills. */
  assumed: string[];
  cap: number;
  abroad: boolean;
  /** The systems that are abroad. */
  foreign: string[];
}

type Checked = Pick<Study, "workspaceId" | "protocol" | "confirmedAt">;

/** A preflight, with the calls that it was made for. */
export async function prepare(app: App, { workspaceId, protocol, confirmedAt }: Checked) {
  const systems = await systemsOf(app, protocol);
  const problems = systems.flatMap(({ name, id, model }): Problem | [] =>
    typeof model === "string" ? { kind: model, system: name, model: id } : [],
  );
  const withModels = (runs: PlannedRun[]) =>
    runs.flatMap((run) => {
      const model = systems.find(({ name }) => name === run.system)?.model;
      return typeof model === "object" ? { ...run, model } : [];
    });
  const runs = plannedRuns(protocol);
  const [canaries, calls] = [withModels(canariesOf(runs)), withModels(runs)];

  const billOf = await billsOf(app.db, protocol);
  const estimate = Math.round(sumBy([...canaries, ...calls], (call) => billOf(call) ?? assumedCost(call)));
  const cap = fromRoubles(protocol.budget);
  const least = Math.max(...canaries.map((call) => new SpendingCap(cap, 0).worstCost(call)));
  if (cap < least) problems.push({ kind: "budget_too_small", least });
  const month = await budgetOf(app.db, workspaceId, "studies");
  const left = Math.max(month.cap - month.spent, 0);
  if (left === 0 || left < Math.min(estimate, cap)) problems.push({ kind: "workspace_budget", left });
  const foreign = systems.filter((system) => system.foreign).map(({ name }) => name);
  if (foreign.length > 0 && !confirmedAt) problems.push({ kind: "unconfirmed", systems: foreign });

  const checked: Preflight = {
    problems,
    calls: runs.length + systems.length,
    answers: runs.length,
    estimate,
    assumed: canaries.filter((call) => billOf(call) === undefined).map(({ system }) => system),
    cap,
    abroad: foreign.length > 0,
    foreign,
  };
  return { checked, canaries, calls };
}
export type Prepared = Awaited<ReturnType<typeof prepare>>;

/** Checks all that can be checked for free. Whether a key works, and whether OpenRouter has a model, the canary shows. */
export async function preflight(app: App, study: Checked): Promise<Preflight> {
  return (await prepare(app, study)).checked;
}

export const checkProtocol = procedure(
  "analyse",
  (app, { workspaceId }, protocol: Protocol, confirmedAt: Date | null) =>
    preflight(app, { workspaceId, protocol, confirmedAt }),
);
