import { createRoute, z } from "@hono/zod-openapi";
import { listApiTokens, revokeApiToken } from "../../app/access/api-tokens.ts";
import { currentMember } from "../../app/access/members.ts";
import type { Backend } from "../../app/app.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { MARKETPLACES } from "../../domain/marketplace.ts";
import { ROLES } from "../../domain/people.ts";
import { MODES } from "../../domain/shops.ts";
import { describedRoutes, json, problems } from "./context.ts";

const shopSchema = z.object({
  id: z.int(),
  name: z.string(),
  marketplace: z.enum(MARKETPLACES),
  mode: z.enum(MODES),
  paused: z.boolean(),
});
const personSchema = z.object({ name: z.string(), role: z.enum(ROLES), shops: z.array(shopSchema) }).openapi("Person");

const tokenSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    person: z.string(),
    created_at: z.iso.datetime(),
    used_at: z.iso.datetime().nullable(),
  })
  .openapi("Token");

/** No route makes a token, so one that has leaked can't outlive its revocation through another. */
export function accountRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Account"];

  routes.openapi(
    createRoute({
      ...{
        method: "get",
        path: "/me",
        tags,
        operationId: "getPerson",
        summary: "Whom the token acts as, and their shops",
      },
      responses: { 200: json(personSchema, "The person"), ...problems() },
    }),
    async (context) => {
      const { actor } = context.var;
      const [{ name, role }, own] = await Promise.all([currentMember(app, actor), ownShops(app, actor)]);
      // Field by field, since a shop's row has its sealed token.
      const shops = own.map(({ id, name, marketplace, mode, pausedBy }) => ({
        id,
        name,
        marketplace,
        mode,
        paused: pausedBy !== null,
      }));
      return context.json({ name, role, shops }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/tokens", tags, operationId: "listTokens" },
      summary: "The person's tokens or, for an owner, the workspace's",
      responses: { 200: json(z.object({ items: z.array(tokenSchema) }), "The tokens"), ...problems() },
    }),
    async (context) => {
      const items = (await listApiTokens(app, context.var.actor)).map(({ createdAt, usedAt, ...token }) => ({
        ...token,
        created_at: createdAt.toISOString(),
        used_at: usedAt?.toISOString() ?? null,
      }));
      return context.json({ items }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{
        method: "delete",
        path: "/tokens/{id}",
        tags,
        operationId: "revokeToken",
        summary: "Revoke a token at once",
      },
      request: { params: z.object({ id: z.coerce.number().int().min(1) }) },
      responses: { 204: { description: "It is revoked" }, ...problems(404) },
    }),
    async (context) => {
      await revokeApiToken(app, context.var.actor, context.req.valid("param").id);
      return context.body(null, 204);
    },
  );
  return routes;
}
