import type { InlineKeyboard } from "grammy";
import { z } from "zod";
import { SNOOZES } from "../../app/inbox/snooze.ts";
import type { DraftView } from "../../app/replies/draft-view.ts";
import { isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { wasSentBefore } from "../../domain/replies/reasons.ts";
import type { Messages } from "../../wording/messages.ts";
import { type Button, defineButton, wholeNumber } from "../actions.ts";
import { keyboard } from "../screen.ts";

type DraftButton = Button<[replyId: number, revision: number]>;

export const onDraftCard = (name: string) => ({ name, permission: "decide", where: "anywhere" }) as const;
const draftButton = (name: string): DraftButton => defineButton(onDraftCard(name), wholeNumber, wholeNumber);
const showingButton = (name: string): DraftButton =>
  defineButton({ ...onDraftCard(name), keepsInputRequests: true }, wholeNumber, wholeNumber);

export const DRAFT_BUTTONS = {
  publish: draftButton("publish"),
  undo: draftButton("undo"),
  edit: draftButton("edit"),
  rewrite: draftButton("rewrite"),
  skip: draftButton("skip"),
  leave: draftButton("leave"),
  reopen: draftButton("reopen"),
  keepForProduct: draftButton("keepForProduct"),
  keepForShop: draftButton("keepForShop"),
  later: draftButton("later"),
  back: draftButton("back"),
  photos: showingButton("photos"),
  history: showingButton("history"),
};
export const SNOOZE = defineButton(onDraftCard("snooze"), wholeNumber, wholeNumber, z.enum(SNOOZES));
export const OPEN: DraftButton = defineButton({ name: "open", permission: "decide" }, wholeNumber, wholeNumber);
/** Previews a shop's template for a number of stars, to approve it once for all such ratings. */
export const TEMPLATE = defineButton(onDraftCard("template"), wholeNumber, wholeNumber);

export function draftCardButtons(t: Messages, view: DraftView): InlineKeyboard {
  const button = (action: keyof typeof DRAFT_BUTTONS, label: string = t.buttons[action]) =>
    DRAFT_BUTTONS[action].labelled(label, view.replyId, view.revision);
  if (view.replaced || view.rewriting) return keyboard();

  if (!isOneOf(view.state, WITH_PERSON)) {
    return keyboard(
      [view.offer?.forProduct && button("keepForProduct")],
      [view.offer && button("keepForShop")],
      [
        view.state === "approved" && button("undo"),
        view.correctable && button("edit", t.buttons.correct),
        view.state === "dismissed" && !view.expired && button("reopen"),
        button("history"),
      ],
    );
  }

  const skip = button(view.correcting ? "leave" : "skip");
  const more = [button("later"), view.photos.length > 0 && button("photos"), button("history")];
  if (view.draft.text === null)
    return keyboard([{ ...button("edit", t.buttons.answer), style: "primary" }, skip], more);

  const label = wasSentBefore(view.draft.flags.map(({ kind }) => kind)) ? t.buttons.resend : t.buttons.publish;
  const stars = view.message.rating ?? 0;
  return keyboard(
    [view.canPublish && { ...button("publish", label), style: "success" }],
    [view.sameRatings > 0 && { ...TEMPLATE.labelled(t.buttons.template(stars), view.shopId, stars), style: "primary" }],
    [button("edit"), button("rewrite"), skip],
    more,
  );
}

export function snoozeButtons(t: Messages, replyId: number, revision: number): InlineKeyboard {
  return keyboard(
    SNOOZES.map((until) => SNOOZE.labelled(t.snoozes[until], replyId, revision, until)),
    [DRAFT_BUTTONS.back.labelled(t.buttons.back, replyId, revision)],
  );
}
