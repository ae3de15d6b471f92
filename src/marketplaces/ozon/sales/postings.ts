import { chunk, groupBy, sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import { addDays, type Day, type Days } from "../../../domain/days.ts";
import { saleId } from "../../../domain/marketplaces/ozon.ts";
import type { LineStatus, SalesLine } from "../../../domain/sales/line.ts";
import { id, listOf, text, time } from "../../fields.ts";
import { MarketplaceError } from "../../marketplace.ts";
import type { Span } from "../../sales.ts";
import { hundredths, shareOf, totalOf } from "../../sales-amounts.ts";
import { moscowSpan } from "../../sales-rounds.ts";
import { parseRows, type RowTraits, timeAt } from "../../sales-rows.ts";
import { idAt } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { hasNext, PAGE } from "../lists.ts";
import { int64 } from "../schemas.ts";
import { SALES_PATHS } from "./paths.ts";

export type Scheme = "fbo" | "fbs";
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
    external_order: z.object({ is_external: z.boolean().nullish() }).nullish(),
    customer: z.object({ customer_id: int64 }).nullable().catch(null),
    products: z.array(z.object({ sku: int64, name: text, quantity: z.int().positive(), price: roubles })),
    financial_data: z
      .object({ products: z.array(z.object({ product_id: id, customer_price: roubles })) })
      .nullable()
      .catch(null),
  })
  .transform(({ created_at, in_process_at, external_order, ...row }, context) => {
    const orderedAt = created_at ?? in_process_at;
    if (!orderedAt) context.addIssue({ code: "custom", path: ["in_process_at"] });
    return orderedAt ? { ...row, orderedAt, external: external_order?.is_external === true } : z.NEVER;
  });
export type Posting = z.output<typeof postingSchema>;

const TRAITS: RowTraits = {
  id: (row) => idAt(row, "posting_number"),
  times: (row) => [timeAt(row, "created_at") ?? timeAt(row, "in_process_at")],
};

const pageSchema = z.object({ postings: listOf(z.unknown()), has_next: z.boolean().nullish(), cursor: text });

/** A second more at the start, as either end may be excluded. */
export const boundsOf = ({ from, to }: Span) => [new Date(+from - 1000).toISOString(), to.toISOString()] as const;

export async function readPostings(api: OzonApi, scheme: Scheme, days: Days, cursor?: string, filter: object = {}) {
  const span = moscowSpan(days);
  const [since, to] = boundsOf(span);
  const request = { filter: { since, to, ...filter }, limit: PAGE, sort_dir: "ASC", with: { financial_data: true } };
  const page = await api.readAs(pageSchema, SALES_PATHS[scheme], { ...request, cursor });
  const more = hasNext(page.has_next, page.postings, page.cursor);
  if (more && (!page.cursor || page.cursor === cursor)) {
    throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${SALES_PATHS[scheme]}`);
  }
  return { ...parseRows(postingSchema, page.postings, TRAITS, span), nextPage: more ? page.cursor : undefined };
}

/** A posting's number is its order's, and one more part. */
export const orderNumberOf = (postingNumber: string) => postingNumber.replace(/-\d+$/, "");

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
  if (posting.external) return [];
  return Object.entries(groupBy(posting.products, ({ sku }) => sku)).map(([sku, rows]) => {
    const quantity = sumBy(rows, (row) => row.quantity);
    const charged = posting.financial_data?.products.find(({ product_id }) => product_id === sku);
    return {
      kind: "sale",
      lineId: saleId(posting.posting_number, sku),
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

/**
 * A product's line in a posting, or the little that is known when the posting was not found. Ozon also delivers what was
 * sold on other platforms, which makes no line.
 */
export function saleIn(
  postings: ReadonlyMap<string, Posting>,
  number: string,
  sku: string,
  at: Date,
): SalesLine | undefined {
  const posting = postings.get(number);
  if (posting?.external) return undefined;
  return (
    (posting && linesOf(posting).find((line) => line.sku === sku)) ?? {
      kind: "sale",
      lineId: saleId(number, sku),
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
