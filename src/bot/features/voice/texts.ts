import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { seenText } from "../../../app/knowledge/voice/seen.ts";
import { setTone } from "../../../app/knowledge/voice/settings.ts";
import { previewText, resetText } from "../../../app/knowledge/voice/shop-texts.ts";
import { shopVoice } from "../../../app/knowledge/voice/voice.ts";
import { examplesInUse } from "../../../domain/voice/examples.ts";
import { returnSample, signatureSample } from "../../../domain/voice/previews.ts";
import {
  TEXT_SETTINGS,
  type TextSetting,
  TONES,
  type Voice,
  voiceIn,
  withWording,
} from "../../../domain/voice/voice.ts";
import type { Messages } from "../../../wording/messages.ts";
import { onlyClaims } from "../../../wording/voice.ts";
import { defineButton, defineInput, seenPart, wholeNumber } from "../../actions.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, type Screen, ticked } from "../../screen.ts";
import { ask, show } from "../../taps.ts";
import {
  backToVoice,
  confirmReset,
  inShop,
  owners,
  page,
  previewOf,
  SAMPLE,
  showChanged,
  showPreview,
  showRefusal,
  stepPart,
} from "./frame.ts";

const settingPart = z.enum(TEXT_SETTINGS);
export const TEXT = defineButton(owners("voiceText"), wholeNumber, settingPart);
const WRITE = defineButton(owners("voiceWrite"), wholeNumber, settingPart);
const RESET = defineButton(owners("voiceReset"), wholeNumber, settingPart, stepPart, seenPart);
const TYPED = defineInput(owners("voiceText"), z.object({ shopId: z.int(), setting: settingPart }));
export const TONE = defineButton(owners("tone"), wholeNumber);
const SET_TONE = defineButton(owners("toneSet"), wholeNumber, z.enum(TONES));

const PREVIEWS: Record<TextSetting, (t: Messages, voice: Voice) => FormattedString | undefined> = {
  signature: (t, voice) => previewOf(t, signatureSample(voice)),
  returnWording: (t, voice) => previewOf(t, returnSample(voice)),
  instructions: (_, { instructions }) => (instructions ? FormattedString.blockquote(instructions) : undefined),
};

export const textScreen = (t: Messages, setting: TextSetting) => (shop: Shop) => {
  const voice = voiceIn(shop);
  const isSet = voice[setting] !== "";
  return {
    body: page(
      t.voice.pages[setting],
      shop,
      t.voice.texts[setting].about,
      !isSet && t.voice.unset,
      PREVIEWS[setting](t, voice),
    ),
    buttons: keyboard(
      [
        WRITE.labelled(isSet ? t.voice.change : t.voice.write, shop.id, setting),
        isSet && RESET.labelled(t.voice.reset, shop.id, setting, "ask", seenText(shop, setting)),
      ],
      [setting !== "signature" && SAMPLE.labelled(t.voice.sample.button, shop.id)],
      backToVoice(t, shop),
    ),
  } satisfies Screen;
};

async function toneScreen(app: Backend, { t, actor }: Reader, shop: Shop): Promise<Screen> {
  const { tone, examples } = await shopVoice(app, actor, shop.id);
  const inUse = examplesInUse(examples).map((text) => FormattedString.blockquote(text));
  const tones = TONES.map((one) => SET_TONE.labelled(ticked(one === tone, t.voice.tones[one]), shop.id, one));
  return {
    body: page(
      t.voice.pages.tone,
      shop,
      t.voice.aboutTones[tone],
      inUse.length > 0 ? lines([t.voice.examples, ...inUse]) : t.voice.noExamples,
    ),
    buttons: keyboard(...chunk(tones, 2), [SAMPLE.labelled(t.voice.sample.button, shop.id)], backToVoice(t, shop)),
  };
}

/** The signature, own instructions, the return wording and the tone. */
export function textsFeature(app: Backend, features: Features): void {
  features.button(
    TEXT,
    inShop(app, (ctx, shop, setting) => show(ctx, textScreen(ctx.t, setting)(shop))),
  );
  features.button(
    WRITE,
    inShop(app, (ctx, shop, setting) => {
      const { texts, cancelHint } = ctx.t.voice;
      const { ask: text, hint } = texts[setting];
      const wording = { text: `${text} ${cancelHint}`, hint, current: voiceIn(shop)[setting] };
      return ask(app, ctx, TYPED, { shopId: shop.id, setting }, wording);
    }),
  );
  features.input(TYPED, (ctx, text, { shopId, setting }) =>
    inShop(app, async (_, shop) => {
      const { t } = ctx;
      const typed = await previewText(app, ctx.actor, shop.id, setting, text);
      if ("refused" in typed) {
        return showRefusal(ctx, typed, setting === "signature" && onlyClaims(typed) ? t.voice.aboutBrand : undefined);
      }
      const shown = PREVIEWS[setting](t, withWording(voiceIn(shop), typed.change));
      return showPreview(ctx, shop, typed, t.voice.pages[setting], t.voice.texts[setting].about, shown);
    })(ctx, shopId),
  );
  features.button(
    RESET,
    inShop(app, async (ctx, shop, setting, step, seen) =>
      step === "yes"
        ? showChanged(ctx, await resetText(app, ctx.actor, shop.id, setting, seen), textScreen(ctx.t, setting))
        : confirmReset(
            ctx,
            ctx.t.voice.pages[setting],
            RESET.data(shop.id, setting, "yes", seen),
            TEXT.data(shop.id, setting),
          ),
    ),
  );

  features.button(
    TONE,
    inShop(app, async (ctx, shop) => show(ctx, await toneScreen(app, ctx, shop))),
  );
  features.button(
    SET_TONE,
    inShop(app, async (ctx, { id }, tone) =>
      showChanged(ctx, await setTone(app, ctx.actor, id, tone), (shop) => toneScreen(app, ctx, shop)),
    ),
  );
}
