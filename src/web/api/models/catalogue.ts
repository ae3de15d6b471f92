import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import { loadSwitchboard } from "../../../app/evaluations/switchboard.ts";
import { type Catalogued, onOffer } from "../../../app/models/catalogue.ts";
import { costsOf } from "../../../app/models/costs.ts";
import { listModels, setOptions, syncModels } from "../../../app/models/manage-models.ts";
import type { Evidence } from "../../../domain/evals/evidence.ts";
import { APIS, hasNativeApi, OPTION_LIMITS, retirementOf } from "../../../domain/models/catalogue.ts";
import { type Routes, TASKS } from "../../../domain/models/routing.ts";
import type { Messages } from "../../../wording/messages.ts";
import { syncLine } from "../../../wording/models.ts";
import { asSpending, costRows, costRowsSchema, moneySchema, smallMoney, spendingSchema } from "../budget/figures.ts";
import { describedRoutes, idInUrl, json, jsonBody, notFound, problems, textsFor } from "../context.ts";
import { asModel, asScore, forAdmins, modelSchema, refusedAs, scoreSchema } from "./shared.ts";
import { taskField } from "./task.ts";

const entrySchema = z
  .object({
    ...modelSchema.shape,
    key: z.int().describe("Stands for the id in a path"),
    provider: z.string(),
    price: z.object({ input: moneySchema, output: moneySchema }).nullable().describe("For 1,000 tokens"),
    obstacle: z.string().nullable().describe("Why it can't be chosen"),
    retires_on: z.string().nullable(),
    reasoning_off: z.boolean(),
    output_cap: z.int().nullable(),
    api: z.enum(APIS).nullable().describe("Null if it has only one"),
    serves: z.array(taskField),
    scores: z.array(z.object({ task: taskField, score: scoreSchema })),
  })
  .openapi("CatalogueModel");
const catalogueSchema = z.object({
  items: z.array(entrySchema),
  foreign: z.int().describe("How many are left out as not hosted in Russia"),
});
const costsSchema = spendingSchema.extend({ by_model: costRowsSchema });
const syncSchema = z.object({
  items: z.array(z.object({ provider: z.string(), listed: z.int(), failed: z.boolean(), text: z.string() })),
});

const priceField = z.number().min(0).max(OPTION_LIMITS.price);
const optionsSchema = z
  .object({
    price: z.object({ input: priceField, output: priceField }).nullable().describe("Roubles for 1,000 tokens"),
    reasoning_off: z.boolean().nullable(),
    output_cap: z.int().min(1).max(OPTION_LIMITS.outputCap).nullable(),
    api: z.enum(APIS).nullable(),
  })
  .partial();

export type CatalogueModel = z.infer<typeof entrySchema>;
export type Catalogue = z.infer<typeof catalogueSchema>;
export type OptionChanges = z.infer<typeof optionsSchema>;
export type InstallationCosts = z.infer<typeof costsSchema>;
export type Synced = z.infer<typeof syncSchema>;

function asEntry(t: Messages, entry: Catalogued, board: { routes: Routes; evidence: Evidence }): CatalogueModel {
  const { id, key, provider, obstacle } = entry;
  const { price = entry.price, reasoningOff = entry.reasons, outputCap = null, api = "openai" } = entry.options;
  return {
    ...{ ...asModel(id), key, provider, obstacle: obstacle ?? null, retires_on: retirementOf(entry) ?? null },
    price: price && { input: smallMoney(t, price.input), output: smallMoney(t, price.output) },
    ...{ reasoning_off: reasoningOff, output_cap: outputCap, api: hasNativeApi(entry) ? api : null },
    serves: TASKS.filter((task) => board.routes[task].includes(id)),
    scores: TASKS.flatMap((task) => {
      const tested = board.evidence.latest(task, id);
      return tested ? { task, score: asScore(t, tested.score) } : [];
    }),
  };
}

/** The models on offer, their options, and what they have cost. */
export function catalogueRoutes(app: Backend) {
  const routes = describedRoutes();
  const common = forAdmins(app, "Models");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/models/catalogue", operationId: "listCatalogue", ...common },
      summary: "What the providers with a key offer in Russia",
      responses: { 200: json(catalogueSchema, "The whole catalogue"), ...problems() },
    }),
    async (context) => {
      const board = await loadSwitchboard(app, context.var.actor);
      const { listed, foreign } = onOffer(board.catalogue);
      return context.json({ items: listed.map((entry) => asEntry(textsFor(context), entry, board)), foreign }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/models/sync", operationId: "syncCatalogue", ...common },
      summary: "Read each provider's list now",
      responses: { 200: json(syncSchema, "A list that failed has changed nothing"), ...problems() },
    }),
    async (context) => {
      const items = (await syncModels(app, context.var.actor)).map((result) => ({
        ...{ provider: result.provider, listed: result.listed, failed: result.failure !== undefined },
        text: syncLine(textsFor(context), result),
      }));
      return context.json({ items }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/models/catalogue/{key}", operationId: "setModelOptions", ...common },
      summary: "Change the options that are given. Null takes one back to its default",
      request: { params: z.object({ key: idInUrl }), body: jsonBody(optionsSchema) },
      responses: { 204: { description: "They are set" }, ...problems(404, 413, 415, 422) },
    }),
    async (context) => {
      const [{ actor }, { key }] = [context.var, context.req.valid("param")];
      const { price, reasoning_off: reasoningOff, output_cap: outputCap, api } = context.req.valid("json");
      const entry = (await listModels(app, actor)).find((one) => one.key === key);
      if (!entry) throw notFound();
      await setOptions(app, actor, entry.id, { price, reasoningOff, outputCap, api }).catch(
        refusedAs("no_native_api", textsFor(context).models.api.noNativeApi),
      );
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/models/costs", operationId: "getModelCosts", ...common },
      summary: "The whole installation's spending in the past days",
      request: { query: z.object({ days: z.coerce.number().int().min(1).max(30).default(30) }) },
      responses: { 200: json(costsSchema, "Each view adds up to the total"), ...problems() },
    }),
    async (context) => {
      const [t, costs] = [textsFor(context), await costsOf(app, context.var.actor, context.req.valid("query").days)];
      return context.json({ ...asSpending(t, costs), by_model: costRows(t, costs, "model") }, 200);
    },
  );
  return routes;
}
