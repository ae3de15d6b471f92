import { createRoute, z } from "@hono/zod-openapi";
import { listProducts, PRODUCT_ORDERS } from "../../../app/analytics/products/list.ts";
import { productComplaints, productOverview } from "../../../app/analytics/products/product.ts";
import { productSales } from "../../../app/analytics/products/sales.ts";
import type { Backend } from "../../../app/app.ts";
import { LONGEST_QUERY } from "../../../app/knowledge/facts/products.ts";
import { listFacts } from "../../../app/knowledge/facts/read-facts.ts";
import { storable } from "../../../domain/text/storable.ts";
import { outcomeDisplay } from "../../../wording/analyst-display.ts";
import { describedRoutes, idInUrl, json, problems, textsFor } from "../context.ts";
import { asQuote, asReturned, lastDays, shopFilter, skuParam } from "../reports/parts.ts";
import { needs } from "../roles.ts";
import { complaintsSchema, knowledgeSchema, listSchema, productSchema, salesSchema } from "./schemas.ts";

const tags = ["Products"];
const params = z.object({ shop: idInUrl, sku: skuParam });
const query = z.object({ days: lastDays(90) });

const listQuery = z.object({
  q: z.string().trim().max(LONGEST_QUERY).transform(storable).optional().describe("Words of a name, or an article"),
  shop: shopFilter,
  days: lastDays(30),
  order: z.enum(PRODUCT_ORDERS).default("reviews"),
  limit: z.coerce.number().int().min(1).max(100).default(50),
  after: z.coerce.number().int().min(0).max(1_000_000).default(0),
});

export function productsRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/products", tags, operationId: "listProducts" },
      summary: "Products, with the reviews of a period",
      request: { query: listQuery },
      responses: { 200: json(listSchema, "A page"), ...problems(404) },
    }),
    async (context) => {
      const { q: words, shop: shopId, after: offset, ...wanted } = context.req.valid("query");
      const page = await listProducts(app, context.var.actor, { ...wanted, words, shopId, offset });
      const items = page.items.map(({ shopId: id, shop: name, sku, title, reviews, complaints, rating }) => ({
        ...{ shop: { id, name }, sku, title },
        ...{ reviews, complaints, rating },
      }));
      const next = page.more ? `${offset + items.length}` : null;
      return context.json({ items, next, whole_history: page.wholeHistory }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/products/{shop}/{sku}", tags, operationId: "getProduct" },
      summary: "A product, and its rating for all time and by month",
      request: { params },
      responses: { 200: json(productSchema, "The product"), ...problems(404) },
    }),
    async (context) => {
      const { shop, sku } = context.req.valid("param");
      const { ratings, wholeHistory, ...names } = await productOverview(app, context.var.actor, shop, sku);
      const { byStars, ...rating } = ratings;
      return context.json(
        { ...names, sku, whole_history: wholeHistory, rating: { ...rating, by_stars: byStars } },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/products/{shop}/{sku}/complaints", tags, operationId: "getProductComplaints" },
      summary: "A product's complaints by cause, with quotes",
      request: { params, query },
      responses: { 200: json(complaintsSchema, "The complaints"), ...problems(404) },
    }),
    async (context) => {
      const { shop, sku } = context.req.valid("param");
      const found = await productComplaints(app, context.var.actor, shop, sku, context.req.valid("query").days);
      const causes = found.causes.map((cause) => ({ ...cause, quotes: cause.quotes.map(asQuote) }));
      const returned = { ...asReturned(textsFor(context), found.returned), quotes: found.returned.quotes.map(asQuote) };
      return context.json({ ...found, causes, returned }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/products/{shop}/{sku}/sales", tags, operationId: "getProductSales" },
      summary: "A product's sales and returns, up to yesterday. 365 days stand for the last 12 whole months",
      middleware: [needs(app, "analyse")],
      request: { params, query },
      responses: { 200: json(salesSchema, "The figures"), ...problems(404) },
    }),
    async (context) => {
      const { shop, sku } = context.req.valid("param");
      const t = textsFor(context);
      const figures = await productSales(app, context.var.actor, shop, sku, context.req.valid("query").days);
      if (typeof figures === "string") return context.json({ missing: figures, items: [] }, 200);
      const items = figures.map(({ plan, outcome }) => ({
        ...outcomeDisplay(t, outcome, plan),
        metric: plan.metric,
        title: t.analyst.metrics[plan.metric],
      }));
      return context.json({ items }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/products/{shop}/{sku}/knowledge", tags, operationId: "getProductKnowledge" },
      summary: "The entries of knowledge that are about this product alone",
      middleware: [needs(app, "decide")],
      request: { params },
      responses: { 200: json(knowledgeSchema, "The entries"), ...problems(404) },
    }),
    async (context) => {
      const { shop, sku } = context.req.valid("param");
      const { total, facts } = await listFacts(app, context.var.actor, 0, { shopId: shop, productId: sku });
      const items = facts.map(({ id, kind, standing, question, answer }) => ({
        id,
        kind,
        standing,
        question,
        text: answer,
      }));
      return context.json({ total, items }, 200);
    },
  );
  return routes;
}
