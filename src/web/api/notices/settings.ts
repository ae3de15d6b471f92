import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { type Actor, Forbidden } from "../../../app/access/actor.ts";
import { isLinksOnly } from "../../../app/access/links-only.ts";
import { currentMember } from "../../../app/access/members.ts";
import { subscriptionOf } from "../../../app/analytics/reports/subscriptions.ts";
import type { Backend } from "../../../app/app.ts";
import { mailStanding } from "../../../app/mail/mailbox.ts";
import { TELEGRAM_REACHES } from "../../../app/mail/telegram-reach.ts";
import { LANGUAGES } from "../../../domain/shops.ts";
import type { Messages } from "../../../wording/messages.ts";
import { json, problem, textsFor } from "../context.ts";

export const tags = ["Notices"];

export const hourSchema = z.int().min(0).max(23);

export const MAIL_CHOICES = {
  urgent: z.boolean().describe("Urgent items are mailed even while Telegram works"),
  alarms: z.boolean().describe("The same for alarms"),
  digest: z.boolean().describe("The same for the digest"),
  language: z.enum(LANGUAGES),
  quiet: z
    .object({ from: hourSchema, until: hourSchema })
    .refine(({ from, until }) => from !== until, "must be two different hours")
    .nullable()
    .describe("Hours in which only what is urgent is mailed"),
};

const settingsSchema = z
  .object({
    telegram: z.enum(TELEGRAM_REACHES).describe("Unless it is `reachable`, everything is mailed"),
    smtp: z.boolean().describe("Whether the server can send mail"),
    mail: z
      .object({ address: z.string(), ...MAIL_CHOICES, failing_since: z.iso.datetime().nullable() })
      .nullable()
      .describe("Null until an address is confirmed"),
    unconfirmed_address: z.string().nullable().describe("It has been sent a code that still works"),
    digest: z.object({ wanted: z.boolean(), hour: hourSchema }),
    time_zone: z.string(),
    links_only: z.boolean().describe("Buyers' words are kept out of Telegram"),
  })
  .openapi("NoticeSettings");
export type NoticeSettings = z.infer<typeof settingsSchema>;

export const SETTINGS_ANSWER = { 200: json(settingsSchema, "The settings as they now stand") };

export async function settingsOf(app: Backend, actor: Actor): Promise<NoticeSettings> {
  const [standing, subscription, linksOnly, { timeZone }] = await Promise.all([
    mailStanding(app, actor),
    subscriptionOf(app, actor),
    isLinksOnly(app, actor),
    currentMember(app, actor),
  ]);
  if (!standing || !subscription) throw new Forbidden();
  const { mailbox: box } = standing;
  return {
    telegram: standing.telegram,
    smtp: standing.hasSmtp,
    mail: box && {
      address: box.address,
      urgent: box.urgent,
      alarms: box.alarms,
      digest: box.digest,
      language: box.language,
      quiet: box.quietFrom === null || box.quietUntil === null ? null : { from: box.quietFrom, until: box.quietUntil },
      failing_since: box.failingSince?.toISOString() ?? null,
    },
    unconfirmed_address: standing.unconfirmed,
    digest: { wanted: subscription.on, hour: subscription.hour },
    time_zone: timeZone,
    links_only: linksOnly,
  };
}

export function refusal(context: Context, why: keyof Messages["notices"]["refusals"]) {
  return problem(why === "too_often" ? 429 : 422, why, textsFor(context).notices.refusals[why]);
}
