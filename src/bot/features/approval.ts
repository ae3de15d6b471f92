import { Composer } from "grammy";
import type { App } from "../../app/app.ts";
import { remember } from "../../app/facts/remember.ts";
import { type Act, approve, draftToChange, reopen, skip } from "../../app/inbox/decisions.ts";
import { recordCard } from "../../app/inbox/outbox.ts";
import { readTap } from "../cards/buttons.ts";
import type { BotContext } from "../context.ts";
import { sendCard } from "../deliver.ts";
import { refusalText } from "../messages/index.ts";
import { oneLine } from "../screen.ts";
import { answerTap, askToType } from "../taps.ts";

const DECISIONS = {
  publish: approve,
  skip,
  reopen,
  keepForProduct: (app: App, act: Act) => remember(app, act, "product"),
  keepForShop: (app: App, act: Act) => remember(app, act, "shop"),
};

/** A card's buttons. */
export function approvalFeature(app: App): Composer<BotContext> {
  const feature = new Composer<BotContext>();
  feature.on("callback_query:data", async (ctx) => {
    const tap = readTap(ctx.callbackQuery.data);
    if (!tap) return answerTap(ctx, ctx.t.refusals.stale);
    const { action, replyId, revision } = tap;
    const act = { by: ctx.person, replyId, revision };
    if (action === "edit" || action === "rewrite") return askForChange(app, ctx, act, action);
    if (action === "open") return openCard(app, ctx, act);

    const outcome = await DECISIONS[action](app, act);
    await answerTap(ctx, refusalText(ctx.t, outcome), ctx.t.done[action]);
    const message = ctx.callbackQuery.message;
    if (!message || outcome.refused === "no_access") return;
    // The message may be one that we never learned the id of, from a send that seemed to fail.
    await recordCard(app, { chatId: message.chat.id, messageId: message.message_id, replyId, revision }, -1);
    app.wake("deliver", message.chat.id);
  });
  return feature;
}

async function askForChange(app: App, ctx: BotContext, act: Act, purpose: "edit" | "rewrite"): Promise<void> {
  const draft = await draftToChange(app, act);
  await answerTap(ctx, refusalText(ctx.t, draft));
  if (draft.refused) return;
  const { prompts } = ctx.t;
  const warning = draft.correctionOn ? `\n\n${ctx.t.corrections[draft.correctionOn]}` : "";
  const prompt = {
    text: prompts[purpose](oneLine(draft.product, 60) || "—") + warning,
    hint: prompts[`${purpose}Hint`],
    current: purpose === "edit" ? draft.text : null,
  };
  await askToType(app, ctx, prompt, { purpose, replyId: act.replyId, revision: act.revision });
}

async function openCard(app: App, ctx: BotContext, act: Act): Promise<void> {
  const allowed = await draftToChange(app, act);
  await answerTap(ctx, refusalText(ctx.t, allowed));
  if (!allowed.refused && ctx.chat) await sendCard(app, ctx.api, ctx.t, ctx.chat.id, act);
}
