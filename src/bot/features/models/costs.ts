import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import { COST_VIEWS, type CostView, costsOf } from "../../../app/models/costs.ts";
import { costLines, costTotals } from "../../../wording/models.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, ticked } from "../../screen.ts";
import { show } from "../../taps.ts";
import { COSTS, forAdmins, MODELS } from "./buttons.ts";

const PERIODS = ["1", "7", "30"] as const;

export function costsFeature(app: Backend, features: Features): void {
  async function showCosts(ctx: BotContext, view: CostView, days: (typeof PERIODS)[number]): Promise<void> {
    const { t } = ctx;
    const { costs: words } = t.models;
    const costs = await costsOf(app, ctx.actor, Number(days));
    await show(ctx, {
      body: lines(
        [
          lines([FormattedString.b(words.title(costs.days)), ...costTotals(t, costs)]),
          lines(costLines(t, costs, view)),
        ],
        "\n\n",
      ),
      buttons: keyboard(
        ...COST_VIEWS.map((other) => [COSTS.labelled(ticked(other === view, words.views[other]), other, days)]),
        PERIODS.map((other) => COSTS.labelled(ticked(other === days, words.period(Number(other))), view, other)),
        [MODELS.labelled(t.models.buttons.open)],
      ),
    });
  }

  features.command({ ...forAdmins("costs"), describe: (t) => t.models.commands.costs }, (ctx) =>
    showCosts(ctx, "task", "30"),
  );
  features.button(COSTS, showCosts);
}
