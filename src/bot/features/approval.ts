import { FormattedString } from "@grammyjs/parse-mode";
import { Composer, type Filter } from "grammy";
import type { App } from "../../app/app.ts";
import { type Act, approve, draftToChange, reopen, skip } from "../../app/inbox/decisions.ts";
import { recordCard } from "../../app/inbox/outbox.ts";
import { savePendingEdit } from "../../app/inbox/pending-edits.ts";
import { shorten } from "../../domain/text/shorten.ts";
import { readTap } from "../cards/buttons.ts";
import type { BotContext } from "../context.ts";
import { refusalText } from "../messages/index.ts";

type TapContext = Filter<BotContext, "callback_query:data">;

const DECISIONS = { publish: approve, skip, reopen };

/** A card's buttons. */
export function approvalFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();
  feature.on("callback_query:data", async (ctx) => {
    const tap = readTap(ctx.callbackQuery.data);
    if (!tap) return answer(ctx, ctx.t.refusals.stale);
    const { action, replyId, revision } = tap;
    const act = { by: ctx.person, replyId, revision };
    if (action === "edit" || action === "rewrite") return askToType(app, ctx, act, action);

    const outcome = await DECISIONS[action](app, act);
    await answer(ctx, refusalText(ctx.t, outcome), ctx.t.done[action]);
    const message = ctx.callbackQuery.message;
    if (!message || outcome.refused === "no_access") return;
    // The message may be one that we never learned the id of, from a send that seemed to fail.
    await recordCard(app, { chatId: message.chat.id, messageId: message.message_id, replyId, revision }, -1);
    app.wake("deliver", message.chat.id);
  });
  return feature;
}

async function answer(ctx: TapContext, refusal: string | undefined, done?: string): Promise<void> {
  // A query expires within seconds, and the decision stands whether or not the toast is shown.
  await ctx.answerCallbackQuery({ text: refusal ?? done, show_alert: refusal !== undefined }).catch(() => {});
}

async function askToType(app: App, ctx: TapContext, act: Act, purpose: "edit" | "rewrite"): Promise<void> {
  const draft = await draftToChange(app, act);
  await answer(ctx, refusalText(ctx.t, draft));
  if (draft.refused || !ctx.chat) return;

  const { prompts } = ctx.t;
  let prompt = new FormattedString(prompts[purpose](shorten(draft.product, 60) || "—"));
  if (purpose === "edit" && draft.text) prompt = prompt.plain(`\n\n${prompts.current}\n`).code(draft.text);
  const card = ctx.callbackQuery.message?.message_id;
  const sent = await ctx.reply(prompt.text, {
    entities: prompt.entities,
    link_preview_options: { is_disabled: true },
    reply_parameters: card ? { message_id: card, allow_sending_without_reply: true } : undefined,
    reply_markup: { force_reply: true, input_field_placeholder: prompts[`${purpose}Hint`] },
  });
  const { replyId, revision, by } = act;
  await savePendingEdit(app, {
    chatId: ctx.chat.id,
    messageId: sent.message_id,
    personId: by.id,
    replyId,
    revision,
    purpose,
  });
}
