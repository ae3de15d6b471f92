import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../app/app.ts";
import { recentReplies } from "../../app/replies/recent.ts";
import { type FoundItem, searchItems } from "../../app/replies/search/search.ts";
import { MESSAGE_KINDS } from "../../domain/marketplace.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { standingText } from "../../domain/replies/posted.ts";
import { SEARCH_LIMITS, SIDES } from "../../domain/search/request.ts";
import { storable } from "../../domain/text/storable.ts";
import { describedRoutes, idInUrl, json, problem, problems, textsFor } from "./context.ts";
import { ITEM_FIELDS, itemId, pageOf } from "./item.ts";
import { needs } from "./roles.ts";

const words = z.string().transform(storable);

const query = z.object({
  q: words.describe("Words, in any form. An item must have them all"),
  shop: idInUrl.optional().describe("A shop's id"),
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

const PUBLISHED_PER_PAGE = 30;
/** Older ones are found by their words. */
const LAST_PAGE = 100;

type Shown =
  | "id"
  | "kind"
  | "state"
  | "revision"
  | "text"
  | "draft"
  | "reply"
  | "shopId"
  | "shop"
  | "productId"
  | "product"
  | "rating"
  | "buyerName"
  | "writtenAt";

function asFound(item: Pick<FoundItem, Shown>): z.infer<typeof foundSchema> {
  const { kind, state, product, rating, text, draft, reply } = item;
  return {
    ...{ id: itemId(item.id), kind, state, revision: item.revision ?? 0, text, draft, reply },
    ...{ shop: { id: item.shopId, name: item.shop }, sku: item.productId, product, rating },
    ...{ buyer_name: item.buyerName, written_at: item.writtenAt.toISOString() },
  };
}

export function searchRoutes(app: Backend) {
  const routes = describedRoutes();
  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/published", tags: ["Search"], operationId: "listPublished" },
      summary: "The replies that Otklik has published, the newest first",
      middleware: [needs(app, "decide")],
      request: {
        query: z.object({ shop: query.shape.shop, after: z.coerce.number().int().min(0).max(LAST_PAGE).default(0) }),
      },
      responses: { 200: json(pageOf(foundSchema), "A page"), ...problems(404) },
    }),
    async (context) => {
      const { shop, after } = context.req.valid("query");
      const { replies, more } = await recentReplies(app, context.var.actor, after, PUBLISHED_PER_PAGE, shop);
      const items = replies.map((reply) =>
        asFound({ ...reply, text: buyerWords(reply), draft: null, reply: standingText(reply) }),
      );
      return context.json({ items, next: more && after < LAST_PAGE ? `${after + 1}` : null }, 200);
    },
  );

  return routes.openapi(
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
