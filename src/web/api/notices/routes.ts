import { createRoute, z } from "@hono/zod-openapi";
import { setLinksOnly } from "../../../app/access/links-only.ts";
import { setTimeZone } from "../../../app/access/manage-workspaces.ts";
import { currentMember } from "../../../app/access/members.ts";
import { subscriptionOf } from "../../../app/analytics/reports/subscriptions.ts";
import type { Backend } from "../../../app/app.ts";
import { currentAlarms } from "../../../app/operations/monitoring/alarm-views.ts";
import { alarmText } from "../../../wording/alarms.ts";
import { describedRoutes, json, jsonBody, problems, textsFor } from "../context.ts";
import { needs } from "../roles.ts";
import { mailRoutes } from "./mail.ts";
import { hourSchema, refusal, SETTINGS_ANSWER, settingsOf, tags } from "./settings.ts";

const alarmSchema = z
  .object({
    lasts: z.boolean().describe("A shop's trouble that is still open, and not a one-off alarm"),
    at: z.iso.datetime(),
    title: z.string(),
    text: z.string(),
    path: z.string().nullable().describe("The page on which to deal with it"),
  })
  .openapi("Alarm");
export type ListedAlarm = z.infer<typeof alarmSchema>;

export function noticesRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/notices/alarms", tags, operationId: "listAlarms" },
      summary: "The open troubles of the person's shops, and the past week's other alarms",
      responses: { 200: json(z.object({ items: z.array(alarmSchema) }), "The alarms"), ...problems() },
    }),
    async (context) => {
      const { actor } = context.var;
      const [alarms, { timeZone }] = await Promise.all([currentAlarms(app, actor), currentMember(app, actor)]);
      const items = alarms.map((alarm) => {
        const { title, lines, path = null } = alarmText(textsFor(context), alarm, timeZone);
        return { lasts: alarm.kind === "alert", at: alarm.at.toISOString(), title, text: lines.join("\n"), path };
      });
      return context.json({ items }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/notices/settings", tags, operationId: "getNoticeSettings" },
      summary: "What the person is told, where and when",
      responses: { ...SETTINGS_ANSWER, ...problems() },
    }),
    async (context) => context.json(await settingsOf(app, context.var.actor), 200),
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/notices/digest", tags, operationId: "chooseDigest" },
      summary: "Turn the daily digest on or off, or move it, in Telegram and by mail alike",
      request: { body: jsonBody(z.strictObject({ wanted: z.boolean(), hour: hourSchema }).partial()) },
      responses: { ...SETTINGS_ANSWER, ...problems(413, 415) },
    }),
    async (context) => {
      await subscriptionOf(app, context.var.actor, context.req.valid("json"));
      return context.json(await settingsOf(app, context.var.actor), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/notices/time-zone", tags, operationId: "setWorkspaceTimeZone" },
      summary: "Set the workspace's time zone, which digests and quiet hours go by",
      middleware: needs(app, "manage"),
      request: { body: jsonBody(z.strictObject({ time_zone: z.string().max(64).openapi({ example: "Asia/Omsk" }) })) },
      responses: { ...SETTINGS_ANSWER, ...problems(413, 415, 422) },
    }),
    async (context) => {
      await setTimeZone(app, context.var.actor, context.req.valid("json").time_zone);
      return context.json(await settingsOf(app, context.var.actor), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/notices/links-only", tags, operationId: "setLinksOnly" },
      summary: "Keep buyers' words out of Telegram for the whole workspace, or allow them again",
      middleware: needs(app, "manage"),
      request: { body: jsonBody(z.strictObject({ links_only: z.boolean() })) },
      responses: { ...SETTINGS_ANSWER, ...problems(413, 415, 422) },
    }),
    async (context) => {
      const isSet = await setLinksOnly(app, context.var.actor, context.req.valid("json").links_only);
      if (!isSet) throw refusal(context, "no_pages");
      return context.json(await settingsOf(app, context.var.actor), 200);
    },
  );

  return routes.route("/", mailRoutes(app));
}
