import { createRoute, z } from "@hono/zod-openapi";
import { calculateAsk } from "../../../app/analytics/analyst/asking.ts";
import type { Backend } from "../../../app/app.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { breakdownsOf } from "../../../domain/analyst/next-steps.ts";
import { BREAKDOWNS, COMPARISONS, METRIC_NAMES, OFFERED_PERIODS } from "../../../domain/metrics/plan.ts";
import { describedRoutes, json, jsonBody, problems, textsFor } from "../context.ts";
import { answerSchema } from "./answer.ts";
import { answerOf, tags } from "./handling.ts";

const labelled = z.array(z.object({ value: z.string(), label: z.string() }));
const catalogueSchema = z.object({
  items: z.array(z.object({ metric: z.enum(METRIC_NAMES), title: z.string(), breakdowns: labelled })),
  periods: labelled.describe("The usual ones"),
  comparisons: labelled,
  examples: z.array(z.string()).describe("Questions in plain words"),
});
export type Catalogue = z.infer<typeof catalogueSchema>;

const period = z.string().regex(/^[\w.-]{1,40}$/);
const planSchema = z.object({
  metric: z.enum(METRIC_NAMES),
  period: period.describe("Such as 2026-03, last_month, 2026-03-01..2026-03-15 or all"),
  against: period.optional().describe("`previous`, `year_before` or a period"),
  by: z.enum(BREAKDOWNS).optional(),
  shop: z.int().min(1).optional().describe("A shop's id"),
});

export function metricRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/analyst/metrics", tags, operationId: "listMetrics", summary: "What can be asked" },
      responses: { 200: json(catalogueSchema, "The metrics"), ...problems() },
    }),
    (context) => {
      const { metrics, breakdowns, periods, examples } = textsFor(context).analyst;
      const items = METRIC_NAMES.map((metric) => ({
        metric,
        title: metrics[metric],
        breakdowns: breakdownsOf(metric).map((value) => ({ value, label: breakdowns[value] })),
      }));
      const named = (values: readonly (keyof typeof periods)[]) =>
        values.map((value) => ({ value, label: periods[value] }));
      return context.json({ items, periods: named(OFFERED_PERIODS), comparisons: named(COMPARISONS), examples }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/analyst/metrics", tags, operationId: "calculateMetric" },
      summary: "Calculate a metric with no model, by the workspace's definitions",
      request: { body: jsonBody(planSchema) },
      responses: { 200: json(answerSchema, "The answer"), ...problems(404, 413, 415) },
    }),
    async (context) => {
      const { actor } = context.var;
      const { shop, ...plan } = context.req.valid("json");
      const shops = shop === undefined ? undefined : [(await ownShop(app, actor, shop, "analyse")).name];
      return context.json(answerOf(context, await calculateAsk(app, actor, { ...plan, shops })), 200);
    },
  );
  return routes;
}
