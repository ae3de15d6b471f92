import { randomBytes } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { z } from "zod";
import { hasJsonType, parseJson } from "../../connection.ts";

const requestId = () => randomBytes(16).toString("hex");

export function success(c: Context, data: object | number | null): Response {
  return c.json({ data, error: false, errorText: "", additionalErrors: null });
}

/** A refusal by the gateway in front of every service. */
export function problem(c: Context, status: ContentfulStatusCode, detail: string, headers = {}): Response {
  const statusText = STATUS_CODES[status] ?? "";
  const body = {
    title: statusText.toLowerCase(),
    detail,
    code: requestId(),
    requestId: requestId(),
    origin: "sandbox-gateway",
    status,
    statusText,
    timestamp: new Date().toISOString(),
  };
  return c.body(JSON.stringify(body), status, { "Content-Type": "application/problem+json", ...headers });
}

export function throttled(c: Context, limit: { retry: number; reset: number; burst: number }): Response {
  return problem(c, 429, "the seller's request limit is used up", {
    "X-Ratelimit-Retry": String(limit.retry),
    "X-Ratelimit-Reset": String(limit.reset),
    "X-Ratelimit-Limit": String(limit.burst),
  });
}

/** A refusal by the feedbacks or content service. */
export function serviceError(c: Context, status: ContentfulStatusCode, errorText: string): Response {
  return c.json({ data: null, error: true, errorText, additionalErrors: null, requestId: requestId() }, status);
}

/** The review reply endpoint has an error shape of its own. */
export function replyError(c: Context, detail: string): Response {
  return c.json({ title: "bad request", detail, requestId: requestId(), origin: "sandbox-feedbacks" }, 400);
}

/** A refusal by the chats' service. */
export function chatError(c: Context, status: ContentfulStatusCode, detail: string): Response {
  const title = STATUS_CODES[status];
  return c.json({ status, title, detail, error: detail, origin: "sandbox-chats", requestId: requestId() }, status);
}

export function claimError(c: Context, detail: string): Response {
  return c.json({ title: "Validation error", detail, requestId: requestId() }, 400);
}

type Checked<T> = { ok: true; value: T } | { ok: false; reason: string };

export function check<T>(schema: z.ZodType<T>, input: unknown): Checked<T> {
  const result = schema.safeParse(input);
  if (result.success) return { ok: true, value: result.data };
  const reasons = result.error.issues.map(({ path, message }) => `${path.join(".") || "request"}: ${message}`);
  return { ok: false, reason: reasons.join("; ") };
}

export async function checkBody<T>(c: Context, schema: z.ZodType<T>): Promise<Checked<T>> {
  if (!hasJsonType(c)) return { ok: false, reason: "Content-Type must be application/json" };
  const body = parseJson(await c.req.text());
  return body === undefined ? { ok: false, reason: "the body is not JSON" } : check(schema, body);
}
