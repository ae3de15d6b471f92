import { createRoute, z } from "@hono/zod-openapi";
import { openGaps } from "../../../app/analytics/reports/gaps.ts";
import type { Backend } from "../../../app/app.ts";
import { gapsTable, TABLE_WRITERS } from "../../../wording/report-files.ts";
import { describedRoutes, json, problems, textsFor } from "../context.ts";
import { fileOf, fileQuery, sendFile } from "../downloads.ts";
import { lastDays, shopFilter, shopSchema, skuParam } from "./parts.ts";

const tags = ["Reports"];
const query = z.object({ shop: shopFilter, sku: skuParam.optional(), days: lastDays(90) });

const gapSchema = z
  .object({
    kind: z
      .enum(["question", "complaint"])
      .describe("A question that the card doesn't answer, or a complaint with no advice"),
    shop: shopSchema,
    sku: z.string().nullable(),
    title: z.string(),
    topic: z.string().nullable().describe("A complaint's"),
    topic_name: z.string().nullable(),
    times: z.int(),
    example: z.string(),
    for_card: z
      .object({ text: z.string(), proposed: z.boolean().describe("It rests on a proposal that nobody has accepted") })
      .nullable()
      .describe("Made of the seller's own words"),
  })
  .openapi("Gap");
export type Gap = z.infer<typeof gapSchema>;

export function gapRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/reports/gaps", tags, operationId: "listGaps" },
      summary: "The most frequent gaps of each kind",
      request: { query },
      responses: { 200: json(z.object({ items: z.array(gapSchema) }), "The gaps"), ...problems(404) },
    }),
    async (context) => {
      const { shop, sku, days } = context.req.valid("query");
      const { topics } = textsFor(context).analyst;
      const gaps = await openGaps(app, context.var.actor, { shopId: shop, productId: sku, days });
      const items = gaps.map(({ kind, times, example, topic, forCard, ...gap }) => ({
        ...{ kind, shop: { id: gap.shopId, name: gap.shop }, sku: gap.productId, title: gap.product },
        ...{ topic, topic_name: topic && topics[topic], times, example, for_card: forCard ?? null },
      }));
      return context.json({ items }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/reports/gaps/file", tags, operationId: "downloadGaps" },
      summary: "The same gaps, as a table",
      request: { query: query.extend(fileQuery.shape) },
      responses: { 200: fileOf("xlsx", "csv"), ...problems(404) },
    }),
    async (context) => {
      const { shop, sku, days, format, language } = context.req.valid("query");
      const gaps = await openGaps(app, context.var.actor, { shopId: shop, productId: sku, days });
      const table = gapsTable(textsFor(context, language), gaps);
      return sendFile(`gaps-${days}-days`, format, await TABLE_WRITERS[format](table));
    },
  );
  return routes;
}
