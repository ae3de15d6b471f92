import { Bot } from "grammy";
import type { App } from "../app/app.ts";
import { isAdmin } from "../app/inbox/access.ts";
import { holdChat, languageOf } from "../app/inbox/chats.ts";
import { followMigration } from "../app/inbox/groups.ts";
import { storable } from "../domain/text/storable.ts";
import { clientOptions, supervise, type TelegramSettings } from "./connection.ts";
import type { BotContext } from "./context.ts";
import { approvalFeature } from "./features/approval.ts";
import { basicsFeature } from "./features/basics.ts";
import { factsFeature } from "./features/facts.ts";
import { groupsFeature } from "./features/groups.ts";
import { recentFeature } from "./features/recent.ts";
import { typingFeature } from "./features/typing.ts";
import { MESSAGES } from "./messages/index.ts";
import { answerFirst } from "./pacing.ts";

export function createBot(app: App, settings: TelegramSettings): Bot<BotContext> {
  const bot = new Bot<BotContext>(settings.token, { client: clientOptions(settings) });
  bot.api.config.use(supervise(app));

  // Whoever upgraded the group need not be one of ours.
  bot.on("message:migrate_to_chat_id", (ctx) => followMigration(app, ctx.chat.id, ctx.message.migrate_to_chat_id));
  bot.use(async (ctx, next) => {
    if (!ctx.from) return;
    ctx.person = { id: ctx.from.id, name: storable(ctx.from.first_name) };
    if (!isAdmin(app, ctx.from.id)) return turnAway(ctx);
    if (ctx.chat) ctx.api.config.use(answerFirst(app, ctx.chat.id));
    ctx.t = MESSAGES[await languageOf(app, ctx.from.id)];
    await next();
  });
  bot.on("my_chat_member", async (ctx) => {
    if (ctx.myChatMember.new_chat_member.status === "member") await holdChat(app, ctx.chat.id, 0);
  });
  // These tell of every shop, which a group's members may not be meant to see.
  bot.chatType("private").use(basicsFeature(app), factsFeature(app), recentFeature(app));
  bot.use(groupsFeature(app), approvalFeature(app), typingFeature(app));

  bot.catch(async ({ error, ctx }) => {
    app.log.error({ updateId: ctx.update.update_id, err: error }, "a Telegram update failed");
    if (ctx.chat && isAdmin(app, ctx.chat.id)) await ctx.reply((ctx.t ?? MESSAGES.ru).failure).catch(() => {});
  });
  return bot;
}

/** A stranger learns their own id, which an admin needs in order to let them in, and nothing else. */
async function turnAway(ctx: BotContext): Promise<void> {
  const t = MESSAGES[ctx.from?.language_code === "en" ? "en" : "ru"];
  if (ctx.callbackQuery) await ctx.answerCallbackQuery({ text: t.refusals.no_access, show_alert: true });
  else if (ctx.chat?.type === "private" && ctx.hasCommand("start")) await ctx.reply(t.stranger(ctx.person.id));
}
