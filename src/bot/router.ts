import { Composer } from "grammy";
import { Forbidden } from "../app/access/actor.ts";
import type { Backend } from "../app/app.ts";
import { may } from "../domain/people.ts";
import { storable } from "../domain/text/storable.ts";
import type { Action } from "./actions.ts";
import type { BotContext } from "./context.ts";
import type { Features } from "./features.ts";
import { keyOf } from "./intake.ts";
import { dropInputRequests, findInputRequest } from "./store/input-requests.ts";
import { beginOnce } from "./store/updates.ts";
import { answerTap, hasAskedForInput, refuse } from "./taps.ts";

/** Why this person may not do this here. Use cases check rights themselves; this only gives the clearer reason. */
function refusal({ member, chat, t }: BotContext, { permission, where = "private" }: Action): string | undefined {
  if (!may(member, permission)) return t.refusals.not_your_role;
  if (where === "anywhere" || (where === "private") === (chat?.type === "private")) return undefined;
  return where === "private" ? t.refusals.private_only : t.refusals.group_only;
}

function refusingForbidden(ctx: BotContext, handling: Promise<unknown>): Promise<unknown> {
  return handling.catch((error) => (error instanceof Forbidden ? refuse(ctx) : Promise.reject(error)));
}

/** Says that a restart interrupted the handler. Sent as a message, since the old tap can no longer be answered. */
async function sayCutOff(ctx: BotContext): Promise<void> {
  const about = ctx.msg && { message_id: ctx.msg.message_id, allow_sending_without_reply: true };
  await ctx.reply(ctx.t.cutOff, { reply_parameters: about });
}

/** Takes a member's command, tap, typed answer or file to its handler, if their role allows it. */
export function router(app: Backend, features: Features): Composer<BotContext> {
  const routes = new Composer<BotContext>();
  routes.use((ctx, next) => refusingForbidden(ctx, next()), features.first);
  // A person who has turned to something else has forgotten the input request, and their next text is no answer to it.
  const closeInputRequests = ({ chat, member, privateChatId }: BotContext) =>
    dropInputRequests(app, chat?.id ?? privateChatId, member.id);
  const beganBefore = async ({ update }: BotContext) => !(await beginOnce(app, keyOf(update)));

  routes.on("callback_query:data", async (ctx) => {
    const [name = "", ...parts] = ctx.callbackQuery.data.split(":");
    const button = features.buttons.get(name);
    const refused = button ? refusal(ctx, button) : ctx.t.refusals.stale_button;
    if (!button || refused) return answerTap(ctx, refused);
    if (button.once && (await beganBefore(ctx))) return sayCutOff(ctx);
    try {
      await button.handle(ctx, parts);
    } finally {
      // After a new input request the earlier ones stay, and take only a message that replies to them.
      if (!button.keepsInputRequests && !hasAskedForInput(ctx)) await closeInputRequests(ctx);
    }
  });

  routes.on("message:text", async (ctx, next) => {
    const [, name, bot, rest = ""] = /^\/([a-z]\w*)(?:@(\w+))?\s*(.*)$/is.exec(ctx.message.text) ?? [];
    if (name === undefined) return next();
    if (bot && bot.toLowerCase() !== ctx.me.username.toLowerCase()) return;
    const command = features.commands.get(name.toLowerCase());
    if (command || ctx.chat.type === "private") await closeInputRequests(ctx);
    // In a group it may be another bot's.
    if (!command) return ctx.chat.type === "private" && ctx.reply(ctx.t.refusals.no_such_command);
    const refused = refusal(ctx, command);
    if (refused) return ctx.reply(refused);
    return command.once && (await beganBefore(ctx)) ? sayCutOff(ctx) : command.handle(ctx, storable(rest).trim());
  });

  routes.on("message:text", async (ctx) => {
    const { chat, member, t } = ctx;
    const inPrivate = chat.type === "private";
    const repliedTo = ctx.message.reply_to_message?.message_id;
    // A group's own talk is no answer to the bot.
    if (!inPrivate && !repliedTo) return;
    const request = await findInputRequest(app, chat.id, member.id, repliedTo);
    const asked = request && features.inputs.get(request.purpose);
    // A request that the person may no longer answer stays open and is refused below. Otherwise their text would be
    // taken for a question to the analyst.
    const isOpen = request && asked && (refusal(ctx, asked) || (await asked.isOpen(ctx, request.subject)));
    const input = isOpen ? asked : undefined;
    // On a replay after a restart, the first run may have closed its input request or opened another, and the text
    // would then be taken for something else.
    const repeatable = request && input && !input.once && request.messageId < ctx.message.message_id;
    if ((await beganBefore(ctx)) && !repeatable) return sayCutOff(ctx);
    const text = storable(ctx.message.text).trim();
    if (!request || !input) {
      // A reply to a card is most likely meant for the buyer, and is no question for the analyst.
      const { text: free } = features;
      const repliesToDraftCard = ctx.message.reply_to_message?.reply_markup?.inline_keyboard
        .flat()
        .some((button) => "callback_data" in button && /^(edit:|case[A-Z]|claim[A-Z])/.test(button.callback_data));
      if (inPrivate && free && !repliesToDraftCard && !refusal(ctx, free)) return free.handle(ctx, text);
      return inPrivate && ctx.reply(t.inputRequests.nothingAsked);
    }

    const refused = refusal(ctx, input);
    const answer = { subject: request.subject, text };
    const outcome = await (refused ? ctx.reply(refused) : refusingForbidden(ctx, input.handle(ctx, answer)));
    if (outcome !== "again") await dropInputRequests(app, chat.id, member.id, request.messageId);
  });

  routes.chatType("private").on("message", async (ctx) => {
    const { files } = features;
    if (!ctx.message.document || !files) return ctx.reply(ctx.t.inputRequests.textOnly);
    await closeInputRequests(ctx);
    const refused = refusal(ctx, files);
    return refused ? ctx.reply(refused) : files.handle(ctx, undefined);
  });
  return routes;
}
