import { z } from "zod";
import type { Held } from "../../../app/analytics/sales/doubles.ts";
import { quietDays } from "../../../app/analytics/sales/file-coverage.ts";
import type { Imported } from "../../../app/analytics/sales/import.ts";
import type { Backend } from "../../../app/app.ts";
import { ownShops } from "../../../app/shops/find-shop.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { importOf, suits } from "../../../app/uploads/import-job.ts";
import { isDay } from "../../../domain/days.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { badRowLines, formatName, heldText, outcomeLines, warningLines } from "../../../wording/sales-imports.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Reader } from "../../features.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen } from "../../screen.ts";
import { LABEL_ROOM } from "../../views/shop-buttons.ts";
import { aboutFile, CANCEL } from "./screens.ts";

/** Both name the file, then the shop. */
export const IMPORT = defineButton({ name: "salesImport", permission: "analyse" }, wholeNumber, wholeNumber);
export const IMPORT_REST = defineButton({ name: "salesImportRest", permission: "analyse" }, wholeNumber, wholeNumber);

/** Ozon's report goes in through this question. Both name the file and the shop, and the answer adds 1 for yes. */
export const ASK_SCHEMES = defineButton({ name: "salesSchemes", permission: "analyse" }, wholeNumber, wholeNumber);
export const IMPORT_SCHEMES = defineButton(
  { name: "salesImportOzon", permission: "analyse" },
  wholeNumber,
  wholeNumber,
  wholeNumber,
);
/** Names the shop, the seller's word, and how many held lines it is about. */
export const SETTLE = defineButton(
  { name: "salesSettle", permission: "analyse" },
  wholeNumber,
  z.enum(["same", "other"]),
  wholeNumber,
);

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
        .map(({ id, name }) => [
          (format === "ozon" ? ASK_SCHEMES : IMPORT).labelled(oneLine(name, LABEL_ROOM.wholeRow), job.id, id),
        ]),
      cancel,
    ),
  };
}

export function schemesScreen({ salesFiles: words, files }: Messages, id: number, shopId: number): Screen {
  return {
    body: lines([words.askSchemes]),
    buttons: keyboard(
      [IMPORT_SCHEMES.labelled(words.allSchemes, id, shopId, 1)],
      [IMPORT_SCHEMES.labelled(words.moreSchemes, id, shopId, 0)],
      [CANCEL.labelled(files.cancel, id)],
    ),
  };
}

const settleButtons = ({ salesFiles: words }: Messages, shopId: number, held: Held) =>
  (["same", "other"] as const).map((word) => [SETTLE.labelled(words.settle[word], shopId, word, held.lines)]);

export function heldScreen(t: Messages, { id, name, held }: { id: number; name: string; held: Held }): Screen {
  return {
    body: lines([t.salesFiles.shop(name), heldText(t, held)]),
    buttons: keyboard(...settleButtons(t, id, held)),
  };
}

export function outcomeScreen(t: Messages, job: FileJob, shop: string, outcome: Imported): Screen {
  const [warnings, quiet] = [warningLines(t, outcome), quietDays(outcome)];
  return {
    ...aboutFile(job, t.salesFiles.shop(shop), ...outcomeLines(t, outcome), warnings.length > 0 && "", ...warnings),
    buttons: keyboard(
      [
        quiet !== undefined &&
          job.shopId !== null &&
          NO_RETURNS.labelled(t.salesFiles.noReturns, job.shopId, quiet.from, quiet.to),
      ],
      ...(outcome.held && job.shopId !== null ? settleButtons(t, job.shopId, outcome.held) : []),
    ),
  };
}
