import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../app/app.ts";
import { beginCaseEdit, stopCaseEdit } from "../../app/inbox/case-decisions.ts";
import { caseItem } from "../../app/inbox/case-items.ts";
import { stopEditing } from "../../app/inbox/editing.ts";
import { countInbox, inboxItem } from "../../app/inbox/items.ts";
import { auditTrail } from "../../app/replies/audit.ts";
import { beginEdit } from "../../app/replies/decisions.ts";
import { openDraft } from "../../app/replies/draft-view.ts";
import { ENTRY_KINDS } from "../../domain/knowledge/entry.ts";
import { QUEUE_FILTERS } from "../../domain/queue.ts";
import { caseSchema, detailsOfCase } from "./case-details.ts";
import { describedRoutes, idInUrl, json, jsonBody, problems, textsFor, throwIfRefused } from "./context.ts";
import { byItem, caseIdOf, FACT_SCOPES, replyIdOf, seen } from "./item.ts";
import { needs } from "./roles.ts";

const countsSchema = z.record(z.enum([...QUEUE_FILTERS, "snoozed"]), z.int());
export type Counts = z.infer<typeof countsSchema>;

const detailsSchema = z
  .object({
    card: z.string().describe("The product's card, as drafts see it"),
    knowledge: z
      .array(z.object({ id: z.int(), kind: z.enum(ENTRY_KINDS), text: z.string().nullable() }))
      .describe("The entries that the draft used. One that has been corrected since has no text"),
    correctable: z.boolean(),
    remember: z.array(z.enum(FACT_SCOPES)).describe("What the answer can be kept as a fact for"),
    answer_by: z.iso.datetime().nullable().describe("A waiting question's deadline"),
    same_ratings: z.int().describe("How many bare ratings with these stars wait for their template's approval"),
    history: z.array(
      z.object({
        at: z.iso.datetime(),
        event: z.string(),
        title: z.string(),
        by: z.string().nullable(),
        text: z.string().nullable(),
      }),
    ),
    case: caseSchema.optional().describe("Only for a chat or a claim"),
  })
  .openapi("ItemDetails");
export type Details = z.infer<typeof detailsSchema>;

/** What a screen needs beside the items themselves. */
export function inboxDetailRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Inbox"];

  routes.openapi(
    createRoute({
      ...{
        method: "get",
        path: "/inbox-counts",
        tags,
        operationId: "countInbox",
        summary: "How many wait under each filter",
      },
      middleware: [needs(app, "decide")],
      request: { query: z.object({ shop: idInUrl.optional() }) },
      responses: { 200: json(countsSchema, "The counts"), ...problems(404) },
    }),
    async (context) => context.json(await countInbox(app, context.var.actor, context.req.valid("query").shop), 200),
  );

  routes.openapi(
    createRoute({
      ...{
        method: "get",
        path: "/inbox/{id}/details",
        tags,
        operationId: "getDetails",
        summary: "An item's evidence and history",
      },
      request: { params: byItem },
      responses: { 200: json(detailsSchema, "The details"), ...problems(404) },
    }),
    async (context) => {
      const [{ actor }, { id }] = [context.var, context.req.valid("param")];
      const caseId = caseIdOf(id);
      if (caseId !== undefined) {
        const details = await detailsOfCase(app, actor, textsFor(context), caseId);
        return context.json({ ...details, correctable: false, remember: [], answer_by: null, same_ratings: 0 }, 200);
      }
      const replyId = replyIdOf(id);
      const [{ revision }, { steps }] = await Promise.all([
        inboxItem(app, actor, replyId),
        auditTrail(app, actor, replyId),
      ]);
      const view = revision > 0 ? await openDraft(app, actor, { replyId, revision }) : undefined;
      const history = steps
        .filter(({ event }) => event !== "drafting_started")
        .map(({ createdAt, event, personName, draft }) => ({
          ...{ at: createdAt.toISOString(), event, title: textsFor(context).audit.events[event] },
          ...{ by: personName ?? draft?.model ?? null, text: draft?.text || null },
        }));
      const { used: knowledge = [], correctable = false, sameRatings: same_ratings = 0, offer } = view ?? {};
      const remember = FACT_SCOPES.filter((scope) => offer && (scope === "shop" || offer.forProduct));
      const [card, answer_by] = [view?.message.card ?? "", view?.answerBy?.toISOString() ?? null];
      return context.json({ card, knowledge, correctable, remember, answer_by, same_ratings, history }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/inbox/{id}/editing", tags, operationId: "beginEditing" },
      summary: "Keep colleagues off this revision for 15 minutes, while its text is being changed",
      request: { params: byItem, body: jsonBody(seen) },
      responses: { 204: { description: "It is held" }, ...problems(404, 409, 413, 415) },
    }),
    async (context) => {
      const [{ actor }, { id }, { revision }] = [context.var, context.req.valid("param"), context.req.valid("json")];
      const caseId = caseIdOf(id);
      const outcome = await (caseId === undefined
        ? beginEdit(app, actor, { replyId: replyIdOf(id), revision })
        : beginCaseEdit(app, actor, { caseId, revision }));
      throwIfRefused(context, outcome);
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...{
        method: "delete",
        path: "/inbox/{id}/editing",
        tags,
        operationId: "stopEditing",
        summary: "Let colleagues have it again",
      },
      request: { params: byItem },
      responses: { 204: { description: "It is free" }, ...problems(404) },
    }),
    async (context) => {
      const [{ actor }, { id }] = [context.var, context.req.valid("param")];
      const caseId = caseIdOf(id);
      // The item is read first, so that one that is not theirs is refused.
      if (caseId === undefined) await stopEditing(app, actor, [(await inboxItem(app, actor, replyIdOf(id))).id]);
      else await stopCaseEdit(app, actor, [(await caseItem(app, actor, caseId)).id]);
      return context.body(null, 204);
    },
  );
  return routes;
}
