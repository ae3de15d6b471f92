import { askAnalyst, calculateAsk, findAsk } from "../../../app/analytics/analyst/asking.ts";
import { ANSWERED, type Ask } from "../../../app/analytics/analyst/asks.ts";
import { settleChoices } from "../../../app/analytics/analyst/definitions.ts";
import type { Backend } from "../../../app/app.ts";
import { planIn } from "../../../domain/analyst/next-steps.ts";
import { LONGEST_QUESTION } from "../../../domain/analyst/outcome.ts";
import { type Definitions, definitionOf } from "../../../domain/metrics/choices.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { may } from "../../../domain/people.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { answerTap, refuse, say, show, warnIfOutdated } from "../../taps.ts";
import { foundScreen } from "../search/results.ts";
import {
  CHOOSE,
  DETAILS,
  detailsScreen,
  FIRST_OPTIONS,
  forAnalysts,
  OFFER,
  outcomeScreen,
  RESHAPE,
} from "./screens.ts";

const EXAMPLE = defineButton({ ...forAnalysts("askExample"), once: true }, wholeNumber);

const TAP_PATIENCE_MS = 300;

/** Answers a plan with no model, in a new message. */
export async function answerPlan(app: Backend, ctx: BotContext, plan: MetricPlan): Promise<void> {
  await showCalculated(ctx, calculateAsk(app, ctx.actor, plan), say);
}

/** A tap expires within seconds, so one whose calculation takes longer is answered meanwhile. */
async function showCalculated(ctx: BotContext, calculating: ReturnType<typeof calculateAsk>, put: typeof show) {
  const waiting = setTimeout(() => answerTap(ctx), TAP_PATIENCE_MS);
  const ask = await calculating.finally(() => clearTimeout(waiting));
  await (ask === "too_many" ? refuse(ctx, ctx.t.analyst.tooMany) : put(ctx, await outcomeScreen(ctx.t, ask)));
}

/** Questions in words, and the buttons under their answers. */
export function conversationFeature(app: Backend, features: Features): void {
  async function askInWords(ctx: BotContext, question: string): Promise<void> {
    const outcome = await askAnalyst(app, ctx.actor, question);
    if (outcome === "too_long") return refuse(ctx, ctx.t.analyst.tooLong(LONGEST_QUESTION));
    if (outcome === "too_many") return refuse(ctx, ctx.t.analyst.tooMany);
    await ctx.replyWithChatAction("typing").catch(() => {});
  }

  /** Refuses an ask that is somebody else's, or that `use` finds nothing in. */
  async function withAsk(
    ctx: BotContext,
    id: number,
    use: (ask: Ask) => Promise<void> | undefined | false,
  ): Promise<void> {
    const ask = await findAsk(app, ctx.actor, id);
    await ((ask && use(ask)) || refuse(ctx, ctx.t.refusals.stale_button));
  }

  async function settle(ctx: BotContext, ask: Ask, plan: MetricPlan, chosen: Partial<Definitions>): Promise<void> {
    await warnIfOutdated(ctx, await settleChoices(app, ctx.actor, chosen));
    await showCalculated(ctx, calculateAsk(app, ctx.actor, plan, ask.id), show);
  }

  features.text = { ...forAnalysts("text"), handle: askInWords };
  features.command({ ...forAnalysts("ask"), once: true, describe: (t) => t.analyst.commands.ask }, (ctx, question) => {
    if (question) return askInWords(ctx, question);
    const { intro, examples } = ctx.t.analyst;
    const numbered = examples.map((example, at) => `${at + 1}. ${example}`);
    return say(ctx, {
      body: lines([intro, ...numbered]),
      buttons: keyboard(examples.map((_, at) => EXAMPLE.labelled(`${at + 1}`, at))),
    });
  });
  features.button(EXAMPLE, async (ctx, at) => {
    const question = ctx.t.analyst.examples[at];
    if (!question) return refuse(ctx, ctx.t.refusals.stale_button);
    await say(ctx, { body: `❓ ${question}` });
    await askInWords(ctx, question);
  });
  features.notice(ANSWERED, async (reader, { askId }) => {
    const ask = await findAsk(app, reader.actor, askId);
    if (ask?.outcome?.kind === "found" && may(reader.member, "decide")) return foundScreen(app, reader, ask.outcome);
    return ask && outcomeScreen(reader.t, ask);
  });

  features.button(CHOOSE, (ctx, id, choice, at) =>
    withAsk(ctx, id, (ask) => {
      const [plan, open] = [planIn(ask), ask.outcome?.kind === "choices" ? ask.outcome.open : []];
      const chosen = definitionOf(choice, open.find((one) => one.choice === choice)?.options[at]?.option ?? "");
      return plan && chosen && settle(ctx, ask, plan, chosen);
    }),
  );
  features.button(FIRST_OPTIONS, (ctx, id) =>
    withAsk(ctx, id, (ask) => {
      const plan = planIn(ask);
      if (!plan || ask.outcome?.kind !== "choices") return undefined;
      const firsts = ask.outcome.open.map(({ choice, options }) => definitionOf(choice, options[0]?.option ?? ""));
      return settle(ctx, ask, plan, Object.assign({}, ...firsts));
    }),
  );
  features.button(OFFER, (ctx, id, at) =>
    withAsk(ctx, id, ({ outcome }) => {
      const offer = outcome && "offers" in outcome ? outcome.offers[at] : undefined;
      return offer && answerPlan(app, ctx, offer);
    }),
  );
  features.button(RESHAPE, (ctx, id, how) =>
    withAsk(ctx, id, (ask) => {
      const plan = planIn(ask);
      return (
        plan &&
        answerPlan(
          app,
          ctx,
          how === "previous" || how === "year_before" ? { ...plan, against: how } : { ...plan, by: how },
        )
      );
    }),
  );
  features.button(DETAILS, (ctx, id) =>
    withAsk(ctx, id, async ({ outcome }) => {
      const screen = await detailsScreen(ctx.t, outcome);
      await (screen ? say(ctx, screen) : refuse(ctx, ctx.t.refusals.stale_button));
    }),
  );
}
