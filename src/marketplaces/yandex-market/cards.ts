import { chunk, uniq } from "es-toolkit";
import { z } from "zod";
import { brandAndCategory, cardLines } from "../card-lines.ts";
import { id, label, plainText, readableRows, text } from "../fields.ts";
import { BadAnswer, type ProductCard } from "../marketplace.ts";
import { hasSize, siblingSizes, type Variant } from "../sizes.ts";
import { type OnUnreadable, readRows } from "../unreadable.ts";
import { type Grouped, variantGroups } from "../variant-groups.ts";
import { type Api, OFFER_CARDS, OFFERS } from "./api.ts";
import { offerDetails, offerDetailsSchema } from "./offer-details.ts";
import { type NamedValues, nameValues, valueSchema } from "./parameters.ts";
import { isMarketId } from "./schemas.ts";

const OFFERS_PER_CALL = 100;
/** The most catalogue pages read for one category. Market allows 100 such calls a minute. */
const MOST_CATALOGUE_PAGES = 30;
/** One id outside Market's rules would fail its whole batch. */
const OFFER_ID = /^(?=.*\S)\P{Cc}{1,255}$/u;

const mapping = z.object({ marketSkuName: text, marketCategoryId: id.nullish(), marketCategoryName: label }).nullish();

const offerSchema = z.object({
  offer: offerDetailsSchema.extend({
    offerId: id,
    name: text,
    vendor: label,
    description: text,
    manufacturerCountries: z.array(text).nullish().catch(null),
    marketCategoryId: id.nullish(),
    groupId: label,
    archived: z.boolean().catch(false),
    campaigns: readableRows(z.object({ status: label })),
  }),
  mapping,
});

const groupedSchema = z.object({ offer: z.object({ offerId: id, groupId: label }) });

const contentSchema = z.object({ offerId: id, mapping, groupId: label, parameterValues: readableRows(valueSchema) });
type Content = z.output<typeof contentSchema>;

interface Found {
  offer: z.output<typeof offerSchema>["offer"];
  title: string;
  categoryId: string;
  category: string;
  groupId: string;
  values: NamedValues;
}

/** A card is in three places: the offer's words, its values, and their names in its category. */
export async function readCards(
  api: Api,
  productIds: readonly string[],
  onUnreadable?: OnUnreadable,
): Promise<ProductCard[]> {
  const found = await findOffers(api, productIds, onUnreadable);
  const siblingIds = new Map<Found, readonly string[]>();
  for (const one of found) siblingIds.set(one, await siblingsOf(api, one));
  const contents = await readContents(api, uniq([...siblingIds.values()].flat()));

  const cards: ProductCard[] = [];
  for (const [{ offer, title, categoryId, category, values }, ids] of siblingIds) {
    const siblings: Variant[] = [];
    for (const { parameterValues } of ids.flatMap((offerId) => contents.get(offerId) ?? [])) {
      siblings.push((await nameValues(api, categoryId, parameterValues)).variant);
    }
    const characteristics: [string, string][] = [
      ["Бренд", offer.vendor],
      ["Страна производства", offer.manufacturerCountries?.join(", ") ?? ""],
      ...values.characteristics,
    ];
    const details = [...siblingSizes(values.variant, siblings), ...offerDetails(offer)];
    cards.push({
      productId: offer.offerId,
      title,
      ...brandAndCategory(offer.vendor, category),
      // Every other status is hidden, out of stock or not yet accepted.
      onSale: !offer.archived && offer.campaigns.some(({ status }) => status === "PUBLISHED"),
      ...cardLines(plainText(offer.description), characteristics, details),
    });
  }
  return cards;
}

async function findOffers(api: Api, productIds: readonly string[], onUnreadable?: OnUnreadable): Promise<Found[]> {
  const wanted = uniq(productIds).filter((productId) => OFFER_ID.test(productId));
  const found: Found[] = [];
  for (const offerIds of chunk(wanted, OFFERS_PER_CALL)) {
    const offers = readRows(offerSchema, await api.rows(OFFERS, { offerIds }), "offer.offerId", onUnreadable);
    if (offers.length === 0) continue;
    const spoilt = new Set<string | undefined>();
    const contents = await readContents(api, offerIds, (row) => {
      spoilt.add(row.id);
      onUnreadable?.(row);
    });

    for (const { offer, mapping } of offers) {
      const content = contents.get(offer.offerId);
      // Skips a card whose content was unreadable, since it would look as if its characteristics had been removed.
      if (!content && (spoilt.has(offer.offerId) || spoilt.has(undefined))) continue;
      const categoryId =
        content?.mapping?.marketCategoryId ?? mapping?.marketCategoryId ?? offer.marketCategoryId ?? "";
      found.push({
        offer,
        title: offer.name || mapping?.marketSkuName || "",
        categoryId,
        category: content?.mapping?.marketCategoryName || (mapping?.marketCategoryName ?? ""),
        groupId: offer.groupId || (content?.groupId ?? ""),
        values: await nameValues(api, categoryId, content?.parameterValues ?? []),
      });
    }
  }
  return found;
}

async function readContents(
  api: Api,
  ids: readonly string[],
  onUnreadable?: OnUnreadable,
): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  for (const offerIds of chunk(ids, OFFERS_PER_CALL)) {
    const rows = await api.rows(OFFER_CARDS, { offerIds });
    for (const row of readRows(contentSchema, rows, "offerId", onUnreadable)) contents.set(row.offerId, row);
  }
  return contents;
}

/** The other offers on the same card of Market's, if they may differ in size. */
async function siblingsOf(api: Api, { offer, categoryId, groupId, values }: Found): Promise<string[]> {
  if (!groupId || !hasSize(values.variant) || !isMarketId(categoryId)) return [];
  const key = `yandex_market ${api.origin} ${api.accountId} ${categoryId}`;
  const groups = await variantGroups(key, catalogue(api, categoryId), MOST_CATALOGUE_PAGES);
  return (groups.get(groupId) ?? []).filter((offerId) => offerId !== offer.offerId && OFFER_ID.test(offerId));
}

/** A category's offers, without the archived ones. */
async function* catalogue(api: Api, categoryId: string): AsyncIterable<Grouped[]> {
  let begun = false;
  try {
    for await (const rows of api.pages({ ...OFFERS, limit: OFFERS_PER_CALL }, { categoryIds: [BigInt(categoryId)] })) {
      begun = true;
      yield readableRows(groupedSchema)
        .parse(rows)
        .map(({ offer }) => ({ productId: offer.offerId, groupId: offer.groupId }));
    }
  } catch (error) {
    // A category that Market has split or closed must not cost the cards the rest of their text.
    if (begun || !(error instanceof BadAnswer && error.isRefusal)) throw error;
  }
}
