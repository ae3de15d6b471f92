import { createRoute, z } from "@hono/zod-openapi";
import { INVITATION_HOURS, invite, inviteOwner, revokeInvitations } from "../../../app/access/invitations.ts";
import { LONGEST_WORKSPACE_NAME, listWorkspaces, openWorkspace } from "../../../app/access/manage-workspaces.ts";
import type { Backend } from "../../../app/app.ts";
import { ROLES } from "../../../domain/people.ts";
import {
  byId,
  describedRoutes,
  json,
  jsonBody,
  nameUpTo,
  notFound,
  outdated,
  problem,
  problems,
  refuseToken,
  textsFor,
} from "../context.ts";
import { needs } from "../roles.ts";

export const tags = ["People"];
export const seen = z.object({ seen: z.string().max(100) });

const invitationSchema = z.object({
  code: z.string().describe("It works once, at `/join#CODE` or as `/start CODE` in the bot, and is shown once"),
  hours: z.int(),
});
export type Invitation = z.infer<typeof invitationSchema>;

const workspacesSchema = z.object({
  items: z.array(z.object({ id: z.int(), name: z.string(), shops: z.int(), people: z.int() })),
});
export type Workspaces = z.infer<typeof workspacesSchema>;

const responses = { 200: json(invitationSchema, "The invitation"), ...problems(404, 413, 415, 422) };
const invitationOf = (code: string) => ({ code, hours: INVITATION_HOURS });

export function invitationRoutes(app: Backend) {
  const routes = describedRoutes();
  const [owners, admins] = [needs(app, "manage"), needs(app, "admin")];
  const shop = z
    .union([z.int().min(1), z.literal("later")])
    .describe("One shop, or `later` for all, later ones included");

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/invitations", tags, operationId: "invite", middleware: owners, responses },
      summary: "Invite a colleague, from the browser only",
      request: { body: jsonBody(z.object({ role: z.enum(ROLES), shop: shop.optional() })) },
    }),
    async (context) => {
      refuseToken(context);
      const { role, shop } = context.req.valid("json");
      const invited = await invite(app, context.var.actor, role, shop);
      if (invited === "choose") throw problem(422, "choose_shop", textsFor(context).people.whichShop);
      return context.json(invitationOf(invited.code), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "delete", path: "/invitations", tags, operationId: "revokeInvitations", middleware: owners },
      summary: "Revoke the unused invitations",
      request: { query: seen },
      responses: { 204: { description: "They are revoked" }, ...problems(409) },
    }),
    async (context) => {
      const changed = await revokeInvitations(app, context.var.actor, context.req.valid("query").seen);
      if (changed) throw outdated(context);
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/workspaces", tags, operationId: "listWorkspaces", middleware: admins },
      summary: "The other sellers of this installation, by size only",
      responses: { 200: json(workspacesSchema, "The workspaces"), ...problems() },
    }),
    async (context) => {
      const others = (await listWorkspaces(app, context.var.actor)).filter(({ isDefault }) => !isDefault);
      return context.json({ items: others.map(({ id, name, shops, people }) => ({ id, name, shops, people })) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/workspaces", tags, operationId: "openWorkspace", middleware: admins, responses },
      summary: "Open a workspace for another seller and invite its owner, from the browser only",
      request: { body: jsonBody(z.object({ name: nameUpTo(LONGEST_WORKSPACE_NAME) })) },
    }),
    async (context) => {
      refuseToken(context);
      const { actor } = context.var;
      const id = await openWorkspace(app, actor, context.req.valid("json").name);
      return context.json(invitationOf(await inviteOwner(app, actor, id)), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/workspaces/{id}/invitations", tags, operationId: "inviteOwner", responses },
      summary: "Invite an owner to a workspace, from the browser only",
      middleware: admins,
      request: { params: byId },
    }),
    async (context) => {
      refuseToken(context);
      const [workspace] = await listWorkspaces(app, context.var.actor, context.req.valid("param").id);
      if (!workspace) throw notFound();
      return context.json(invitationOf(await inviteOwner(app, context.var.actor, workspace.id)), 200);
    },
  );
  return routes;
}
