import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import {
  confirmFact,
  discardCorrection,
  proposeCorrection,
  removeFact,
  restoreFact,
} from "../../app/knowledge/facts/manage-facts.ts";
import { factView } from "../../app/knowledge/facts/read-facts.ts";
import { refusalText } from "../../wording/messages.ts";
import { defineInput } from "../actions.ts";
import type { Features } from "../features.ts";
import { answerTap, ask, refuseTyped, say, show } from "../taps.ts";
import { FACT, factScreen, removalQuestion } from "../views/fact-text.ts";

const CORRECTION = defineInput({ name: "fact", permission: "decide" }, z.object({ factId: z.int(), version: z.int() }));

const CHANGES = { confirm: confirmFact, discard: discardCorrection, remove: removeFact, restore: restoreFact };

/** The buttons of one entry. */
export function factsFeature(app: Backend, features: Features): void {
  features.button(FACT, async (ctx, action, factId, version) => {
    const { t } = ctx;
    const changes = action !== "show" && action !== "correct" && action !== "askRemove";
    const outcome = changes ? await CHANGES[action](app, ctx.actor, { factId, version }) : {};
    const fact = await factView(app, ctx.actor, factId);

    if (action === "askRemove" && fact.changeable) {
      if (fact.version === version) return show(ctx, removalQuestion(t, fact));
      await answerTap(ctx, t.refusals.stale_fact);
    }
    await answerTap(ctx, refusalText(t, outcome));
    if (action !== "correct" || fact.standing === "removed" || !fact.changeable)
      return show(ctx, factScreen(ctx, fact));
    const wording = { text: t.facts.askForCorrection, hint: t.facts.correctHint, current: fact.answer };
    return ask(app, ctx, CORRECTION, { factId, version: fact.version }, wording);
  });

  features.input(CORRECTION, async (ctx, text, { factId, version }) => {
    const outcome = await proposeCorrection(app, ctx.actor, { factId, version }, text);
    if (outcome.refused) return refuseTyped(ctx, outcome);
    return say(ctx, factScreen(ctx, await factView(app, ctx.actor, factId)));
  });
}
