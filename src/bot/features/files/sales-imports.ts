import { settleHeld } from "../../../app/analytics/sales/doubles.ts";
import { confirmNoReturns } from "../../../app/analytics/sales/file-coverage.ts";
import type { Backend } from "../../../app/app.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { type Choices, startImport } from "../../../app/uploads/import-job.ts";
import { currentFile } from "../../../app/uploads/manage-files.ts";
import { coverageLine } from "../../../wording/sales-imports.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { lines } from "../../screen.ts";
import { answerTap, refuse, say, show } from "../../taps.ts";
import {
  ASK_SCHEMES,
  IMPORT,
  IMPORT_REST,
  IMPORT_SCHEMES,
  NO_RETURNS,
  SETTLE,
  schemesScreen,
} from "./sales-screens.ts";

/** The seller's answers before and after a file of sales is imported. */
export function salesImportsFeature(app: Backend, features: Features): void {
  async function start(ctx: BotContext, id: number, shopId: number, choices: Choices): Promise<void> {
    const job = await startImport(app, ctx.actor, id, shopId, choices);
    await answerTap(ctx, job ? undefined : ctx.t.refusals.stale_button, ctx.t.salesFiles.importing);
  }

  features.button(IMPORT, (ctx, id, shopId) => start(ctx, id, shopId, {}));
  features.button(IMPORT_REST, (ctx, id, shopId) => start(ctx, id, shopId, { skipBad: true }));
  features.button(IMPORT_SCHEMES, (ctx, id, shopId, all) => start(ctx, id, shopId, { allSchemes: all === 1 }));

  features.button(ASK_SCHEMES, async (ctx, id, shopId) => {
    await ownShop(app, ctx.actor, shopId, "analyse");
    const job = await currentFile(app, ctx.actor);
    if (job?.id !== id || job.state !== "ready") return refuse(ctx, ctx.t.refusals.stale_button);
    await show(ctx, schemesScreen(ctx.t, id, shopId));
  });

  features.button(NO_RETURNS, async (ctx, shopId, from, to) => {
    const { t } = ctx;
    const shop = await ownShop(app, ctx.actor, shopId, "analyse");
    const covered = await confirmNoReturns(app, ctx.actor, shop.id, { from, to });
    await say(ctx, { body: lines([t.salesFiles.shop(shop.name), coverageLine(t, "return", covered)]) });
  });

  features.button(SETTLE, async (ctx, shopId, word, shown) => {
    const { settled, heldChanged } = ctx.t.salesFiles;
    const count = await settleHeld(app, ctx.actor, shopId, word, shown);
    await say(ctx, { body: lines([count > 0 ? settled[word](count) : heldChanged]) });
  });
}
