import { z } from "zod";
import type { Actor } from "../../app/access/actor.ts";
import type { Act, Outcome } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { stopEditing } from "../../app/inbox/editing.ts";
import { stayInQueue } from "../../app/inbox/queue.ts";
import { remember } from "../../app/knowledge/facts/remember.ts";
import { auditTrail } from "../../app/replies/audit.ts";
import { approve, beginEdit, edit, reopen, requestRewrite, skip, snooze, undo } from "../../app/replies/decisions.ts";
import { openDraft } from "../../app/replies/draft-view.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { refusalText } from "../../wording/messages.ts";
import { defineInput } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { requestNextDraftCard } from "../store/draft-cards.ts";
import { answerTap, ask, goPrivate, refuse, refuseTyped } from "../taps.ts";
import { auditScreen } from "../views/audit-text.ts";
import { DRAFT_BUTTONS, OPEN, SNOOZE, snoozeButtons } from "../views/draft-card-buttons.ts";
import { sendDraftCard, sendPhotos, sendScreen } from "../views/send-draft-card.ts";
import { chatOf, settleTap } from "./settle-tap.ts";

const DECISIONS = [
  ["publish", approve],
  ["undo", undo],
  ["skip", skip],
  ["leave", skip],
  ["reopen", reopen],
  ["keepForProduct", (app: Backend, by: Actor, act: Act) => remember(app, by, act, "product")],
  ["keepForShop", (app: Backend, by: Actor, act: Act) => remember(app, by, act, "shop")],
] as const;

const CHANGES = [
  ["edit", edit],
  ["rewrite", requestRewrite],
] as const;

const draftSchema = z.object({ replyId: z.int(), revision: z.int() });

/** A card's buttons, and what is typed after them. Typed text never publishes. */
export function approvalFeature(app: Backend, features: Features): void {
  const settle = (ctx: BotContext, act: Act, outcome: Outcome, done?: string) =>
    settleTap(app, ctx, act, refusalText(ctx.t, outcome), done);

  for (const [name, decide] of DECISIONS) {
    features.button(DRAFT_BUTTONS[name], async (ctx, replyId, revision) => {
      const act = { replyId, revision };
      const outcome = await decide(app, ctx.actor, act);
      if (name === "reopen" && !outcome.refused)
        await requestNextDraftCard(app, { replyId, revision, chatId: chatOf(ctx) });
      await settle(ctx, act, outcome, ctx.t.done[name]);
    });
  }

  features.button(DRAFT_BUTTONS.later, async (ctx, replyId, revision) => {
    await openDraft(app, ctx.actor, { replyId, revision });
    await answerTap(ctx);
    await ctx.editMessageReplyMarkup({ reply_markup: snoozeButtons(ctx.t, replyId, revision) }).catch(() => {});
  });
  features.button(DRAFT_BUTTONS.back, async (ctx, replyId, revision) => {
    await openDraft(app, ctx.actor, { replyId, revision });
    await settle(ctx, { replyId, revision }, {});
  });
  features.button(SNOOZE, async (ctx, replyId, revision, until) => {
    const act = { replyId, revision };
    await settle(ctx, act, await snooze(app, ctx.actor, act, until), ctx.t.done.snooze);
  });

  for (const [name, change] of CHANGES) {
    const question = defineInput({ name, permission: "decide", where: "anywhere" }, draftSchema);
    features.button(DRAFT_BUTTONS[name], async (ctx, replyId, revision) => {
      const { inputRequests, corrections } = ctx.t;
      const shown = await beginEdit(app, ctx.actor, { replyId, revision });
      if (shown.refused) return refuse(ctx, refusalText(ctx.t, shown));
      await stayInQueue(app, ctx.actor, { replyId });
      const warning = shown.correctionOn ? `\n\n${corrections[shown.correctionOn]}` : "";
      const draft = { replyId, revision };
      await ask(app, ctx, question, draft, {
        text: inputRequests[name](oneLine(shown.product, 60) || "—") + warning,
        hint: inputRequests[`${name}Hint`],
        current: name === "edit" ? shown.text : null,
        draft,
      }).catch(async (error) => {
        // The input request failed, so no answer will come to release the editing hold.
        await stopEditing(app, ctx.actor, [replyId]);
        throw error;
      });
    });
    features.input(question, async (ctx, text, { replyId, revision }) => {
      const act = { replyId, revision };
      const outcome = await change(app, ctx.actor, act, text);
      if (outcome.refused) return refuseTyped(ctx, outcome);
      await stayInQueue(app, ctx.actor, act);
      return requestNextDraftCard(app, { replyId, revision, chatId: chatOf(ctx) });
    });
  }

  features.button(OPEN, async (ctx, replyId, revision) => {
    const view = await openDraft(app, ctx.actor, { replyId, revision });
    await answerTap(ctx);
    await sendDraftCard(app, ctx.api, ctx.t, { chatId: ctx.privateChatId, topicId: 0 }, view);
  });

  features.button(DRAFT_BUTTONS.photos, async (ctx, replyId, revision) => {
    const view = await openDraft(app, ctx.actor, { replyId, revision });
    await sendPhotos(ctx.api, ctx.t, (await goPrivate(ctx)).chatId, view);
  });

  features.button(DRAFT_BUTTONS.history, async (ctx, replyId) => {
    const trail = await auditTrail(app, ctx.actor, replyId);

    await sendScreen(ctx.api, await goPrivate(ctx), auditScreen(ctx.t, trail, ctx.member.timeZone));
  });
}
