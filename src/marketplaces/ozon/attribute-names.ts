import { z } from "zod";
import { categoryCache } from "../category-cache.ts";
import { id, listOf, text } from "../fields.ts";
import type { OzonApi } from "./api.ts";

const PATH = "/v1/description-category/attribute";

/** An aspect is an attribute by which the variants of one model differ. */
export type AttributeNames = ReadonlyMap<string, { name: string; isAspect: boolean }>;

const attributeSchema = z.object({ id, name: text, type: text, is_aspect: z.boolean().catch(false) });
const attributesSchema = z.object({ result: listOf(attributeSchema.nullable().catch(null)) });

const cache = categoryCache<AttributeNames>();

/** The names of a category's attributes by id, without those that hold links. */
export async function attributeNames(api: OzonApi, categoryId: string, typeId: string): Promise<AttributeNames> {
  const key = `${api.origin} ${categoryId} ${typeId}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const request = { description_category_id: BigInt(categoryId), type_id: BigInt(typeId), language: "RU" };
  const response = await api.read(PATH, request);
  // A category that Ozon has dropped must not cost the shop its other cards.
  if (response.status === 400 || response.status === 404) return new Map();
  const attributes = api.bodyAs(attributesSchema, PATH, response).result;
  const worded = attributes.flatMap((row) => (row && !/url/i.test(row.type) ? row : []));
  const names = new Map(worded.map((row) => [row.id, { name: row.name, isAspect: row.is_aspect }]));

  cache.set(key, names);
  return names;
}
