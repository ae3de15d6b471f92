import type { Backend } from "../../../app/app.ts";
import { ownShops } from "../../../app/shops/find-shop.ts";
import { startHistoryImport } from "../../../app/uploads/history-job.ts";
import { currentFile } from "../../../app/uploads/manage-files.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Features } from "../../features.ts";
import { keyboard, MOST_BUTTONS } from "../../screen.ts";
import { answerTap, refuse, show } from "../../taps.ts";
import { LABEL_ROOM } from "../../views/shop-buttons.ts";
import { AS_HISTORY, aboutFile, CANCEL } from "./screens.ts";

/** Names the file, then the shop. */
const IMPORT = defineButton({ name: "fileHistoryTo", permission: "manage" }, wholeNumber, wholeNumber);

/** An owner's choice to take a file of reviews for a shop's past. */
export function historyImportsFeature(app: Backend, features: Features): void {
  features.button(AS_HISTORY, async (ctx, id) => {
    const { t, actor } = ctx;
    const job = await currentFile(app, actor);
    if (job?.id !== id || job.state !== "ready") return refuse(ctx, t.refusals.stale_button);
    const shops = (await ownShops(app, actor, "manage")).slice(0, MOST_BUTTONS);
    await show(ctx, {
      ...aboutFile(job, shops.length > 0 ? t.shopHistory.file.chooseShop : t.shopHistory.file.noShop),
      buttons: keyboard(
        ...shops.map((shop) => [IMPORT.labelled(oneLine(shop.name, LABEL_ROOM.wholeRow), id, shop.id)]),
        [CANCEL.labelled(t.files.cancel, id)],
      ),
    });
  });

  features.button(IMPORT, async (ctx, id, shopId) => {
    const job = await startHistoryImport(app, ctx.actor, id, shopId);
    await answerTap(ctx, job ? undefined : ctx.t.refusals.stale_button, ctx.t.shopHistory.file.importing);
  });
}
