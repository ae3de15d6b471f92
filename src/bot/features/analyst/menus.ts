import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { z } from "zod";
import { ownDefinitions, redefine } from "../../../app/analytics/analyst/definitions.ts";
import type { Backend } from "../../../app/app.ts";
import { seenAs } from "../../../app/seen.ts";
import { CHOICE_NAMES, CHOICES, definitionOf } from "../../../domain/metrics/choices.ts";
import { METRIC_NAMES, OFFERED_PERIODS } from "../../../domain/metrics/plan.ts";
import { definitionLines } from "../../../wording/analyst-answers.ts";
import { defineButton, seenPart, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, ticked } from "../../screen.ts";
import { show, warnIfOutdated } from "../../taps.ts";
import { answerPlan } from "./conversation.ts";
import { choicePart, forAnalysts } from "./screens.ts";

const METRICS = defineButton(forAnalysts("metrics"));
const METRIC = defineButton(forAnalysts("metric"), z.enum(METRIC_NAMES));
const METRIC_FOR = defineButton(forAnalysts("metricFor"), z.enum(METRIC_NAMES), z.enum(OFFERED_PERIODS));
const DEFINITIONS = defineButton(forAnalysts("definitions"));
const DEFINITION = defineButton(forAnalysts("definition"), choicePart);
/** The place of the option, or one past the last to forget the choice. */
const DEFINE = defineButton(forAnalysts("define"), choicePart, wholeNumber, seenPart);

/** Metrics by buttons, which need no model. */
export function metricsFeature(app: Backend, features: Features): void {
  function showMetrics(ctx: BotContext) {
    const { pick, metrics } = ctx.t.analyst;
    return show(ctx, {
      body: pick.metric,
      buttons: keyboard(
        ...chunk(
          METRIC_NAMES.map((name) => METRIC.labelled(metrics[name], name)),
          2,
        ),
      ),
    });
  }
  features.command({ ...forAnalysts("metrics"), describe: (t) => t.analyst.commands.metrics }, showMetrics);
  features.button(METRICS, showMetrics);
  features.button(METRIC, (ctx, metric) => {
    const { pick, metrics, periods } = ctx.t.analyst;
    const choices = OFFERED_PERIODS.map((period) => METRIC_FOR.labelled(periods[period], metric, period));
    return show(ctx, {
      body: pick.period(metrics[metric]),
      buttons: keyboard(...chunk(choices, 2), [METRICS.labelled(ctx.t.buttons.back)]),
    });
  });
  features.button(METRIC_FOR, (ctx, metric, period) => answerPlan(app, ctx, { metric, period }));
}

export function definitionsFeature(app: Backend, features: Features): void {
  async function showDefinitions(ctx: BotContext): Promise<void> {
    const { t, member } = ctx;
    const { definitions: words, choices } = t.analyst;
    const saved = await ownDefinitions(app, ctx.actor);
    await show(ctx, {
      body: lines(
        [FormattedString.b(words.title), lines(definitionLines(t, saved, member.timeZone)), words.about],
        "\n\n",
      ),
      buttons: keyboard(
        ...chunk(
          CHOICE_NAMES.map((choice) => DEFINITION.labelled(choices[choice], choice)),
          2,
        ),
      ),
    });
  }

  features.command({ ...forAnalysts("definitions"), describe: (t) => t.analyst.commands.definitions }, showDefinitions);
  features.button(DEFINITIONS, showDefinitions);
  features.button(DEFINITION, async (ctx, choice) => {
    const { choices, options, definitions: words } = ctx.t.analyst;
    const current = (await ownDefinitions(app, ctx.actor)).find((saved) => saved.choice === choice)?.option;
    await show(ctx, {
      body: choices[choice],
      buttons: keyboard(
        ...CHOICES[choice].map((option, at) => [
          DEFINE.labelled(ticked(option === current, options[option]), choice, at, seenAs(current)),
        ]),
        [DEFINE.labelled(ticked(!current, words.forget), choice, CHOICES[choice].length, seenAs(current))],
        [DEFINITIONS.labelled(ctx.t.buttons.back)],
      ),
    });
  });
  features.button(DEFINE, async (ctx, choice, at, seen) => {
    const chosen = definitionOf(choice, CHOICES[choice][at] ?? "");
    await warnIfOutdated(ctx, await redefine(app, ctx.actor, choice, chosen, seen));
    await showDefinitions(ctx);
  });
}
