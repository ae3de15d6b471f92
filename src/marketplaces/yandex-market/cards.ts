import { chunk } from "es-toolkit";
import { z } from "zod";
import { cardText, id, plainText, text } from "../fields.ts";
import type { ProductCard } from "../marketplace.ts";
import { type Api, OFFER_CARDS, OFFERS } from "./api.ts";
import { nameValues, valueSchema } from "./parameters.ts";

const OFFERS_PER_CALL = 100;
/** One id outside Market's rules would fail its whole batch. */
const OFFER_ID = /^(?=.*\S)\P{Cc}{1,255}$/u;

const mapping = z.object({ marketSkuName: text, marketCategoryId: id.nullish() }).nullish();

const offerSchema = z.object({
  offer: z.object({
    offerId: text,
    name: text,
    vendor: text,
    description: text,
    manufacturerCountries: z.array(text).nullish().catch(null),
    marketCategoryId: id.nullish(),
  }),
  mapping,
});

const contentSchema = z.object({ offerId: text, mapping, parameterValues: z.array(z.unknown()).nullish() });

function readable<Row>(schema: z.ZodType<Row>, rows: readonly unknown[]): Row[] {
  return rows.flatMap((row) => schema.safeParse(row).data ?? []);
}

/** A card is in three places: the offer's words, its values, and their names in its category. */
export async function readCards(api: Api, productIds: readonly string[]): Promise<ProductCard[]> {
  const wanted = [...new Set(productIds)].filter((productId) => OFFER_ID.test(productId));
  const cards: ProductCard[] = [];
  for (const offerIds of chunk(wanted, OFFERS_PER_CALL)) {
    const offers = readable(offerSchema, await api.rows(OFFERS, { offerIds }));
    if (offers.length === 0) continue;
    const contents = readable(contentSchema, await api.rows(OFFER_CARDS, { offerIds }));

    for (const { offer, mapping } of offers) {
      const content = contents.find(({ offerId }) => offerId === offer.offerId);
      const values = readable(valueSchema, content?.parameterValues ?? []);
      const categoryId = content?.mapping?.marketCategoryId ?? mapping?.marketCategoryId ?? offer.marketCategoryId;
      cards.push({
        productId: offer.offerId,
        title: offer.name || mapping?.marketSkuName || "",
        text: cardText(plainText(offer.description), [
          ["Бренд", offer.vendor],
          ["Страна производства", offer.manufacturerCountries?.join(", ") ?? ""],
          ...(categoryId && values.length > 0 ? await nameValues(api, categoryId, values) : []),
        ]),
      });
    }
  }
  return cards;
}
