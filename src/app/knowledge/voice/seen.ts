import type { Shop } from "../../../db/schema/shops.ts";
import type { Mode } from "../../../domain/shops.ts";
import { brandVoice, type TextSetting, voiceIn, type WordingChange } from "../../../domain/voice/voice.ts";
import { seenAs } from "../../seen.ts";

// What a screen shows of each setting that its buttons replace.

export const seenMode = (shop: Shop) => seenAs(shop.mode);

/** A rating or product with no rule follows the shop's mode, so that is a part of it. */
export const seenRule = (shop: Shop, rule?: Mode) => seenAs(shop.mode, rule);

export const seenText = (shop: Shop, setting: TextSetting | "stopWords") => seenAs(voiceIn(shop)[setting]);

export const seenTemplates = (shop: Shop, stars: number) => seenAs(voiceIn(shop).templates[stars]);

/** A brand with no signature of its own has the shop's, so that is a part of it. */
export function seenBrandSignature(shop: Pick<Shop, "voice">, brand: string): string {
  const voice = voiceIn(shop);
  return seenAs(voice.signature, brandVoice(voice, brand)?.signature);
}

export function seenWording(shop: Shop, change: WordingChange): string {
  if (change.setting === "brandSignature") return seenBrandSignature(shop, change.brand);
  return change.setting === "templates" ? seenTemplates(shop, change.stars) : seenText(shop, change.setting);
}
