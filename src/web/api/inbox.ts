import { createRoute, z } from "@hono/zod-openapi";
import type { Actor } from "../../app/access/actor.ts";
import type { Act, Outcome } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { type InboxPlace, inboxItem, listInbox } from "../../app/inbox/items.ts";
import { remember } from "../../app/knowledge/facts/remember.ts";
import { approve, edit, reopen, requestRewrite, SNOOZES, skip, snooze, undo } from "../../app/replies/decisions.ts";
import { QUEUE_FILTERS } from "../../domain/queue.ts";
import { storable } from "../../domain/text/storable.ts";
import { describedRoutes, idInUrl, json, jsonBody, problems, throwIfRefused } from "./context.ts";
import { asItem, byItem, FACT_SCOPES, itemSchema, pageOf, replyIdOf, seen } from "./item.ts";
import { needs } from "./roles.ts";

const PAGE = { usual: 50, most: 200 };

const listQuery = z.object({
  filter: z.enum([...QUEUE_FILTERS, "snoozed"]).default("all"),
  shop: idInUrl.optional().describe("A shop's id"),
  limit: z.coerce.number().int().min(1).max(PAGE.most).default(PAGE.usual),
  after: z
    .string()
    .regex(/^\d{1,5}_-?\d{1,16}_\d{1,15}$/, "is not the `next` of a page")
    .optional(),
});
const typed = z.string().transform((text) => storable(text).trim());

/** What waits for a person, and their decisions on it. */
export function inboxRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Inbox"];

  routes.openapi(
    createRoute({
      ...{
        method: "get",
        path: "/inbox",
        tags,
        operationId: "listInbox",
        summary: "What waits, the most urgent first",
      },
      middleware: [needs(app, "decide")],
      request: { query: listQuery },
      responses: { 200: json(pageOf(itemSchema), "A page"), ...problems(404) },
    }),
    async (context) => {
      const { filter, shop: shopId, limit, after } = context.req.valid("query");
      const place = after?.split("_").map(Number) as InboxPlace | undefined;
      const { items, next } = await listInbox(app, context.var.actor, { filter, shopId, limit, after: place });
      return context.json({ items: items.map(asItem), next: next?.join("_") ?? null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/inbox/{id}", tags, operationId: "getItem", summary: "One item, in any state" },
      request: { params: byItem },
      responses: { 200: json(itemSchema, "The item"), ...problems(404) },
    }),
    async (context) => {
      const item = await inboxItem(app, context.var.actor, replyIdOf(context.req.valid("param").id));
      return context.json(asItem(item), 200);
    },
  );

  function decision<Body extends { revision: number }>(
    name: string,
    summary: string,
    body: z.ZodType<Body>,
    decide: (actor: Actor, act: Act, body: Body) => Promise<Outcome>,
  ): void {
    routes.openapi(
      createRoute({
        ...{ method: "post", path: `/inbox/{id}/${name}`, tags, operationId: name, summary },
        request: { params: byItem, body: jsonBody(body as z.ZodType) },
        responses: { 200: json(itemSchema, "The item as it is now"), ...problems(404, 409, 413, 415, 422) },
      }),
      async (context) => {
        const [replyId, given] = [replyIdOf(context.req.valid("param").id), context.req.valid("json") as Body];
        const { actor } = context.var;
        const outcome = await decide(actor, { replyId, revision: given.revision }, given);
        throwIfRefused(context, outcome);
        return context.json(asItem(await inboxItem(app, actor, replyId)), 200);
      },
    );
  }

  decision("approve", "Publish this revision, once the time for undoing has passed", seen, (actor, act) =>
    approve(app, actor, act),
  );
  decision("undo", "Take an approval back before the send", seen, (actor, act) => undo(app, actor, act));
  decision("skip", "Leave the item unanswered, or drop a correction", seen, (actor, act) => skip(app, actor, act));
  decision("reopen", "Bring a skipped item back", seen, (actor, act) => reopen(app, actor, act));
  decision(
    "edit",
    "Replace the draft, or begin to correct a published reply. Nothing is sent",
    seen.extend({ text: typed }),
    (actor, act, { text }) => edit(app, actor, act, text),
  );
  decision(
    "rewrite",
    "Have a model rewrite the draft. The item comes back with a new revision",
    seen.extend({ instruction: typed.refine(Boolean, "is empty") }),
    (actor, act, { instruction }) => requestRewrite(app, actor, act, instruction),
  );
  decision(
    "snooze",
    "Put the item off for an hour, for four, or until 9 in the morning",
    seen.extend({ until: z.enum(SNOOZES) }),
    (actor, act, { until }) => snooze(app, actor, act, until),
  );
  decision(
    "remember",
    "Keep a person's own approved answer to a question as a fact",
    seen.extend({ scope: z.enum(FACT_SCOPES) }),
    (actor, act, { scope }) => remember(app, actor, act, scope),
  );
  return routes;
}
