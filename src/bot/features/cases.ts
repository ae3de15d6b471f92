import { z } from "zod";
import type { CaseAct, Outcome } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { caseDetails } from "../../app/cases/details.ts";
import { approveChat, editChat, requestChatRewrite } from "../../app/chats/decisions.ts";
import {
  beginCaseEdit,
  reopenCase,
  skipCase,
  snoozeCase,
  stopCaseEdit,
  undoCase,
} from "../../app/inbox/case-decisions.ts";
import { caseItem } from "../../app/inbox/case-items.ts";
import { stayInQueue } from "../../app/inbox/queue.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { standingText } from "../../wording/cases.ts";
import { refusalText } from "../../wording/messages.ts";
import { defineInput } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { caseView, claimDeciders, openCase } from "../store/case-view.ts";
import { requestNextDraftCard } from "../store/draft-cards.ts";
import { answerTap, ask, goPrivate, refuseTyped } from "../taps.ts";
import { CASE_BUTTONS, CASE_SNOOZE, caseSnoozeButtons } from "../views/case-card-buttons.ts";
import { caseHistoryScreen, whoDecides } from "../views/case-card-text.ts";
import { onDraftCard } from "../views/draft-card-buttons.ts";
import { sendDraftCard, sendScreen } from "../views/send-draft-card.ts";
import { chatOf, settleTap } from "./settle-tap.ts";

const DECISIONS = [
  ["send", approveChat],
  ["undo", undoCase],
  ["skip", skipCase],
  ["reopen", reopenCase],
] as const;

const CHANGES = [
  ["edit", editChat],
  ["rewrite", requestChatRewrite],
] as const;

export const caseActSchema = z.object({ caseId: z.int(), revision: z.int() });

/** Why an act on a case changed nothing, in the words of its kind. The use case has checked that it is theirs. */
export async function whyNot(app: Backend, { t }: BotContext, act: CaseAct, outcome: Outcome) {
  const view = outcome.refused && (await caseView(app, act));
  if (!view) return refusalText(t, outcome);
  const { kind } = view.item;
  const words = t.caseCard.refusals;
  switch (outcome.refused) {
    case "no_refund_right":
      return `${t.refusals.no_refund_right} ${whoDecides(t, await claimDeciders(app, [view.shopId]))}`;
    case "taken":
      return words.taken(outcome.by);
    case "stale":
    case "thread_moved":
    case "moved_on": {
      if (view.retired) return view.moved ? t.refusals.thread_moved : words.stale[kind];
      const by = outcome.refused === "moved_on" ? outcome.by : view.decidedBy;
      return words.movedOn([standingText(t, { ...view.item, state: view.state }), by].filter(Boolean).join(" · "));
    }
    default:
      return refusalText(t, outcome);
  }
}

export async function settleCase(app: Backend, ctx: BotContext, act: CaseAct, outcome: Outcome, done?: string) {
  await settleTap(app, ctx, act, await whyNot(app, ctx, act, outcome), done);
}

/** A chat's card, and the buttons that a claim's card shares with it. Typed text is never sent by itself. */
export function casesFeature(app: Backend, features: Features): void {
  for (const [name, decide] of DECISIONS) {
    features.button(CASE_BUTTONS[name], async (ctx, caseId, revision) => {
      const act = { caseId, revision };
      const outcome = await decide(app, ctx.actor, act);
      if (name === "reopen" && !outcome.refused) await requestNextDraftCard(app, { ...act, chatId: chatOf(ctx) });
      await settleCase(app, ctx, act, outcome, ctx.t.done[name === "send" ? "publish" : name]);
    });
  }

  features.button(CASE_BUTTONS.later, async (ctx, caseId, revision) => {
    await caseItem(app, ctx.actor, caseId);
    await answerTap(ctx);
    await ctx.editMessageReplyMarkup({ reply_markup: caseSnoozeButtons(ctx.t, { caseId, revision }) }).catch(() => {});
  });
  features.button(CASE_BUTTONS.back, async (ctx, caseId, revision) => {
    await caseItem(app, ctx.actor, caseId);
    await settleTap(app, ctx, { caseId, revision });
  });
  features.button(CASE_SNOOZE, async (ctx, caseId, revision, until) => {
    const act = { caseId, revision };
    await settleCase(app, ctx, act, await snoozeCase(app, ctx.actor, act, until), ctx.t.done.snooze);
  });

  for (const [name, change] of CHANGES) {
    const question = defineInput(onDraftCard(CASE_BUTTONS[name].name), caseActSchema);
    features.button(CASE_BUTTONS[name], async (ctx, caseId, revision) => {
      const { inputRequests, caseCard } = ctx.t;
      const act = { caseId, revision };
      const shown = await beginCaseEdit(app, ctx.actor, act);
      if (shown.refused) return settleCase(app, ctx, act, shown);
      await stayInQueue(app, ctx.actor, act);
      const { product, shop } = await caseItem(app, ctx.actor, caseId);
      await ask(app, ctx, question, act, {
        text: (name === "edit" ? caseCard.askText : inputRequests.rewrite)(oneLine(product || shop.name, 60)),
        hint: inputRequests[`${name}Hint`],
        current: name === "edit" ? shown.text : null,
        draft: act,
      }).catch(async (error) => {
        // The input request failed, so no answer will come to release the editing hold.
        await stopCaseEdit(app, ctx.actor, [caseId]);
        throw error;
      });
    });
    features.input(question, async (ctx, text, act) => {
      const outcome = await change(app, ctx.actor, act, text);
      if (outcome.refused === "stale" || outcome.refused === "thread_moved") {
        // What they typed was for a thread that has changed, so they are shown it as it is now.
        await refuseTyped(ctx, outcome, ctx.t.caseCard.refusals.typedTooLate);
        const { revision } = await caseItem(app, ctx.actor, act.caseId);
        const earlier = outcome.refused === "stale" ? revision - 1 : revision;
        return requestNextDraftCard(app, { caseId: act.caseId, revision: earlier, chatId: chatOf(ctx) });
      }
      if (outcome.refused) return refuseTyped(ctx, outcome, await whyNot(app, ctx, act, outcome));
      await stayInQueue(app, ctx.actor, act);
      return requestNextDraftCard(app, { ...act, chatId: chatOf(ctx) });
    });
  }

  features.button(CASE_BUTTONS.open, async (ctx, caseId) => {
    const view = await openCase(app, ctx.actor, caseId);
    if (view.retired || view.rewriting) {
      await requestNextDraftCard(app, { caseId, revision: view.revision, chatId: chatOf(ctx) });
      return answerTap(ctx, undefined, ctx.t.caseCard.comesSoon);
    }
    await answerTap(ctx);
    const topicId = ctx.msg?.is_topic_message ? (ctx.msg.message_thread_id ?? 0) : 0;
    await sendDraftCard(app, ctx.api, ctx.t, { chatId: chatOf(ctx), topicId }, view);
  });

  features.button(CASE_BUTTONS.history, async (ctx, caseId) => {
    const [item, { history }] = await Promise.all([
      caseItem(app, ctx.actor, caseId),
      caseDetails(app, ctx.actor, caseId),
    ]);
    await sendScreen(ctx.api, await goPrivate(ctx), caseHistoryScreen(ctx.t, item, history, ctx.member.timeZone));
  });
}
