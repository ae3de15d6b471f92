import { FormattedString } from "@grammyjs/parse-mode";
import { chunk, range } from "es-toolkit";
import { z } from "zod";
import { type Digest, digestFor } from "../../../app/analytics/reports/digest.ts";
import type { Span } from "../../../app/analytics/reports/figures.ts";
import { type Choice, DIGEST, subscriptionOf } from "../../../app/analytics/reports/subscriptions.ts";
import type { Backend } from "../../../app/app.ts";
import { may } from "../../../domain/people.ts";
import { DAY } from "../../../domain/time.ts";
import { dayAndTime } from "../../../wording/dates.ts";
import { digestParagraphs } from "../../../wording/digest.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, type Screen, ticked } from "../../screen.ts";
import { refuse, say, show } from "../../taps.ts";
import { QUEUE } from "../../views/queue-text.ts";
import { STATS } from "./buttons.ts";

const SETTINGS = defineButton({ name: "reports", permission: "see" });
const SWITCH = defineButton({ name: "reportsOn", permission: "see" }, z.enum(["on", "off"]));
const HOUR = defineButton({ name: "reportsHour", permission: "see" }, wholeNumber.pipe(z.int().max(23)));

function digestScreen({ t, member }: Reader, digest: Digest): Screen {
  const { digest: words } = t.reports;
  const paragraphs = digestParagraphs(t, digest, member.timeZone, words.capReached);
  return {
    body: lines([FormattedString.b(words.title), paragraphs.join("\n\n")]),
    buttons: keyboard(
      [(digest.waiting > 0 || digest.casesWait) && may(member, "decide") && QUEUE.labelled(t.queue.open, "all", 0)],
      [STATS.labelled(words.stats, "week", 0, 0), SETTINGS.labelled(words.settings)],
    ),
  };
}

/** The daily digest, and who gets reports when. */
export function digestFeature(app: Backend, features: Features): void {
  async function screenFor(reader: Reader, span: Span): Promise<Screen | undefined> {
    const digest = await digestFor(app, reader.actor, span);
    return digest && digestScreen(reader, digest);
  }

  async function showSettings(ctx: BotContext, choice?: Choice): Promise<void> {
    const { subscription: t } = ctx.t.reports;
    const settings = await subscriptionOf(app, ctx.actor, choice);
    if (!settings) return refuse(ctx);
    const { on, hour: chosen, digestAt } = settings;
    const hours = range(24).map((hour) => HOUR.labelled(hour === chosen ? `✅ ${hour}` : `${hour}:00`, hour));
    // The digest that the button was under stays in the chat.
    await (choice ? show : say)(ctx, {
      body: lines([t.about, on ? t.next(dayAndTime(digestAt, ctx.member.timeZone)) : t.off], "\n\n"),
      buttons: keyboard([SWITCH.labelled(ticked(on, t.toggle), on ? "off" : "on")], ...(on ? chunk(hours, 6) : [])),
    });
  }

  features.notice(DIGEST, screenFor);
  features.command({ name: "digest", permission: "see", describe: (t) => t.reports.commands.digest }, async (ctx) => {
    const to = new Date();
    const screen = await screenFor(ctx, { from: new Date(to.getTime() - DAY * 1000), to });
    await say(ctx, screen ?? { body: ctx.t.status.noShops });
  });
  features.button(SETTINGS, (ctx) => showSettings(ctx));
  features.button(SWITCH, (ctx, turn) => showSettings(ctx, { wanted: turn === "on" }));
  features.button(HOUR, (ctx, hour) => showSettings(ctx, { hour }));
}
