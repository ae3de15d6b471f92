import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { isInteger, parse } from "lossless-json";

const bindings = (c: Context): HttpBindings => c.env;

/** The status recorded for a request that is still pending, or that ended with no response. */
export const NO_RESPONSE = 0;

/** The status that the caller will see. */
export function deliveredStatus(c: Context): number {
  return bindings(c).incoming.socket.destroyed ? NO_RESPONSE : c.res.status;
}

export function dropConnection(c: Context): void {
  bindings(c).incoming.socket.destroy();
}

/** Aborts when the caller gives up or the server closes. */
export function hangUpSignal(c: Context): AbortSignal {
  const { incoming, outgoing } = bindings(c);
  if (incoming.socket.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  outgoing.once("close", () => controller.abort());
  return controller.signal;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** As `parseJson`, with integers beyond 2^53 as bigints. */
export function parseExactJson(text: string): unknown {
  try {
    return parse(text, null, (digits) =>
      isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits),
    );
  } catch {
    return undefined;
  }
}

/** The fields of a multipart body, or undefined for any other. It is read as text, which can be read twice. */
export async function parseForm(c: Context): Promise<Record<string, unknown> | undefined> {
  const type = c.req.header("content-type") ?? "";
  if (!/^multipart\/form-data\s*;/i.test(type)) return undefined;
  const body = new Response(await c.req.text(), { headers: { "content-type": type } });
  return body.formData().then(Object.fromEntries, () => undefined);
}

export function hasJsonType(c: Context): boolean {
  return /^application\/json\s*(;|$)/i.test(c.req.header("content-type") ?? "");
}
