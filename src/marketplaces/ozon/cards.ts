import { chunk } from "es-toolkit";
import { z } from "zod";
import { cardText, id, plainText, text } from "../fields.ts";
import type { ProductCard } from "../marketplace.ts";
import { bodyOf, type OzonApi, unexpected } from "./api.ts";
import { attributeNames } from "./attribute-names.ts";
import { isNotFound } from "./problems.ts";
import { int64, listOf } from "./schemas.ts";

export const PRODUCTS_PATH = "/v4/product/info/attributes";
const DESCRIPTION_PATH = "/v1/product/info/description";
/** Asked for with the same limit, so that a batch is always one page. */
const BATCH = 1000;
const DESCRIPTION_ATTRIBUTE = "4191";
const TYPE_ATTRIBUTE = "8229";
/** A link, or the JSON of rich content and size tables. Ozon types these as plain strings. */
const NOT_WORDS = /^(?:https?:\/\/\S+$|\{\s*"|\[\s*[{["])/i;
const YES_NO = new Map(Object.entries({ true: "да", false: "нет" }));

const optionalId = int64.nullable().catch(null);
const attributeSchema = z.object({ id, values: z.array(z.object({ value: text })) });

// `complex_attributes` hold videos and their captions, so they are not read.
const productSchema = z.object({
  id: optionalId,
  sku: int64,
  name: text,
  description_category_id: optionalId,
  type_id: optionalId,
  attributes: z.array(attributeSchema.nullable().catch(null)).nullish(),
});
type Product = z.output<typeof productSchema>;

const productsSchema = z.object({ result: listOf(z.unknown()) });
const descriptionSchema = z.object({ result: z.object({ description: text }) });

export async function readCards(api: OzonApi, productIds: readonly string[]): Promise<ProductCard[]> {
  const cards: ProductCard[] = [];
  for await (const product of findProducts(api, productIds)) cards.push(await cardOf(api, product));
  return cards;
}

/** Each product's «Тип», which is the narrowest of its categories. */
export async function productTypes(api: OzonApi, skus: readonly string[]): Promise<[sku: string, type: string][]> {
  const types: [string, string][] = [];
  for await (const { sku, attributes } of findProducts(api, skus)) {
    types.push([sku, attributes?.find((row) => row?.id === TYPE_ATTRIBUTE)?.values[0]?.value ?? ""]);
  }
  return types;
}

async function* findProducts(api: OzonApi, productIds: readonly string[]): AsyncIterable<Product> {
  const missing = new Set(productIds.filter((sku) => int64.safeParse(sku).success));
  // "ALL" leaves out archived products, whose buyers still write.
  for (const visibility of ["ALL", "ARCHIVED"]) {
    for (const skus of chunk([...missing], BATCH)) {
      for (const product of await products(api, skus, visibility)) {
        if (missing.delete(product.sku)) yield product;
      }
    }
  }
}

async function products(api: OzonApi, sku: string[], visibility: string): Promise<Product[]> {
  const reply = await api.read(PRODUCTS_PATH, { filter: { sku, visibility }, limit: BATCH });
  if (isNotFound(reply)) return [];
  const rows = bodyOf(productsSchema, reply)?.result;
  if (!rows) throw unexpected(PRODUCTS_PATH, reply);
  return rows.flatMap((row) => productSchema.safeParse(row).data ?? []);
}

async function cardOf(api: OzonApi, product: Product): Promise<ProductCard> {
  const { description_category_id: categoryId, type_id: typeId } = product;
  const values = new Map(
    product.attributes?.flatMap((row) => (row ? [[row.id, row.values.map(({ value }) => value)]] : [])),
  );
  const description = values.get(DESCRIPTION_ATTRIBUTE)?.join("\n") ?? (await descriptionOf(api, product));
  values.delete(DESCRIPTION_ATTRIBUTE);

  const names = values.size > 0 && categoryId && typeId ? await attributeNames(api, categoryId, typeId) : undefined;
  const characteristics = [...values].map(([id, list]) => [names?.get(id) ?? "", wordsOf(list)] as const);
  return { productId: product.sku, title: product.name, text: cardText(plainText(description), characteristics) };
}

function wordsOf(values: string[]): string {
  return values
    .filter((value) => value && !NOT_WORDS.test(value))
    .map((value) => YES_NO.get(value) ?? plainText(value).replaceAll("\n", "; "))
    .join(", ");
}

/** The documented way costs a call for each product, so it serves only where the attribute is missing. */
async function descriptionOf(api: OzonApi, product: Product): Promise<string> {
  if (!product.id) return "";
  const reply = await api.read(DESCRIPTION_PATH, { product_id: BigInt(product.id) });
  if (isNotFound(reply)) return "";
  const body = bodyOf(descriptionSchema, reply);
  if (!body) throw unexpected(DESCRIPTION_PATH, reply);
  return body.result.description;
}
