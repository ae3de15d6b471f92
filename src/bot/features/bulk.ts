import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../app/app.ts";
import { leaveQueue } from "../../app/inbox/queue.ts";
import { approvePreview, type CleanDraft, cleanDrafts, savePreview, undoPreview } from "../../app/replies/bulk.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { Features } from "../features.ts";
import { keyboard, lines, MESSAGE_LIMIT } from "../screen.ts";
import { refuse, say, show } from "../taps.ts";
import { OPEN } from "../views/draft-card-buttons.ts";
import { BULK, QUEUE } from "../views/queue-text.ts";

const APPROVE_ALL = defineButton({ name: "bulkYes", permission: "decide" }, wholeNumber);
const UNDO_ALL = defineButton({ name: "bulkUndo", permission: "decide" }, wholeNumber);

const FRAME = 300;

/** The reply is shown whole, since the tap publishes it. */
function entry(t: Messages, { reply, text, shop }: CleanDraft, index: number): FormattedString {
  return lines([
    FormattedString.b(
      `${index + 1}. ${reply.rating ? `${reply.rating}★` : t.draftCard[reply.kind]} · ${oneLine(reply.product || shop, 40)}`,
    ),
    FormattedString.i(oneLine(buyerWords(reply), 200) || t.draftCard.noText),
    FormattedString.blockquote(text ?? ""),
  ]);
}

/** Approves clean drafts a screenful at a time, each after it has been shown. */
export function bulkFeature(app: Backend, features: Features): void {
  features.button(BULK, async (ctx) => {
    const { t } = ctx;
    // Otherwise the queue's next card would push the preview out of sight.
    await leaveQueue(app, ctx.actor);
    const drafts = await cleanDrafts(app, ctx.actor);
    const entries = () =>
      lines(
        drafts.map((draft, index) => entry(t, draft, index)),
        "\n\n",
      );
    while (entries().text.length > MESSAGE_LIMIT - FRAME) drafts.pop();
    if (drafts.length === 0)
      return say(ctx, { body: t.bulk.none, buttons: keyboard([QUEUE.labelled(t.queue.open, "all", 0)]) });

    const previewId = await savePreview(app, ctx.actor, drafts);
    const numbers = drafts.map(({ reply }, index) => OPEN.labelled(`${index + 1}`, reply.id, reply.revision));
    await say(ctx, {
      body: lines([t.bulk.title, entries()], "\n\n"),
      buttons: keyboard(numbers.slice(0, 5), numbers.slice(5), [
        { ...APPROVE_ALL.labelled(t.bulk.approve(drafts.length), previewId), style: "primary" },
      ]),
    });
  });

  features.button(APPROVE_ALL, async (ctx, previewId) => {
    const { t } = ctx;
    const result = await approvePreview(app, ctx.actor, previewId);
    if (!result) return refuse(ctx, t.refusals.stale_button);
    if (result.done === 0) return refuse(ctx, t.bulk.nothingLeft);
    await show(ctx, {
      body: lines([t.bulk.approved(result.done), result.left > 0 && t.bulk.changed(result.left)]),
      buttons: keyboard([UNDO_ALL.labelled(t.buttons.undo, previewId), BULK.labelled(t.bulk.more)]),
    });
  });

  features.button(UNDO_ALL, async (ctx, previewId) => {
    const { t } = ctx;
    const result = await undoPreview(app, ctx.actor, previewId);
    if (!result) return refuse(ctx, t.refusals.stale_button);
    if (result.done === 0) return refuse(ctx, t.refusals.too_late);
    await show(ctx, {
      body: lines([t.bulk.undone(result.done), result.left > 0 && t.bulk.gone(result.left)]),
      buttons: keyboard([QUEUE.labelled(t.queue.open, "all", 0)]),
    });
  });
}
