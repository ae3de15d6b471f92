import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { parseJson } from "../connection.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";

export const buyerText = z.string().trim().max(10_000);
export const buyerName = z.string().trim().max(100).optional();
export const buyerPhotos = z.int().min(0).max(10).optional();
export const choiceBody = z.object({ label: z.string(), itemId: z.string().default("") });

export function refuse(status: 400 | 404 | 413 | 504, error: string): never {
  throw new HTTPException(status, { res: Response.json({ error }) });
}

export async function read<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = schema.safeParse(parseJson(await c.req.text()));
  return body.success ? body.data : refuse(400, z.prettifyError(body.error));
}

export const sells = (shop: SandboxShop, productId: string) => shop.products().some(({ id }) => id === productId);

export const selling = (shop: SandboxShop, productId: string) =>
  sells(shop, productId) ? shop : refuse(404, "There is no such product.");

export function chosen<Option>(options: Record<string, Option>, label: string): Option {
  return Object.entries(options).find(([name]) => name === label)?.[1] ?? refuse(404, "That can't be done now.");
}
