import { Composer } from "grammy";
import type { App } from "../../app/app.ts";
import { factView, proposeCorrection } from "../../app/facts/manage-facts.ts";
import { edit, type Outcome, type Person, requestRewrite } from "../../app/inbox/decisions.ts";
import { dropPendingEdits, findPendingEdit, type PendingEdit } from "../../app/inbox/pending-edits.ts";
import { storable } from "../../domain/text/storable.ts";
import { factCard } from "../cards/fact-text.ts";
import type { BotContext } from "../context.ts";
import { refusalText } from "../messages/index.ts";
import { asMessage } from "../screen.ts";

function apply(
  app: App,
  by: Person,
  { purpose, replyId, factId, revision }: PendingEdit,
  text: string,
): Promise<Outcome> {
  if (replyId !== null) return (purpose === "edit" ? edit : requestRewrite)(app, { by, replyId, revision }, text);
  return proposeCorrection(app, { by, factId: factId ?? 0, version: revision }, text);
}

/** What a person types after a prompt. Nothing here can publish, or put a fact to use. */
export function typingFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();

  feature.command("cancel", async (ctx) => {
    await dropPendingEdits(app, ctx.chat.id, ctx.person.id);
    await ctx.reply(ctx.t.prompts.cancelled);
  });

  feature.on("message:text", async (ctx) => {
    const { chat, person, t } = ctx;
    const inPrivate = chat.type === "private";
    const repliedTo = ctx.message.reply_to_message?.message_id;
    // A mistyped command is not a reply to a buyer, and neither is a group's own talk.
    const isCommand = /^\/[a-z]/i.test(ctx.message.text);
    const pending =
      !isCommand && (inPrivate || repliedTo) && (await findPendingEdit(app, chat.id, person.id, repliedTo));
    if (!pending) return inPrivate && ctx.reply(isCommand ? t.welcome : t.prompts.nothingAsked);

    const outcome = await apply(app, person, pending, storable(ctx.message.text).trim());
    const mayRetry = ["length", "marker", "unchanged"].includes(outcome.refused ?? "");
    if (!mayRetry) await dropPendingEdits(app, chat.id, person.id, pending.messageId);
    const refusal = refusalText(t, outcome);
    if (refusal) return ctx.reply(refusal);
    const fact = pending.factId !== null && (await factView(app, person.id, pending.factId));
    return fact ? ctx.reply(...asMessage(factCard(t, fact))) : app.wake("deliver", chat.id);
  });

  feature.chatType("private").on("message", (ctx) => ctx.reply(ctx.t.prompts.textOnly));
  return feature;
}
