import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import { setChatAutoLimit } from "../../../app/chats/automatic.ts";
import {
  clearProductModes,
  countRules,
  productRules,
  setProductMode,
  setRatingMode,
} from "../../../app/knowledge/voice/rules.ts";
import { seenMode, seenRule } from "../../../app/knowledge/voice/seen.ts";
import { changeMode } from "../../../app/knowledge/voice/settings.ts";
import { shopTrust } from "../../../app/knowledge/voice/trust.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { CHAT_AUTO_LIMITS } from "../../../domain/chats/thread.ts";
import { MODES } from "../../../domain/shops.ts";
import { STARS, voiceIn } from "../../../domain/voice/voice.ts";
import { trustLines } from "../../../wording/voice.ts";
import { byId, describedRoutes, json, jsonBody, problem, problems, textsFor } from "../context.ts";
import { pageOf } from "../item.ts";
import { answerChange, CHANGED } from "./changed.ts";
import { byStars, DONE, operations, seen, typed } from "./common.ts";

const MOST_FOUND = 20;

const mode = z.enum(MODES);
const rule = z.object({ mode: mode.optional().describe("Absent when it follows the shop's"), seen });

const chatLimit = z
  .int()
  .refine((limit) => CHAT_AUTO_LIMITS.includes(limit), `must be one of ${CHAT_AUTO_LIMITS.join(", ")}`)
  .describe("With 0, a person approves every message");

const modesSchema = z
  .object({
    mode,
    seen,
    ratings: z.array(rule.extend({ stars: z.int() })),
    product_rules: z.int(),
    approved_templates: z.int().describe("They go out in any mode"),
  })
  .openapi("ShopModes");
const trustSchema = z.object({ record: z.array(z.string()), earned: mode.optional() }).openapi("ShopTrust");
const productsSchema = pageOf(rule.extend({ sku: z.string(), title: z.string() }))
  .extend({ more: z.boolean().describe("More products match than are given"), seen })
  .openapi("ProductRules");

export type ShopModes = z.infer<typeof modesSchema>;
export type ShopTrust = z.infer<typeof trustSchema>;
export type ProductRules = z.infer<typeof productsSchema>;

/** What goes out with no person: the shop's mode, and the exceptions for ratings and products. */
export function modeRoutes(app: Backend) {
  const routes = describedRoutes();
  const owners = operations(app, "manage");

  routes.openapi(
    createRoute({
      ...owners("get", "/shops/{id}/mode", "getShopModes", "The mode, and the rules for ratings"),
      request: { params: byId },
      responses: { 200: json(modesSchema, "The modes"), ...problems(404) },
    }),
    async (context) => {
      const shop = await ownShop(app, context.var.actor, context.req.valid("param").id, "manage");
      const { products, templates } = await countRules(app, context.var.actor, shop.id);
      const { ratingModes } = voiceIn(shop);
      const ratings = STARS.map((stars) => ({
        stars,
        mode: ratingModes[stars],
        seen: seenRule(shop, ratingModes[stars]),
      }));
      const counts = { product_rules: products, approved_templates: templates };
      return context.json({ mode: shop.mode, seen: seenMode(shop), ratings, ...counts }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/mode", "changeShopMode", "Change the mode"),
      request: { params: byId, body: jsonBody(z.object({ mode, seen })) },
      responses: CHANGED,
    }),
    async (context) => {
      const [{ id }, body] = [context.req.valid("param"), context.req.valid("json")];
      return answerChange(context, await changeMode(app, context.var.actor, id, body.mode, body.seen));
    },
  );

  routes.openapi(
    createRoute({
      ...owners("get", "/shops/{id}/trust", "getShopTrust", "What people did with clean drafts, and the mode it earns"),
      request: { params: byId },
      responses: { 200: json(trustSchema, "The record"), ...problems(404) },
    }),
    async (context) => {
      const trust = await shopTrust(app, context.var.actor, context.req.valid("param").id);
      return context.json({ record: trustLines(textsFor(context), trust), earned: trust.earned ?? undefined }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/rating-rules/{stars}", "setRatingRule", "Set or remove a rating's mode"),
      request: { params: byStars, body: jsonBody(rule) },
      responses: CHANGED,
    }),
    async (context) => {
      const [{ id, stars }, body] = [context.req.valid("param"), context.req.valid("json")];
      return answerChange(context, await setRatingMode(app, context.var.actor, id, stars, body.seen, body.mode));
    },
  );

  routes.openapi(
    createRoute({
      ...owners("get", "/shops/{id}/product-rules", "listProductRules", "The products that have a rule, or that match"),
      request: { params: byId, query: z.object({ q: typed(300).optional().describe("An article, or words") }) },
      responses: { 200: json(productsSchema, "The products"), ...problems(404) },
    }),
    async (context) => {
      const shop = await ownShop(app, context.var.actor, context.req.valid("param").id, "manage");
      const { q } = context.req.valid("query");
      const { products, seen } = await productRules(app, context.var.actor, shop.id, q);
      const items = products
        .slice(0, q ? MOST_FOUND : undefined)
        .map(({ productId, title, mode }) => ({ sku: productId, title, mode, seen: seenRule(shop, mode) }));
      return context.json({ items, next: null, more: items.length < products.length, seen }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/product-rules", "setProductRule", "Set or remove a product's mode"),
      request: { params: byId, body: jsonBody(rule.extend({ sku: typed(300) })) },
      responses: CHANGED,
    }),
    async (context) => {
      const [{ id }, body] = [context.req.valid("param"), context.req.valid("json")];
      const { mode: t } = textsFor(context).voice;
      const { products } = await productRules(app, context.var.actor, id, body.sku);
      const found = products.find(({ productId }) => productId === body.sku);
      if (!found) throw problem(422, "unknown_product", t.notFound);
      const product = { productId: found.productId, title: found.title };
      const changed = await setProductMode(app, context.var.actor, id, product, body.seen, body.mode);
      if (changed.full) throw problem(422, "full", t.tooMany);
      return answerChange(context, changed);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/product-rules/reset", "resetProductRules", "Remove every product's rule"),
      request: { params: byId, body: jsonBody(z.object({ seen })) },
      responses: CHANGED,
    }),
    async (context) => {
      const [{ id }, body] = [context.req.valid("param"), context.req.valid("json")];
      return answerChange(context, await clearProductModes(app, context.var.actor, id, body.seen));
    },
  );

  routes.openapi(
    createRoute({
      ...owners(
        "post",
        "/shops/{id}/chat-limit",
        "setChatAutoLimit",
        "Set how many chat answers in a row need no person",
      ),
      request: { params: byId, body: jsonBody(z.object({ limit: chatLimit })) },
      responses: { ...DONE, ...problems(404) },
    }),
    async (context) => {
      await setChatAutoLimit(app, context.var.actor, context.req.valid("param").id, context.req.valid("json").limit);
      return context.body(null, 204);
    },
  );
  return routes;
}
