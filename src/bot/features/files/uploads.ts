import { shopsWithHeldLines } from "../../../app/analytics/sales/holdings.ts";
import type { Backend } from "../../../app/app.ts";
import { MOST_MEGABYTES, problemAtSight } from "../../../app/uploads/at-sight.ts";
import { cancelFile, chooseVoice, openFile, startFile, stopFile } from "../../../app/uploads/manage-files.ts";
import { MOST_TABLE_ROWS } from "../../../domain/knowledge/fields.ts";
import { may } from "../../../domain/people.ts";
import { storable } from "../../../domain/text/storable.ts";
import { MAX_BOT_ROWS, MAX_ROWS } from "../../../tables/limits.ts";
import { whole } from "../../../wording/numbers.ts";
import { problemText } from "../../../wording/uploads.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { asMessage, lines } from "../../screen.ts";
import { fileMessageOf, saveFileMessage } from "../../store/transfers.ts";
import { answerTap, refuse, say, show } from "../../taps.ts";
import { heldScreen } from "./sales-screens.ts";
import { aboutFile, CANCEL, closingScreen, offerScreen, START, STOP, VOICE } from "./screens.ts";

/** A file of reviews comes in, and a workbook of drafts goes back. A file of sales is imported. */
export function uploadsFeature(app: Backend, features: Features): void {
  features.command({ name: "files", permission: "see", describe: (t) => t.files.command }, async (ctx) => {
    const { t, member } = ctx;
    const reviews = may(member, "decide") && t.files.howTo(MOST_MEGABYTES, whole(t, MAX_BOT_ROWS));
    const sales = may(member, "analyse") && t.salesFiles.howTo(MOST_MEGABYTES, MAX_ROWS);
    const knowledge = may(member, "manage") && t.knowledge.table.howTo(whole(t, MOST_TABLE_ROWS));
    await say(ctx, { body: lines([reviews, sales, knowledge], "\n\n") });
    if (sales) for (const shop of await shopsWithHeldLines(app, ctx.actor)) await say(ctx, heldScreen(t, shop));
  });

  async function receive(ctx: BotContext): Promise<void> {
    const { t } = ctx;
    const document = ctx.message?.document;
    if (!document) return;
    const name = storable(document.file_name ?? "file");
    const problem = problemAtSight(name, document.file_size);
    if (problem) return say(ctx, aboutFile({ name }, problemText(t, problem)));

    const shown = await fileMessageOf(app, ctx.member.id);
    const { job, earlier } = await openFile(app, ctx.actor, name);
    // A file with no message was sent in the browser, and its result is not delivered here.
    if (!job && earlier && !shown) return refuse(ctx, t.files.openInBrowser(earlier.name));
    if (!job) return refuse(ctx, (earlier?.sales ? t.salesFiles : t.files).busy(earlier?.name ?? name));
    if (shown) {
      const last =
        shown.job.state === "closed" ? closingScreen(ctx, shown.job) : aboutFile(shown.job, t.files.replaced);
      // The person may have deleted that message.
      await ctx.api.editMessageText(ctx.privateChatId, shown.message.messageId, ...asMessage(last)).catch(() => {});
    }
    const { message_id: messageId } = await ctx.reply(...asMessage(aboutFile({ name }, t.files.reading)));
    await saveFileMessage(app, { jobId: job.id, telegramFileId: document.file_id, messageId });
    app.wake("transfer", ctx.member.id);
  }

  features.files = { name: "file", permission: "see", handle: receive };

  features.button(VOICE, async (ctx, id, shopId) => {
    const job = await chooseVoice(app, ctx.actor, id, shopId || null);
    await (job ? show(ctx, await offerScreen(app, ctx, job)) : refuse(ctx, ctx.t.refusals.stale_button));
  });

  features.button(CANCEL, async (ctx, id) => {
    const job = await cancelFile(app, ctx.actor, id);
    await (job ? show(ctx, aboutFile(job, ctx.t.files.cancelled)) : refuse(ctx, ctx.t.refusals.stale_button));
  });

  // Once the job has started, only the background work edits the message, so that no late edit hides a newer one.
  features.button(START, async (ctx, id) => {
    const job = await startFile(app, ctx.actor, id);
    await answerTap(ctx, job ? undefined : ctx.t.refusals.stale_button, ctx.t.files.working);
  });

  features.button(STOP, async (ctx, id) => {
    const job = await stopFile(app, ctx.actor, id);
    await answerTap(ctx, job ? undefined : ctx.t.refusals.stale_button, ctx.t.files.stopping);
  });
}
