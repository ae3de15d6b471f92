import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import { searchItems } from "../../../app/replies/search/search.ts";
import { MESSAGE_KINDS } from "../../../domain/marketplace.ts";
import { customTable, resultTable, sqlText, TABLE_WRITERS } from "../../../wording/report-files.ts";
import { byId, describedRoutes, json, notFound, problem, problems, textsFor } from "../context.ts";
import { fileOf, fileQuery, sendFile } from "../downloads.ts";
import { itemId, pageOf } from "../item.ts";
import { needs } from "../roles.ts";
import { ownAsk, tags } from "./handling.ts";

const ITEMS_PER_PAGE = 5;

const foundSchema = pageOf(
  z.object({
    ...{ id: z.string(), kind: z.enum(MESSAGE_KINDS), rating: z.int().nullable(), product: z.string() },
    ...{ written_at: z.iso.datetime(), text: z.string(), reply: z.string().nullable() },
  }),
);
export type FoundItems = z.infer<typeof foundSchema>;

export function answerDetailRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/analyst/asks/{id}/file", tags, operationId: "downloadAnswer" },
      summary: "An answer's rows, or its SQL",
      request: { params: byId, query: fileQuery.extend({ format: z.enum(["xlsx", "csv", "sql"]).default("xlsx") }) },
      responses: { 200: fileOf("xlsx", "csv", "sql"), ...problems(404) },
    }),
    async (context) => {
      const { format, language } = context.req.valid("query");
      const { id, outcome } = await ownAsk(app, context, context.req.valid("param").id);
      const t = textsFor(context, language);
      if (outcome?.kind === "table") {
        const bytes = format === "sql" ? sqlText([outcome.sql]) : await TABLE_WRITERS[format](customTable(t, outcome));
        return sendFile(`unverified-${id}`, format, bytes);
      }
      if (outcome?.kind !== "answer") throw notFound();
      const { result } = outcome;
      const table = resultTable(t, result);
      const bytes = format === "sql" ? sqlText(result.sql) : await TABLE_WRITERS[format](table);
      return sendFile(`${result.metric}-${result.period.from}-${result.period.to}`, format, bytes);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/analyst/asks/{id}/items", tags, operationId: "listFoundByAnalyst" },
      summary: "The reviews and questions that a `found` answer counted",
      middleware: [needs(app, "decide")],
      request: { params: byId, query: z.object({ after: z.string().max(40).optional() }) },
      responses: { 200: json(foundSchema, "A page"), ...problems(404) },
    }),
    async (context) => {
      const { outcome } = await ownAsk(app, context, context.req.valid("param").id);
      if (outcome?.kind !== "found") throw notFound();
      const paging = { ...context.req.valid("query"), limit: ITEMS_PER_PAGE };
      const page = await searchItems(app, context.var.actor, outcome.request, paging);
      if ("refused" in page) {
        const why = textsFor(context).search.refusals[page.refused];
        throw problem(page.refused === "too_many" ? 429 : 400, page.refused, why);
      }
      const items = page.items.map(({ id, kind, rating, product, writtenAt, text, reply }) => ({
        ...{ id: itemId(id), kind, rating, product },
        ...{ written_at: writtenAt.toISOString(), text, reply },
      }));
      return context.json({ items, next: page.next }, 200);
    },
  );
  return routes;
}
