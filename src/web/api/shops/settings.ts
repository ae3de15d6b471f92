import { createRoute, z } from "@hono/zod-openapi";
import { currentMember } from "../../../app/access/members.ts";
import type { Backend } from "../../../app/app.ts";
import { deleteShop } from "../../../app/onboarding/delete-shop.ts";
import { renewToken } from "../../../app/onboarding/renew-token.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { changeShop, renameShop } from "../../../app/shops/shop-settings.ts";
import { DEADLINE_HOURS, LONGEST_SHOP_NAME, sameName, shopName } from "../../../domain/shops.ts";
import { TokenRefused } from "../../../domain/tokens.ts";
import { refusedText } from "../../../wording/tokens.ts";
import { byId, describedRoutes, json, jsonBody, outdated, problem, problems, textsFor } from "../context.ts";
import { DONE, operations, typed } from "./common.ts";
import { accessSchema, asAccess, credentialsIn, tokenText, tooManyChecks } from "./token.ts";

const named = z.object({ name: typed(500) });
const changes = z
  .object({
    time_zone: typed(64).optional().describe("An IANA name. Days of sales go by it"),
    deadline_hours: z
      .int()
      .refine((hours) => DEADLINE_HOURS.includes(hours), `must be one of ${DEADLINE_HOURS.join(", ")}`)
      .optional(),
    archived_ratings: z.boolean().optional().describe("Answer the ratings that Wildberries archives"),
  })
  .refine((given) => Object.keys(given).length > 0, "must have a setting");

export function settingsRoutes(app: Backend) {
  const routes = describedRoutes();
  const owners = operations(app, "manage");
  const responses = { ...DONE, ...problems(404, 422) };

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/name", "renameShop", "Rename a shop"),
      request: { params: byId, body: jsonBody(named) },
      responses,
    }),
    async (context) => {
      const { shops: t } = textsFor(context);
      const name = shopName(context.req.valid("json").name);
      if (!name) throw problem(422, "bad_name", t.badName(LONGEST_SHOP_NAME));
      const renamed = await renameShop(app, context.var.actor, context.req.valid("param").id, name);
      if (!renamed) throw problem(422, "name_taken", t.nameTaken);
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/settings", "changeShop", "Change the settings that are given"),
      request: { params: byId, body: jsonBody(changes) },
      responses,
    }),
    async (context) => {
      const body = context.req.valid("json");
      await changeShop(app, context.var.actor, context.req.valid("param").id, {
        timeZone: body.time_zone,
        deadlineHours: body.deadline_hours,
        archivedRatings: body.archived_ratings,
      });
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/token", "renewShopToken", "Replace the token with another of the same account"),
      request: { params: byId, body: jsonBody(z.object({ token: tokenText })) },
      responses: { 200: json(accessSchema, "What the new token allows"), ...problems(404, 409, 422) },
    }),
    async (context) => {
      const [{ actor }, t] = [context.var, textsFor(context)];
      const { id, marketplace } = await ownShop(app, actor, context.req.valid("param").id, "manage");
      const { token } = credentialsIn(context, context.req.valid("json").token, marketplace);
      const renewed = await renewToken(app, actor, id, token).catch((error) => {
        if (!(error instanceof TokenRefused)) throw error;
        throw problem(422, error.refusal, refusedText(t, marketplace, error.refusal));
      });
      if (renewed.refused === "too_often") throw tooManyChecks(context, renewed.minutesToWait);
      if (renewed.refused) throw outdated(context);
      const { timeZone } = await currentMember(app, actor);
      return context.json(asAccess(t, marketplace, renewed.access, timeZone), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("delete", "/shops/{id}", "deleteShop", "Disconnect a shop and erase its data. Its name confirms it"),
      request: { params: byId, query: named },
      responses,
    }),
    async (context) => {
      const { id, name } = await ownShop(app, context.var.actor, context.req.valid("param").id, "manage");
      if (!sameName(context.req.valid("query").name, name))
        throw problem(422, "other_name", textsFor(context).shops.notDeleted);
      await deleteShop(app, context.var.actor, id);
      return context.body(null, 204);
    },
  );
  return routes;
}
