import { Composer } from "grammy";
import type { App } from "../../app/app.ts";
import { edit, requestRewrite } from "../../app/inbox/decisions.ts";
import { dropPendingEdits, openPendingEdits, pendingEditAt } from "../../app/inbox/pending-edits.ts";
import { storable } from "../../domain/text/storable.ts";
import type { BotContext } from "../context.ts";
import { refusalText } from "../messages/index.ts";

/** What a person types after Edit or Rewrite. Nothing here can publish. */
export function typingFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();

  feature.command("cancel", async (ctx) => {
    await dropPendingEdits(app, ctx.chat.id, ctx.person.id);
    await ctx.reply(ctx.t.prompts.cancelled);
  });

  feature.on("message:text", async (ctx) => {
    const { chat, person, t } = ctx;
    // A mistyped command is not a reply to a buyer.
    if (/^\/[a-z]/i.test(ctx.message.text)) return ctx.reply(t.welcome);

    const repliedTo = ctx.message.reply_to_message?.message_id;
    const pending = repliedTo
      ? await pendingEditAt(app, chat.id, person.id, repliedTo)
      : (await openPendingEdits(app, chat.id, person.id))[0];
    if (!pending) return ctx.reply(t.prompts.nothingAsked);

    const act = { by: person, replyId: pending.replyId, revision: pending.revision };
    const text = storable(ctx.message.text).trim();
    const outcome = await (pending.purpose === "edit" ? edit : requestRewrite)(app, act, text);
    const mayRetry = outcome.refused === "length" || outcome.refused === "marker";
    if (!mayRetry) await dropPendingEdits(app, chat.id, person.id, pending.messageId);
    const refusal = refusalText(t, outcome);
    return refusal ? ctx.reply(refusal) : app.wake("deliver", chat.id);
  });

  feature.on("message", (ctx) => ctx.reply(ctx.t.prompts.textOnly));
  return feature;
}
