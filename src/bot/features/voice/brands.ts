import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import {
  brandId,
  previewBrandSignature,
  resetBrandSignature,
  setBrandTone,
  shopBrands,
} from "../../../app/knowledge/voice/brands.ts";
import { seenBrandSignature } from "../../../app/knowledge/voice/seen.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { signatureSample } from "../../../domain/voice/previews.ts";
import { brandVoice, TONES, type Voice, voiceIn, voiceOfBrand, withWording } from "../../../domain/voice/voice.ts";
import type { Messages } from "../../../wording/messages.ts";
import { whyRefused } from "../../../wording/voice.ts";
import { defineButton, defineInput, seenPart, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, paged, type Screen, ticked } from "../../screen.ts";
import { ask, refuse, show } from "../../taps.ts";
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

const BRANDS_PER_PAGE = 10;
const LONGEST_NAME = 40;

const brandPart = z.string();
export const BRANDS = defineButton(owners("brands"), wholeNumber, wholeNumber);
const BRAND = defineButton(owners("brand"), wholeNumber, brandPart);
const WRITE = defineButton(owners("brandWrite"), wholeNumber, brandPart);
const UNSIGN = defineButton(owners("brandUnsign"), wholeNumber, brandPart);
const RESET = defineButton(owners("brandReset"), wholeNumber, brandPart, stepPart, seenPart);
const SET_TONE = defineButton(owners("brandTone"), wholeNumber, brandPart, z.enum([...TONES, "shop"]));
const TYPED = defineInput(owners("brandSignature"), z.object({ shopId: z.int(), brand: z.string() }));

const titleOf = (t: Messages, brand: string) => t.voice.brand.title(oneLine(brand, LONGEST_NAME));

const sampleOf = (t: Messages, voice: Voice, brand: string) =>
  previewOf(t, signatureSample(voiceOfBrand(voice, brand)));

function listScreen(t: Messages, shop: Shop, brands: string[], pageNumber: number): Screen {
  const { brand: words, pages } = t.voice;
  const rows = brands.map((name) => {
    const label = ticked(brandVoice(voiceIn(shop), name) !== undefined, oneLine(name, LONGEST_NAME));
    return [BRAND.labelled(label, shop.id, brandId(name))];
  });
  return {
    body: page(pages.brands, shop, words.about, brands.length > 0 ? words.listed : words.empty),
    buttons: keyboard(
      ...paged(rows, pageNumber, BRANDS_PER_PAGE, (to) => BRANDS.data(shop.id, to)),
      backToVoice(t, shop),
    ),
  };
}

export const brandScreen = (t: Messages, brand: string) => (shop: Shop) => {
  const { brand: words, pages, tones } = t.voice;
  const own = brandVoice(voiceIn(shop), brand);
  const { signature, tone } = voiceOfBrand(voiceIn(shop), brand);
  const ids = [shop.id, brandId(brand)] as const;
  const row = (name: "signature" | "tone", value: string) =>
    `${pages[name]}: ${own?.[name] === undefined ? words.inherited(value) : value}`;
  const toneButtons = TONES.map((one) => SET_TONE.labelled(ticked(one === own?.tone, tones[one]), ...ids, one));
  return {
    body: page(
      titleOf(t, brand),
      shop,
      lines([row("signature", signature || t.voice.none), row("tone", tones[tone])]),
      sampleOf(t, voiceIn(shop), brand),
    ),
    buttons: keyboard(
      [WRITE.labelled(words.write, ...ids), own?.signature !== "" && UNSIGN.labelled(words.unsign, ...ids)],
      [
        own?.signature !== undefined &&
          RESET.labelled(words.shopSignature, ...ids, "ask", seenBrandSignature(shop, brand)),
      ],
      ...chunk(toneButtons, 2),
      [SET_TONE.labelled(ticked(!own?.tone, words.shopTone), ...ids, "shop")],
      [own?.tone && SAMPLE.labelled(t.voice.sample.button, shop.id)],
      [BRANDS.labelled(t.buttons.back, shop.id, 0)],
    ),
  } satisfies Screen;
};

/** A signature and a tone for each of a shop's brands. */
export function brandsFeature(app: Backend, features: Features): void {
  /** Gives a handler the brand that a button names, if the shop still has it. */
  function inBrand<Args extends unknown[]>(
    handle: (ctx: BotContext, shop: Shop, brand: string, ...args: Args) => Promise<unknown>,
  ) {
    return inShop(app, async (ctx, shop, id: string, ...args: Args) => {
      const brand = (await shopBrands(app, ctx.actor, shop.id)).find((name) => brandId(name) === id);
      return brand ? handle(ctx, shop, brand, ...args) : refuse(ctx, ctx.t.voice.brand.unknown);
    });
  }

  async function offer(ctx: BotContext, shop: Shop, brand: string, text: string | null) {
    const { t } = ctx;
    const typed = await previewBrandSignature(app, ctx.actor, shop.id, brand, text);
    if (!("refused" in typed)) {
      const about = text === null ? t.voice.brand.aboutUnsigned : t.voice.brand.aboutSignature;
      const sample = sampleOf(t, withWording(voiceIn(shop), typed.change), brand);
      return showPreview(ctx, shop, typed, titleOf(t, brand), about, sample);
    }
    const otherWordsMayPass = typed.refused !== "many_brands" && typed.refused !== "unknown_brand";
    return otherWordsMayPass ? showRefusal(ctx, typed) : refuse(ctx, whyRefused(t, typed).join(" "));
  }

  features.button(
    BRANDS,
    inShop(app, async (ctx, shop, pageNumber) =>
      show(ctx, listScreen(ctx.t, shop, await shopBrands(app, ctx.actor, shop.id), pageNumber)),
    ),
  );
  features.button(
    BRAND,
    inBrand((ctx, shop, brand) => show(ctx, brandScreen(ctx.t, brand)(shop))),
  );
  features.button(
    WRITE,
    inBrand((ctx, shop, brand) => {
      const { texts, cancelHint } = ctx.t.voice;
      const text = `${titleOf(ctx.t, brand)}\n\n${texts.signature.ask} ${cancelHint}`;
      const current = brandVoice(voiceIn(shop), brand)?.signature;
      return ask(app, ctx, TYPED, { shopId: shop.id, brand }, { text, hint: texts.signature.hint, current });
    }),
  );
  features.input(TYPED, (ctx, text, { shopId, brand }) =>
    inShop(app, (_, shop) => offer(ctx, shop, brand, text))(ctx, shopId),
  );
  features.button(
    UNSIGN,
    inBrand((ctx, shop, brand) => offer(ctx, shop, brand, null)),
  );
  features.button(
    RESET,
    inBrand(async (ctx, shop, brand, step, seen) => {
      const { t } = ctx;
      if (step === "yes")
        return showChanged(ctx, await resetBrandSignature(app, ctx.actor, shop.id, brand, seen), brandScreen(t, brand));
      const id = brandId(brand);
      const what = `${t.voice.pages.signature} · ${oneLine(brand, LONGEST_NAME)}`;
      return confirmReset(ctx, what, RESET.data(shop.id, id, "yes", seen), BRAND.data(shop.id, id));
    }),
  );
  features.button(
    SET_TONE,
    inBrand(async (ctx, shop, brand, tone) => {
      const saved = await setBrandTone(app, ctx.actor, shop.id, brand, tone === "shop" ? undefined : tone);
      if ("refused" in saved) return refuse(ctx, whyRefused(ctx.t, saved).join(" "));
      return showChanged(ctx, saved, brandScreen(ctx.t, brand));
    }),
  );
}
