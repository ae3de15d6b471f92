import { Hono } from "hono";
import { z } from "zod";
import type { SandboxClaim, SandboxDecision } from "../claims.ts";
import { photoResponse } from "../photos.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { DAY_MS, moscowTime, wholeNumber } from "./listing.ts";
import { check, checkBody, claimError } from "./responses.ts";

const SHOWN_MS = 14 * DAY_MS;
const USUAL_ACTIONS = ["approve1", "approve2", "autorefund1", "reject1", "reject2", "reject3", "rejectcustom"];
const GOODS_STATUSES: Record<string, number> = { approve1: 8, autorefund1: 5 };

const listQuery = z.object({
  is_archive: z.enum(["true", "false"]).transform((value) => value === "true"),
  id: z.uuid().optional(),
  nm_id: wholeNumber().optional(),
  limit: wholeNumber(200).pipe(z.number().min(1)).default(50),
  offset: wholeNumber().default(0),
});

const decisionBody = z
  .strictObject({ id: z.uuid(), action: z.string().min(1), comment: z.string().min(10).max(1000).optional() })
  .refine(({ action, comment }) => action === "approvecc1" || (action === "rejectcustom") === (comment !== undefined), {
    path: ["comment"],
    error: "rejectcustom needs one, and only approvecc1 also takes one",
  });

function stateOf({ settings }: Account, claim: SandboxClaim, decision: SandboxDecision | undefined) {
  const offered = claim.actions ?? USUAL_ACTIONS;
  if (!decision) return { status: 0, status_ex: 0, actions: offered, archived: false };
  const { action } = decision;
  if (action.startsWith("reject")) {
    return { status: 1, status_ex: 1, actions: offered.filter((id) => !id.startsWith("reject")), archived: true };
  }
  if (action !== "approvecc1")
    return { status: 2, status_ex: GOODS_STATUSES[action] ?? 10, actions: [], archived: true };
  const archived = settings.awaitingReceipt === "archived";
  return { status: archived ? 2 : 0, status_ex: archived ? 10 : 0, actions: ["confirmreturngoodcc1"], archived };
}

const isShown = (claim: SandboxClaim) => !claim.withdrawn && Date.now() - +claim.createdAt < SHOWN_MS;

const zoneless = (date: Date) => `${moscowTime(date).slice(0, 19)}${date.toISOString().slice(19, 23)}`;

export function claimRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.get("/api/v1/claims", guard("read", "claims", "returns"), (c) => {
    const { account } = c.var;
    const { shop } = account;
    const query = check(listQuery, c.req.query());
    if (!query.ok) return claimError(c, query.reason);
    const { is_archive, id, nm_id, limit, offset } = query.value;
    const matching = shop.claims
      .all()
      .filter((claim) => isShown(claim) && (id ?? claim.id) === claim.id)
      .filter((claim) => nm_id === undefined || claim.productId === `${nm_id}`)
      .map((claim) => ({ claim, decision: shop.claims.readable(claim).at(-1) }))
      .filter(({ claim, decision }) => stateOf(account, claim, decision).archived === is_archive)
      .reverse();
    const { host } = new URL(c.req.url);
    const claims = matching.slice(offset, offset + limit).map(({ claim, decision }) => {
      const { archived: _, ...state } = stateOf(account, claim, decision);
      return {
        id: claim.id,
        claim_type: 1,
        ...state,
        nm_id: Number(claim.productId),
        imt_name: shop.products().find((product) => product.id === claim.productId)?.title ?? null,
        user_comment: claim.text,
        wb_comment: decision?.comment || null,
        dt: zoneless(claim.createdAt),
        dt_update: zoneless(claim.createdAt),
        photos: Array.from(
          { length: Math.min(claim.photos, 10) },
          (_, n) => `//${host}/claim/${claim.id}/${n + 1}.webp`,
        ),
        video_paths: [],
        price: claim.price,
        currency_code: "643",
        srid: claim.orderId,
      };
    });
    return c.json({ claims, total: matching.length });
  });

  app.patch("/api/v1/claim", guard("write", "claims", "returns"), async (c) => {
    const { account } = c.var;
    const { shop, settings } = account;
    const body = await checkBody(c, decisionBody);
    if (!body.ok) return claimError(c, body.reason);
    const { id, action, comment = "" } = body.value;
    const claim = shop.claims.find(id);
    if (!claim) return claimError(c, "the claim is not known");
    const isOffered = isShown(claim) && stateOf(account, claim, claim.decisions.at(-1)).actions.includes(action);
    shop.claims.decide(claim, { action, comment }, { dropped: !isOffered || c.var.fault === "false_success" });
    const isIgnored = claim.decisions.length > 0 && settings.repeatedDecision === "ignored";
    return isOffered || isIgnored ? c.body(null, 200) : claimError(c, "the claim does not offer this action");
  });

  return app;
}

/** The file server that claims' links lead to. It is no part of the API, and asks for no token. */
export function claimPhotoRoutes(accounts: Account[]): Hono {
  return new Hono().get("/claim/:id/:file", async (c) => {
    const claim = accounts.map(({ shop }) => shop.claims.find(c.req.param("id"))).find(Boolean);
    const shot = Number.parseInt(c.req.param("file"), 10) - 1;
    return claim && shot >= 0 && shot < claim.photos ? photoResponse(claim.productId, shot) : c.body(null, 404);
  });
}
