import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { stringify } from "lossless-json";
import { z } from "zod";
import { parseExactJson } from "../../connection.ts";

/** Ozon's error codes are gRPC's. */
const CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 404: 5, 410: 12, 429: 8, 500: 13, 503: 14 };
const JSON_TYPE = { "Content-Type": "application/json" };

/** Writes bigints as bare numbers. */
export function success(c: Context, body: object): Response {
  return c.body(stringify(body) ?? "", 200, JSON_TYPE);
}

export function failure(status: ContentfulStatusCode, message: string, headers = {}): Response {
  const body = JSON.stringify({ code: CODES[status], message, details: [] });
  return new Response(body, { status, headers: { ...JSON_TYPE, ...headers } });
}

export function retired(status: 400 | 410): Response {
  const body = { code: status === 400 ? 9 : CODES[status], message: "obsolete method cannot be used" };
  return Response.json(body, { status });
}

/** To be thrown from anywhere within a route. */
export function refusal(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { res: failure(status, message) });
}

export async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const result = schema.safeParse(parseExactJson(await c.req.text()));
  if (result.success) return result.data;
  const reasons = result.error.issues.map(({ path, message }) => `${path.join(".") || "request"}: ${message}`);
  throw refusal(400, reasons.join("; "));
}

/** The document types an int64 as a number in some fields and as a string in others. Both come out as text. */
export const int64Number = z.union([z.int().positive(), z.int64().positive()]).transform(String);
export const int64String = z.string().regex(/^\d{1,19}$/);

export const moment = z.iso.datetime({ offset: true }).transform((value) => Date.parse(value));
export const sortDirection = z.enum(["ASC", "DESC"]);
export const settableStatus = z.enum(["NEW", "VIEWED", "PROCESSED"]);
