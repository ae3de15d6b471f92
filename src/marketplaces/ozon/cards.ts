import { groupBy } from "es-toolkit";
import { z } from "zod";
import { brandAndCategory, cardLines, detail, packageDetails } from "../card-lines.ts";
import { plainText, text } from "../fields.ts";
import type { CardDetail, ProductCard } from "../marketplace.ts";
import { hasSize, siblingSizes, type Variant } from "../sizes.ts";
import type { OnUnreadable } from "../unreadable.ts";
import type { OzonApi } from "./api.ts";
import { type AttributeNames, attributeNames } from "./attribute-names.ts";
import { isNotFound } from "./problems.ts";
import { findProducts, findVariants, type Product } from "./products.ts";
import { sizeTable } from "./size-table.ts";

const DESCRIPTION_PATH = "/v1/product/info/description";
const DESCRIPTION_ATTRIBUTE = "4191";
const TYPE_ATTRIBUTE = "8229";
/** «Бренд», and «Бренд в одежде и обуви». */
const BRAND_ATTRIBUTES = ["85", "31"];
/** What Ozon has a seller choose for a product with no brand. */
const NO_BRAND = "Нет бренда";
const ON_SALE = "IN_SALE";
/** Each filter is asked only for what those before it left out, so products on sale cost no further call. */
const VISIBILITIES = [ON_SALE, "ALL", "ARCHIVED"];
/** A link, or the JSON of rich content and size tables. Ozon types these as plain strings. */
const NOT_WORDS = /^(?:https?:\/\/\S+$|\{\s*"|\[\s*[{["])/i;
const YES_NO = new Map(Object.entries({ true: "да", false: "нет" }));
const LENGTH_UNITS = new Map(Object.entries({ mm: "мм", cm: "см", in: "дюйм." }));
const WEIGHT_UNITS = new Map(Object.entries({ g: "г", kg: "кг", lb: "фунт." }));

const descriptionSchema = z.object({ result: z.object({ description: text }) });

export async function readCards(
  api: OzonApi,
  productIds: readonly string[],
  onUnreadable?: OnUnreadable,
): Promise<ProductCard[]> {
  const named: [Product, AttributeNames][] = [];
  for (const product of await findProducts(api, productIds, { visibilities: VISIBILITIES, onUnreadable }))
    named.push([product, await namesFor(api, product)]);
  const sized = named.flatMap(([product, names]) => (hasSize(variantOf(product, names)) ? product : []));
  const variants = await findVariants(api, sized);

  const cards: ProductCard[] = [];
  for (const [product, names] of named) {
    const siblings = variants.filter(({ model_info }) => model_info?.model_id === product.model_info?.model_id);
    cards.push(cardOf(product, names, await descriptionOf(api, product), siblings));
  }
  return cards;
}

/** Each product's «Тип», which is the narrowest of its categories. */
export async function productTypes(api: OzonApi, skus: readonly string[]): Promise<[sku: string, type: string][]> {
  const products = await findProducts(api, skus);
  return products.map((product) => [product.sku, typeOf(product)]);
}

const valuesOf = ({ attributes }: Product) => new Map(attributes.map(({ id, values }) => [id, values]));

const typeOf = (product: Product) => valuesOf(product).get(TYPE_ATTRIBUTE)?.[0] ?? "";

const brandOf = (product: Product) =>
  BRAND_ATTRIBUTES.flatMap((id) => valuesOf(product).get(id) ?? []).find((name) => name && name !== NO_BRAND);

async function namesFor(api: OzonApi, product: Product): Promise<AttributeNames> {
  const { description_category_id: categoryId, type_id: typeId } = product;
  const needed = [...product.attributes, ...product.complex_attributes].some(({ id }) => id !== DESCRIPTION_ATTRIBUTE);
  return needed && categoryId && typeId ? attributeNames(api, categoryId, typeId) : new Map();
}

function variantOf({ attributes }: Product, names: AttributeNames): Variant {
  return new Map(
    attributes.flatMap(({ id, values }) => {
      const attribute = names.get(id);
      return attribute?.isAspect ? [[attribute.name, values.map((value) => wordsOf([value]))]] : [];
    }),
  );
}

function cardOf(product: Product, names: AttributeNames, description: string, siblings: Product[]): ProductCard {
  const values = valuesOf(product);
  values.delete(DESCRIPTION_ATTRIBUTE);
  const characteristics = [...values].map(([id, list]) => [names.get(id)?.name ?? "", wordsOf(list)] as const);
  const variants = siblings.map((sibling) => variantOf(sibling, names));
  const documents = product.pdf_list.map(({ name }) => name).filter(Boolean);
  const details = [
    ...nestedDetails(product, names),
    ...siblingSizes(variantOf(product, names), variants),
    ...[...values.values()].flat().flatMap(sizeTable),
    ...packageDetails(
      { ...product, length: product.depth },
      { length: LENGTH_UNITS.get(product.dimension_unit), weight: WEIGHT_UNITS.get(product.weight_unit) },
    ),
    ...detail("Документы в карточке", documents.join(", "), "документ инструкция сертификат"),
  ];
  return {
    productId: product.sku,
    title: product.name,
    ...brandAndCategory(brandOf(product), typeOf(product)),
    onSale: product.visibility === ON_SALE,
    ...cardLines(plainText(description), characteristics, details),
  };
}

/** Attributes that come in sets, such as a processor's maker and cache. A set with a link is a video and its caption. */
function nestedDetails({ complex_attributes: nested }: Product, names: AttributeNames): CardDetail[] {
  const withLinks = nested.filter(({ values }) => values.some((value) => NOT_WORDS.test(value)));
  const worded = nested.filter((row) => !withLinks.some(({ complex_id }) => complex_id === row.complex_id));
  return Object.entries(groupBy(worded, ({ id }) => id)).flatMap(([id, rows]) => {
    const name = names.get(id)?.name ?? "";
    const parent = names.get(rows[0]?.complex_id ?? "")?.name;
    const fullName = name && parent && parent !== name ? `${name} (${parent.toLowerCase()})` : name;
    return detail(fullName, wordsOf(rows.flatMap(({ values }) => values)));
  });
}

function wordsOf(values: string[]): string {
  return values
    .filter((value) => value && !NOT_WORDS.test(value))
    .map((value) => YES_NO.get(value) ?? plainText(value).replaceAll("\n", "; "))
    .join(", ");
}

/** The documented way costs a call for each product, so it serves only where the attribute is missing. */
async function descriptionOf(api: OzonApi, product: Product): Promise<string> {
  const attribute = valuesOf(product).get(DESCRIPTION_ATTRIBUTE);
  if (attribute) return attribute.join("\n");
  if (!product.id) return "";
  const response = await api.read(DESCRIPTION_PATH, { product_id: BigInt(product.id) });
  if (isNotFound(response)) return "";
  return api.bodyAs(descriptionSchema, DESCRIPTION_PATH, response).result.description;
}
