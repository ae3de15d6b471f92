import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { unusedInvitations } from "../../../app/access/invitations.ts";
import { currentMember, listMembers } from "../../../app/access/members.ts";
import {
  type MembershipOutcome,
  mayChange,
  removeMember,
  seenMembership,
  setDecidesClaims,
  setRole,
  toggleShop,
} from "../../../app/access/memberships.ts";
import type { Backend } from "../../../app/app.ts";
import { may, ROLES } from "../../../domain/people.ts";
import { byId, describedRoutes, json, jsonBody, notFound, outdated, problems } from "../context.ts";
import { needs } from "../roles.ts";
import { invitationRoutes, seen, tags } from "./invitations.ts";

const peopleSchema = z.object({
  items: z.array(
    z.object({
      id: z.int(),
      name: z.string(),
      role: z.enum(ROLES),
      shop_ids: z.array(z.int()).nullable().describe("Null for all shops, later ones included"),
      decides_claims: z.boolean().describe("An owner always does, and a manager once an owner has let them"),
      changeable: z.boolean().describe("Nobody changes their own access, or an admin's"),
      seen: z.string().describe("A change names it, so that it applies only to the access that was shown"),
    }),
  ),
  invitations: z.object({ unused: z.int(), seen: z.string() }),
});
export type People = z.infer<typeof peopleSchema>;

const responses = { 204: { description: "It is done" }, ...problems(404, 409, 413, 415) };

function answer(context: Context, outcome: MembershipOutcome) {
  if (outcome === "not_yours") throw notFound();
  if (outcome !== "done") throw outdated(context);
  return context.body(null, 204);
}

export function peopleRoutes(app: Backend) {
  const routes = describedRoutes();
  const middleware = needs(app, "manage");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/people", tags, operationId: "listPeople", summary: "The workspace's people" },
      middleware,
      responses: { 200: json(peopleSchema, "The people"), ...problems() },
    }),
    async (context) => {
      const { actor } = context.var;
      const [owner, people, unused] = await Promise.all([
        currentMember(app, actor),
        listMembers(app, actor),
        unusedInvitations(app, actor),
      ]);
      const items = people.map((one) => ({
        ...{ id: one.id, name: one.name, role: one.role, shop_ids: one.shopIds, decides_claims: may(one, "refund") },
        ...{ changeable: mayChange(owner, one), seen: seenMembership(one) },
      }));
      return context.json({ items, invitations: { unused: unused.ids.length, seen: unused.seen } }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/people/{id}/role", tags, operationId: "setRole", summary: "Change a role" },
      ...{ middleware, responses },
      request: { params: byId, body: jsonBody(seen.extend({ role: z.enum(ROLES) })) },
    }),
    async (context) => {
      const [{ id }, { seen, role }] = [context.req.valid("param"), context.req.valid("json")];
      return answer(context, await setRole(app, context.var.actor, { personId: id, seen }, role));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/people/{id}/shops", tags, operationId: "toggleShop", middleware, responses },
      summary: "Give or take one shop or, with null, the shops that will be connected later",
      request: { params: byId, body: jsonBody(seen.extend({ shop: z.int().min(1).nullable() })) },
    }),
    async (context) => {
      const [{ id }, { seen, shop }] = [context.req.valid("param"), context.req.valid("json")];
      return answer(context, await toggleShop(app, context.var.actor, { personId: id, seen }, shop));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/people/{id}/claims", tags, operationId: "setDecidesClaims", middleware, responses },
      summary: "Give or take a manager's right to decide return claims",
      request: { params: byId, body: jsonBody(seen.extend({ decides: z.boolean() })) },
    }),
    async (context) => {
      const [{ id }, { seen, decides }] = [context.req.valid("param"), context.req.valid("json")];
      return answer(context, await setDecidesClaims(app, context.var.actor, { personId: id, seen }, decides));
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "delete", path: "/people/{id}", tags, operationId: "removePerson", middleware, responses },
      summary: "Remove a person, which ends their sessions and tokens",
      request: { params: byId, query: seen },
    }),
    async (context) => {
      const act = { personId: context.req.valid("param").id, ...context.req.valid("query") };
      return answer(context, await removeMember(app, context.var.actor, act));
    },
  );
  return routes.route("/", invitationRoutes(app));
}
