// What all the screens of /voice share.

import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { seenWording } from "../../../app/knowledge/voice/seen.ts";
import type { Changed } from "../../../app/knowledge/voice/settings.ts";
import type { Saved, WordingPreview, WordingRefusal } from "../../../app/knowledge/voice/shop-texts.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import type { Permission } from "../../../domain/people.ts";
import type { Messages } from "../../../wording/messages.ts";
import { whyRefused } from "../../../wording/voice.ts";
import { defineButton, seenPart, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";
import { say, show, warnIfOutdated } from "../../taps.ts";

export const owners = (name: string) => ({ name, permission: "manage" }) as const;
export const starsPart = wholeNumber.pipe(z.int().min(1).max(5));
/** A reset is first asked about, and then done. */
export const stepPart = z.enum(["ask", "yes"]);

export const VOICE = defineButton(owners("voice"), wholeNumber);
export const MODE = defineButton(owners("voiceMode"), wholeNumber);
export const SAMPLE = defineButton({ ...owners("voiceSample"), once: true }, wholeNumber);
export const SETTLE = defineButton(owners("wording"), wholeNumber, wholeNumber, z.enum(["save", "drop"]), seenPart);

type Part = Parameters<typeof lines>[0][number];

/** Gives a handler the shop that a button names, if the person has this permission in it. */
export function inShop<Args extends unknown[]>(
  app: Backend,
  handle: (ctx: BotContext, shop: Shop, ...args: Args) => Promise<unknown>,
  permission: Permission = "manage",
) {
  return async (ctx: BotContext, shopId: number, ...args: Args) => {
    return handle(ctx, await ownShop(app, ctx.actor, shopId, permission), ...args);
  };
}

export function page(title: string, shop: Shop, ...parts: Part[]): FormattedString {
  return lines([lines([FormattedString.b(title), shop.name]), ...parts], "\n\n");
}

export function previewOf(t: Messages, reply: string): FormattedString {
  return lines([FormattedString.b(t.voice.preview), FormattedString.blockquote(reply)]);
}

export const backToVoice = (t: Messages, shop: Shop) => [VOICE.labelled(t.buttons.back, shop.id)];

export function confirmReset(ctx: BotContext, what: string, yes: string, back: string): Promise<void> {
  const { voice: t, buttons } = ctx.t;
  return show(ctx, {
    body: t.confirmReset(what),
    buttons: keyboard([
      { text: t.yesReset, callback_data: yes, style: "danger" },
      { text: buttons.back, callback_data: back },
    ]),
  });
}

type Draw = (shop: Shop) => Screen | Promise<Screen>;

/** Shows a screen as a change has left it, under a note of what else the change did. */
export async function showChanged(ctx: BotContext, changed: Changed, draw: Draw, note?: string) {
  await warnIfOutdated(ctx, changed.outcome);
  const { voice: t } = ctx.t;
  const { body, buttons } = await draw(changed.shop);
  const notes = [
    !changed.outcome && note,
    changed.voided && t.template.voided,
    changed.recalled > 0 && t.recalled(changed.recalled),
    changed.redrafted > 0 && t.redrafted(changed.redrafted),
  ];
  return show(ctx, { body: lines([notes.some(Boolean) && lines(notes), body], "\n\n"), buttons });
}

/** After a refusal the question stays open, for another try. */
export async function showRefusal(ctx: BotContext, refusal: WordingRefusal, advice?: string) {
  await say(ctx, { body: lines([...whyRefused(ctx.t, refusal), advice, ctx.t.voice.again]) });
  return "again";
}

export async function showSaved(ctx: BotContext, saved: Awaited<Saved>, draw: Draw) {
  return "refused" in saved ? showRefusal(ctx, saved) : showChanged(ctx, saved, draw, ctx.t.voice.saved);
}

/** A typed wording as buyers would read it. It is saved only by a tap here. */
export function showPreview(
  ctx: BotContext,
  shop: Shop,
  { id, change }: WordingPreview,
  title: string,
  ...parts: Part[]
) {
  const { unsaved } = ctx.t.voice;
  const seen = seenWording(shop, change);
  return say(ctx, {
    body: page(title, shop, unsaved.about, ...parts),
    buttons: keyboard([
      { ...SETTLE.labelled(unsaved.save, shop.id, id, "save", seen), style: "primary" },
      SETTLE.labelled(unsaved.drop, shop.id, id, "drop", seen),
    ]),
  });
}
