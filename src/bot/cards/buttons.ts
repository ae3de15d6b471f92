import { InlineKeyboard } from "grammy";
import { z } from "zod";
import type { CardView } from "../../app/inbox/card-view.ts";
import { isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import type { Messages } from "../messages/index.ts";
import { wholeNumber } from "../taps.ts";

const ACTIONS = ["publish", "edit", "rewrite", "skip", "reopen", "keepForProduct", "keepForShop", "open"] as const;
const SENT_BEFORE = ["unconfirmed", "refused", "rejected"];
type Action = (typeof ACTIONS)[number];

const tapSchema = z
  .tuple([z.enum(ACTIONS), wholeNumber, wholeNumber])
  .transform(([action, replyId, revision]) => ({ action, replyId, revision }));

export function readTap(data: string) {
  return tapSchema.safeParse(data.split(":")).data;
}

export function tapData(action: Action, replyId: number, revision: number): string {
  return `${action}:${replyId}:${revision}`;
}

export function cardButtons(t: Messages, view: CardView): InlineKeyboard {
  const keyboard = new InlineKeyboard([]);
  const button = (label: string, action: Action) =>
    InlineKeyboard.text(label, tapData(action, view.replyId, view.revision));

  if (view.replaced) return keyboard;
  if (view.offer?.forProduct) keyboard.row(button(t.buttons.keepForProduct, "keepForProduct"));
  if (view.offer) keyboard.row(button(t.buttons.keepForShop, "keepForShop"));
  if (view.correctable) keyboard.row(button(t.buttons.correct, "edit"));
  if (view.state === "dismissed") return keyboard.row(button(t.buttons.reopen, "reopen"));
  if (!isOneOf(view.state, WITH_PERSON)) return keyboard;
  const skip = button(view.correcting ? t.buttons.leave : t.buttons.skip, "skip");
  if (view.draft.text === null) return keyboard.row({ ...button(t.buttons.answer, "edit"), style: "primary" }, skip);

  const label = view.draft.flags.some(({ kind }) => SENT_BEFORE.includes(kind)) ? t.buttons.resend : t.buttons.publish;
  if (view.canPublish) keyboard.row({ ...button(label, "publish"), style: "success" });
  return keyboard.row(button(t.buttons.edit, "edit"), button(t.buttons.rewrite, "rewrite"), skip);
}
