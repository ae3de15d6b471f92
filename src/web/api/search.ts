import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../app/app.ts";
import { type FoundItem, searchItems } from "../../app/replies/search/search.ts";
import { MESSAGE_KINDS } from "../../domain/marketplace.ts";
import { SEARCH_LIMITS, SIDES } from "../../domain/search/request.ts";
import { storable } from "../../domain/text/storable.ts";
import { describedRoutes, json, problem, problems, textsFor } from "./context.ts";
import { ITEM_FIELDS, itemId, pageOf } from "./item.ts";
import { needs } from "./roles.ts";

const words = z.string().transform(storable);

const query = z.object({
  q: words.describe("Words, in any form. An item must have them all"),
  shop: z.coerce.number().int().min(1).optional().describe("A shop's id"),
  kind: z.enum(MESSAGE_KINDS).optional(),
  stars: z
    .string()
    .regex(/^[1-5](,[1-5]){0,4}$/, "must be like 1,2")
    .optional(),
  product: words.optional().describe("An article, or words of the product's name"),
  period: z.string().optional().describe("Such as 2026-03, last_month or 2026-03-01..2026-03-15"),
  in: z.enum(SIDES).optional().describe("Whose words. By default, both"),
  limit: z.coerce.number().int().min(1).max(SEARCH_LIMITS.page).optional(),
  after: z.string().optional(),
});

const foundSchema = z.object(ITEM_FIELDS).openapi("FoundItem");
const resultSchema = pageOf(foundSchema).extend({
  indexing: z.boolean().describe("Some items are not indexed yet, so matches may be missing"),
});

export type SearchResult = z.infer<typeof resultSchema>;

function asFound(item: FoundItem): z.infer<typeof foundSchema> {
  const { kind, state, product, rating, text, draft, reply } = item;
  return {
    ...{ id: itemId(item.id), kind, state, revision: item.revision ?? 0, text, draft, reply },
    ...{ shop: { id: item.shopId, name: item.shop }, sku: item.productId, product, rating },
    ...{ buyer_name: item.buyerName, written_at: item.writtenAt.toISOString() },
  };
}

export function searchRoutes(app: Backend) {
  return describedRoutes().openapi(
    createRoute({
      ...{ method: "get", path: "/search", tags: ["Search"], operationId: "search" },
      summary: "Buyers' words and replies, the newest first",
      middleware: [needs(app, "decide")],
      request: { query },
      responses: { 200: json(resultSchema, "A page"), ...problems(404) },
    }),
    async (context) => {
      const { q, shop, stars, in: side, limit, after, ...filters } = context.req.valid("query");
      const request = {
        ...filters,
        words: q,
        side,
        shopIds: shop ? [shop] : undefined,
        stars: stars?.split(",").map(Number),
      };
      const page = await searchItems(app, context.var.actor, request, { limit, after });
      if ("refused" in page) {
        throw problem(
          page.refused === "too_many" ? 429 : 400,
          page.refused,
          textsFor(context).search.refusals[page.refused],
        );
      }
      return context.json({ ...page, items: page.items.map(asFound) }, 200);
    },
  );
}
