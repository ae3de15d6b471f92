import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { stringify } from "lossless-json";
import { z } from "zod";
import { hasJsonType, parseExactJson } from "../../connection.ts";

const CODES = {
  400: "BAD_REQUEST",
  401: "UNAUTHORIZED",
  403: "FORBIDDEN",
  404: "NOT_FOUND",
  410: "GONE",
  420: "LIMIT_EXCEEDED",
  500: "INTERNAL_ERROR",
};

/** Bigints come out as bare JSON numbers. */
export function json(body: object, status = 200, headers = {}): Response {
  return new Response(stringify(body), { status, headers: { "Content-Type": "application/json", ...headers } });
}

export const success = (result?: object) => json({ status: "OK", result });

export function failure(status: keyof typeof CODES, message: string, headers = {}): Response {
  return json({ status: "ERROR", errors: [{ code: CODES[status], message }] }, status, headers);
}

/** Ends the route with this error. */
export function refuse(status: 400 | 404, message: string): never {
  throw new HTTPException(status, { res: failure(status, message) });
}

export function check<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const reasons = result.error.issues.map(({ path, message }) => `${path.join(".") || "request"}: ${message}`);
  return refuse(400, reasons.join("; "));
}

export async function checkBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const text = await c.req.text();
  if (text === "") return check(schema, {});
  if (!hasJsonType(c)) refuse(400, "Content-Type must be application/json");
  return check(schema, parseExactJson(text) ?? refuse(400, "the body is not JSON"));
}

/** A JSON number, never a string. The shop keeps it as text. */
export const int64 = z.union([z.int().positive(), z.int64().positive()]).transform(String);

/** An id in a path or a query string. */
export const int64Text = z.string().regex(/^[1-9]\d{0,18}$/);

export const setOf = <T>(entry: z.ZodType<T>, max: number) =>
  z
    .array(entry)
    .min(1)
    .max(max)
    .refine((entries) => new Set(entries).size === entries.length, "entries must be unique")
    .nullish();

/** Refuses any other filter beside `key`. */
export function alone(filters: object, key: string): void {
  const given = Object.entries(filters).flatMap(([name, value]) => (value === null || value === undefined ? [] : name));
  if (given.includes(key) && given.length > 1) refuse(400, `${key} cannot be combined with other filters`);
}
