import { createRoute, z } from "@hono/zod-openapi";
import { settleHeld } from "../../../app/analytics/sales/doubles.ts";
import { confirmNoReturns } from "../../../app/analytics/sales/file-coverage.ts";
import { clearSales, shopHoldings, shopsWithHeldLines } from "../../../app/analytics/sales/holdings.ts";
import type { Backend } from "../../../app/app.ts";
import { totalLines } from "../../../domain/sales/line.ts";
import { countsText, coverageLine, heldText } from "../../../wording/sales-imports.ts";
import { describedRoutes, json, jsonBody, outdated, problems, textsFor } from "../context.ts";
import { pageOf } from "../item.ts";
import { needs } from "../roles.ts";
import { daysSchema } from "./file.ts";
import { notesOf, notesSchema } from "./notes.ts";
import { byShop, notesAnswer } from "./parts.ts";

const heldSchema = pageOf(z.object({ shop: z.int(), name: z.string(), lines: z.int(), notes: notesSchema }));
export type HeldSales = z.infer<typeof heldSchema>;

const storedSchema = z.object({
  lines: z.int(),
  unfinished: z.array(z.string()).describe("Imports that are running or were cut off. Meanwhile sales get no answers"),
  notes: notesSchema,
});
export type StoredSales = z.infer<typeof storedSchema>;

const shownLines = z.int().min(0).describe("How many lines were shown. If that has changed, nothing is done");

/** The seller's answers after a file of sales has been imported. */
export function salesRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Files"];
  const middleware = needs(app, "analyse");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/held-sales", tags, operationId: "listHeldSales", middleware },
      summary: "The shops with lines of sales that may count twice",
      responses: { 200: json(heldSchema, "The shops"), ...problems() },
    }),
    async (context) => {
      const items = (await shopsWithHeldLines(app, context.var.actor)).map(({ id, name, held }) => ({
        ...{ shop: id, name, lines: held.lines },
        notes: notesOf(heldText(textsFor(context), held)),
      }));
      return context.json({ items, next: null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/stored-sales/{shop}", tags, operationId: "getStoredSales", middleware },
      summary: "How many lines of sales a shop has, and which days they cover",
      request: { params: byShop },
      responses: { 200: json(storedSchema, "What is stored"), ...problems(404) },
    }),
    async (context) => {
      const t = textsFor(context);
      const stored = await shopHoldings(app, context.var.actor, context.req.valid("param").shop);
      const covered = (["sale", "return"] as const).map((kind) => coverageLine(t, kind, stored.coverage[kind]));
      const notes = notesOf(countsText(t, stored), ...covered);
      return context.json({ lines: totalLines(stored), unfinished: stored.unfinished, notes }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/stored-sales/{shop}/settle", tags, operationId: "settleHeldSales", middleware },
      summary: "Say whether the held lines are the same sales as those counted, or other ones",
      request: { params: byShop, body: jsonBody(z.object({ as: z.enum(["same", "other"]), lines: shownLines })) },
      responses: { 200: notesAnswer, ...problems(404, 409) },
    }),
    async (context) => {
      const { settled, heldChanged } = textsFor(context).salesFiles;
      const { as, lines } = context.req.valid("json");
      const count = await settleHeld(app, context.var.actor, context.req.valid("param").shop, as, lines);
      if (count === 0) throw outdated(context, heldChanged);
      return context.json({ notes: notesOf(settled[as](count)) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/stored-sales/{shop}/no-returns", tags, operationId: "confirmNoReturns", middleware },
      summary: "Say that nothing was returned on those of these days whose sales are covered",
      request: {
        params: byShop,
        body: jsonBody(daysSchema.refine(({ from, to }) => from <= to, "`to` is before `from`")),
      },
      responses: { 200: notesAnswer, ...problems(404) },
    }),
    async (context) => {
      const { shop } = context.req.valid("param");
      const covered = await confirmNoReturns(app, context.var.actor, shop, context.req.valid("json"));
      return context.json({ notes: notesOf(coverageLine(textsFor(context), "return", covered)) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "delete", path: "/stored-sales/{shop}", tags, operationId: "clearSales" },
      summary: "Undo imports by deleting all of a shop's sales and returns. Its feeds start over",
      middleware: [needs(app, "manage")],
      request: { params: byShop, query: z.object({ lines: z.coerce.number().pipe(shownLines).default(0) }) },
      responses: { 204: { description: "They are deleted" }, ...problems(404, 409) },
    }),
    async (context) => {
      const { shop } = context.req.valid("param");
      if (await clearSales(app, context.var.actor, shop, context.req.valid("query").lines)) throw outdated(context);
      return context.body(null, 204);
    },
  );
  return routes;
}
