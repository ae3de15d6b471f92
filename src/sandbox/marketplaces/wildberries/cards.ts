import { Hono } from "hono";
import { z } from "zod";
import type { Product } from "../items.ts";
import type { SandboxShop } from "../shop.ts";
import { withWarranty } from "../variants.ts";
import type { Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { nanosecondTime, productDetails } from "./listing.ts";
import { checkBody, serviceError } from "./responses.ts";

const ONLY_WITH_PHOTOS = 1;

const listBody = z.object({
  settings: z
    .object({
      sort: z.object({ ascending: z.boolean().default(false) }).prefault({}),
      filter: z
        .object({ textSearch: z.string().default(""), withPhoto: z.literal([-1, 0, 1, 2]).default(0) })
        .prefault({}),
      cursor: z
        .object({
          limit: z.int().min(1).max(100).default(10),
          updatedAt: z.iso.datetime({ offset: true }).nullish(),
          nmID: z.int().default(0),
        })
        .prefault({}),
    })
    .prefault({}),
});

type Position = { updatedAt: string; nmID: number };

const compare = (a: Position, b: Position) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt) || a.nmID - b.nmID;

/** Real values vary in type: numbers come bare, and words come in a list. */
const characteristicValue = (value: string) =>
  /^\d/.test(value) && String(Number(value)) === value ? Number(value) : [value];

function present(shop: SandboxShop, product: Product) {
  const { nmId, imtId, brandName } = productDetails(shop, product);
  const { lengthCm = 0, widthCm = 0, heightCm = 0, grams = 0 } = product.parcel ?? {};
  const sizes = product.sizes.map(({ label, russian }) => ({ techSize: label, wbSize: russian }));
  return {
    nmID: nmId,
    imtID: imtId,
    vendorCode: product.vendorCode,
    brand: brandName,
    subjectName: shop.categoryOf(product),
    title: product.title,
    description: product.description,
    needKiz: false,
    characteristics: withWarranty(product).map(([name, value], index) => ({
      id: 1000 + index,
      name,
      value: characteristicValue(value),
    })),
    dimensions: {
      length: lengthCm,
      width: widthCm,
      height: heightCm,
      weightBrutto: grams / 1000,
      isValid: lengthCm > 0,
    },
    // A product with no sizes still has one, called "0".
    sizes: (sizes.length > 0 ? sizes : [{ techSize: "0" }]).map((size, index) => ({
      chrtID: 300_000 + index,
      ...size,
      skus: [`20${product.id}${index}`],
    })),
    createdAt: nanosecondTime(product.updatedAt),
    updatedAt: nanosecondTime(product.updatedAt),
  };
}

export function cardRoutes(): Hono<Authorized> {
  return new Hono<Authorized>().post("/content/v2/get/cards/list", guard("read", "cards", "content"), async (c) => {
    const { shop } = c.var.account;
    const body = await checkBody(c, listBody);
    if (!body.ok) return serviceError(c, 400, body.reason);
    const { sort, filter, cursor } = body.value.settings;
    const direction = sort.ascending ? 1 : -1;
    const start = cursor.updatedAt ? { updatedAt: cursor.updatedAt, nmID: cursor.nmID } : undefined;
    const search = filter.textSearch.toLowerCase();

    // No card here has a photo.
    const cards = (filter.withPhoto === ONLY_WITH_PHOTOS ? [] : shop.products())
      .filter(({ availability }) => availability !== "archived")
      .filter((product) => search === "" || product.id === search || product.vendorCode.toLowerCase() === search)
      .map((product) => present(shop, product))
      .filter((card) => !start || direction * compare(card, start) > 0)
      .sort((a, b) => direction * compare(a, b))
      .slice(0, cursor.limit);
    const last = cards.at(-1);
    return c.json({ cards, cursor: { updatedAt: last?.updatedAt, nmID: last?.nmID ?? 0, total: cards.length } });
  });
}
