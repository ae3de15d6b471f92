import type { Backend } from "../../../app/app.ts";
import { allFacts } from "../../../app/knowledge/facts/read-facts.ts";
import { ownShop, ownShops } from "../../../app/shops/find-shop.ts";
import type { FileJob } from "../../../app/uploads/file-jobs.ts";
import { knowledgeImportOf, startKnowledgeImport } from "../../../app/uploads/knowledge-job.ts";
import { writeTable } from "../../../app/uploads/write-table.ts";
import { MOST_TABLE_ROWS } from "../../../domain/knowledge/fields.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { MEGABYTE } from "../../../tables/limits.ts";
import { badEntryLines, importedLines, knowledgeTable } from "../../../wording/knowledge.ts";
import { whole } from "../../../wording/numbers.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen } from "../../screen.ts";
import { answerTap, say, show } from "../../taps.ts";
import { FACT_PAGE } from "../../views/fact-text.ts";
import { KNOWLEDGE_TABLE, waitingButton } from "../../views/knowledge-buttons.ts";
import { LABEL_ROOM } from "../../views/shop-buttons.ts";
import { aboutFile, CANCEL } from "../files/screens.ts";
import { sendWorkbook } from "../files/telegram-files.ts";

const EXPORT = defineButton({ name: "knowledgeExport", permission: "manage" }, wholeNumber);
/** The file, then the shop. */
const IMPORT = defineButton({ name: "knowledgeImport", permission: "manage" }, wholeNumber, wholeNumber);

/** Telegram lets a bot send no more. */
const MOST_SENT_BYTES = 50 * MEGABYTE;

async function shopChoices(app: Backend, { actor }: Reader) {
  const shops = (await ownShops(app, actor, "manage")).slice(0, MOST_BUTTONS);
  return shops.map(({ id, name }) => ({ id, label: oneLine(name, LABEL_ROOM.wholeRow) }));
}

/** An uploaded table of knowledge: the choice of its shop, or how its import ended. */
export async function knowledgeFileScreen(app: Backend, reader: Reader, job: FileJob): Promise<Screen> {
  const { t } = reader;
  const { rows = 0, done } = knowledgeImportOf(job) ?? {};
  if (!done) {
    const shops = await shopChoices(app, reader);
    return {
      ...aboutFile(job, shops.length > 0 ? t.knowledge.table.offer(whole(t, rows)) : t.status.noShops),
      buttons: keyboard(...shops.map(({ id, label }) => [IMPORT.labelled(label, job.id, id)]), [
        CANCEL.labelled(t.files.cancel, job.id),
      ]),
    };
  }
  const { shop, outcome } = done;
  if ("bad" in outcome) return aboutFile(job, ...badEntryLines(t, outcome.bad));
  return {
    ...aboutFile(job, ...importedLines(t, shop, outcome)),
    buttons: keyboard([
      outcome.conflicting > 0 && waitingButton(t.knowledge.conflicts.review, job.shopId ?? undefined),
    ]),
  };
}

/** A shop's knowledge as a table, out and in. */
export function tablesFeature(app: Backend, features: Features): void {
  features.button(KNOWLEDGE_TABLE, async (ctx) => {
    const { t } = ctx;
    const shops = await shopChoices(app, ctx);
    const { howTo, chooseShop } = t.knowledge.table;
    await show(ctx, {
      body: lines([howTo(whole(t, MOST_TABLE_ROWS)), shops.length > 0 ? chooseShop : t.status.noShops], "\n\n"),
      buttons: keyboard(...shops.map(({ id, label }) => [EXPORT.labelled(label, id)]), [
        FACT_PAGE.labelled(t.buttons.back, 0),
      ]),
    });
  });

  features.button(EXPORT, async (ctx, shopId) => {
    const { t, actor } = ctx;
    const { preparing, tooLarge, sheet, caption } = t.knowledge.table;
    const { name } = await ownShop(app, actor, shopId, "manage");
    await answerTap(ctx, undefined, preparing);
    const bytes = await writeTable(async () => knowledgeTable(t, await allFacts(app, actor, shopId)));
    if (bytes.length > MOST_SENT_BYTES) return say(ctx, { body: tooLarge });
    return sendWorkbook(features, ctx.privateChatId, `${sheet}-${name}`, bytes, caption(name));
  });

  features.button(IMPORT, async (ctx, id, shopId) => {
    const job = await startKnowledgeImport(app, ctx.actor, id, shopId);
    await answerTap(ctx, job ? undefined : ctx.t.refusals.stale_button, ctx.t.salesFiles.importing);
  });
}
