import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { InputFile } from "grammy";
import { statsFor } from "../../../app/analytics/reports/stats.ts";
import type { Backend } from "../../../app/app.ts";
import { chartPng } from "../../../documents/chart.ts";
import { PERIODS, type Period } from "../../../domain/reports/terms.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { caseParagraphs } from "../../../wording/case-reports.ts";
import { figureLines } from "../../../wording/figure-lines.ts";
import { decimal, roubles, whole } from "../../../wording/numbers.ts";
import { statsChart } from "../../../wording/stats.ts";
import { defineButton } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { answerTap, refuse, say } from "../../taps.ts";
import { chosen, STATS, shopChoices } from "./buttons.ts";

const DEFINITIONS = defineButton({ name: "statsHelp", permission: "see" });

/** The figures of a period under their chart. */
export function statsFeature(app: Backend, features: Features): void {
  async function showStats(ctx: BotContext, period: Period, shopId: number, page: number): Promise<void> {
    const { t } = ctx;
    const stats = await statsFor(app, ctx.actor, period, shopId || undefined);

    if (stats.shops.length === 0) return refuse(ctx, t.status.noShops);
    await answerTap(ctx);

    const body = lines([
      FormattedString.b(`📊 ${oneLine(stats.only?.name ?? t.reports.allShops, 60)} · ${stats.days}`),
      ...figureLines(t, stats.total),
      stats.rating && t.shopHistory.rating(decimal(t, stats.rating.stars, 2), whole(t, stats.rating.rated)),
      stats.cost !== undefined && `${t.reports.figures.cost}: ${roubles(t, stats.cost)}`,
      ...caseParagraphs(t, stats.cases).map((paragraph) => `\n${paragraph.join("\n")}`),
    ]);
    const periods = PERIODS.map((other) =>
      STATS.labelled(chosen(other === period, t.reports.stats.periods[other]), other, shopId, page),
    );
    const buttons = keyboard(
      ...chunk(periods, 2),
      ...shopChoices(t, stats, page, (...choice) => STATS.data(period, ...choice)),
      [DEFINITIONS.labelled(t.reports.stats.explain)],
    );
    // The figures matter more than their picture.
    const png =
      stats.total.answerable + stats.total.imported > 0 &&
      (await chartPng(statsChart(t, stats)).catch((err) => app.log.error({ err }, "a chart could not be drawn")));
    if (png) {
      const caption = { caption: body.text, caption_entities: body.entities };
      await ctx.replyWithPhoto(new InputFile(png, "stats.png"), { ...caption, reply_markup: buttons });
    } else await say(ctx, { body, buttons });

    // A message cannot lose its picture by an edit, so each view replaces the last. A digest that led here stays.
    const tapped = ctx.callbackQuery?.message?.reply_markup?.inline_keyboard.flat() ?? [];
    if (tapped.some((button) => "callback_data" in button && button.callback_data === DEFINITIONS.data())) {
      await ctx.deleteMessage().catch(() => {});
    }
  }

  features.command({ name: "stats", permission: "see", describe: (t) => t.reports.commands.stats }, (ctx) =>
    showStats(ctx, "week", 0, 0),
  );
  features.button(STATS, showStats);
  features.button(DEFINITIONS, (ctx) => {
    const { reports, caseReports } = ctx.t;
    return say(ctx, { body: `${reports.stats.definitions(ctx.member.timeZone)}\n\n${caseReports.definitions}` });
  });
}
