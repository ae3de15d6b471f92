import type { MiddlewareHandler } from "hono";
import { deliveredStatus, NO_RESPONSE, parseExactJson, parseForm } from "./connection.ts";

/** One request and its response. Bodies are undefined when empty, and JSON is parsed, with bigints beyond 2^53. */
interface Exchange {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  requestBody: unknown;
  /** 0 when the connection ended without a response. */
  status: number;
  responseBody: unknown;
}

export type ExchangeListener = (exchange: Exchange) => void;

const decode = (text: string) => (text === "" ? undefined : (parseExactJson(text) ?? text));

export function reportExchanges(listener: ExchangeListener | undefined): MiddlewareHandler {
  return async (c, next) => {
    if (!listener) return next();
    const requestBody = (await parseForm(c)) ?? decode(await c.req.text());
    await next();
    const status = deliveredStatus(c);
    listener({
      method: c.req.method,
      path: c.req.path,
      query: c.req.query(),
      headers: c.req.header(),
      requestBody,
      status,
      responseBody: status === NO_RESPONSE ? undefined : decode(await c.res.clone().text()),
    });
  };
}
