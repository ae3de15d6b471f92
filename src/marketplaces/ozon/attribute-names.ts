import { z } from "zod";
import { categoryCache } from "../category-cache.ts";
import { id, text } from "../fields.ts";
import { bodyOf, type OzonApi, unexpected } from "./api.ts";
import { listOf } from "./schemas.ts";

const PATH = "/v1/description-category/attribute";

type AttributeNames = ReadonlyMap<string, string>;

const attributesSchema = z.object({ result: listOf(z.object({ id, name: text, type: text }).nullable().catch(null)) });

const cache = categoryCache<AttributeNames>();

/** The names of a category's attributes by id, without those that hold links. */
export async function attributeNames(api: OzonApi, categoryId: string, typeId: string): Promise<AttributeNames> {
  const key = `${api.origin} ${categoryId} ${typeId}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const request = { description_category_id: BigInt(categoryId), type_id: BigInt(typeId), language: "RU" };
  const reply = await api.read(PATH, request);
  // A category that Ozon has dropped must not cost the shop its other cards.
  if (reply.status === 400 || reply.status === 404) return new Map();
  const attributes = bodyOf(attributesSchema, reply)?.result;
  if (!attributes) throw unexpected(PATH, reply);
  const names = new Map(attributes.flatMap((row) => (row && !/url/i.test(row.type) ? [[row.id, row.name]] : [])));

  cache.set(key, names);
  return names;
}
