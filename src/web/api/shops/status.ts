import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import { type ShopStatus, shopStatuses } from "../../../app/onboarding/shop-statuses.ts";
import { loadHistory } from "../../../app/replies/history/schedule.ts";
import { type HistoryState, historyStatus } from "../../../app/replies/history/status.ts";
import { READINGS } from "../../../app/shops/case-readings.ts";
import { MARKETPLACES } from "../../../domain/marketplace.ts";
import { type AlertTopic, MODES } from "../../../domain/shops.ts";
import { en } from "../../../wording/en/index.ts";
import { summaryLines } from "../../../wording/shop-history.ts";
import { byId, describedRoutes, json, problem, problems, textsFor } from "../context.ts";
import { pageOf } from "../item.ts";
import { DONE, operations } from "./common.ts";

const historyState = z.enum(Object.keys(en.shopHistory.states) as HistoryState[]);

const shopSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    marketplace: z.enum(MARKETPLACES),
    mode: z.enum(MODES),
    connected: z.boolean().describe("False for a shop that has no token and is fed by files"),
    can_publish: z.boolean(),
    paused: z.boolean(),
    paused_by: z.string().nullable(),
    polled_at: z.iso.datetime().nullable(),
    token_expires_at: z.iso.datetime().nullable(),
    troubles: z.array(z.enum(Object.keys(en.alerts) as AlertTopic[])),
    reading: z
      .object({ chats: z.enum(READINGS), claims: z.enum(READINGS) })
      .describe("Whether buyers' chats and return claims are being read"),
    chat_auto_limit: z.int().describe("How many answers in a row may go out in one chat with no person"),
    history: historyState,
    time_zone: z.string(),
    deadline_hours: z.int(),
    archived_ratings: z.boolean(),
  })
  .openapi("Shop");

export type Shop = z.infer<typeof shopSchema>;

const historySchema = z.object({ state: historyState, summary: z.array(z.string()) }).openapi("ShopHistory");
export type ShopHistory = z.infer<typeof historySchema>;

function asShop({ shop, polledAt, alerts, history, pausedBy, reading }: ShopStatus): Shop {
  const { id, name, marketplace, mode } = shop;
  return {
    ...{ id, name, marketplace, mode, connected: shop.sealedToken !== null, can_publish: shop.canPublish },
    ...{ paused: shop.pausedBy !== null, paused_by: pausedBy, troubles: alerts, history, reading },
    ...{ polled_at: polledAt?.toISOString() ?? null, token_expires_at: shop.tokenExpiresAt?.toISOString() ?? null },
    ...{ time_zone: shop.timeZone, deadline_hours: shop.deadlineHours, archived_ratings: shop.archivedRatings },
    chat_auto_limit: shop.chatAutoLimit,
  };
}

export function statusRoutes(app: Backend) {
  const routes = describedRoutes();
  const [members, owners] = [operations(app, "see"), operations(app, "manage")];

  routes.openapi(
    createRoute({
      ...members("get", "/shops", "listShops", "The person's shops, with their state and troubles"),
      responses: { 200: json(pageOf(shopSchema), "All of them"), ...problems() },
    }),
    async (context) =>
      context.json({ items: (await shopStatuses(app, context.var.actor)).map(asShop), next: null }, 200),
  );

  routes.openapi(
    createRoute({
      ...members("get", "/shops/{id}/history", "countShopHistory", "Count the past reviews and questions"),
      description: "It reads all of the shop's items. To follow a load, ask for the list of shops.",
      request: { params: byId },
      responses: { 200: json(historySchema, "What is loaded"), ...problems(404) },
    }),
    async (context) => {
      const { state, ...summary } = await historyStatus(app, context.var.actor, context.req.valid("param").id);
      return context.json({ state, summary: summaryLines(textsFor(context), summary) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/history", "loadShopHistory", "Start to load the past reviews and questions"),
      request: { params: byId },
      responses: { ...DONE, ...problems(404, 422) },
    }),
    async (context) => {
      const outcome = await loadHistory(app, context.var.actor, context.req.valid("param").id);
      if (outcome === "no_token") throw problem(422, outcome, textsFor(context).shopHistory.states.files_only);
      return context.body(null, 204);
    },
  );
  return routes;
}
