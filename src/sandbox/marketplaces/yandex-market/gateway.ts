import { setTimeout as pause } from "node:timers/promises";
import type { MiddlewareHandler } from "hono";
import { deliveredStatus, NO_RESPONSE } from "../../connection.ts";
import { type Access, distort, type FaultResponses, runWithFault } from "../faults.ts";
import type { Account, Authorized, Scope } from "./account.ts";
import { type Allowance, type Quota, quotaHeaders } from "./quotas.ts";
import { failure } from "./responses.ts";

const MAX_BODY_BYTES = 512 * 1024;

/** Finds the business by its key, logs the call with its shop, and counts the calls that are open at once. */
export function authenticate(accounts: Account[]): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const key = c.req.header("api-key") ?? "";
    const account = accounts.find(({ shop }) => shop.tokenStatus(key));
    if (!account) return failure(401, key ? "the key is not known" : "the Api-Key header is empty");

    const { shop, settings } = account;
    const call = { method: c.req.method, path: c.req.path, status: NO_RESPONSE };
    shop.calls.push(call);
    c.set("account", account);
    if (shop.tokenStatus(key) === "revoked") c.res = failure(401, "the key was revoked");
    else if (account.openCalls >= settings.concurrency) c.res = failure(420, "too many requests at once");
    else {
      account.openCalls += 1;
      try {
        if (settings.latencyMs > 0) await pause(settings.latencyMs);
        await next();
      } finally {
        account.openCalls -= 1;
      }
    }
    await distort(c, shop);
    call.status = deliveredStatus(c);
  };
}

const SCOPE_OF = {
  communication: "COMMUNICATION",
  cards: "OFFERS_AND_CARDS_MANAGEMENT",
  orders: "INVENTORY_AND_ORDER_PROCESSING",
  chats: "COMMUNICATION",
  claims: "INVENTORY_AND_ORDER_PROCESSING",
};
type Area = "account" | keyof typeof SCOPE_OF;

function allows(scope: Scope, access: Access, area: Area): boolean {
  if (access === "write" && scope.endsWith("_READ_ONLY")) return false;
  if (area === "account" || scope.startsWith("ALL_METHODS")) return true;
  return scope.startsWith(SCOPE_OF[area]);
}

const spent = (allowance: Allowance) => failure(420, "the method's quota is used up", quotaHeaders(allowance));

const faultResponses = ({ limit }: Allowance): FaultResponses => ({
  throttled: () => spent({ limit, remaining: 0, until: Date.now() + 1000 }),
  serverError: () => failure(500, "the service did not answer"),
  refused: () => failure(400, "the request was refused"),
});

/** What stands before a route: the key's rights, the method's quota, then any planned fault. */
export function guard(access: Access, area: Area, quota: Quota): MiddlewareHandler<Authorized> {
  return async (c, next) => {
    const { shop, settings, quotas } = c.var.account;
    if ((c.req.param("businessId") ?? shop.businessId) !== shop.businessId) {
      return failure(403, "the key belongs to another business");
    }
    if (shop.retiredMethods.has(c.req.path)) return failure(410, "the method is switched off");
    const campaign = Number(c.req.param("campaignId"));
    if (campaign && (!Object.values(shop.campaigns).includes(campaign) || shop.closedCampaigns.has(campaign))) {
      return failure(403, "the campaign is not open to this key");
    }
    const cases = area === "chats" || area === "claims" ? shop[area] : undefined;
    const withheld = cases && (!cases.allowed || (access === "write" && !cases.writable));
    if (withheld || !settings.scopes.some((scope) => allows(scope, access, area))) {
      return failure(403, "the key's scopes do not cover this method");
    }
    if (area !== "account" && settings.apiAvailability !== "AVAILABLE") return failure(403, "API access is off");
    if (Number(c.req.header("content-length")) > MAX_BODY_BYTES) return failure(400, "the body is too large");

    const allowance = quotas.of(quota);
    if (allowance.remaining === 0) return spent(allowance);
    allowance.remaining -= 1;

    const fault = shop.takeFault(access);
    c.set("fault", fault);
    await runWithFault(c, next, fault, faultResponses(allowance));
    if (c.res.status === 420 || c.res.status >= 500) allowance.remaining += 1;
    else for (const [name, value] of Object.entries(quotaHeaders(allowance))) c.res.headers.set(name, value);
  };
}
