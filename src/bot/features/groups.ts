import { Composer, InlineKeyboard } from "grammy";
import type { App } from "../../app/app.ts";
import { moveCards, shopChats } from "../../app/inbox/groups.ts";
import type { BotContext } from "../context.ts";
import { asMessage, lines, type Screen } from "../screen.ts";
import { answerTap, redraw } from "../taps.ts";

/** Telegram takes about a hundred buttons on a message. */
const MOST_SHOPS = 90;

async function shopChoice(app: App, { t, person }: BotContext, chatId: number): Promise<Screen> {
  const rows = (await shopChats(app, person.id)).slice(0, MOST_SHOPS).map((shop) => {
    const here = shop.chatId === chatId;
    return [InlineKeyboard.text(`${here ? "✅" : "▫️"} ${shop.name}`, `here:${shop.id}:${here ? "off" : "on"}`)];
  });
  return { body: lines([rows.length > 0 ? t.groups.choose : t.status.noShops]), buttons: new InlineKeyboard(rows) };
}

/** Chooses the shops whose cards come to a group. */
export function groupsFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();
  feature.chatType("private").command("here", (ctx) => ctx.reply(ctx.t.groups.howTo));

  const inGroup = feature.chatType(["group", "supergroup"]);
  inGroup.command("here", async (ctx) => {
    await ctx.reply(...asMessage(await shopChoice(app, ctx, ctx.chat.id)));
  });
  inGroup.callbackQuery(/^here:(\d{1,15}):(on|off)$/, async (ctx) => {
    const moved = await moveCards(app, ctx.person.id, Number(ctx.match[1]), ctx.match[2] === "on" ? ctx.chat.id : null);
    await answerTap(ctx, moved ? undefined : ctx.t.refusals.no_access);
    await redraw(ctx, await shopChoice(app, ctx, ctx.chat.id));
  });
  return feature;
}
