import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { parseJson } from "../connection.ts";

export function refuse(status: 400 | 404 | 413 | 504, error: string): never {
  throw new HTTPException(status, { res: Response.json({ error }) });
}

export async function read<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = schema.safeParse(parseJson(await c.req.text()));
  return body.success ? body.data : refuse(400, z.prettifyError(body.error));
}
