// Buyers' claims as Ozon's lists of returns show them. Ozon documents only the actions -1, -10 and 1020 and the groups:
// the other ids, the states and the stages here are made up.

import { type Context, Hono } from "hono";
import { z } from "zod";
import type { SandboxClaim } from "../claims.ts";
import type { Product } from "../items.ts";
import { photoLinks } from "../photos.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { utcTime } from "./listing.ts";
import { bodyOf, int64Number, refusal } from "./responses.ts";

const STAGES = {
  new: { group: "New", state: "OnSellerApproval", name: "На согласовании", actions: ["1001", "1002", "1020", "-1"] },
  checkout: { group: "Checkout", state: "CheckingStatus", name: "На проверке", actions: ["1003", "-10"] },
  refunded: { group: "Approved", state: "MoneyReturned", name: "Деньги возвращены", actions: [] },
  compensated: { group: "Approved", state: "PartialCompensationReturned", name: "Вернули часть денег", actions: [] },
  rejected: { group: "Rejected", state: "Rejected", name: "Отклонена", actions: [] },
  withdrawn: { group: "Rejected", state: "Cancelled", name: "Отменена покупателем", actions: [] },
};

const ACTIONS: Record<string, { name: string; leadsTo: keyof typeof STAGES }> = {
  "1001": { name: "Вернуть деньги без возврата товара", leadsTo: "refunded" },
  "1002": { name: "Одобрить возврат товара на проверку", leadsTo: "checkout" },
  "1003": { name: "Вернуть деньги", leadsTo: "refunded" },
  "1020": { name: "Вернуть часть денег", leadsTo: "compensated" },
  "-1": { name: "Отклонить заявку", leadsTo: "rejected" },
  "-10": { name: "Отказать после проверки", leadsTo: "rejected" },
};

const REJECTION_REASONS = [
  { id: 1, name: "Брак не подтверждён", is_comment_required: true },
  { id: 2, name: "Товар был в употреблении", is_comment_required: false },
];

const REASONS = { defect: "Товар с браком", wrong_item: "Привезли не тот товар", does_not_fit: "Товар не подошёл" };

const decisionBody = z.strictObject({
  return_id: int64Number,
  id: z.int32().transform(String),
  comment: z.string().default(""),
  rejection_reason_id: z.int32().optional(),
  compensation_amount: z.number().positive().optional(),
  return_for_back_way: z.number().optional(),
});

export const productOf = ({ id, vendorCode, title }: Product) => ({
  sku: BigInt(id),
  offer_id: vendorCode,
  name: title,
});

const numbersOf = ({ orderId }: SandboxClaim) => ({ order_number: orderId, posting_number: `${orderId}-1` });

function stageAfter(claim: SandboxClaim, decisions: readonly { action: string }[]) {
  const last = decisions.at(-1);
  if (claim.withdrawn) return STAGES.withdrawn;
  if (last) return STAGES[ACTIONS[last.action]?.leadsTo ?? "refunded"];
  return { ...STAGES.new, actions: claim.actions ?? STAGES.new.actions };
}

const shownStage = ({ shop }: Account, claim: SandboxClaim) => stageAfter(claim, shop.claims.readable(claim));

export function cabinetClaimRows(account: Account) {
  const { shop, settings } = account;
  return shop.claims
    .all()
    .filter(({ cabinetOnly }) => cabinetOnly)
    .map((claim) => {
      const stage = shownStage(account, claim);
      const price = { currency_code: settings.currency, price: claim.price };
      return {
        id: BigInt(claim.id),
        type: "ClientReturn",
        schema: "Fbo",
        ...numbersOf(claim),
        return_reason_name: REASONS[claim.reason],
        product: { ...productOf(shop.product(claim.productId)), quantity: 1, price },
        visual: {
          status: { sys_name: stage === STAGES.checkout ? "Approved" : stage.state },
          change_moment: utcTime(claim.createdAt),
        },
      };
    });
}

function commonFields({ shop, settings }: Account, claim: SandboxClaim) {
  const product = productOf(shop.product(claim.productId));
  return {
    return_number: `${claim.orderId}-R${claim.id}`,
    created_at: utcTime(claim.createdAt),
    ...numbersOf(claim),
    product: { ...product, price: Math.round(claim.price), currency_code: settings.currency },
  };
}

export function rfbsClaimRows(account: Account) {
  return account.shop.claims
    .all()
    .filter(({ cabinetOnly }) => !cabinetOnly)
    .map((claim) => {
      const { group, state, name } = shownStage(account, claim);
      const fields = commonFields(account, claim);
      return { return_id: BigInt(claim.id), ...fields, state: { group_state: group, state, state_name: name } };
    });
}

export function findRfbsClaim({ shop }: Account, id: string): SandboxClaim | undefined {
  const claim = shop.claims.find(id);
  return claim?.cabinetOnly ? undefined : claim;
}

export function claimDetails(c: Context, account: Account, claim: SandboxClaim) {
  const { state, name, actions } = shownStage(account, claim);
  return {
    ...commonFields(account, claim),
    comment: claim.text,
    client_photo: photoLinks(c, claim),
    return_reason: { id: 1, name: REASONS[claim.reason], is_defect: claim.reason === "defect" },
    available_actions: actions.map((id) => ({ id: Number(id), name: ACTIONS[id]?.name ?? `Действие ${id}` })),
    rejection_reason: REJECTION_REASONS,
    state: { state, state_name: name },
  };
}

export function claimRoutes(): Hono<Authorized> {
  return new Hono<Authorized>().post("/v1/returns/rfbs/action/set", guard("returns"), async (c) => {
    const { account, fault } = c.var;
    const { return_id, id, comment, rejection_reason_id, compensation_amount } = await bodyOf(c, decisionBody);
    const claim = findRfbsClaim(account, return_id);
    if (!claim) throw refusal(404, "there is no such return");
    const hasReason = REJECTION_REASONS.some((reason) => reason.id === rejection_reason_id);
    if (ACTIONS[id]?.leadsTo === "rejected" && !(comment && hasReason)) {
      throw refusal(400, "a refusal needs comment and rejection_reason_id");
    }
    if (id === "1020" && !(compensation_amount && compensation_amount <= Math.round(claim.price))) {
      throw refusal(400, "compensation_amount must be within the price");
    }

    const offered = stageAfter(claim, claim.decisions).actions.some((action) => action === id);
    const decision = { action: id, comment, reason: rejection_reason_id?.toString(), amount: compensation_amount };
    account.shop.claims.decide(claim, decision, { dropped: !offered || fault === "false_success" });
    if (!offered) throw refusal(400, "the action is not available in this state");
    return c.body(null, 200);
  });
}
