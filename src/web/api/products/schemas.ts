import { z } from "@hono/zod-openapi";
import { METRIC_NAMES } from "../../../domain/metrics/plan.ts";
import { displaySchema } from "../analyst/answer.ts";
import { pageOf } from "../item.ts";
import { causeSchema, claimQuotes, quoteSchema, returnedSchema, shopSchema } from "../reports/parts.ts";

const named = { shop: shopSchema, sku: z.string(), title: z.string().describe("Empty if it is not known") };
const counts = { reviews: z.int(), complaints: z.int() };
const mean = { mean: z.number().nullable().describe("Null with no ratings"), rated: z.int() };
const wholeHistory = z.boolean().describe("If not, only the reviews that reached Otklik count");

export const listSchema = pageOf(z.object({ ...named, ...counts, rating: z.number().nullable() })).extend({
  whole_history: wholeHistory,
});
export type ProductList = z.infer<typeof listSchema>;

export const productSchema = z
  .object({
    ...named,
    brand: z.string(),
    category: z.string(),
    whole_history: wholeHistory,
    rating: z.object({
      ...mean,
      by_stars: z.array(z.object({ stars: z.int(), count: z.int() })),
      months: z.array(z.object({ month: z.string(), ...mean })).describe("The last 24 at most"),
    }),
  })
  .openapi("ProductOverview");
export type Product = z.infer<typeof productSchema>;

export const complaintsSchema = z.object({
  ...counts,
  causes: z.array(z.object({ cause: causeSchema, complaints: z.int(), quotes: z.array(quoteSchema) })),
  returned: returnedSchema.extend({ quotes: claimQuotes }),
});
export type ProductComplaints = z.infer<typeof complaintsSchema>;

export const salesSchema = z.object({
  missing: z
    .enum(["no_sales", "not_sold"])
    .optional()
    .describe("Why there are no figures: the shop has no sales loaded, or none of them names this article"),
  items: z.array(displaySchema.extend({ metric: z.enum(METRIC_NAMES) })),
});
export type ProductSales = z.infer<typeof salesSchema>;

export const knowledgeSchema = z.object({
  total: z.int(),
  items: z
    .array(z.object({ id: z.int(), kind: z.string(), standing: z.string(), question: z.string(), text: z.string() }))
    .describe("The newest few"),
});
export type ProductKnowledge = z.infer<typeof knowledgeSchema>;
