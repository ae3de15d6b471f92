import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import { acceptProposal, declineProposal, rewordProposal } from "../../app/knowledge/learning/decide.ts";
import { listProposals, type ProposalView, proposalView } from "../../app/knowledge/learning/proposal-views.ts";
import { EDIT_REPEATED } from "../../app/knowledge/learning/repeated-edits.ts";
import { LEARNING_ENDED } from "../../app/knowledge/learning/run.ts";
import { KOPECK, learningOf, quoteLearning, startLearning } from "../../app/knowledge/learning/start.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { acceptedText, whyNotDecided } from "../../wording/learning.ts";
import { whole } from "../../wording/numbers.ts";
import { defineInput } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { keyboard, MOST_BUTTONS } from "../screen.ts";
import { answerTap, ask, refuse, say, show } from "../taps.ts";
import { fittedRows } from "../views/shop-buttons.ts";
import {
  LEARN,
  learningScreen,
  PROPOSAL,
  PROPOSALS,
  proposalScreen,
  QUOTE,
  quoteScreen,
  START,
} from "./learning/screens.ts";

const WORDING = defineInput({ name: "proposal", permission: "decide" }, z.object({ id: z.int(), version: z.int() }));

/** Learning from the seller's past answers, and the decisions on what it proposes. */
export function learningFeature(app: Backend, features: Features): void {
  const showState = async (ctx: BotContext, shopId: number, note?: string) =>
    show(ctx, learningScreen(ctx, await learningOf(app, ctx.actor, shopId), note));

  async function showQuote(ctx: BotContext, shopId: number) {
    const state = await learningOf(app, ctx.actor, shopId);
    if (ctx.callbackQuery) await show(ctx, { body: ctx.t.learning.counting });
    const quote = await quoteLearning(app, ctx.actor, shopId);
    if (quote.refused) return showState(ctx, shopId, ctx.t.learning.refusals[quote.refused]);
    return show(ctx, quoteScreen(ctx.t, state, quote));
  }

  async function showNext(ctx: BotContext, shopId: number, after?: ProposalView, done?: string) {
    const { t, actor } = ctx;
    const { proposals, total } = await listProposals(app, actor, shopId, { limit: 1, after });
    const afterDone = (text: string) => (done ? `${done}\n${text}` : text);
    if (!proposals[0]) return showState(ctx, shopId, afterDone(t.learning.noneLeft));
    return show(ctx, proposalScreen(ctx, proposals[0], afterDone(t.learning.waiting(whole(t, total)))));
  }

  features.command({ name: "learn", permission: "decide", describe: (t) => t.learning.command }, async (ctx) => {
    const shops = await ownShops(app, ctx.actor, "decide");
    const [only] = shops;
    if (!only) return say(ctx, { body: ctx.t.learning.noShops });
    if (shops.length === 1) return showState(ctx, only.id);
    const buttons = shops.slice(0, MOST_BUTTONS).map(({ id, name }) => LEARN.labelled(name, id));
    return say(ctx, { body: ctx.t.learning.chooseShop, buttons: keyboard(...fittedRows(buttons)) });
  });
  features.button(LEARN, showState);
  features.button(QUOTE, showQuote);
  features.button(START, async (ctx, shopId, round, kopecks) => {
    const { refused } = await startLearning(app, ctx.actor, shopId, { round, price: kopecks * KOPECK });
    await answerTap(ctx, refused && ctx.t.learning.refusals[refused]);
    await showState(ctx, shopId);
  });
  features.notice(LEARNING_ENDED, async (reader, { shopId }) =>
    learningScreen(reader, await learningOf(app, reader.actor, shopId)),
  );

  features.button(PROPOSALS, showNext);
  features.button(PROPOSAL, async (ctx, action, id, version) => {
    const { t, actor } = ctx;
    let accepted: string | undefined;
    if (action === "accept" || action === "decline") {
      const outcome = await (action === "accept" ? acceptProposal : declineProposal)(app, actor, { id, version });
      const warning = !outcome.refused && outcome.contradicts ? t.learning.contradicts : whyNotDecided(t, outcome);
      if (!outcome.refused && outcome.entryIds) accepted = acceptedText(t, outcome.entryIds);
      await answerTap(ctx, warning, accepted ?? t.learning.declined);
    }
    const view = await proposalView(app, actor, id);
    if (action === "reword" && view.state !== "waiting") await answerTap(ctx, t.learning.refusals.decided);
    if (action === "skip" || view.state !== "waiting") return showNext(ctx, view.shopId, view, accepted);
    if (action !== "reword" || !view.mayDecide) return show(ctx, proposalScreen(ctx, view));
    const wording = { text: t.learning.askForWording, hint: t.learning.wordingHint, current: view.answer };
    return ask(app, ctx, WORDING, { id, version: view.version }, wording);
  });
  features.input(WORDING, async (ctx, text, seen) => {
    const outcome = await rewordProposal(app, ctx.actor, seen, text);
    if (outcome.refused) await refuse(ctx, whyNotDecided(ctx.t, outcome));
    if (outcome.refused === "fault" || outcome.refused === "owners_only") return "again";
    const view = await proposalView(app, ctx.actor, seen.id);
    return view.state === "waiting" ? say(ctx, proposalScreen(ctx, view)) : undefined;
  });
  features.notice(EDIT_REPEATED, async (reader, { id }) => {
    const view = await proposalView(app, reader.actor, id);
    return view.state === "waiting" ? proposalScreen(reader, view, reader.t.learning.editRepeated) : undefined;
  });
}
