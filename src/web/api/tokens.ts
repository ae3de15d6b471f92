import { createRoute, z } from "@hono/zod-openapi";
import { createApiToken, listApiTokens, revokeApiToken } from "../../app/access/api-tokens.ts";
import type { Backend } from "../../app/app.ts";
import { byId, describedRoutes, json, jsonBody, problems, refuseToken } from "./context.ts";

const tokenSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    person: z.string(),
    created_at: z.iso.datetime(),
    used_at: z.iso.datetime().nullable(),
  })
  .openapi("Token");

export type Token = z.infer<typeof tokenSchema>;

export function tokenRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Account"];

  routes.openapi(
    createRoute({
      ...{
        method: "post",
        path: "/tokens",
        tags,
        operationId: "createToken",
        summary: "Make a token, from the browser only",
      },
      request: { body: jsonBody(z.object({ name: z.string() })) },
      responses: { 200: json(z.object({ token: z.string() }), "It is shown once"), ...problems(413, 415, 422) },
    }),
    async (context) => {
      refuseToken(context);
      return context.json({ token: await createApiToken(app, context.var.actor, context.req.valid("json").name) }, 200);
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
      request: { params: byId },
      responses: { 204: { description: "It is revoked" }, ...problems(404) },
    }),
    async (context) => {
      await revokeApiToken(app, context.var.actor, context.req.valid("param").id);
      return context.body(null, 204);
    },
  );
  return routes;
}
