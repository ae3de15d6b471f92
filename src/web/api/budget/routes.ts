import { createRoute, z } from "@hono/zod-openapi";
import { listWorkspaces } from "../../../app/access/manage-workspaces.ts";
import { draftHeld, listCeilings, ownBudgets, setCap, setCeiling } from "../../../app/analytics/reports/caps.ts";
import type { Backend } from "../../../app/app.ts";
import { ownCosts } from "../../../app/models/costs.ts";
import { OUTDATED } from "../../../app/seen.ts";
import { LEVELS, levelOf, PURPOSES, type Purpose } from "../../../domain/models/budget.ts";
import { fromRoubles } from "../../../domain/models/cost.ts";
import type { Messages } from "../../../wording/messages.ts";
import { roubles } from "../../../wording/numbers.ts";
import {
  describedRoutes,
  idInUrl,
  json,
  jsonBody,
  notFound,
  outdated,
  problem,
  problems,
  textsFor,
} from "../context.ts";
import { pageOf } from "../item.ts";
import { needs } from "../roles.ts";
import { asSpending, money, moneySchema, roublesField, spendingSchema } from "./figures.ts";

const WORKSPACES_PER_PAGE = 20;

const purpose = z.enum(PURPOSES);
const amount = jsonBody(z.object({ roubles: roublesField }));

const capSchema = z
  .object({ purpose, spent: moneySchema, cap: moneySchema, ceiling: moneySchema, level: z.enum(LEVELS) })
  .openapi("Cap");
const budgetSchema = z.object({
  caps: z.array(capSchema),
  held: z.int().describe("Items that wait with no draft because of the cap"),
  may_draft: z.boolean().describe("The cap on replies has room"),
});
const ceilingsSchema = pageOf(
  z.object({ id: z.int(), name: z.string(), is_default: z.boolean(), caps: z.array(capSchema) }),
).extend({
  defaults: z.array(z.object({ purpose, ceiling: moneySchema })).describe("From MONTHLY_BUDGET_ROUBLES"),
});

export type Cap = z.infer<typeof capSchema>;
export type Budget = z.infer<typeof budgetSchema>;
export type Ceilings = z.infer<typeof ceilingsSchema>;

function asCap(t: Messages, budget: { purpose: Purpose; spent: number; cap: number; ceiling: number }): Cap {
  const { purpose, spent, cap, ceiling } = budget;
  return { purpose, spent: money(t, spent), cap: money(t, cap), ceiling: money(t, ceiling), level: levelOf(budget) };
}

export function budgetRoutes(app: Backend) {
  const routes = describedRoutes();
  const forOwners = { tags: ["Budget"], middleware: needs(app, "manage") };
  const forAdmins = { ...forOwners, middleware: needs(app, "admin") };

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/budget", operationId: "getBudget", ...forOwners },
      summary: "This month's spending against each cap",
      responses: { 200: json(budgetSchema, "The workspace's budget"), ...problems() },
    }),
    async (context) => {
      const { byPurpose, held, mayDraft } = await ownBudgets(app, context.var.actor);
      const caps = PURPOSES.map((purpose) => asCap(textsFor(context), { purpose, ...byPurpose[purpose] }));
      return context.json({ caps, held, may_draft: mayDraft }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/budget/spending", operationId: "getSpending", ...forOwners },
      summary: "This month's spending by task and by shop",
      responses: { 200: json(spendingSchema, "The workspace's spending"), ...problems() },
    }),
    async (context) => context.json(asSpending(textsFor(context), await ownCosts(app, context.var.actor)), 200),
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/budget/caps/{purpose}", operationId: "setCap", ...forOwners },
      summary: "Set a monthly cap, up to its ceiling",
      request: { params: z.object({ purpose }), body: amount },
      responses: { 204: { description: "It is set" }, ...problems(413, 415, 422) },
    }),
    async (context) => {
      const [{ actor }, { purpose }, t] = [context.var, context.req.valid("param"), textsFor(context)];
      if (await setCap(app, actor, purpose, fromRoubles(context.req.valid("json").roubles))) {
        return context.body(null, 204);
      }
      const { ceiling } = (await ownBudgets(app, actor)).byPurpose[purpose];
      throw problem(422, "over_ceiling", t.models.api.overCeiling(roubles(t, ceiling)));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/budget/held/draft", operationId: "draftHeld", ...forOwners },
      summary: "Draft what the cap held back, which then follows each shop's mode",
      request: { body: jsonBody(z.object({ held: z.int().min(1).describe("As shown. No more are paid for") })) },
      responses: { 200: json(z.object({ drafting: z.int() }), "How many are drafted"), ...problems(409, 413, 415) },
    }),
    async (context) => {
      const { api: words } = textsFor(context).models;
      const drafting = await draftHeld(app, context.var.actor, context.req.valid("json").held);
      if (drafting === OUTDATED) throw outdated(context, words.moreHeld);
      if (drafting === undefined) throw problem(409, "over_budget", words.stillOver);
      return context.json({ drafting }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/budget/ceilings", operationId: "listCeilings", ...forAdmins },
      summary: "The installation's ceilings, and each workspace's",
      request: { query: z.object({ after: z.coerce.number().int().min(0).optional() }) },
      responses: { 200: json(ceilingsSchema, "A page of workspaces"), ...problems() },
    }),
    async (context) => {
      const [t, { after = 0 }] = [textsFor(context), context.req.valid("query")];
      const { defaults, workspaces } = await listCeilings(app, context.var.actor, after, WORKSPACES_PER_PAGE + 1);
      const items = workspaces.slice(0, WORKSPACES_PER_PAGE).map(({ id, name, isDefault, budgets }) => ({
        ...{ id, name: isDefault ? t.workspaces.yours : name, is_default: isDefault },
        caps: budgets.map((budget) => asCap(t, budget)),
      }));
      return context.json(
        {
          items,
          next: workspaces.length > items.length ? `${items.at(-1)?.id}` : null,
          defaults: defaults.map(({ purpose, ceiling }) => ({ purpose, ceiling: money(t, ceiling) })),
        },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/budget/ceilings/{workspace}/{purpose}", operationId: "setCeiling", ...forAdmins },
      summary: "Set the most that a workspace's owners may choose as a cap",
      request: { params: z.object({ workspace: idInUrl, purpose }), body: amount },
      responses: { 204: { description: "It is set" }, ...problems(404, 413, 415) },
    }),
    async (context) => {
      const [{ actor }, { workspace, purpose }] = [context.var, context.req.valid("param")];
      if ((await listWorkspaces(app, actor, workspace)).length === 0) throw notFound();
      await setCeiling(app, actor, workspace, purpose, fromRoubles(context.req.valid("json").roubles));
      return context.body(null, 204);
    },
  );
  return routes;
}
