import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Days } from "../../../domain/days.ts";
import type { SalesLine } from "../../../domain/sales/line.ts";
import { id, listOf, readableRows, text, time } from "../../fields.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { withQuantity } from "../../sales-amounts.ts";
import { moscowSpan } from "../../sales-rounds.ts";
import { parseRows, type RowTraits, timeAt } from "../../sales-rows.ts";
import { idAt, knownStatus } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { hasNext, PAGE } from "../lists.ts";
import { int64 } from "../schemas.ts";
import { SALES_PATHS } from "./paths.ts";
import { boundsOf, type Posting, saleIn } from "./postings.ts";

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
  "WriteOff",
  "PotentiallyLost",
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
export const RETURN_STATUSES = [...TAKEN_BACK, ...KEPT];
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

const CLIENT_RETURN = "ClientReturn";

const rowSchema = (type: z.ZodType<string>, sys_name: z.ZodType<string>) =>
  z.object({
    id: int64,
    type,
    posting_number: id,
    product: z.object({ sku: int64, quantity: z.int().positive() }),
    logistic: z.object({ return_date: time }).nullable().catch(null),
    visual: z.object({ status: z.object({ sys_name }), change_moment: time }),
  });

/** The status matters only for a return after a sale. "Unknown" is the type of Ozon's own technical returns. */
const returnSchema = z
  .union([
    rowSchema(z.enum([...REFUSED_AT_THE_DOOR, "Cancellation", "Unknown"]), text),
    rowSchema(knownStatus([CLIENT_RETURN]), knownStatus(RETURN_STATUSES)),
  ])
  .transform(({ id, type, posting_number, product, logistic, visual }): Return => {
    const returned = type === CLIENT_RETURN && TAKEN_BACK.has(visual.status.sys_name);
    const otherwise = REFUSED_AT_THE_DOOR.includes(type) ? "never_bought" : "nothing";
    const at = logistic?.return_date ?? visual.change_moment;
    return { id, postingNumber: posting_number, ...product, at, outcome: returned ? "returned" : otherwise };
  });

const TRAITS: RowTraits = {
  id: (row) => idAt(row, "id"),
  times: (row) => [timeAt(row, "logistic.return_date") ?? timeAt(row, "visual.change_moment")],
};

const pageSchema = z.object({ returns: listOf(z.unknown()), has_next: z.boolean().nullish() });

async function readReturns(api: OzonApi, filter: object, lastId: string | undefined) {
  const request = { filter, limit: PAGE, last_id: BigInt(lastId ?? 0) };
  const { returns, has_next } = await api.readAs(pageSchema, SALES_PATHS.returns, request);
  const next = int64.safeParse(idAt(returns.at(-1), "id")).data;
  if (!hasNext(has_next, returns, next)) return { returns, nextPage: undefined };
  if (next && next !== lastId) return { returns, nextPage: next };
  throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${SALES_PATHS.returns}`);
}

/** The rows of every page. */
export async function allReturns(api: OzonApi, filter: object): Promise<unknown[]> {
  const rows: unknown[] = [];
  let lastId: string | undefined;
  do {
    const { returns, nextPage } = await readReturns(api, filter, lastId);
    rows.push(...returns);
    lastId = nextPage;
  } while (lastId);
  return rows;
}

export async function changedReturns(api: OzonApi, days: Days, lastId: string | undefined) {
  const span = moscowSpan(days);
  const [time_from, time_to] = boundsOf(span);
  const { returns, nextPage } = await readReturns(api, { visual_status_change_moment: { time_from, time_to } }, lastId);
  return { ...parseRows(returnSchema, returns, TRAITS, span), nextPage };
}

/** Without those that can't be read, which `changedReturns` reports. */
export async function returnsOf(api: OzonApi, postingNumbers: readonly string[]): Promise<Return[]> {
  const found: Return[] = [];
  for (const posting_numbers of chunk(postingNumbers, POSTINGS_AT_ONCE)) {
    found.push(...readableRows(returnSchema).parse(await allReturns(api, { posting_numbers })));
  }
  return found;
}

/** Priced as the sale was, since Ozon does not document whether a return's price is the buyer's or the seller's. */
export function returnLine(back: Return, postings: ReadonlyMap<string, Posting>): SalesLine | undefined {
  const sale = saleIn(postings, back.postingNumber, back.sku, back.at);
  if (back.outcome !== "returned" || !sale || sale.status === "cancelled") return undefined;
  return { ...withQuantity(sale, back.quantity), kind: "return", lineId: back.id, status: "sold", occurredAt: back.at };
}
