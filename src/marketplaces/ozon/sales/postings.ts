import { chunk, groupBy, sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import { addDays, type Day, type Days } from "../../../domain/days.ts";
import { type LineStatus, lineIdOf, type SalesLine } from "../../../domain/sales/line.ts";
import { id, text, time } from "../../fields.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { hundredths, shareOf, totalOf } from "../../sales-amounts.ts";
import { moscowMidnight, sift } from "../../sales-rounds.ts";
import type { OzonApi } from "../api.ts";
import { int64, listOf } from "../schemas.ts";

const PATHS = { fbo: "/v3/posting/fbo/list", fbs: "/v4/posting/fbs/list" };
export type Scheme = keyof typeof PATHS;
const PAGE = 100;
/** A request may span a year. */
const SEARCH_DAYS = 360;

const roubles = z
  .object({ amount: hundredths.pipe(z.int().nonnegative()), currency: z.literal("RUB") })
  .transform(({ amount }) => amount)
  .nullable()
  .catch(null);

const postingSchema = z
  .object({
    posting_number: id,
    order_number: id,
    status: text,
    substatus: text,
    created_at: time.nullable().catch(null),
    in_process_at: time.nullable().catch(null),
    customer: z.object({ customer_id: int64 }).nullable().catch(null),
    products: z.array(z.object({ sku: int64, name: text, quantity: z.int().positive(), price: roubles })),
    financial_data: z
      .object({ products: z.array(z.object({ product_id: id, customer_price: roubles })) })
      .nullable()
      .catch(null),
  })
  .transform(({ created_at, in_process_at, ...row }, context) => {
    const orderedAt = created_at ?? in_process_at;
    if (!orderedAt) context.addIssue("A posting needs a time");
    return orderedAt ? { ...row, orderedAt } : z.NEVER;
  });
export type Posting = z.output<typeof postingSchema>;

const pageSchema = z.object({ postings: listOf(z.unknown()), has_next: z.boolean().nullish(), cursor: text });

/** A second more at the start, as either end may be excluded. */
export const boundsOf = ({ from, to }: Days) =>
  [
    new Date(moscowMidnight(from).getTime() - 1000).toISOString(),
    moscowMidnight(addDays(to, 1)).toISOString(),
  ] as const;

export async function readPostings(api: OzonApi, scheme: Scheme, days: Days, cursor?: string, filter: object = {}) {
  const [since, to] = boundsOf(days);
  const request = { filter: { since, to, ...filter }, limit: PAGE, sort_dir: "ASC", with: { financial_data: true } };
  const page = await api.readAs(pageSchema, PATHS[scheme], { ...request, cursor });
  if (page.has_next && (!page.cursor || page.cursor === cursor)) {
    throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${PATHS[scheme]}`);
  }
  return { ...sift(postingSchema, page.postings), nextPage: page.has_next ? page.cursor : undefined };
}

/** A posting's number is its order's, and one more part. */
const orderNumberOf = (postingNumber: string) => postingNumber.replace(/-\d+$/, "");

/** Those of these postings that were ordered in the year before a day, by number. */
export async function findPostings(api: OzonApi, numbers: readonly string[], before: Day) {
  const days = { from: addDays(before, -SEARCH_DAYS), to: before };
  const found = new Map<string, Posting>();
  for (const scheme of ["fbo", "fbs"] as const) {
    const orders = uniq(numbers.filter((number) => !found.has(number)).map(orderNumberOf));
    for (const order_numbers of chunk(orders, PAGE)) {
      let cursor: string | undefined;
      do {
        const { rows, nextPage } = await readPostings(api, scheme, days, cursor, { order_numbers });
        for (const posting of rows) found.set(posting.posting_number, posting);
        cursor = nextPage;
      } while (cursor);
    }
  }
  return found;
}

function statusOf({ status, substatus }: Posting): LineStatus {
  if (status.startsWith("cancelled")) return "cancelled";
  return status === "delivered" && substatus !== "posting_conditionally_delivered" ? "sold" : "ordered";
}

/** A line for each product, dated by the order: a posting doesn't say when it was delivered. */
export function linesOf(posting: Posting): SalesLine[] {
  return Object.entries(groupBy(posting.products, ({ sku }) => sku)).map(([sku, rows]) => {
    const quantity = sumBy(rows, (row) => row.quantity);
    const charged = posting.financial_data?.products.find(({ product_id }) => product_id === sku);
    return {
      kind: "sale",
      lineId: lineIdOf.ozon(posting.posting_number, sku),
      orderId: posting.order_number,
      sku,
      product: rows[0]?.name ?? "",
      category: "",
      customerId: posting.customer?.customer_id ?? null,
      quantity,
      // Ozon puts zero where it has no figure yet.
      paid: shareOf(charged?.customer_price || null, quantity, 1),
      price: totalOf(rows.map((row) => shareOf(row.price, row.quantity, 1))),
      payout: null,
      status: statusOf(posting),
      occurredAt: posting.orderedAt,
      orderedAt: posting.orderedAt,
      source: "api",
    };
  });
}

/** A product's line in a posting, or the little that is known when the posting was not found. */
export function saleIn(postings: ReadonlyMap<string, Posting>, number: string, sku: string, at: Date): SalesLine {
  const posting = postings.get(number);
  return (
    (posting && linesOf(posting).find((line) => line.sku === sku)) ?? {
      kind: "sale",
      lineId: lineIdOf.ozon(number, sku),
      orderId: orderNumberOf(number),
      sku,
      product: "",
      category: "",
      customerId: null,
      quantity: 1,
      paid: null,
      price: null,
      payout: null,
      status: "sold",
      occurredAt: at,
      orderedAt: null,
      source: "api",
    }
  );
}
