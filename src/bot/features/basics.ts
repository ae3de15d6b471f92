import { Composer, InlineKeyboard } from "grammy";
import type { App } from "../../app/app.ts";
import { holdChat, setLanguage } from "../../app/inbox/chats.ts";
import { listShops, type ShopSummary } from "../../app/shops/manage-shops.ts";
import { secondsSince } from "../../app/timing.ts";
import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import { BEING_DRAFTED, IN_FLIGHT, isOneOf, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { LANGUAGES } from "../../domain/shops.ts";
import { shorten } from "../../domain/text/shorten.ts";
import type { BotContext } from "../context.ts";
import { MESSAGES, type Messages } from "../messages/index.ts";

function shopStatus(t: Messages, shop: ShopSummary): string {
  const total = (states: readonly State[]) =>
    shop.replies.reduce((sum, { state, count }) => sum + (isOneOf(state, states) ? count : 0), 0);
  return [
    `${shop.name} · ${MARKETPLACE_TITLES[shop.marketplace]} · ${t.status.modes[shop.mode]}`,
    t.status.counts(total(WITH_PERSON), total([...BEING_DRAFTED, "approved", ...IN_FLIGHT]), total(["published"])),
    shop.polledAt ? t.status.polled(Math.max(Math.floor(secondsSince(shop.polledAt) / 60), 0)) : t.status.neverPolled,
    ...shop.alerts.map((topic) => `⚠️ ${t.alerts[topic]}`),
  ].join("\n");
}

/** The welcome, the shops' status and the language. */
export function basicsFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();

  feature.command(["start", "help"], async (ctx) => {
    await ctx.reply(ctx.t.welcome);
    await holdChat(app, ctx.chat.id, 0);
  });

  feature.command("status", async (ctx) => {
    const shops = (await listShops(app)).map((shop) => shopStatus(ctx.t, shop));
    await ctx.reply(shorten(shops.join("\n\n"), 4096) || ctx.t.status.noShops);
  });

  feature.command("language", (ctx) =>
    ctx.reply(ctx.t.chooseLanguage, {
      reply_markup: new InlineKeyboard().text("Русский", "language:ru").text("English", "language:en"),
    }),
  );
  for (const language of LANGUAGES) {
    feature.callbackQuery(`language:${language}`, async (ctx) => {
      await setLanguage(app, ctx.person.id, language);
      await ctx.answerCallbackQuery();
      await ctx.editMessageText(MESSAGES[language].languageSet);
    });
  }
  return feature;
}
