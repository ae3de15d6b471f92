import type { MiddlewareHandler } from "hono";
import { deliveredStatus, hasJsonType, NO_RESPONSE } from "../../connection.ts";
import { type Access, distort, type FaultResponses, runWithFault } from "../faults.ts";
import type { Account, Authorized, Role } from "./account.ts";
import { failure, retired } from "./responses.ts";

/** Which role opens each method. */
const METHODS: Record<Role, Record<Access, string[]>> = {
  review: {
    read: ["/v2/review/list", "/v2/review/info", "/v2/review/count", "/v1/review/comment/list"],
    write: ["/v1/review/comment/create", "/v2/review/comment/delete", "/v2/review/change-status"],
  },
  question: {
    read: ["/v1/question/list", "/v1/question/info", "/v1/question/count", "/v1/question/answer/list"],
    write: ["/v1/question/answer/create", "/v1/question/answer/delete", "/v1/question/change-status"],
  },
  product: {
    read: ["/v4/product/info/attributes", "/v1/product/info/description", "/v1/description-category/attribute"],
    write: [],
  },
  seller: { read: ["/v1/seller/info"], write: [] },
  posting: { read: ["/v3/posting/fbo/list", "/v4/posting/fbs/list"], write: [] },
  returns: {
    read: ["/v1/returns/list", "/v2/returns/rfbs/list", "/v2/returns/rfbs/get"],
    write: ["/v1/returns/rfbs/action/set"],
  },
  chat: { read: ["/v3/chat/list", "/v3/chat/history", "/v2/chat/file"], write: ["/v1/chat/send/message"] },
  finance: { read: ["/v1/finance/accrual/by-day"], write: [] },
};

export function methodsOf({ settings, shop }: Account, role: Role): string[] {
  if (!settings.roles.includes(role) || (role === "returns" && !shop.claims.allowed)) return [];
  const readOnly = settings.readOnly || (role === "returns" && !shop.claims.writable);
  return [...METHODS[role].read, ...(readOnly ? [] : METHODS[role].write)].filter(
    (path) => !shop.deniedMethods.has(path),
  );
}

/** Finds the seller by both headers, and logs the call with their shop. */
export function authenticate(accounts: Map<string, Account>): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const { "client-id": clientId, "api-key": key } = c.req.header();
    if (!clientId || !key) return failure(401, "both Client-Id and Api-Key must be given");
    const account = accounts.get(clientId);
    const standing = account?.shop.tokenStatus(key);
    if (!account || !standing) return failure(403, "Api-Key is invalid for this client");

    const call = { method: c.req.method, path: c.req.path, status: NO_RESPONSE };
    account.shop.calls.push(call);
    c.set("account", account);
    if (standing === "active" && account.keyExpiry() > new Date()) await next();
    else c.res = failure(account.settings.deadKeyStatus, "Api-Key was deactivated");
    await distort(c, account.shop);
    call.status = deliveredStatus(c);
  };
}

const throttled = (seconds: number) => failure(429, "too many requests a second", { "Retry-After": String(seconds) });

const FAULT_RESPONSES: FaultResponses = {
  throttled: () => throttled(1),
  serverError: () => failure(500, "the service failed"),
  refused: () => failure(400, "the request was refused"),
};

function isPaidFor({ shop }: Account, role: Role | undefined, access: Access): boolean {
  if (role === "chat") return shop.chats.allowed && (access === "read" || shop.chats.writable);
  return role === "review" || role === "question" ? shop.subscriptions[role] : true;
}

/**
 * What stands before a route: the key's roles, the subscription, the seller's limit, then any planned fault. `method` is
 * for a route whose path goes on after its name.
 */
export function guard(role?: Role, method?: string): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const { account } = c.var;
    const { shop, settings, bucket } = account;
    const path = method ?? c.req.path;
    const access = role && METHODS[role].write.includes(path) ? "write" : "read";
    if (shop.retiredMethods.has(path)) return retired(settings.retiredStatus);
    if (c.req.method === "POST" && !hasJsonType(c)) return failure(400, "Content-Type must be application/json");
    if (shop.blockedMethods.has(path)) return failure(settings.blockedStatus, "Circle is open");
    if (role && !methodsOf(account, role).includes(path)) return failure(403, "Api-Key has no role for this method");
    if (!isPaidFor(account, role, access)) {
      return failure(403, "the method is not available with existing subscription");
    }
    if (!bucket.take()) return throttled(Math.max(1, bucket.secondsUntil(1)));
    const { remaining } = bucket;

    const fault = shop.takeFault(access);
    c.set("fault", fault);
    await runWithFault(c, next, fault, FAULT_RESPONSES);
    if (c.res.status !== 429) c.res.headers.set("Ratelimit-Remaining", String(remaining));
  };
}
