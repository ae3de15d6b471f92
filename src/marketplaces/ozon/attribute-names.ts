import { z } from "zod";
import { id, text } from "../fields.ts";
import { bodyOf, type OzonApi, unexpected } from "./api.ts";
import { listOf } from "./schemas.ts";

const PATH = "/v1/description-category/attribute";
const LIFE_MS = 6 * 3_600_000;
const MOST_CATEGORIES = 500;

export type AttributeNames = ReadonlyMap<string, string>;

const attributesSchema = z.object({ result: listOf(z.object({ id, name: text, type: text }).nullable().catch(null)) });

/** Kept by the process, since an adapter lasts for one job, and shared by shops, since categories are Ozon's own. */
const cache = new Map<string, { names: AttributeNames; expiresAt: number }>();

/** The names of a category's attributes by id, without those that hold links. */
export async function attributeNames(api: OzonApi, categoryId: string, typeId: string): Promise<AttributeNames> {
  const key = `${api.origin} ${categoryId} ${typeId}`;
  const cached = cache.get(key);
  if (cached && cached.expiresAt > Date.now()) return cached.names;

  const request = { description_category_id: BigInt(categoryId), type_id: BigInt(typeId), language: "RU" };
  const reply = await api.read(PATH, request);
  // A category that Ozon has dropped must not cost the shop its other cards.
  if (reply.status === 400 || reply.status === 404) return new Map();
  const attributes = bodyOf(attributesSchema, reply)?.result;
  if (!attributes) throw unexpected(PATH, reply);
  const names = new Map(attributes.flatMap((row) => (row && !/url/i.test(row.type) ? [[row.id, row.name]] : [])));

  cache.delete(key);
  cache.set(key, { names, expiresAt: Date.now() + LIFE_MS });
  const [oldest] = cache.keys();
  if (oldest && cache.size > MOST_CATEGORIES) cache.delete(oldest);
  return names;
}
