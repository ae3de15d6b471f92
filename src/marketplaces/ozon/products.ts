import { chunk } from "es-toolkit";
import { z } from "zod";
import { measure } from "../card-lines.ts";
import { id, label, listOf, readableRows, text } from "../fields.ts";
import { type OnUnreadable, readRows } from "../unreadable.ts";
import { type Grouped, variantGroups } from "../variant-groups.ts";
import type { OzonApi } from "./api.ts";
import { isNotFound } from "./problems.ts";
import { int64 } from "./schemas.ts";

export const PRODUCTS_PATH = "/v4/product/info/attributes";
/** SKUs per request. It is also sent as the page limit, so a batch always fits in one page. */
const BATCH = 1000;
/** A product comes with all its rich content, so a page of the catalogue is kept to a few megabytes. */
const CATALOGUE = { page: 500, mostPages: 20 };

const optionalId = int64.nullable().catch(null);
const attributes = readableRows(
  z.object({
    id,
    complex_id: optionalId,
    values: z.array(z.object({ value: text }).transform(({ value }) => value)),
  }),
);
const model = z.object({ model_id: optionalId, count: measure }).nullable().catch(null);

const productSchema = z.object({
  id: optionalId,
  sku: int64,
  name: text,
  description_category_id: optionalId,
  type_id: optionalId,
  attributes,
  complex_attributes: attributes,
  model_info: model,
  depth: measure,
  width: measure,
  height: measure,
  dimension_unit: label,
  weight: measure,
  weight_unit: label,
  pdf_list: readableRows(z.object({ name: label })),
});
/** `visibility` is the filter that found it. */
export type Product = z.output<typeof productSchema> & { visibility: string };

const groupedSchema = z
  .object({ sku: int64, model_info: model })
  .transform((row): Grouped => ({ productId: row.sku, groupId: row.model_info?.model_id ?? null }));

const pageSchema = z.object({ result: listOf(z.unknown()), last_id: label });

async function readPage(api: OzonApi, request: object): Promise<z.output<typeof pageSchema>> {
  const response = await api.read(PRODUCTS_PATH, request);
  if (isNotFound(response)) return { result: [], last_id: "" };
  return api.bodyAs(pageSchema, PRODUCTS_PATH, response);
}

/** "ALL" leaves out archived products, whose buyers still write. */
export async function findProducts(
  api: OzonApi,
  skus: readonly string[],
  { visibilities = ["ALL", "ARCHIVED"], onUnreadable }: { visibilities?: string[]; onUnreadable?: OnUnreadable } = {},
): Promise<Product[]> {
  const missing = new Set(skus.filter((sku) => int64.safeParse(sku).success));
  const found: Product[] = [];
  for (const visibility of visibilities) {
    for (const sku of chunk([...missing], BATCH)) {
      const { result } = await readPage(api, { filter: { sku, visibility }, limit: BATCH });
      for (const product of readRows(productSchema, result, "sku", onUnreadable)) {
        if (missing.delete(product.sku)) found.push({ ...product, visibility });
      }
    }
  }
  return found;
}

async function* catalogue(api: OzonApi): AsyncIterable<Grouped[]> {
  for (let cursor = ""; ; ) {
    const page = await readPage(api, { filter: { visibility: "ALL" }, limit: CATALOGUE.page, last_id: cursor });
    if (page.result.length > 0) yield readableRows(groupedSchema).parse(page.result);
    if (page.result.length < CATALOGUE.page || !page.last_id) return;
    cursor = page.last_id;
  }
}

/** The variants of these products' models, without the archived ones. */
export async function findVariants(api: OzonApi, products: readonly Product[]): Promise<Product[]> {
  const models = products.flatMap(({ model_info: info }) => (info?.model_id && info.count !== 1 ? info.model_id : []));
  if (models.length === 0) return [];
  const groups = await variantGroups(`ozon ${api.origin} ${api.accountId}`, catalogue(api), CATALOGUE.mostPages);
  const skus = models.flatMap((modelId) => groups.get(modelId) ?? []);
  return findProducts(api, skus, { visibilities: ["ALL"] });
}
