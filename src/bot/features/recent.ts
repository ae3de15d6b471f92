import { FormattedString } from "@grammyjs/parse-mode";
import { Composer, InlineKeyboard } from "grammy";
import type { App } from "../../app/app.ts";
import { RECENT_PER_PAGE, recentReplies } from "../../app/inbox/recent.ts";
import { hideContacts } from "../../domain/buyers/privacy.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { tapData } from "../cards/buttons.ts";
import type { BotContext } from "../context.ts";
import { asMessage, lines, oneLine, pageButtons, type Screen } from "../screen.ts";
import { answerTap, redraw } from "../taps.ts";

async function recentScreen(app: App, { t, person }: BotContext, page: number): Promise<Screen> {
  const { replies, more } = await recentReplies(app, person.id, page);
  const number = (index: number) => `${page * RECENT_PER_PAGE + index + 1}`;
  const entries = replies.map((reply, index) =>
    lines([
      FormattedString.b(`${number(index)}. ${reply.shop} · ${reply.rating ? `${reply.rating}★` : t.card[reply.kind]}`),
      FormattedString.i(oneLine(hideContacts(buyerWords(reply)), 100) || t.card.noText),
      oneLine(reply.postedText ?? "", 200),
    ]),
  );
  const items = replies.map(({ id, revision }, index) =>
    InlineKeyboard.text(number(index), tapData("open", id, revision)),
  );
  return {
    body: lines([entries.length > 0 ? t.recent.title : t.recent.none, ...entries], "\n\n"),
    buttons: pageButtons(items, page, more, (other) => `recent:${other}`),
  };
}

/** What went out lately, with a way to open each reply's card and correct it. */
export function recentFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();
  feature.command("recent", async (ctx) => {
    await ctx.reply(...asMessage(await recentScreen(app, ctx, 0)));
  });
  feature.callbackQuery(/^recent:(\d{1,6})$/, async (ctx) => {
    await answerTap(ctx);
    await redraw(ctx, await recentScreen(app, ctx, Number(ctx.match[1])));
  });
  return feature;
}
