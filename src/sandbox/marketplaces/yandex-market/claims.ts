import { isEqual, omit, sumBy } from "es-toolkit";
import { type Context, Hono } from "hono";
import { z } from "zod";
import type { SandboxClaim } from "../claims.ts";
import { MALFORMED_TIME } from "../items.ts";
import { photoResponse } from "../photos.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { moscowTime } from "./listing.ts";
import { campaignOf, idOf, money, orderIdOf } from "./orders.ts";
import { hourly } from "./quotas.ts";
import { checkBody, int64, refuse, success } from "./responses.ts";

const PATH = "/v2/campaigns/:campaignId/orders/:orderId/returns/:returnId";

const REFUNDS = ["FAST_REFUND_MONEY", "REFUND_MONEY", "REFUND_MONEY_INCLUDING_SHIPMENT", "PARTIAL_MONEY_REFUND"];
const DECISIONS = [...REFUNDS, "DECLINE_REFUND", "REPAIR", "REPLACE", "SEND_TO_EXAMINATION", "OTHER_DECISION"];
const USUAL_DECISIONS = ["FAST_REFUND_MONEY", "REFUND_MONEY", "PARTIAL_MONEY_REFUND", "DECLINE_REFUND"];
const NEED_NO_COMMENT = ["FAST_REFUND_MONEY", "REFUND_MONEY", "PARTIAL_MONEY_REFUND"];
const REFUSAL_REASONS = [
  "ISSUE_WITH_THE_PRODUCT_WAS_NOT_CONFIRMED",
  "MECHANICAL_DAMAGE",
  "PRODUCT_APPEARANCE_COMPROMISED",
];
const REASONS = {
  defect: { reasonType: "BAD_QUALITY", subreasonType: "DAMAGED" },
  wrong_item: { reasonType: "WRONG_ITEM", subreasonType: "WRONG_COLOR" },
  does_not_fit: { reasonType: "DOES_NOT_FIT", subreasonType: "USER_DID_NOT_LIKE" },
};
const MAX_PERCENT = 70;

const availableBody = z.strictObject({ campaignId: int64, returnId: int64 });
const entryBody = z.strictObject({
  returnItemId: int64,
  decisionType: z.enum(DECISIONS),
  decisionReasonType: z.enum(REFUSAL_REASONS).optional(),
  comment: z.string().optional(),
  compensation: z.strictObject({ value: z.number().positive().multipleOf(0.01), currencyId: z.string() }).optional(),
});
const submitBody = z.strictObject({ returnItemDecisions: z.tuple([entryBody], entryBody) });

function itemsOf(account: Account, claim: SandboxClaim) {
  const items = account.shop.claimItems.get(claim) ?? [{ productId: claim.productId, count: 1, price: claim.price }];
  return items.map(({ productId, count, price }, index) => ({
    id: idOf(account, Number(claim.id.slice(-6)) * 100 + index),
    productId,
    count,
    kopecks: Math.round(price * 100) * count,
  }));
}

const totalOf = (account: Account, claim: SandboxClaim) => sumBy(itemsOf(account, claim), ({ kopecks }) => kopecks);
const hashesOf = ({ photos }: SandboxClaim) => Array.from({ length: photos }, (_, index) => `c0ffee${index + 1}`);
const offeredFor = (claim: SandboxClaim) => (claim.cabinetOnly ? [] : (claim.actions ?? USUAL_DECISIONS));

/** In kopecks. */
function boundsOf(account: Account, claim: SandboxClaim) {
  const max = Math.max(1, Math.floor((totalOf(account, claim) * MAX_PERCENT) / 100));
  return { min: Math.min(100, max), max };
}

function statusOf(account: Account, claim: SandboxClaim): string {
  const { shop, settings } = account;
  const isDbs = settings.sellerModel === "DBS" && campaignOf(account, claim.orderId) === shop.campaigns.seller;
  const decision = shop.claims.readable(claim).at(-1);
  if (claim.withdrawn) return "CANCELLED";
  if (!decision) return isDbs ? "WAITING_FOR_DECISION" : "PREMODERATION_DECISION_WAITING";
  if (settings.decidedClaims === "stay") return isDbs ? "DECISION_MADE" : "PREMODERATION_DECISION_MADE";
  if (REFUNDS.includes(decision.action)) return "REFUNDED";
  return isDbs ? "COMPLETE_WITHOUT_REFUND" : "PREMODERATION_DISPUTE";
}

export function presentClaim(account: Account, claim: SandboxClaim) {
  const { shop } = account;
  return {
    id: BigInt(claim.id),
    orderId: BigInt(orderIdOf(claim.orderId)),
    returnType: "RETURN",
    refundStatus: statusOf(account, claim),
    creationDate: shop.malformed.has(claim.id) ? MALFORMED_TIME : moscowTime(claim.createdAt),
    updateDate: moscowTime(claim.createdAt),
    amount: money(account, totalOf(account, claim)),
    fastReturn: false,
    items: itemsOf(account, claim).map(({ id, productId, count, kopecks }, index) => ({
      shopSku: productId,
      count,
      decisions: [
        {
          returnItemId: id,
          count,
          comment: claim.text || undefined,
          ...REASONS[claim.reason],
          decisionType: shop.claims.readable(claim).at(-1)?.action,
          amount: money(account, kopecks),
          images: index === 0 && claim.photos > 0 ? hashesOf(claim) : undefined,
        },
      ],
    })),
  };
}

