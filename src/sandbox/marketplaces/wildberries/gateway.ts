import type { Context, MiddlewareHandler } from "hono";
import { deliveredStatus, NO_RESPONSE } from "../../connection.ts";
import { type Access, distort, type FaultResponses, runWithFault } from "../faults.ts";
import type { Account, Authorized, Limit } from "./account.ts";
import { chatError, claimError, problem, replyError, serviceError, throttled } from "./responses.ts";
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
  refused(c: Context) {
    const { path } = c.req;
    const detail = "the request was refused";
    if (path.startsWith("/api/v1/seller/")) return chatError(c, 400, detail);
    if (path.startsWith("/api/v1/claim")) return claimError(c, detail);
    return path === "/api/v1/feedbacks/answer" ? replyError(c, detail) : serviceError(c, 400, detail);
  },
});

/** What stands before a route: the token's rights, the seller's limit, then any planned fault. */
export function guard(access: Access, limit: Limit, category?: Category): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const { shop, settings, buckets } = c.var.account;
    if (shop.retiredMethods.has(c.req.path)) return problem(c, 410, "the method is switched off");
    const cases = category === "chats" ? shop.chats : category === "returns" ? shop.claims : undefined;
    if (category && (!settings.categories.includes(category) || cases?.allowed === false)) {
      return problem(c, settings.scopeStatus, `the token's scope lacks the ${category} category`);
    }
    if (access === "write" && (settings.readOnly || cases?.writable === false)) {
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
