import { createRoute, z } from "@hono/zod-openapi";
import { currentMember } from "../../../app/access/members.ts";
import { type Stats, statsFor } from "../../../app/analytics/reports/stats.ts";
import type { Backend } from "../../../app/app.ts";
import { toRoubles } from "../../../domain/models/cost.ts";
import { PERIODS } from "../../../domain/reports/terms.ts";
import { caseSections } from "../../../wording/case-reports.ts";
import { statsTable, TABLE_WRITERS } from "../../../wording/report-files.ts";
import { statsChart, statsTiles } from "../../../wording/stats.ts";
import { describedRoutes, json, problems, textsFor } from "../context.ts";
import { fileOf, fileQuery, sendFile } from "../downloads.ts";
import { chartSchema, shopFilter } from "./parts.ts";

const tags = ["Reports"];
const query = z.object({ shop: shopFilter, period: z.enum(PERIODS).default("week") });

const figuresSchema = z.object({
  reviews: z.int(),
  low_ratings: z.int(),
  questions: z.int(),
  imported: z.int().describe("Of the reviews and questions, those loaded as history"),
  published: z.int(),
  automatic: z.int(),
  answered_elsewhere: z.int(),
  sending: z.int(),
  decided: z.int().describe("Drafts that a person approved or skipped"),
  edited: z.int(),
  skipped: z.int(),
  median_seconds: z.number().nullable(),
  p90_seconds: z.number().nullable(),
  rating: z.number().nullable().describe("Null unless every shop has its history"),
  cost_rub: z.number().nullable().describe("Null for all but owners"),
});

const waiting = z.int().describe("Those that wait for a person now, whatever the period");
const chatsSchema = z.object({
  waited: z.int().describe("Buyers' turns that got a draft or reached a person"),
  ...{ answered: z.int(), automatic: z.int(), median_seconds: z.number().nullable(), waiting },
});
const claimsSchema = z.object({
  ...{ received: z.int(), decided: z.int(), elsewhere: z.int(), waiting },
  outcomes: z
    .object({ refunded: z.int(), refused: z.int(), other: z.int() })
    .describe("Of those decided through Otklik"),
});
const tilesSchema = z.array(z.object({ title: z.string(), value: z.string().nullable(), note: z.string() }));

const statsSchema = z
  .object({
    days: z.string(),
    hourly: z.boolean(),
    figures: figuresSchema,
    tiles: tilesSchema.describe("The figures in words"),
    chats: chatsSchema.nullable().describe("Null when there are none. No other figure counts chats or claims"),
    claims: claimsSchema.nullable(),
    sections: z.array(z.object({ title: z.string(), tiles: tilesSchema })).describe("Chats and claims in words"),
    chart: chartSchema,
    method: z.string(),
  })
  .openapi("Stats");
export type StatsReport = z.infer<typeof statsSchema>;

function asFigures({ total, rating, cost }: Stats): z.infer<typeof figuresSchema> {
  const { reviews, questions, imported, published, automatic, sending, decided, edited } = total;
  return {
    ...{ reviews, questions, imported, published, automatic, sending, decided, edited },
    ...{ low_ratings: total.lowRatings, answered_elsewhere: total.elsewhere, skipped: total.rejected },
    ...{ median_seconds: total.medianSeconds, p90_seconds: total.slowSeconds },
    ...{ rating: rating?.stars ?? null, cost_rub: cost === undefined ? null : toRoubles(cost) },
  };
}

function asChats({ medianSeconds, ...counts }: NonNullable<Stats["cases"]["chats"]>): z.infer<typeof chatsSchema> {
  return { ...counts, median_seconds: medianSeconds };
}

export function statsRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/reports/stats", tags, operationId: "getStats" },
      summary: "What came in a period, and how it was answered",
      request: { query },
      responses: { 200: json(statsSchema, "The figures"), ...problems(404) },
    }),
    async (context) => {
      const [{ actor }, t, { period, shop }] = [context.var, textsFor(context), context.req.valid("query")];
      const [stats, { timeZone }] = await Promise.all([statsFor(app, actor, period, shop), currentMember(app, actor)]);
      const { chats, claims = null } = stats.cases;
      const sections = caseSections(t, stats.cases);
      return context.json(
        {
          ...{ chats: chats ? asChats(chats) : null, claims, sections },
          ...{ days: stats.days, hourly: stats.hourly, figures: asFigures(stats), tiles: statsTiles(t, stats) },
          chart: { ...statsChart(t, stats), unit: "count" as const },
          method:
            t.reports.stats.definitions(timeZone) + (sections.length > 0 ? `\n\n${t.caseReports.definitions}` : ""),
        },
        200,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/reports/stats/file", tags, operationId: "downloadStats" },
      summary: "The counts of each day or hour, as a table",
      request: { query: query.extend(fileQuery.shape) },
      responses: { 200: fileOf("xlsx", "csv"), ...problems(404) },
    }),
    async (context) => {
      const { period, shop, format, language } = context.req.valid("query");
      const table = statsTable(textsFor(context, language), await statsFor(app, context.var.actor, period, shop));
      return sendFile(`stats-${period}`, format, await TABLE_WRITERS[format](table));
    },
  );
  return routes;
}
