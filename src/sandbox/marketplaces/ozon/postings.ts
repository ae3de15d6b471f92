import { Hono } from "hono";
import { z } from "zod";
import type { Order } from "../sales.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { inPeriod, page, utcTime } from "./listing.ts";
import { bodyOf, moment, refusal, sortDirection, success } from "./responses.ts";

const YEAR_MS = 365 * 86_400_000;
const STATUSES = {
  ordered: { status: "delivering", substatus: "posting_on_way_to_city" },
  delivered: { status: "delivered", substatus: "posting_received" },
  cancelled: { status: "cancelled", substatus: "posting_canceled" },
};

export const orderNumberOf = ({ number }: Order) => `${50_000_000 + number}-0001`;
export const postingNumberOf = (order: Order) => `${orderNumberOf(order)}-1`;

export const money = ({ settings }: Account, kopecks: number) => ({
  amount: (kopecks / 100).toFixed(2),
  currency: settings.currency,
});

const listBody = (mostOrders: number) =>
  z.strictObject({
    filter: z.strictObject({
      since: moment,
      to: moment,
      order_numbers: z.array(z.string()).max(mostOrders).optional(),
    }),
    limit: z.int().min(1).max(100),
    cursor: z.string().optional(),
    sort_dir: sortDirection.default("ASC"),
    with: z.strictObject({ financial_data: z.boolean().optional() }).optional(),
  });

/** Neither kind says when it was delivered, and only the seller's own postings say what the buyer paid. */
function present(account: Account, order: Order, withMoney: boolean | undefined) {
  const own = order.fulfilment === "seller";
  const charges = order.items.map(({ product, price, paid, quantity }) => ({
    product_id: BigInt(product.id),
    price: price / 100,
    payout: 0,
    ...(own && { customer_price: money(account, paid), quantity }),
  }));
  return {
    posting_number: postingNumberOf(order),
    order_number: orderNumberOf(order),
    ...STATUSES[order.status],
    external_order: { is_external: account.shop.externalOrders.has(order) },
    in_process_at: utcTime(order.orderedAt),
    created_at: own ? undefined : utcTime(order.orderedAt),
    customer: own && /^\d+$/.test(order.customerId ?? "") ? { customer_id: BigInt(order.customerId ?? 0) } : undefined,
    products: order.items.map(({ product, price, quantity }) => ({
      sku: BigInt(product.id),
      offer_id: product.vendorCode,
      name: product.title,
      quantity,
      price: money(account, price),
    })),
    financial_data: withMoney ? { products: charges } : undefined,
  };
}

export function postingRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  for (const [path, fulfilment, schema] of [
    ["/v3/posting/fbo/list", "marketplace", listBody(1000)],
    ["/v4/posting/fbs/list", "seller", listBody(100)],
  ] as const) {
    app.post(path, guard("posting"), async (c) => {
      const { account } = c.var;
      const { filter, cursor, ...query } = await bodyOf(c, schema);
      if (filter.to - filter.since > YEAR_MS) throw refusal(400, "PERIOD_IS_TOO_LONG");
      const matching = account.shop.orders
        .all()
        .filter(
          (order) => order.fulfilment === fulfilment && (filter.order_numbers?.includes(orderNumberOf(order)) ?? true),
        )
        .map((order) => ({ id: postingNumberOf(order), createdAt: order.orderedAt, order }))
        .filter((row) => inPeriod(row, filter.since, filter.to));
      const { rows, has_next, last_id } = page(matching, { ...query, last_id: cursor });
      const postings = rows.map(({ order }) => present(account, order, query.with?.financial_data));
      return success(c, { postings, has_next, cursor: last_id });
    });
  }
  return app;
}
