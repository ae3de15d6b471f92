import type { Shop } from "../../app/access/rights.ts";
import type { Backend } from "../../app/app.ts";
import { countApproved } from "../../app/knowledge/voice/approvals.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { PROFILES } from "../../domain/marketplace.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { type TextSetting, voiceIn } from "../../domain/voice/voice.ts";
import type { Messages } from "../../wording/messages.ts";
import type { Features } from "../features.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen } from "../screen.ts";
import { show } from "../taps.ts";
import { SHOP } from "../views/shop-buttons.ts";
import { BRANDS, brandsFeature } from "./voice/brands.ts";
import { inShop, MODE, owners, page, SAMPLE, VOICE } from "./voice/frame.ts";
import { modeFeature } from "./voice/mode.ts";
import { previewsFeature } from "./voice/previews.ts";
import { rulesFeature } from "./voice/rules.ts";
import { samplesFeature } from "./voice/samples.ts";
import { STOP_WORDS, stopWordsFeature } from "./voice/stop-words.ts";
import { TEMPLATES, templatesFeature } from "./voice/templates.ts";
import { TEXT, TONE, textsFeature } from "./voice/texts.ts";

const PARTS = [
  textsFeature,
  brandsFeature,
  templatesFeature,
  previewsFeature,
  stopWordsFeature,
  modeFeature,
  rulesFeature,
  samplesFeature,
];

function menu({ voice: t }: Messages, shop: Shop): Screen {
  const { id } = shop;
  const voice = voiceIn(shop);
  const hasTemplates = PROFILES[shop.marketplace].answersBareRatings;
  const row = (name: keyof typeof t.pages, value: string) => `${t.pages[name]}: ${oneLine(value, 60) || t.none}`;
  const text = (setting: TextSetting) => TEXT.labelled(t.pages[setting], id, setting);
  const summary = lines([
    row("mode", t.mode.names[shop.mode]),
    row("signature", voice.signature),
    row("tone", t.tones[voice.tone]),
    voice.brands.length > 0 && row("brands", voice.brands.map(({ name }) => name).join(", ")),
    row("instructions", voice.instructions),
    row("returnWording", voice.returnWording || t.standard),
    row("stopWords", voice.stopWords.join(", ")),
    hasTemplates && row("templates", t.template.count(countApproved(voice))),
  ]);
  return {
    body: page(t.title, shop, summary, t.about),
    buttons: keyboard(
      [MODE.labelled(t.pages.mode, id), text("signature")],
      [TONE.labelled(t.pages.tone, id), text("instructions")],
      [text("returnWording"), STOP_WORDS.labelled(t.pages.stopWords, id)],
      [hasTemplates && TEMPLATES.labelled(t.pages.templates, id), BRANDS.labelled(t.pages.brands, id, 0)],
      [SAMPLE.labelled(t.sample.button, id)],
      [SHOP.labelled(t.toShop, id)],
    ),
  };
}

/** How a shop's replies sound, and which of them go out with no person. */
export function voiceFeature(app: Backend, features: Features): void {
  features.command({ ...owners("voice"), describe: (t) => t.voice.command }, async (ctx) => {
    const { t } = ctx;
    const shops = await ownShops(app, ctx.actor, "manage");
    const [first, second] = shops;
    if (!second) return show(ctx, first ? menu(t, first) : { body: t.voice.noShops });
    const choices = shops.slice(0, MOST_BUTTONS).map(({ id, name }) => [VOICE.labelled(oneLine(name, 40), id)]);
    return show(ctx, { body: t.voice.chooseShop, buttons: keyboard(...choices) });
  });
  features.button(
    VOICE,
    inShop(app, (ctx, shop) => show(ctx, menu(ctx.t, shop))),
  );
  for (const add of PARTS) add(app, features);
}
