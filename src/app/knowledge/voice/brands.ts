// The brands that have a signature or a tone of their own.
import { and, eq, ne } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { checkSignature } from "../../../domain/voice/check-wording.ts";
import { brandKey, brandVoice, type Tone, VOICE_LIMITS, voiceIn, withBrand } from "../../../domain/voice/voice.ts";
import { shopMutation, shopQuery } from "../../access/use-case.ts";
import { fingerprint } from "../../fingerprint.ts";
import { OUTDATED } from "../../seen.ts";
import { seenBrandSignature } from "./seen.ts";
import { changeSettings } from "./settings.ts";
import { type Previewed, preview, refusalOf, type Saved, type WordingRefusal } from "./shop-texts.ts";

/** Names a brand in few enough bytes for a button. */
export const brandId = (name: string) => fingerprint(brandKey(name), 10);

/** Those with settings come first, and stay listed when no product has them any more. */
async function brandsOf(db: Db, shop: Shop): Promise<string[]> {
  const onCards = await db
    .selectDistinct({ name: products.brand })
    .from(products)
    .where(and(eq(products.shopId, shop.id), ne(products.brand, "")));
  const sorted = onCards.toSorted((one, other) => one.name.localeCompare(other.name, "ru"));
  return uniqBy(
    [...voiceIn(shop).brands, ...sorted].map(({ name }) => name),
    brandKey,
  );
}

export const shopBrands = shopQuery("manage", ({ db }, _, shop) => brandsOf(db, shop));

async function refuseBrand(db: Db, shop: Shop, name: string): Promise<WordingRefusal | undefined> {
  const voice = voiceIn(shop);
  if (brandVoice(voice, name)) return undefined;
  if (voice.brands.length >= VOICE_LIMITS.brands) return { refused: "many_brands" };
  return (await brandsOf(db, shop)).map(brandKey).includes(brandKey(name)) ? undefined : { refused: "unknown_brand" };
}

/** A null `text` is no signature at all. */
export const previewBrandSignature = shopMutation(
  "manage",
  async (app, by, shop, brand: string, text: string | null): Previewed => {
    const check = (signature: string) => checkSignature(signature, shop, brand);
    const refusal =
      (await refuseBrand(app.db, shop, brand)) ??
      (text === null ? undefined : refusalOf([text], VOICE_LIMITS.signature, check));
    return refusal ?? preview(app, by, shop, { setting: "brandSignature", brand, text: text ?? "" });
  },
);

export const resetBrandSignature = shopMutation("manage", (app, by, shop, brand: string, seen: string) =>
  changeSettings(app, by, shop, (voice) =>
    seenBrandSignature(shop, brand) === seen ? withBrand(voice, brand, { signature: undefined }) : OUTDATED,
  ),
);

/** With no `tone`, the brand has the shop's. */
export const setBrandTone = shopMutation("manage", async (app, by, shop, brand: string, tone?: Tone): Saved => {
  const refusal = tone && (await refuseBrand(app.db, shop, brand));
  return refusal ?? changeSettings(app, by, shop, (voice) => withBrand(voice, brand, { tone }));
});
