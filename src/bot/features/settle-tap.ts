import type { ItemAct } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { stayInQueue } from "../../app/inbox/queue.ts";
import type { BotContext } from "../context.ts";
import { recordTap } from "../store/draft-cards.ts";
import { answerTap } from "../taps.ts";

export const chatOf = ({ chat, privateChatId }: BotContext) => chat?.id ?? privateChatId;

/** Answers a tap, and has the tapped message drawn as this item's card ahead of anything else. */
export async function settleTap(app: Backend, ctx: BotContext, act: ItemAct, refusal?: string, done?: string) {
  const messageId = ctx.callbackQuery?.message?.message_id;
  if (messageId) {
    // The message may be one that we never learned the id of, from a send that seemed to fail.
    await recordTap(app, { ...act, chatId: chatOf(ctx), messageId });
    await stayInQueue(app, ctx.actor, act);
    app.wake("deliver", chatOf(ctx));
  }
  await answerTap(ctx, refusal, done);
}
