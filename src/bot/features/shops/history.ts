import { FormattedString } from "@grammyjs/parse-mode";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { loadHistory } from "../../../app/replies/history/schedule.ts";
import { HISTORY_LOADED, historyStatus } from "../../../app/replies/history/status.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { summaryLines } from "../../../wording/shop-history.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { show } from "../../taps.ts";
import { SHOP } from "../../views/shop-buttons.ts";
import { inShop, page } from "../voice/frame.ts";
import { HISTORY, LOAD_HISTORY } from "./buttons.ts";

/** A shop's past reviews and questions: what is loaded, a request for them, and the message when they have come. */
export function historyFeature(app: Backend, features: Features): void {
  async function showHistory(ctx: BotContext, shop: Shop): Promise<void> {
    const { t } = ctx;
    const { shopHistory: words } = t;
    const { state, ...summary } = await historyStatus(app, ctx.actor, shop.id);
    const standing = lines([words.states[state], ...summaryLines(t, summary)]);
    const action =
      state === "loading"
        ? HISTORY.labelled(words.refresh, shop.id)
        : LOAD_HISTORY.labelled(state === "loaded" ? words.loadAgain : words.load, shop.id);
    return show(ctx, {
      body: page(words.title, shop, words.about, standing, words.byFile),
      buttons: keyboard([state !== "files_only" && action], [SHOP.labelled(t.buttons.back, shop.id)]),
    });
  }

  features.button(HISTORY, inShop(app, showHistory));
  features.button(
    LOAD_HISTORY,
    inShop(app, async (ctx, shop) => {
      await loadHistory(app, ctx.actor, shop.id);
      return showHistory(ctx, shop);
    }),
  );

  features.notice(HISTORY_LOADED, async ({ t, actor }, { shopId, ...summary }) => {
    const { name } = await ownShop(app, actor, shopId, "manage");
    const title = FormattedString.b(t.shopHistory.loaded(name));
    return { body: lines([title, summary.since === null && t.shopHistory.none, ...summaryLines(t, summary)]) };
  });
}
