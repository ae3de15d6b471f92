import type { Context, MiddlewareHandler } from "hono";
import { deliveredStatus, NO_RESPONSE } from "../../connection.ts";
import { type Access, distort, type FaultResponses, runWithFault } from "../faults.ts";
import type { Account, Authorized, Limit } from "./account.ts";
import { problem, replyError, serviceError, throttled } from "./responses.ts";
import { type Category, hasExpired } from "./token.ts";

/** Finds the seller by their token, and logs the call with their shop. */
export function authenticate(accounts: Account[]): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const token = (c.req.header("authorization") ?? "").replace(/^Bearer /, "");
    const account = accounts.find(({ shop }) => shop.tokenStatus(token));
    if (!account) return problem(c, 401, token ? "the token is not known" : "the Authorization header is empty");

    const call = { method: c.req.method, path: c.req.path, status: NO_RESPONSE };
    account.shop.calls.push(call);
    c.set("account", account);
    if (account.shop.tokenStatus(token) === "revoked") c.res = problem(c, 401, "the token was revoked");
    else if (hasExpired(token)) c.res = problem(c, 401, "the token has expired");
    else await next();
    await distort(c, account.shop);
    call.status = deliveredStatus(c);
  };
}

const faultResponses = (burst: number): FaultResponses => ({
  throttled: (c) => throttled(c, { retry: 1, reset: 2, burst }),
  serverError: (c) => problem(c, 502, "the service did not answer"),
  refused: (c: Context) =>
    c.req.path === "/api/v1/feedbacks/answer"
      ? replyError(c, "the request was refused")
      : serviceError(c, 400, "the request was refused"),
});

/** What stands before a route: the token's rights, the seller's limit, then any planned fault. */
export function guard(access: Access, limit: Limit, category?: Category): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const { shop, settings, buckets } = c.var.account;
    if (shop.retiredMethods.has(c.req.path)) return problem(c, 410, "the method is switched off");
    if (category && !settings.categories.includes(category)) {
      return problem(c, settings.scopeStatus, `the token's scope lacks the ${category} category`);
    }
    if (access === "write" && settings.readOnly) {
      return problem(c, settings.scopeStatus, "the token's scope is read-only");
    }

    const bucket = buckets[limit];
    const { burst } = bucket.rate;
    if (!bucket.take()) {
      return throttled(c, { retry: Math.max(1, bucket.secondsUntil(1)), reset: bucket.secondsUntil(burst), burst });
    }
    const { remaining } = bucket;

    const fault = shop.takeFault(access);
    c.set("fault", fault);
    await runWithFault(c, next, fault, faultResponses(burst));
    if (c.res.status !== 429) c.res.headers.set("X-Ratelimit-Remaining", String(remaining));
  };
}
