import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Backend } from "../../../app/app.ts";
import {
  beginSetup,
  cancelSetup,
  chooseMode,
  finishSetup,
  finishWithoutToken,
  giveCredentials,
  tryAgain,
} from "../../../app/onboarding/setup/choices.ts";
import { type Setup, setupFor, unfinishedSetups } from "../../../app/onboarding/setup/setups.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { MARKETPLACES, PROFILES } from "../../../domain/marketplace.ts";
import { BACKLOG_CHOICES } from "../../../domain/setup/backlog.ts";
import { SETUP_LIMITS } from "../../../domain/setup/steps.ts";
import { MODES } from "../../../domain/shops.ts";
import { clientIdIn } from "../../../domain/tokens.ts";
import {
  byId,
  describedRoutes,
  json,
  jsonBody,
  notFound,
  outdated,
  problem,
  problems,
  type SignedIn,
  textsFor,
} from "../context.ts";
import { pageOf } from "../item.ts";
import { DONE, operations, seen } from "./common.ts";
import { asSetup, setupSchema } from "./setup.ts";
import { credentialsIn, tokenText, tooManyChecks } from "./token.ts";

const target = z.union([
  z.object({ marketplace: z.enum(MARKETPLACES) }),
  z.object({ shop_id: z.int().min(1).describe("A shop that has been fed by files") }),
]);
const credentials = z.object({
  token: tokenText.optional(),
  client_id: z.string().max(40).optional().describe("For Ozon. Either part may be sent alone"),
});
const MOVED = { 200: json(setupSchema, "The setup as it now stands"), ...problems(404, 409, 422) };
const FINISHED = { 201: json(z.object({ shop_id: z.int() }), "The shop"), ...problems(404, 409) };

/** From the choice of a marketplace to a connected shop. A setup is its starter's alone. */
export function setupRoutes(app: Backend) {
  const routes = describedRoutes();
  const owners = operations(app, "manage");

  async function own(context: Context<SignedIn>, id: number): Promise<Setup> {
    const setup = await setupFor(app, context.var.actor, id);
    if (!setup || setup.renewal) throw notFound();
    return setup;
  }

  async function answer(context: Context<SignedIn>, moved: Awaited<ReturnType<typeof tryAgain>>) {
    if (!moved) throw outdated(context);
    if ("minutesToWait" in moved) throw tooManyChecks(context, moved.minutesToWait);
    return context.json(await asSetup(app, context.var.actor, textsFor(context), moved), 200);
  }

  routes.openapi(
    createRoute({
      ...owners("get", "/setups", "listSetups", "The shops that the person has begun to connect"),
      responses: { 200: json(pageOf(setupSchema), "All of them"), ...problems(404) },
    }),
    async (context) => {
      const { actor } = context.var;
      const begun = await unfinishedSetups(app, actor);
      const items = await Promise.all(begun.map((setup) => asSetup(app, actor, textsFor(context), setup)));
      return context.json({ items, next: null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/setups", "beginSetup", "Begin to connect a shop, or get the setup that is under way"),
      request: { body: jsonBody(target) },
      responses: MOVED,
    }),
    async (context) => {
      const { actor } = context.var;
      const to = context.req.valid("json");
      if ("shop_id" in to && (await ownShop(app, actor, to.shop_id, "manage")).accountId) throw outdated(context);
      const setup = await beginSetup(app, actor, "shop_id" in to ? { shopId: to.shop_id } : to.marketplace);
      if (setup === "full") throw problem(422, "full", textsFor(context).setup.tooManyShops(SETUP_LIMITS.shops));
      return answer(context, setup);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/setups/{id}/token", "giveSetupToken", "Give the token, whose check then begins"),
      request: { params: byId, body: jsonBody(credentials) },
      responses: MOVED,
    }),
    async (context) => {
      const { id, marketplace } = await own(context, context.req.valid("param").id);
      const { token, client_id } = context.req.valid("json");
      const pasted = token === undefined ? undefined : credentialsIn(context, token, marketplace);
      const takesId = client_id !== undefined && PROFILES[marketplace].token.needsClientId;
      const clientId = takesId ? clientIdIn(client_id) : pasted?.clientId;
      if (takesId && !clientId) throw problem(422, "client_id", textsFor(context).tokens.refusals.client_id);
      return answer(context, await giveCredentials(app, context.var.actor, id, { token: pasted?.token, clientId }));
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/setups/{id}/retry", "retrySetup", "Ask the marketplace again, with the same token"),
      request: { params: byId },
      responses: MOVED,
    }),
    async (context) => {
      const { id } = await own(context, context.req.valid("param").id);
      return answer(context, await tryAgain(app, context.var.actor, id));
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/setups/{id}/mode", "chooseSetupMode", "Choose the mode, or with none go back to that choice"),
      request: { params: byId, body: jsonBody(z.object({ mode: z.enum(MODES).optional() })) },
      responses: MOVED,
    }),
    async (context) => {
      const { id } = await own(context, context.req.valid("param").id);
      return answer(context, await chooseMode(app, context.var.actor, id, context.req.valid("json").mode ?? null));
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/setups/{id}/finish", "finishSetup", "Choose the backlog to answer, and start the shop"),
      request: { params: byId, body: jsonBody(z.object({ backlog: z.enum(BACKLOG_CHOICES), seen })) },
      responses: FINISHED,
    }),
    async (context) => {
      const { id } = await own(context, context.req.valid("param").id);
      const body = context.req.valid("json");
      const { shop } = (await finishSetup(app, context.var.actor, id, body.backlog, body.seen)) ?? {};
      if (!shop) throw outdated(context);
      return context.json({ shop_id: shop.id }, 201);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/setups/{id}/files-only", "finishSetupWithFiles", "Add the shop with no token, for files"),
      request: { params: byId },
      responses: FINISHED,
    }),
    async (context) => {
      const { id } = await own(context, context.req.valid("param").id);
      const shop = await finishWithoutToken(app, context.var.actor, id);
      if (!shop) throw outdated(context);
      return context.json({ shop_id: shop.id }, 201);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("delete", "/setups/{id}", "cancelSetup", "Cancel a setup, and erase its token and its trial"),
      request: { params: byId },
      responses: { ...DONE, ...problems(404) },
    }),
    async (context) => {
      if (!(await cancelSetup(app, context.var.actor, context.req.valid("param").id))) throw notFound();
      return context.body(null, 204);
    },
  );
  return routes;
}