/** The claims of the campaign in the path. */
export const claimsOf = (c: Context<Authorized>) =>
  c.var.account.shop.claims
    .all()
    .filter(({ orderId }) => `${campaignOf(c.var.account, orderId)}` === c.req.param("campaignId"));

function findClaim(account: Account, { campaignId, orderId, returnId = "" }: Record<string, string>): SandboxClaim {
  const claim = account.shop.claims.find(returnId);
  const inCampaign = claim && `${campaignOf(account, claim.orderId)}` === campaignId;
  return inCampaign && (!orderId || orderId === orderIdOf(claim.orderId))
    ? claim
    : refuse(404, "there is no such return");
}

function checkEntry(account: Account, claim: SandboxClaim, entry: z.output<typeof entryBody>): void {
  const { decisionType, decisionReasonType, comment, compensation } = entry;
  if (!offeredFor(claim).includes(decisionType)) refuse(400, "this decision is not available");
  if (!comment && !NEED_NO_COMMENT.includes(decisionType)) refuse(400, "this decision needs a comment");
  if ((decisionType === "DECLINE_REFUND") !== Boolean(decisionReasonType))
    refuse(400, "only a refusal has a reason, and must");
  if ((decisionType === "PARTIAL_MONEY_REFUND") !== Boolean(compensation))
    refuse(400, "only a partial refund has a sum, and must");
  if (!compensation) return;
  const { min, max } = boundsOf(account, claim);
  if (compensation.currencyId !== account.settings.currency) refuse(400, "the currency is not the order's");
  if (compensation.value < min / 100 || compensation.value > max / 100)
    refuse(400, "the compensation is out of bounds");
}

export function claimRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.get(PATH, guard("read", "claims", hourly(7000)), (c) =>
    success(presentClaim(c.var.account, findClaim(c.var.account, c.req.param()))),
  );

  app.get(`${PATH}/decision/:itemId/image/:hash`, guard("read", "claims", hourly(5000)), (c) => {
    const claim = findClaim(c.var.account, c.req.param());
    const { itemId, hash } = c.req.param();
    const exists = `${itemsOf(c.var.account, claim)[0]?.id}` === itemId && hashesOf(claim).includes(hash);
    return exists
      ? photoResponse(claim.productId, hashesOf(claim).indexOf(hash))
      : refuse(404, "there is no such photo");
  });

  app.post("/v1/businesses/:businessId/returns/decisions", guard("read", "claims", hourly(5000)), async (c) => {
    const { account } = c.var;
    const claim = findClaim(account, await checkBody(c, availableBody));
    const waits = !claim.withdrawn && account.shop.claims.readable(claim).length === 0;
    const { min, max } = boundsOf(account, claim);
    const bounds = { minAmount: money(account, min), maxAmount: money(account, max), maxPercent: MAX_PERCENT };
    const availableDecisions = (waits ? offeredFor(claim) : []).map((decisionType) => ({
      decisionType,
      decisionReasonTypes: decisionType === "DECLINE_REFUND" ? REFUSAL_REASONS : undefined,
      partialCompensationBounds: decisionType === "PARTIAL_MONEY_REFUND" ? bounds : undefined,
    }));
    return success({ availableDecisions });
  });

  app.post(`${PATH}/decision/submit`, guard("write", "claims", hourly(5000)), async (c) => {
    const { account, fault } = c.var;
    const claim = findClaim(account, c.req.param());
    const { returnItemDecisions: entries } = await checkBody(c, submitBody);
    const itemIds = itemsOf(account, claim).map(({ id }) => `${id}`);
    if (!isEqual(entries.map(({ returnItemId }) => returnItemId).sort(), itemIds.sort()))
      refuse(400, "give one decision for each item");
    const [first] = entries;
    // The shop keeps one decision for a claim.
    if (!entries.every((entry) => isEqual(omit(entry, ["returnItemId"]), omit(first, ["returnItemId"])))) {
      refuse(400, "the sandbox takes only the same decision for every item");
    }
    checkEntry(account, claim, first);

    const { decisionType: action, comment = "", decisionReasonType: reason, compensation } = first;
    const amount = compensation && compensation.value * entries.length;
    const isLate = claim.withdrawn || claim.decisions.length > 0;
    account.shop.claims.decide(
      claim,
      { action, comment, reason, amount },
      { dropped: isLate || fault === "false_success" },
    );
    return isLate && account.settings.repeatedDecision === "refused"
      ? refuse(400, "the return awaits no decision")
      : success();
  });

  return app;
}
