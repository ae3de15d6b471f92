import { z } from "zod";
import { quietDays } from "../../../app/analytics/sales/file-coverage.ts";
import type { Imported } from "../../../app/analytics/sales/import.ts";
import type { Backend } from "../../../app/app.ts";
import { ownShops } from "../../../app/shops/find-shop.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { importOf, suits } from "../../../app/uploads/import-job.ts";
import { isDay } from "../../../domain/days.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { badRowLines, formatName, outcomeLines, warningLines } from "../../../wording/sales-imports.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Reader } from "../../features.ts";
import { keyboard, MOST_BUTTONS, type Screen } from "../../screen.ts";
import { LABEL_ROOM } from "../../views/shop-buttons.ts";
import { aboutFile, CANCEL } from "./screens.ts";

/** Both name the file, then the shop. */
export const IMPORT = defineButton({ name: "salesImport", permission: "analyse" }, wholeNumber, wholeNumber);
export const IMPORT_REST = defineButton({ name: "salesImportRest", permission: "analyse" }, wholeNumber, wholeNumber);

const day = z.string().refine(isDay);
/** Names the shop, then the first and the last day. */
export const NO_RETURNS = defineButton({ name: "salesNoReturns", permission: "analyse" }, wholeNumber, day, day);

/** Asks for the shop or, once the file has been found to have bad rows, whether to go on without them. */
export async function salesOfferScreen(app: Backend, { t, actor }: Reader, job: FileJob): Promise<Screen> {
  const { salesFiles: words } = t;
  const { format, bad } = importOf(job);
  const cancel = [CANCEL.labelled(t.files.cancel, job.id)];
  if (bad) {
    return {
      ...aboutFile(job, words.hasBadRows(bad.count), "", ...badRowLines(t, bad)),
      buttons: keyboard([job.shopId !== null && IMPORT_REST.labelled(words.skipBad, job.id, job.shopId)], cancel),
    };
  }
  const shops = (await ownShops(app, actor, "analyse")).filter((shop) => suits(format, shop));
  return {
    ...aboutFile(job, formatName(t, format), shops.length > 0 ? words.chooseShop : words.noShop),
    buttons: keyboard(
      ...shops
        .slice(0, MOST_BUTTONS)
        .map(({ id, name }) => [IMPORT.labelled(oneLine(name, LABEL_ROOM.wholeRow), job.id, id)]),
      cancel,
    ),
  };
}

export function outcomeScreen(t: Messages, job: FileJob, shop: string, outcome: Imported): Screen {
  const [warnings, quiet] = [warningLines(t, outcome), quietDays(outcome)];
  return {
    ...aboutFile(job, t.salesFiles.shop(shop), ...outcomeLines(t, outcome), warnings.length > 0 && "", ...warnings),
    buttons: keyboard([
      quiet !== undefined &&
        job.shopId !== null &&
        NO_RETURNS.labelled(t.salesFiles.noReturns, job.shopId, quiet.from, quiet.to),
    ]),
  };
}
