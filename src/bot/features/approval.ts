import { z } from "zod";
import { shopFor } from "../../app/access/rights.ts";
import type { Act, Outcome } from "../../app/act.ts";
import type { App } from "../../app/app.ts";
import { stayInQueue } from "../../app/inbox/queue.ts";
import { remember } from "../../app/knowledge/facts/remember.ts";
import { auditTrail } from "../../app/replies/audit.ts";
import { cardView } from "../../app/replies/card-view.ts";
import { approve, beginEdit, edit, reopen, requestRewrite, skip, snooze, undo } from "../../app/replies/decisions.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { refusalText } from "../../wording/messages.ts";
import { defineQuestion } from "../actions.ts";
import { auditScreen } from "../cards/audit-text.ts";
import { CARD, OPEN, SNOOZE, snoozeButtons } from "../cards/buttons.ts";
import { sendCard, sendPhotos, sendScreen } from "../cards/send-card.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { recordTap, requestNextCard } from "../store/outbox.ts";
import { answerTap, ask, goPrivate, refuse, refuseTyped } from "../taps.ts";

const DECISIONS = [
  ["publish", approve],
  ["undo", undo],
  ["skip", skip],
  ["leave", skip],
  ["reopen", reopen],
  ["keepForProduct", (app: App, act: Act) => remember(app, act, "product")],
  ["keepForShop", (app: App, act: Act) => remember(app, act, "shop")],
] as const;

const CHANGES = [
  ["edit", edit],
  ["rewrite", requestRewrite],
] as const;

const draftSchema = z.object({ replyId: z.int(), revision: z.int() });

const chatOf = ({ chat, privateChatId }: BotContext) => chat?.id ?? privateChatId;

function actOf(ctx: BotContext, replyId: number, revision: number): Act {
  const messageId = ctx.callbackQuery?.message?.message_id;
  const card = messageId ? { chatId: chatOf(ctx), messageId } : undefined;
  return { by: ctx.person, replyId, revision, card };
}

/** A card's buttons, and what is typed after them. Typed text never publishes. */
export function approvalFeature(app: App, features: Features): void {
  /** Answers the tap, and has the card drawn again ahead of anything else. */
  async function settle(ctx: BotContext, act: Act, outcome: Outcome, done?: string): Promise<void> {
    const { card, replyId, revision } = act;
    if (card && outcome.refused !== "no_access") {
      // The message may be one that we never learned the id of, from a send that seemed to fail.
      await recordTap(app, { ...card, replyId, revision });
      await stayInQueue(app, act.by.id, act.replyId);
      app.wake("deliver", card.chatId);
    }
    await answerTap(ctx, refusalText(ctx.t, outcome), done);
  }

  async function ownCard({ person }: BotContext, replyId: number, revision: number) {
    const view = await cardView(app, replyId, revision);
    return view && (await shopFor(app.db, person.id, view.shopId, "decide")) ? view : undefined;
  }

  for (const [name, decide] of DECISIONS) {
    features.button(CARD[name], async (ctx, replyId, revision) => {
      const act = actOf(ctx, replyId, revision);
      const outcome = await decide(app, act);
      if (name === "reopen" && !outcome.refused) await requestNextCard(app, { replyId, revision, chatId: chatOf(ctx) });
      await settle(ctx, act, outcome, ctx.t.done[name]);
    });
  }

  features.button(CARD.later, async (ctx, replyId, revision) => {
    if (!(await ownCard(ctx, replyId, revision))) return refuse(ctx);
    await answerTap(ctx);
    await ctx.editMessageReplyMarkup({ reply_markup: snoozeButtons(ctx.t, replyId, revision) }).catch(() => {});
  });
  features.button(CARD.back, async (ctx, replyId, revision) => {
    if (!(await ownCard(ctx, replyId, revision))) return refuse(ctx);
    await settle(ctx, actOf(ctx, replyId, revision), {});
  });
  features.button(SNOOZE, async (ctx, replyId, revision, until) => {
    const act = actOf(ctx, replyId, revision);
    await settle(ctx, act, await snooze(app, act, until, ctx.member.timeZone), ctx.t.done.snooze);
  });

  for (const [name, change] of CHANGES) {
    const question = defineQuestion({ name, permission: "decide", where: "anywhere" }, draftSchema);
    features.button(CARD[name], async (ctx, replyId, revision) => {
      const { prompts, corrections } = ctx.t;
      const shown = await beginEdit(app, actOf(ctx, replyId, revision));
      if (shown.refused) return refuse(ctx, refusalText(ctx.t, shown));
      await stayInQueue(app, ctx.person.id, replyId);
      const warning = shown.correctionOn ? `\n\n${corrections[shown.correctionOn]}` : "";
      const draft = { replyId, revision };
      await ask(app, ctx, question, draft, {
        text: prompts[name](oneLine(shown.product, 60) || "—") + warning,
        hint: prompts[`${name}Hint`],
        current: name === "edit" ? shown.text : null,
        draft,
      });
    });
    features.question(question, async (ctx, text, { replyId, revision }) => {
      const act = actOf(ctx, replyId, revision);
      const outcome = await change(app, act, text);
      if (outcome.refused) return refuseTyped(ctx, outcome);
      await stayInQueue(app, act.by.id, replyId);
      return requestNextCard(app, { replyId, revision, chatId: chatOf(ctx) });
    });
  }

  features.button(OPEN, async (ctx, replyId, revision) => {
    const view = await ownCard(ctx, replyId, revision);
    if (!view) return refuse(ctx);
    await answerTap(ctx);
    await sendCard(app, ctx.api, ctx.t, { chatId: ctx.privateChatId, topicId: 0 }, view);
  });

  features.button(CARD.photos, async (ctx, replyId, revision) => {
    const view = await ownCard(ctx, replyId, revision);
    if (!view) return refuse(ctx);
    await sendPhotos(ctx.api, ctx.t, (await goPrivate(ctx)).chatId, view);
  });

  features.button(CARD.history, async (ctx, replyId) => {
    const trail = await auditTrail(app, ctx.person.id, replyId);
    if (!trail) return refuse(ctx);
    await sendScreen(ctx.api, await goPrivate(ctx), auditScreen(ctx.t, trail, ctx.member.timeZone));
  });
}
