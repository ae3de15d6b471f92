import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import { EXPORT_PERIODS, requestExport } from "../../../app/replies/history/export.ts";
import { ownShops } from "../../../app/shops/find-shop.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, MOST_BUTTONS, ticked } from "../../screen.ts";
import { refuse, show } from "../../taps.ts";
import { LABEL_ROOM } from "../../views/shop-buttons.ts";

// A shop of 0 is all of the person's shops.
const SHOP = defineButton({ name: "exportShop", permission: "decide" }, wholeNumber);
const PERIOD = defineButton({ name: "export", permission: "decide" }, wholeNumber, z.enum(EXPORT_PERIODS));

/** The history of a person's shops as a workbook. */
export function exportFeature(app: Backend, features: Features): void {
  async function showChoice(ctx: BotContext, chosen: number): Promise<void> {
    const { history: t } = ctx.t;
    const shops = await ownShops(app, ctx.actor, "decide");
    if (chosen !== 0 && !shops.some(({ id }) => id === chosen)) return refuse(ctx);
    if (shops.length === 0) return show(ctx, { body: ctx.t.status.noShops });
    const choices = shops.length > 1 ? [{ id: 0, name: t.allShops }, ...shops.slice(0, MOST_BUTTONS)] : [];
    const periods = EXPORT_PERIODS.map((period) => PERIOD.labelled(t.periods[period], chosen, period));
    await show(ctx, {
      body: `${t.about}\n\n${choices.length > 0 ? t.chooseBoth : t.choosePeriod}`,
      buttons: keyboard(
        ...choices.map(({ id, name }) => [
          SHOP.labelled(ticked(id === chosen, oneLine(name, LABEL_ROOM.wholeRow)), id),
        ]),
        periods.slice(0, 2),
        periods.slice(2),
      ),
    });
  }

  features.command({ name: "export", permission: "decide", describe: (t) => t.history.command }, (ctx) =>
    showChoice(ctx, 0),
  );
  features.button(SHOP, showChoice);
  features.button(PERIOD, async (ctx, shopId, period) => {
    const outcome = await requestExport(app, ctx.actor, shopId || null, period);
    if (outcome === "busy") return refuse(ctx, ctx.t.history.busy);
    await show(ctx, { body: ctx.t.history.preparing });
    app.wake("transfer", ctx.member.id);
  });
}
