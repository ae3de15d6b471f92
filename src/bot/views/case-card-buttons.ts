import type { InlineKeyboard } from "grammy";
import { z } from "zod";
import type { CaseAct } from "../../app/act.ts";
import { SNOOZES } from "../../app/inbox/snooze.ts";
import type { ClaimAction } from "../../domain/claims/claim.ts";
import { LONGEST_DRAFT } from "../../domain/replies/draft.ts";
import { wasSentBefore } from "../../domain/replies/reasons.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import { keyboard } from "../screen.ts";
import type { CaseView } from "../store/case-view.ts";
import { onDraftCard } from "./draft-card-buttons.ts";
import { LABEL_ROOM } from "./shop-buttons.ts";

const caseButton = (name: string, keepsInputRequests = false) =>
  defineButton({ ...onDraftCard(name), keepsInputRequests }, wholeNumber, wholeNumber);

/** Each names a case and a revision. */
export const CASE_BUTTONS = {
  send: caseButton("caseSend"),
  undo: caseButton("caseUndo"),
  edit: caseButton("caseEdit"),
  rewrite: caseButton("caseRewrite"),
  skip: caseButton("caseSkip"),
  reopen: caseButton("caseReopen"),
  later: caseButton("caseLater"),
  back: caseButton("caseBack"),
  open: caseButton("caseOpen"),
  history: caseButton("caseHistory", true),
  photos: caseButton("claimPhotos", true),
};
export const CASE_SNOOZE = defineButton(onDraftCard("caseSnooze"), wholeNumber, wholeNumber, z.enum(SNOOZES));
/** An action goes by its place in the revision's list, since the marketplace's id may be any text. */
export const CLAIM_ACTION = defineButton(onDraftCard("claimAct"), wholeNumber, wholeNumber, wholeNumber);

/** No marketplace is known to offer more at once. Any others are left to the pages. */
export const MOST_ACTIONS = 12;

function shortAction(t: Messages, { effect, name, id }: ClaimAction): string {
  return effect === "unknown" ? oneLine(name || id, LABEL_ROOM.wholeRow) : t.caseCard.effects[effect];
}

export function caseCardButtons(t: Messages, view: CaseView): InlineKeyboard {
  const { caseId, revision, state, draft } = view;
  const { claim } = view.item;
  const labels = { ...t.buttons, ...t.caseCard.buttons };
  const button = (action: keyof typeof CASE_BUTTONS, label = labels[action]) =>
    CASE_BUTTONS[action].labelled(label, caseId, revision);
  if (view.rewriting || view.expired) return keyboard();
  if (view.retired) return keyboard([button("open")]);
  if (!view.waits)
    return keyboard([
      state === "approved" && button("undo"),
      state === "dismissed" && button("reopen"),
      button("history"),
    ]);

  if (claim) {
    const actions = claim.actions
      .slice(0, MOST_ACTIONS)
      .map((action, index) => [
        CLAIM_ACTION.labelled(`${index + 1}. ${shortAction(t, action)}`, caseId, revision, index),
      ]);
    return keyboard(
      ...actions,
      [button("skip", labels.inCabinet)],
      [button("later"), claim.attachments.length > 0 && button("photos"), button("history")],
    );
  }

  const more = [button("later"), button("history")];
  if (!draft?.text) return keyboard([{ ...button("edit", labels.answer), style: "primary" }, button("skip")], more);
  const label = wasSentBefore(draft.flags.map(({ kind }) => kind)) ? labels.resend : labels.send;
  return keyboard(
    [draft.text.length <= LONGEST_DRAFT && { ...button("send", label), style: "success" }],
    [button("edit"), button("rewrite"), button("skip")],
    more,
  );
}

export function caseSnoozeButtons(t: Messages, { caseId, revision }: CaseAct): InlineKeyboard {
  return keyboard(
    SNOOZES.map((until) => CASE_SNOOZE.labelled(t.snoozes[until], caseId, revision, until)),
    [CASE_BUTTONS.back.labelled(t.buttons.back, caseId, revision)],
  );
}
