import { createHash } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import type { Product } from "../items.ts";
import { DISTINCTIVE, type Variant, variantsOf, withWarranty } from "../variants.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { bodyOf, int64Number, int64String, refusal, success } from "./responses.ts";

const DESCRIPTION = { id: 4191, name: "Аннотация", type: "multiline" };
const RICH_CONTENT = { id: 11_254, name: "Rich-контент JSON", type: "multiline" };
const VIDEO = { id: 21_841, name: "Ссылка на видео", type: "String" };
const VIDEO_CAPTION = { id: 21_837, name: "Название видео", type: "String" };
const VIDEO_SET = 100_001;
const SIZE_TABLE = { id: 13_164, name: "Таблица размеров JSON", type: "multiline" };
const BRAND = { id: 85, name: "Бренд", type: "String" };
const TYPE_ATTRIBUTE = 8229;
const TYPE_ID = 93_001;

const LISTED_UNDER: Record<Product["availability"], string[]> = {
  on_sale: ["ALL", "IN_SALE"],
  sold_out: ["ALL"],
  hidden: ["ALL"],
  archived: ["ARCHIVED"],
};

const productsBody = z.strictObject({
  filter: z
    .strictObject({
      sku: z.array(int64String).max(1000).optional(),
      visibility: z.enum(["ALL", "IN_SALE", "ARCHIVED"]).default("ALL"),
    })
    .prefault({}),
  limit: z.int().min(1).max(1000),
  last_id: z.string().regex(/^\d*$/).default(""),
});
const descriptionBody = z.union([
  z.strictObject({ product_id: int64Number }),
  z.strictObject({ offer_id: z.string() }),
]);
const categoryBody = z.strictObject({
  description_category_id: int64Number,
  type_id: int64Number,
  language: z.enum(["DEFAULT", "RU", "EN", "TR", "ZH_HANS"]).optional(),
});

/** Ids are derived from names, so they hold across shops and restarts, as the real ones that clients cache do. */
const derivedId = (name: string) => 100_000 + createHash("sha256").update(name).digest().readUIntBE(0, 6);
const namesOf = (product: Product) => withWarranty(product).map(([name]) => name);
/** Products with the same characteristics make a category. */
const categoryOf = (product: Product) => derivedId(JSON.stringify(namesOf(product).sort()));
/** The shop's product id is the SKU. Ozon's `product_id` is another number. */
const productIdOf = (product: Product) => derivedId(`product ${product.id}`);

const attribute = (id: number, value: string) => ({ id, complex_id: 0, values: [{ dictionary_value_id: 0, value }] });

const nested = (id: number, value: string) => ({ id, complex_id: VIDEO_SET, values: [{ value }] });

const catalogueOf = ({ shop }: Account) => shop.products().flatMap(variantsOf);

function sizeTable({ sizes }: Product): string {
  const body = [
    { data: [["RU", "Российский размер"], ...sizes.map(({ russian }) => russian)] },
    { data: [["INT", "Международный размер"], ...sizes.map(({ label }) => label)] },
    { data: [["Ог, см", "Обхват груди, см"], ...sizes.map(({ chestCm }) => `${chestCm ?? ""}`)] },
  ];
  return JSON.stringify({ content: [{ widgetName: "tcTable", table: { title: "Размеры", body } }], version: 0.1 });
}

function present({ shop, settings }: Account, product: Variant) {
  const { description, sizes } = product;
  const { lengthCm = 0, widthCm = 0, heightCm = 0, grams = 0 } = product.parcel ?? {};
  const type = shop.categoryOf(product);
  return {
    id: productIdOf(product),
    sku: product.id,
    offer_id: product.vendorCode,
    name: product.title,
    description_category_id: categoryOf(product),
    type_id: TYPE_ID,
    model_info: { model_id: derivedId(`model ${product.groupId}`), count: Math.max(sizes.length, 1) },
    depth: lengthCm * 10,
    width: widthCm * 10,
    height: heightCm * 10,
    dimension_unit: "mm",
    weight: grams,
    weight_unit: "g",
    attributes: [
      ...(settings.descriptionAttribute && description ? [attribute(DESCRIPTION.id, description)] : []),
      ...withWarranty(product).map(([name, value]) => attribute(derivedId(name), value)),
      ...(sizes.some(({ chestCm }) => chestCm) ? [attribute(SIZE_TABLE.id, sizeTable(product))] : []),
      ...(product.brand ? [attribute(BRAND.id, product.brand)] : []),
      ...(type ? [attribute(TYPE_ATTRIBUTE, type)] : []),
      // Every card carries what a client has to leave out.
      attribute(RICH_CONTENT.id, JSON.stringify({ content: [{ widgetName: "showcase" }] })),
    ],
    complex_attributes: [
      nested(VIDEO.id, `https://videos.invalid/${product.id}.mp4`),
      nested(VIDEO_CAPTION.id, "Обзор"),
    ],
  };
}

export function cardRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  const guarded = guard("product");

  app.post("/v4/product/info/attributes", guarded, async (c) => {
    const { account } = c.var;
    const { filter, limit, last_id } = await bodyOf(c, productsBody);
    const matching = catalogueOf(account)
      .filter(({ id }) => filter.sku?.includes(id) ?? true)
      .filter(({ availability }) => LISTED_UNDER[availability].includes(filter.visibility));
    const end = Number(last_id) + limit;
    const result = matching.slice(Number(last_id), end).map((product) => present(account, product));
    if (result.length === 0) throw refusal(404, "no product matches the filter");
    return success(c, { result, total: String(matching.length), last_id: end < matching.length ? String(end) : "" });
  });

  app.post("/v1/product/info/description", guarded, async (c) => {
    const body = await bodyOf(c, descriptionBody);
    const product = catalogueOf(c.var.account).find((one) =>
      "offer_id" in body ? one.vendorCode === body.offer_id : `${productIdOf(one)}` === body.product_id,
    );
    if (!product) throw refusal(404, "there is no such product");
    const { title, description, vendorCode } = product;
    return success(c, { result: { id: productIdOf(product), offer_id: vendorCode, name: title, description } });
  });

  app.post("/v1/description-category/attribute", guarded, async (c) => {
    const body = await bodyOf(c, categoryBody);
    const product = catalogueOf(c.var.account).find((one) => `${categoryOf(one)}` === body.description_category_id);
    if (!product || body.type_id !== `${TYPE_ID}`) throw refusal(404, "there is no such category and type");
    const named = namesOf(product).map((name) => ({
      id: derivedId(name),
      name,
      type: "String",
      is_aspect: DISTINCTIVE.has(name),
    }));
    return success(c, { result: [DESCRIPTION, BRAND, RICH_CONTENT, SIZE_TABLE, VIDEO, VIDEO_CAPTION, ...named] });
  });

  return app;
}
