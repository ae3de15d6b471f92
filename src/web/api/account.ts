import { createRoute, z } from "@hono/zod-openapi";
import { currentMember, rename } from "../../app/access/members.ts";
import { canReturn, endSession, listSessions } from "../../app/access/web-sessions.ts";
import type { Backend } from "../../app/app.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { MARKETPLACES } from "../../domain/marketplace.ts";
import { LONGEST_NAME, ROLES } from "../../domain/people.ts";
import { MODES } from "../../domain/shops.ts";
import { describedRoutes, json, jsonBody, nameUpTo, problems } from "./context.ts";

const shopSchema = z.object({
  id: z.int(),
  name: z.string(),
  marketplace: z.enum(MARKETPLACES),
  mode: z.enum(MODES),
  paused: z.boolean(),
});
const personSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    role: z.enum(ROLES),
    admin: z.boolean(),
    time_zone: z.string(),
    can_return: z.boolean().describe("They have a password or a passkey"),
    shops: z.array(shopSchema),
  })
  .openapi("Person");

export type Person = z.infer<typeof personSchema>;

const sessionSchema = z
  .object({ id: z.string(), browser: z.string().nullable(), created_at: z.iso.datetime() })
  .openapi("Session");
export type Session = z.infer<typeof sessionSchema>;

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
        summary: "The person, and their shops",
      },
      responses: { 200: json(personSchema, "The person"), ...problems() },
    }),
    async (context) => {
      const { actor } = context.var;
      const [{ id, name, role, admin, timeZone }, own, can_return] = await Promise.all([
        currentMember(app, actor),
        ownShops(app, actor),
        canReturn(app, actor),
      ]);
      // Field by field, since a shop's row has its sealed token.
      const shops = own.map(({ id, name, marketplace, mode, pausedBy }) => ({
        id,
        name,
        marketplace,
        mode,
        paused: pausedBy !== null,
      }));
      return context.json({ id, name, role, admin, time_zone: timeZone, can_return, shops }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/me", tags, operationId: "renamePerson" },
      summary: "Change the name that colleagues see. The bot keeps a Telegram account's name up to date by itself",
      request: { body: jsonBody(z.object({ name: nameUpTo(LONGEST_NAME) })) },
      responses: { 200: json(z.object({ name: z.string() }), "The name"), ...problems(413, 415) },
    }),
    async (context) => {
      const { name } = context.req.valid("json");
      await rename(app, context.var.actor, name);
      return context.json({ name }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{
        method: "get",
        path: "/sessions",
        tags,
        operationId: "listSessions",
        summary: "Where the person is signed in",
      },
      responses: { 200: json(z.object({ items: z.array(sessionSchema) }), "The sessions"), ...problems() },
    }),
    async (context) => {
      const sessions = await listSessions(app, context.var.actor);
      return context.json(
        { items: sessions.map(({ createdAt, ...rest }) => ({ ...rest, created_at: createdAt.toISOString() })) },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{
        method: "delete",
        path: "/sessions/{id}",
        tags,
        operationId: "endSession",
        summary: "Sign a browser out at once",
      },
      request: { params: z.object({ id: z.string().regex(/^[\w-]{1,64}$/) }) },
      responses: { 204: { description: "It has ended" }, ...problems(404) },
    }),
    async (context) => {
      await endSession(app, context.var.actor, context.req.valid("param").id);
      return context.body(null, 204);
    },
  );
  return routes;
}
