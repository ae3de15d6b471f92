// What each marketplace's decisions on a claim mean for the buyer, by the label that the page shows.

import type { MarketplaceName } from "../../domain/marketplace.ts";
import type { SandboxClaim } from "../marketplaces/claims.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";

export const OUTCOMES = {
  keeps: "Refunded, and you keep the item",
  afterReturn: "Approved: refund once you return the item",
  inspection: "Approved: return the item for inspection",
  refunded: "Refunded",
  partial: "Partly refunded",
  rejected: "Rejected",
  noDefect: "Rejected: no defect was found",
  morePhotos: "Rejected: more photos are needed",
  serviceCentre: "Rejected: go to a service centre",
  other: "Decided",
};
type Outcome = keyof typeof OUTCOMES;

const REFUSALS: Outcome[] = ["rejected", "noDefect", "morePhotos", "serviceCentre"];

const ACTIONS: Record<MarketplaceName, Record<string, Outcome>> = {
  wildberries: {
    autorefund1: "keeps",
    approve1: "inspection",
    approve2: "afterReturn",
    reject1: "noDefect",
    reject2: "morePhotos",
    reject3: "serviceCentre",
    rejectcustom: "rejected",
  },
  ozon: {
    "1001": "keeps",
    "1002": "inspection",
    "1003": "refunded",
    "1020": "partial",
    "-1": "rejected",
    "-10": "rejected",
  },
  yandex_market: {
    FAST_REFUND_MONEY: "keeps",
    REFUND_MONEY: "afterReturn",
    PARTIAL_MONEY_REFUND: "partial",
    DECLINE_REFUND: "rejected",
  },
};

export function shownDecisions({ marketplace }: SandboxShop, { decisions }: SandboxClaim) {
  return decisions.map(({ action, comment, amount }) => {
    const outcome = ACTIONS[marketplace][action] ?? "other";
    return { label: OUTCOMES[outcome], refused: REFUSALS.includes(outcome), comment, amount };
  });
}

const IN_CABINET: Record<MarketplaceName, { approve: string; reject: string }> = {
  wildberries: { approve: "autorefund1", reject: "reject1" },
  ozon: { approve: "1001", reject: "-1" },
  yandex_market: { approve: "FAST_REFUND_MONEY", reject: "DECLINE_REFUND" },
};

/** The actions that a colleague can take in the cabinet, while the claim waits for one. */
export function cabinetActions({ marketplace }: SandboxShop, { withdrawn, decisions }: SandboxClaim) {
  if (withdrawn) return undefined;
  const last = decisions.at(-1)?.action;
  if (last === undefined) return IN_CABINET[marketplace];
  // Ozon asks for a second decision after an inspection.
  return marketplace === "ozon" && last === "1002" ? { approve: "1003", reject: "-10" } : undefined;
}
