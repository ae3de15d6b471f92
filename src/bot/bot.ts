import { Bot } from "grammy";
import type { Backend } from "../app/app.ts";
import { authenticate } from "./authenticate.ts";
import { ChatOrder } from "./chat-order.ts";
import { clientOptions, supervise, type TelegramSettings } from "./connection.ts";
import type { BotContext } from "./context.ts";
import { deliveryWork } from "./deliver.ts";
import { analystFeature } from "./features/analyst.ts";
import { approvalFeature } from "./features/approval.ts";
import { basicsFeature } from "./features/basics.ts";
import { bulkFeature } from "./features/bulk.ts";
import { casesFeature } from "./features/cases.ts";
import { claimsFeature } from "./features/claims.ts";
import { factsFeature } from "./features/facts.ts";
import { filesFeature } from "./features/files.ts";
import { gapsFeature } from "./features/gaps.ts";
import { groupsFeature } from "./features/groups.ts";
import { knowledgeFeature } from "./features/knowledge.ts";
import { learningFeature } from "./features/learning.ts";
import { loginFeature } from "./features/login.ts";
import { modelsFeature } from "./features/models.ts";
import { notificationsFeature } from "./features/notifications.ts";
import { pauseFeature } from "./features/pause.ts";
import { peopleFeature } from "./features/people.ts";
import { queueFeature } from "./features/queue.ts";
import { recentFeature } from "./features/recent.ts";
import { reportsFeature } from "./features/reports.ts";
import { searchFeature } from "./features/search.ts";
import { shopsFeature } from "./features/shops.ts";
import { studiesFeature } from "./features/studies.ts";
import { voiceFeature } from "./features/voice.ts";
import { workspacesFeature } from "./features/workspaces.ts";
import { Features } from "./features.ts";
import { Intake, recordHandled } from "./intake.ts";
import { guardBuyersWords } from "./links-only.ts";
import { setMenus } from "./menu.ts";
import { Pace } from "./pacing.ts";
import { pollTelegram } from "./poller.ts";
import { router } from "./router.ts";
import { holdChat } from "./store/chats.ts";
import { followMigration } from "./store/groups.ts";
import { refuse } from "./taps.ts";
import { createWebhook } from "./webhook.ts";

/** In the order of the menu. */
const FEATURES = [
  queueFeature,
  bulkFeature,
  approvalFeature,
  casesFeature,
  claimsFeature,
  pauseFeature,
  reportsFeature,
  analystFeature,
  studiesFeature,
  recentFeature,
  searchFeature,
  loginFeature,
  knowledgeFeature,
  factsFeature,
  learningFeature,
  gapsFeature,
  shopsFeature,
  voiceFeature,
  filesFeature,
  peopleFeature,
  groupsFeature,
  notificationsFeature,
  modelsFeature,
  workspacesFeature,
  basicsFeature,
];

export function createBot(app: Backend, settings: TelegramSettings) {
  const bot = new Bot<BotContext>(settings.token, { client: clientOptions(settings) });
  const pace = new Pace(settings.speed);
  bot.api.config.use(supervise(app), pace.transformer);
  const features = new Features(bot.api, settings);
  for (const add of FEATURES) add(app, features);
  guardBuyersWords(app, features);

  const chatOrder = new ChatOrder<BotContext>(
    async (ctx, err) => {
      app.log.error({ updateId: ctx.update.update_id, err }, "a Telegram update failed");
      if (ctx.t) await refuse(ctx, ctx.t.failure).catch(() => {});
    },
    (ctx) => recordHandled(app, ctx.update),
  );
  bot.use(chatOrder.middleware);
  // Before authentication: whoever upgraded the group to a supergroup may not be a member.
  bot.on("message:migrate_to_chat_id", (ctx) => followMigration(app, ctx.chat.id, ctx.message.migrate_to_chat_id));
  bot.use(authenticate(app));
  bot.on("my_chat_member", async (ctx) => {
    if (ctx.myChatMember.new_chat_member.status === "member") await holdChat(app, ctx.chat.id, 0);
  });
  bot.use(async (ctx, next) => {
    const chatId = ctx.chat?.id ?? ctx.privateChatId;
    pace.tapped(chatId);
    await next();
    // Again after handling, so that messages caused by this update go ahead of a waiting status edit.
    pace.tapped(chatId);
  });
  bot.use(router(app, features));

  const delivery = deliveryWork(app, features, pace);
  const intake = new Intake(app, bot, () => setMenus(app, features));
  const webhook = settings.webhook && createWebhook(app, bot.api, intake, settings.webhook);
  return {
    features,
    webhook,
    heartbeat: intake.heartbeat,
    delivery,
    work: [delivery, ...features.work],
    async listen() {
      await (webhook ? webhook.listen() : pollTelegram(app, bot.api, intake));
      await chatOrder.finished();
    },
  };
}
