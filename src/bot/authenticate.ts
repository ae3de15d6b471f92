import type { MiddlewareFn } from "grammy";
import { rename } from "../app/access/members.ts";
import { acceptInvitation, identify } from "../app/access/sign-in.ts";
import type { Backend } from "../app/app.ts";
import { storable } from "../domain/text/storable.ts";
import { MESSAGES } from "../wording/messages.ts";
import type { BotContext } from "./context.ts";
import { deleteSecret, tokenInMessage } from "./secrets.ts";
import { changeChat, chatSettings } from "./store/chats.ts";
import { answerTap } from "./taps.ts";

/** A stranger is answered this rarely, so that no stream of them can use up the bot's messages. */
const STRANGER = { answers: 3, seconds: 60 };

/** Lets members through, and those who bring an invitation. Anybody else learns their own id and nothing more. */
export function authenticate(app: Backend): MiddlewareFn<BotContext> {
  return async (ctx, next) => {
    if (!ctx.from) return;
    const telegramId = ctx.from.id;
    const name = storable(ctx.from.first_name);
    const language = ctx.from.language_code === "en" ? "en" : "ru";
    const started = ctx.chat?.type === "private" && ctx.hasCommand("start");
    const code = started ? ctx.message?.text?.split(/\s+/)[1] : undefined;

    let member = await identify(app, { telegramId });
    const joined = !member && code !== undefined && (await acceptInvitation(app, { telegramId }, name, code));
    if (joined) {
      await changeChat(app, telegramId, { language });
      member = await identify(app, { telegramId });
    }
    if (!member) {
      const t = MESSAGES[language];
      const anonymous = ctx.message?.sender_chat !== undefined && ctx.hasCommand("here");
      // A colleague who is no member, or an owner who writes as the group, can leak a token too.
      const leaked = tokenInMessage(ctx) && ((await deleteSecret(ctx)) ? t.tokens.deleted : t.tokens.notDeleted);
      if (!started && !anonymous && !leaked) return answerTap(ctx, t.refusals.no_access);
      const { count } = await app.counters.add(`stranger:${telegramId}`, STRANGER.seconds);
      if (count > STRANGER.answers) return;
      if (leaked)
        return ctx.reply(`${leaked}\n${ctx.hasChatType("private") ? t.stranger(telegramId) : t.tokens.inGroup}`);
      return ctx.reply(anonymous ? t.groups.anonymous : code ? t.people.deadLink : t.stranger(telegramId));
    }

    ctx.actor = { personId: member.id };
    if (member.name !== name) await rename(app, ctx.actor, name);
    ctx.member = { ...member, name };
    ctx.privateChatId = telegramId;
    ctx.t = MESSAGES[(await chatSettings(app, telegramId)).language];
    // The link stays good for the person that it was meant for.
    if (code && !joined && !tokenInMessage(ctx)) return ctx.reply(ctx.t.people.alreadyIn);
    return next();
  };
}
