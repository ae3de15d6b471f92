import { createRoute, z } from "@hono/zod-openapi";
import { worstProducts } from "../../../app/analytics/reports/complaints.ts";
import type { Backend } from "../../../app/app.ts";
import { complaintsTable, TABLE_WRITERS } from "../../../wording/report-files.ts";
import { describedRoutes, json, problems, textsFor } from "../context.ts";
import { fileOf, fileQuery, sendFile } from "../downloads.ts";
import {
  asQuote,
  asReturned,
  causeSchema,
  claimQuotes,
  lastDays,
  quoteSchema,
  returnedSchema,
  shopFilter,
  shopSchema,
} from "./parts.ts";

const PRODUCTS_FOR_CAUSE = 5;

const tags = ["Reports"];
const query = z.object({ shop: shopFilter, days: lastDays(7) });
const counts = { reviews: z.int(), complaints: z.int() };

const productSchema = z.object({
  ...{ shop: shopSchema, sku: z.string(), title: z.string() },
  ...counts,
  quotes: z.array(quoteSchema),
});
const complaintsSchema = z
  .object({
    ...counts,
    causes: z
      .array(z.object({ cause: causeSchema, complaints: z.int(), products: z.array(productSchema) }))
      .describe("One review can have several"),
    returned: returnedSchema.extend({
      products: z.array(productSchema.omit({ reviews: true }).extend({ ...returnedSchema.shape, quotes: claimQuotes })),
    }),
  })
  .openapi("ComplaintsReport");
export type ComplaintsReport = z.infer<typeof complaintsSchema>;

export function complaintRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/reports/complaints", tags, operationId: "getComplaints" },
      summary: "Complaints by cause, with the worst products for each",
      request: { query },
      responses: { 200: json(complaintsSchema, "The complaints"), ...problems(404) },
    }),
    async (context) => {
      const { shop, days } = context.req.valid("query");
      const worst = await worstProducts(app, context.var.actor, shop, { days, products: PRODUCTS_FOR_CAUSE });
      const explained = worst.causes.map(({ cause, complaints, products }) => ({
        cause,
        complaints,
        products: products.map((one) => ({
          ...{ shop: { id: one.shopId, name: one.shop }, sku: one.productId, title: one.title ?? "" },
          ...{ reviews: one.reviews, complaints: one.complaints, quotes: one.quotes.map(asQuote) },
        })),
      }));
      const causes = [...explained, { cause: "unexplained" as const, complaints: worst.unexplained, products: [] }];
      const t = textsFor(context);
      const products = worst.returned.products.map((one) => ({
        ...{ shop: { id: one.shopId, name: one.shop }, sku: one.productId, title: one.title },
        ...{ ...asReturned(t, one), complaints: one.complaints, quotes: one.quotes.map(asQuote) },
      }));
      const returned = { ...asReturned(t, worst.returned), products };
      return context.json({ reviews: worst.reviews, complaints: worst.complaints, causes, returned }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/reports/complaints/file", tags, operationId: "downloadComplaints" },
      summary: "Every product with a complaint or a return claim, as a table",
      request: { query: query.extend(fileQuery.shape) },
      responses: { 200: fileOf("xlsx", "csv"), ...problems(404) },
    }),
    async (context) => {
      const { shop, days, format, language } = context.req.valid("query");
      const worst = await worstProducts(app, context.var.actor, shop, { days, products: 0 });
      const table = complaintsTable(textsFor(context, language), worst);
      return sendFile(`complaints-${days}-days`, format, await TABLE_WRITERS[format](table));
    },
  );
  return routes;
}
