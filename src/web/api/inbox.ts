import { createRoute, z } from "@hono/zod-openapi";
import { compact } from "es-toolkit";
import type { Actor } from "../../app/access/actor.ts";
import type { Act, CaseAct, Outcome } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { approveChat, editChat, requestChatRewrite } from "../../app/chats/decisions.ts";
import { decideClaim } from "../../app/claims/decisions.ts";
import { reopenCase, skipCase, snoozeCase, undoCase } from "../../app/inbox/case-decisions.ts";
import { caseItem } from "../../app/inbox/case-items.ts";
import { inboxItem, listInbox } from "../../app/inbox/items.ts";
import type { InboxPlace } from "../../app/inbox/order.ts";
import { SNOOZES } from "../../app/inbox/snooze.ts";
import { remember } from "../../app/knowledge/facts/remember.ts";
import { approve, edit, reopen, requestRewrite, skip, snooze, undo } from "../../app/replies/decisions.ts";
import { QUEUE_FILTERS } from "../../domain/queue.ts";
import { storable } from "../../domain/text/storable.ts";
import { standingText } from "../../wording/cases.ts";
import { describedRoutes, idInUrl, json, jsonBody, problem, problems, textsFor, throwIfRefused } from "./context.ts";
import { asItem, byItem, caseIdOf, FACT_SCOPES, itemSchema, pageOf, replyIdOf, seen } from "./item.ts";
import { needs } from "./roles.ts";

const PAGE = { usual: 50, most: 200 };

const listQuery = z.object({
  filter: z.enum([...QUEUE_FILTERS, "snoozed"]).default("all"),
  shop: idInUrl.optional().describe("A shop's id"),
  limit: z.coerce.number().int().min(1).max(PAGE.most).default(PAGE.usual),
  after: z
    .string()
    .regex(/^\d{1,5}_-?\d{1,16}_-?\d{1,15}$/, "is not the `next` of a page")
    .optional(),
});
const typed = z.string().transform((text) => storable(text).trim());

const decisionSchema = seen.extend({
  action: z
    .union([z.string().max(100), z.int()])
    .transform(String)
    .describe("The id of one of the item's `actions`"),
  comment: typed.nullish(),
  reason: z.string().max(100).nullish(),
  amount: z.number().min(0.01).multipleOf(0.01).nullish().describe("For a partial refund, in the claim's currency"),
});

/** One act on a reply, and on a chat or a claim. It is absent for what it does not apply to. */
interface Acts<Body> {
  reply?(actor: Actor, act: Act, body: Body): Promise<Outcome>;
  case?(actor: Actor, act: CaseAct, body: Body): Promise<Outcome>;
}

/** What waits for a person, and their decisions on it. */
export function inboxRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Inbox"];

  function itemOf(actor: Actor, id: string) {
    const caseId = caseIdOf(id);
    return caseId === undefined ? inboxItem(app, actor, replyIdOf(id)) : caseItem(app, actor, caseId);
  }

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
      return context.json(
        { items: items.map((item) => asItem(textsFor(context), item)), next: next?.join("_") ?? null },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/inbox/{id}", tags, operationId: "getItem", summary: "One item, in any state" },
      request: { params: byItem },
      responses: { 200: json(itemSchema, "The item"), ...problems(404) },
    }),
    async (context) => {
      const item = await itemOf(context.var.actor, context.req.valid("param").id);
      return context.json(asItem(textsFor(context), item), 200);
    },
  );

  function decision<Body extends { revision: number }>(
    name: string,
    summary: string,
    body: z.ZodType<Body>,
    acts: Acts<Body>,
  ): void {
    routes.openapi(
      createRoute({
        ...{ method: "post", path: `/inbox/{id}/${name}`, tags, operationId: name, summary },
        request: { params: byItem, body: jsonBody(body as z.ZodType) },
        responses: { 200: json(itemSchema, "The item as it is now"), ...problems(404, 409, 413, 415, 422) },
      }),
      async (context) => {
        const [{ id }, given] = [context.req.valid("param"), context.req.valid("json") as Body];
        const [{ actor }, { revision }, caseId] = [context.var, given, caseIdOf(id)];
        const outcome = await (caseId === undefined
          ? acts.reply?.(actor, { replyId: replyIdOf(id), revision }, given)
          : acts.case?.(actor, { caseId, revision }, given));
        // The item is read first, so that one that is not theirs is never told from one that doesn't exist.
        const item = await itemOf(actor, id);
        if ("claim" in item && outcome?.refused === "moved_on") {
          const t = textsFor(context);
          const standing = compact([standingText(t, item), outcome.by]).join(" · ");
          throw problem(409, outcome.refused, t.caseCard.refusals.movedOn(standing));
        }
        throwIfRefused(context, outcome ?? { refused: "not_for_kind" });
        return context.json(asItem(textsFor(context), item), 200);
      },
    );
  }

  decision("approve", "Send this revision of a reply, once the time for undoing has passed", seen, {
    reply: (actor, act) => approve(app, actor, act),
    case: (actor, act) => approveChat(app, actor, act),
  });
  decision(
    "decide",
    "Decide a return claim. It moves money, and after the time for undoing it is final",
    decisionSchema,
    {
      case: (actor, act, { action, comment, reason, amount }) =>
        decideClaim(app, actor, act, {
          action,
          comment: comment ?? "",
          reason: reason ?? undefined,
          amount: amount ? Math.round(amount * 100) : undefined,
        }),
    },
  );
  decision("undo", "Take an approval or a decision back before the send", seen, {
    reply: (actor, act) => undo(app, actor, act),
    case: (actor, act) => undoCase(app, actor, act),
  });
  decision("skip", "Leave the item unanswered, or drop a correction", seen, {
    reply: (actor, act) => skip(app, actor, act),
    case: (actor, act) => skipCase(app, actor, act),
  });
  decision("reopen", "Bring a skipped item back", seen, {
    reply: (actor, act) => reopen(app, actor, act),
    case: (actor, act) => reopenCase(app, actor, act),
  });
  decision(
    "edit",
    "Replace the draft, or begin to correct a published reply. Nothing is sent",
    seen.extend({ text: typed }),
    {
      reply: (actor, act, { text }) => edit(app, actor, act, text),
      case: (actor, act, { text }) => editChat(app, actor, act, text),
    },
  );
  decision(
    "rewrite",
    "Have a model rewrite the draft. The item comes back with a new revision",
    seen.extend({ instruction: typed.refine(Boolean, "is empty") }),
    {
      reply: (actor, act, { instruction }) => requestRewrite(app, actor, act, instruction),
      case: (actor, act, { instruction }) => requestChatRewrite(app, actor, act, instruction),
    },
  );
  decision(
    "snooze",
    "Put the item off for an hour, for four, or until 9 in the morning",
    seen.extend({ until: z.enum(SNOOZES) }),
    {
      reply: (actor, act, { until }) => snooze(app, actor, act, until),
      case: (actor, act, { until }) => snoozeCase(app, actor, act, until),
    },
  );
  decision(
    "remember",
    "Keep a person's own approved answer to a question as a fact",
    seen.extend({ scope: z.enum(FACT_SCOPES) }),
    {
      reply: (actor, act, { scope }) => remember(app, actor, act, scope),
    },
  );
  return routes;
}
