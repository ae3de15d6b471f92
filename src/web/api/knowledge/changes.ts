import { createRoute, z } from "@hono/zod-openapi";
import { mapValues } from "es-toolkit";
import type { Context } from "hono";
import type { Refusal } from "../../../app/act.ts";
import type { Backend } from "../../../app/app.ts";
import {
  addFact,
  confirmFact,
  correctFact,
  discardCorrection,
  removeFact,
  restoreFact,
} from "../../../app/knowledge/facts/manage-facts.ts";
import { previewEntry } from "../../../app/knowledge/facts/preview.ts";
import { ENTRY_KINDS, type EntryKind } from "../../../domain/knowledge/entry.ts";
import { blankEntry, changesIn } from "../../../domain/knowledge/fields.ts";
import { faultText } from "../../../wording/entry-faults.ts";
import { previewLines } from "../../../wording/knowledge.ts";
import { refusalText } from "../../../wording/messages.ts";
import { byId, describedRoutes, json, jsonBody, problem, problems, textsFor } from "../context.ts";
import { notesOf, notesSchema } from "../files/notes.ts";
import { shopId } from "../files/parts.ts";
import { needs } from "../roles.ts";
import { detailsSchema, entryDetails, TAGS as tags } from "./entry.ts";

/** Well over what can be saved, so that a long text is refused in the seller's words. */
const part = z.string().max(10_000);
const clearable = part.nullable().optional();

const partsSchema = z.object({
  text: part.optional(),
  question: clearable,
  sku: clearable.describe("With no `sku`, `brand` or `category`, it is about the whole shop"),
  brand: clearable,
  category: clearable,
  topic: clearable,
  article: clearable.describe("What a recommendation points to"),
});
type Parts = z.infer<typeof partsSchema>;

const kind = z.enum(ENTRY_KINDS).describe("Only an owner declares an action or a recommendation");
const version = z.int().min(1).describe("The version that was read");
const newSchema = partsSchema.extend({ shop: shopId, kind, text: part });
export type EntryInput = z.infer<typeof newSchema>;

const previewSchema = z.object({
  shown_text: z.string().describe("As buyers would read it"),
  fault: z.string().nullable().describe("Why it can't be saved"),
  notes: notesSchema,
});
export type Preview = z.infer<typeof previewSchema>;

const addedSchema = z.object({ known: z.boolean().describe("The shop had it already"), entry: detailsSchema });
export type Added = z.infer<typeof addedSchema>;

const changesOf = (parts: Parts) => changesIn(mapValues(parts, (value) => (value === null ? "" : value)));
const entryOf = (of: EntryKind, parts: Parts) => ({ ...blankEntry(of), ...changesOf(parts) });

const refused = (context: Context, refusal: Refusal) =>
  problem(refusal.refused === "fault" ? 422 : 409, refusal.refused, refusalText(textsFor(context), refusal) ?? "");

const ACTS = {
  confirm: [confirmFact, "Vouch for an entry that is in doubt or has expired, or save its unsaved text"],
  discard: [discardCorrection, "Drop an entry's unsaved text"],
  remove: [removeFact, "Remove an entry, and void the unsent drafts that rest on it"],
  restore: [restoreFact, "Bring a removed entry back"],
} as const;
export type EntryAct = keyof typeof ACTS;

export function changeRoutes(app: Backend) {
  const routes = describedRoutes();
  const middleware = needs(app, "decide");
  const responses = { 200: json(detailsSchema, "The entry as it is now"), ...problems(404, 409, 422) };

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/knowledge-preview", tags, operationId: "previewEntry", middleware },
      summary: "An entry as buyers would read it, and what is wrong with it. Nothing is saved",
      request: { body: jsonBody(newSchema) },
      responses: { 200: json(previewSchema, "The preview"), ...problems(404) },
    }),
    async (context) => {
      const t = textsFor(context);
      const { shop, kind, ...parts } = context.req.valid("json");
      const shown = await previewEntry(app, context.var.actor, shop, entryOf(kind, parts));
      const fault = shown.fault ? faultText(t.knowledge, shown.fault) : null;
      return context.json({ shown_text: shown.text, fault, notes: notesOf(...previewLines(t, shown)) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/knowledge", tags, operationId: "addEntry", middleware },
      summary: "Add an entry, which replies may use at once",
      request: { body: jsonBody(newSchema) },
      responses: { 200: json(addedSchema, "The entry"), ...problems(404, 422) },
    }),
    async (context) => {
      const { shop, kind, ...parts } = context.req.valid("json");
      const outcome = await addFact(app, context.var.actor, shop, entryOf(kind, parts));
      if (outcome.refused) throw refused(context, outcome);
      return context.json({ known: outcome.known, entry: await entryDetails(app, context, outcome.factId) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/knowledge/{id}/correct", tags, operationId: "correctEntry", middleware },
      summary: "Change the parts that are given. Null clears one, and no change confirms the entry",
      request: { params: byId, body: jsonBody(partsSchema.extend({ version, kind: kind.optional() })) },
      responses,
    }),
    async (context) => {
      const { id } = context.req.valid("param");
      const { version, kind, ...parts } = context.req.valid("json");
      const changes = { ...changesOf(parts), ...(kind && { kind }) };
      const outcome = await correctFact(app, context.var.actor, { factId: id, version }, changes);
      if (outcome.refused) throw refused(context, outcome);
      return context.json(await entryDetails(app, context, id), 200);
    },
  );

  for (const [name, [act, summary]] of Object.entries(ACTS)) {
    routes.openapi(
      createRoute({
        ...{ method: "post", path: `/knowledge/{id}/${name}`, tags, operationId: `${name}Entry`, middleware, summary },
        request: { params: byId, body: jsonBody(z.object({ version })) },
        responses,
      }),
      async (context) => {
        const { id } = context.req.valid("param");
        const outcome = await act(app, context.var.actor, { factId: id, ...context.req.valid("json") });
        if (outcome.refused) throw refused(context, outcome);
        return context.json(await entryDetails(app, context, id), 200);
      },
    );
  }
  return routes;
}
