import { createRoute, z } from "@hono/zod-openapi";
import { currentMember } from "../../../app/access/members.ts";
import type { Backend } from "../../../app/app.ts";
import { EXPORT_PERIODS, readExportPart } from "../../../app/replies/history/export.ts";
import {
  currentRetention,
  RETENTION_CHOICES,
  retentionEffect,
  setRetention,
} from "../../../app/replies/history/retention.ts";
import { writeTable } from "../../../app/uploads/write-table.ts";
import { EXPORT_KINDS } from "../../../domain/history.ts";
import { exportTable } from "../../../wording/history-workbooks.ts";
import { exportDays, exportName } from "../../../wording/uploads.ts";
import {
  describedRoutes,
  idInUrl,
  json,
  jsonBody,
  limitRate,
  outdated,
  problem,
  problems,
  textsFor,
} from "../context.ts";
import { fileOf, sendFile } from "../downloads.ts";
import { needs } from "../roles.ts";

/** For one person, since workbooks are written one at a time. */
const EXPORT_RATE = { most: 60, seconds: 600 };

const exportQuery = z.object({
  period: z.enum(EXPORT_PERIODS).describe("`week` and `month` are the last 7 and 30 days"),
  kind: z
    .enum(EXPORT_KINDS)
    .default("replies")
    .describe("`replies` are reviews and questions; `chats` have a row for each message"),
  shop: idInUrl.optional().describe("A shop's id. By default, all"),
  after: z
    .string()
    .regex(/^\d{1,4}-\d{1,15}-\d{1,15}$/)
    .optional()
    .describe("The `x-next` header of the part before. The last part has none"),
});

const days = z.int().refine((given) => RETENTION_CHOICES.includes(given), `must be one of ${RETENTION_CHOICES}`);
const retentionSchema = z.object({ days: z.int(), choices: z.array(z.int()) });
const effectSchema = z.object({
  expiring: z.int().describe("Reviews, questions, chats and claims that would lose texts at once"),
  seen: z.string(),
});
export type Retention = z.infer<typeof retentionSchema>;
export type RetentionEffect = z.infer<typeof effectSchema>;

/** Taking a copy of the history, and choosing how long it is kept. */
export function historyRoutes(app: Backend) {
  const routes = describedRoutes();
  const tags = ["Files"];
  const middleware = needs(app, "manage");

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/history-export", tags, operationId: "exportHistory" },
      summary:
        "Reviews and questions with their replies, chats or claims, as a workbook. A long history comes in parts",
      middleware: [needs(app, "decide")],
      request: { query: exportQuery },
      responses: { 200: fileOf("xlsx"), ...problems(404, 422) },
    }),
    async (context) => {
      const [{ actor }, t] = [context.var, textsFor(context)];
      await limitRate(app, `exports:${actor.personId}`, EXPORT_RATE);
      const { period, kind, shop = null, after } = context.req.valid("query");
      const [before = 0, lastShopId = null, lastReplyId = null] = after?.split("-").map(Number) ?? [];
      const { timeZone } = await currentMember(app, actor);
      const part = await readExportPart(app, actor, shop, period, { lastShopId, lastReplyId }, kind);
      const bytes = await writeTable(() => exportTable(t, part, timeZone));
      if (part.count === 0)
        throw problem(422, "no_rows", kind === "replies" ? t.history.none : t.caseReports.export.none[kind]);
      const number = part.more || before > 0 ? before + 1 : undefined;
      const next = { "x-next": [number, part.end.lastShopId, part.end.lastReplyId].join("-") };
      return sendFile(
        exportName(t, kind, exportDays(part.request, timeZone), number),
        "xlsx",
        bytes,
        part.more ? next : undefined,
      );
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/retention", tags, operationId: "getRetention", middleware },
      summary: "For how many days buyers' texts are kept",
      responses: { 200: json(retentionSchema, "The period"), ...problems() },
    }),
    async (context) =>
      context.json({ days: await currentRetention(app, context.var.actor), choices: RETENTION_CHOICES }, 200),
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/retention/preview", tags, operationId: "previewRetention", middleware },
      summary: "What another period would delete. Nothing is changed",
      request: { body: jsonBody(z.object({ days })) },
      responses: { 200: json(effectSchema, "The effect"), ...problems() },
    }),
    async (context) => context.json(await retentionEffect(app, context.var.actor, context.req.valid("json").days), 200),
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/retention", tags, operationId: "setRetention", middleware },
      summary: "Change the period. Older texts are deleted for good",
      request: { body: jsonBody(z.object({ days, seen: z.string().max(64).describe("From the preview") })) },
      responses: { 204: { description: "It is changed" }, ...problems(409) },
    }),
    async (context) => {
      const chosen = context.req.valid("json");
      if (await setRetention(app, context.var.actor, chosen.days, chosen.seen)) throw outdated(context);
      return context.body(null, 204);
    },
  );
  return routes;
}
