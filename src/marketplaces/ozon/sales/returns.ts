import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Days } from "../../../domain/days.ts";
import type { SalesLine } from "../../../domain/sales/line.ts";
import { id, text, time } from "../../fields.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { withQuantity } from "../../sales-amounts.ts";
import { sift } from "../../sales-rounds.ts";
import type { OzonApi } from "../api.ts";
import { int64, listOf } from "../schemas.ts";
import { boundsOf, type Posting, saleIn } from "./postings.ts";

const PATH = "/v1/returns/list";
const RFBS_PATH = "/v2/returns/rfbs/list";
const PAGE = 100;
const POSTINGS_AT_ONCE = 50;

/** The buyer has given up the goods or has had the whole price back. Compensation here is Ozon's to the seller. */
const TAKEN_BACK = new Set([
  "ArrivedAtReturnPlace",
  "WaitingShipment",
  "MovingToOzon",
  "ReturnedToOzon",
  "MovingToSeller",
  "ReturningToSellerByCourier",
  "ReceivedBySeller",
  "Utilizing",
  "Utilized",
  "ReturnMoneyApproved",
  "MoneyReturned",
  "MoneyReturnedBySystem",
  "DisputeOpening",
  "DisputeYouOpened",
  "SendingError",
  "CompensationOffered",
  "WaitingCompensation",
  "CompensationRejected",
  "CompensationRejectedBySla",
  "CompensationRejectedBySeller",
]);
/** Only asked for, refused, or settled with a part of the price. An approved request can still be dropped. */
const KEPT = new Set([
  "OnSellerApproval",
  "OnSellerClarification",
  "DisputeOpened",
  "Approved",
  "ApprovedByOzon",
  "Rejected",
  "CrmRejected",
  "Cancelled",
  "CancelledDisputeNotOpen",
  "OfferedPartialCompensation",
  "OnSellerClarificationAfterPartialCompensation",
  "PartialCompensationInProcess",
  "PartialCompensationReturned",
]);
const REFUSED_AT_THE_DOOR = ["FullReturn", "PartialReturn"];

/** Units of a posting that went back, before the sale or after it. */
export interface Return {
  id: string;
  postingNumber: string;
  sku: string;
  quantity: number;
  at: Date;
  outcome: "returned" | "never_bought" | "nothing";
}

const returnSchema = z
  .object({
    id: int64,
    type: text,
    posting_number: id,
    product: z.object({ sku: int64, quantity: z.int().positive() }),
    logistic: z.object({ return_date: time }).nullable().catch(null),
    visual: z.object({ status: z.object({ sys_name: text }), change_moment: time }),
  })
  .refine(
    ({ type, visual }) => type !== "ClientReturn" || [TAKEN_BACK, KEPT].some((set) => set.has(visual.status.sys_name)),
  )
  .transform(({ id, type, posting_number, product, logistic, visual }): Return => {
    const returned = type === "ClientReturn" && TAKEN_BACK.has(visual.status.sys_name);
    const otherwise = REFUSED_AT_THE_DOOR.includes(type) ? "never_bought" : "nothing";
    const at = logistic?.return_date ?? visual.change_moment;
    return { id, postingNumber: posting_number, ...product, at, outcome: returned ? "returned" : otherwise };
  });

/** A request names no quantity, and no time but its own. */
const rfbsSchema = z
  .object({
    return_id: int64,
    posting_number: id,
    created_at: time,
    product: z.object({ sku: int64 }),
    state: z.object({ group_state: text, state: text }),
  })
  .transform(({ return_id, posting_number, created_at, product, state }): Return => {
    const returned = state.group_state === "Approved" && !/partial/i.test(state.state);
    return {
      id: `rfbs-${return_id}`,
      postingNumber: posting_number,
      sku: product.sku,
      quantity: 1,
      at: created_at,
      outcome: returned ? "returned" : "nothing",
    };
  });

const pageSchema = z.object({ returns: listOf(z.unknown()), has_next: z.boolean().nullish() });
/** The document types the list as one object, and shows it as an array. */
const rfbsPageSchema = z.object({
  returns: z.union([listOf(z.unknown()), z.looseObject({}).transform((row) => (row.return_id ? [row] : []))]),
});

function idAfter(rows: readonly unknown[], key: string, lastId: string | undefined, path: string): string {
  const next = z.object({ [key]: int64 }).safeParse(rows.at(-1)).data?.[key];
  if (next && next !== lastId) return next;
  throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${path}`);
}

async function readReturns(api: OzonApi, filter: object, lastId: string | undefined) {
  const { returns, has_next } = await api.readAs(pageSchema, PATH, {
    filter,
    limit: PAGE,
    last_id: BigInt(lastId ?? 0),
  });
  return { ...sift(returnSchema, returns), nextPage: has_next ? idAfter(returns, "id", lastId, PATH) : undefined };
}

export function changedReturns(api: OzonApi, days: Days, lastId: string | undefined) {
  const [time_from, time_to] = boundsOf(days);
  return readReturns(api, { visual_status_change_moment: { time_from, time_to } }, lastId);
}

export async function returnsOf(api: OzonApi, postingNumbers: readonly string[]): Promise<Return[]> {
  const found: Return[] = [];
  for (const posting_numbers of chunk(postingNumbers, POSTINGS_AT_ONCE)) {
    let lastId: string | undefined;
    do {
      const { rows, nextPage } = await readReturns(api, { posting_numbers }, lastId);
      found.push(...rows);
      lastId = nextPage;
    } while (lastId);
  }
  return found;
}

/** Nothing marks the last page, so the list ends with an empty one. */
export async function approvedRfbsReturns(api: OzonApi, days: Days, lastId: string | undefined) {
  const [from, to] = boundsOf(days);
  const filter = { group_state: ["Approved"], created_at: { from, to } };
  const last_id = lastId === undefined ? undefined : BigInt(lastId);
  const { returns } = await api.readAs(rfbsPageSchema, RFBS_PATH, { filter, limit: PAGE, last_id });
  const nextPage = returns.length > 0 ? idAfter(returns, "return_id", lastId, RFBS_PATH) : undefined;
  return { ...sift(rfbsSchema, returns), nextPage };
}

/** Priced as its sale was, since a return's own price is not said to be the buyer's or the seller's. */
export function returnLine(back: Return, postings: ReadonlyMap<string, Posting>): SalesLine | undefined {
  const sale = saleIn(postings, back.postingNumber, back.sku, back.at);
  if (back.outcome !== "returned" || sale.status === "cancelled") return undefined;
  return { ...withQuantity(sale, back.quantity), kind: "return", lineId: back.id, status: "sold", occurredAt: back.at };
}
