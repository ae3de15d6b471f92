import { Hono } from "hono";
import { z } from "zod";
import { changedAt, type Order, type OrderItem } from "../sales.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { inPeriod, utcTime } from "./listing.ts";
import { orderNumberOf, postingNumberOf } from "./postings.ts";
import { bodyOf, int64Number, moment, success } from "./responses.ts";

const FIRST_ID = 2n ** 53n;
/** Lower ids are reserved for returns after a sale. */
const FIRST_UNSOLD_ID = FIRST_ID + 10n ** 9n;
const STATUSES = { refunded: "ArrivedAtReturnPlace", requested: "OnSellerApproval", refused: "Rejected" };
const GROUPS = { refunded: "Approved", requested: "New", refused: "Rejected" };

const lastId = z
  .union([z.literal(0), int64Number])
  .transform(BigInt)
  .default(0n);

const listBody = z.strictObject({
  filter: z
    .strictObject({
      visual_status_change_moment: z.strictObject({ time_from: moment, time_to: moment }).optional(),
      posting_numbers: z.array(z.string()).max(50).optional(),
    })
    .prefault({}),
  limit: z.int().min(1).max(500),
  last_id: lastId,
});
const rfbsBody = z.strictObject({
  filter: z
    .strictObject({
      group_state: z.array(z.enum(["New", "Delivering", "Checkout", "Arbitration", "Approved", "Rejected"])).optional(),
      created_at: z.strictObject({ from: moment, to: moment }).optional(),
    })
    .prefault({}),
  limit: z.int().min(1).max(1000),
  last_id: lastId,
});

const isRfbs = ({ settings }: Account, order: Order) => settings.rfbs && order.fulfilment === "seller";
const productOf = ({ product }: OrderItem) => ({
  sku: BigInt(product.id),
  offer_id: product.vendorCode,
  name: product.title,
});
const numbersOf = (order: Order) => ({ order_number: orderNumberOf(order), posting_number: postingNumberOf(order) });

/** Ozon lists everything that travels back, whether or not it was ever sold. */
function goodsComingBack({ shop }: Account, order: Order) {
  const unsold = order.items.map((item, index) => ({
    id: FIRST_UNSOLD_ID + BigInt(order.number * 1000 + index),
    item,
    type: order.status === "cancelled" ? "Cancellation" : "PartialReturn",
    quantity: order.status === "cancelled" ? item.quantity : (shop.unredeemed.get(item) ?? 0),
    status: "MovingToOzon",
    at: changedAt(order),
  }));
  const sold = order.returns.map((back) => ({
    id: FIRST_ID + BigInt(back.number),
    item: back.item,
    type: "ClientReturn",
    quantity: back.quantity,
    status: shop.returnStatuses.get(back) ?? STATUSES[shop.openReturns.get(back) ?? "refunded"],
    at: back.returnedAt,
  }));
  return [...unsold, ...sold].filter(({ quantity }) => quantity > 0).map((row) => ({ ...row, order }));
}

const after = <Row extends { id: bigint }>(rows: Row[], last: bigint) =>
  rows.filter(({ id }) => id > last).sort((a, b) => Number(a.id - b.id));

export function returnRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post("/v1/returns/list", guard("returns"), async (c) => {
    const { account } = c.var;
    const { filter, limit, last_id } = await bodyOf(c, listBody);
    const period = filter.visual_status_change_moment;
    const matching = account.shop.orders
      .all()
      .filter((order) => !isRfbs(account, order) && (filter.posting_numbers?.includes(postingNumberOf(order)) ?? true))
      .flatMap((order) => goodsComingBack(account, order))
      .filter(({ at }) => inPeriod({ createdAt: at }, period?.time_from, period?.time_to));
    const rest = after(matching, last_id);
    const returns = rest.slice(0, limit).map(({ id, type, order, item, quantity, status, at }) => ({
      id,
      type,
      schema: order.fulfilment === "seller" ? "Fbs" : "Fbo",
      ...numbersOf(order),
      product: {
        ...productOf(item),
        quantity,
        price: { currency_code: account.settings.currency, price: item.paid / 100 },
      },
      logistic: { return_date: utcTime(at) },
      visual: { status: { sys_name: status }, change_moment: utcTime(at) },
    }));
    return success(c, { returns, has_next: rest.length > limit });
  });

  app.post("/v2/returns/rfbs/list", guard("returns"), async (c) => {
    const { account } = c.var;
    const { filter, limit, last_id } = await bodyOf(c, rfbsBody);
    const groups: string[] | undefined = filter.group_state;
    // A request has no quantity, so each unit gets its own.
    const matching = account.shop.orders
      .all()
      .filter((order) => isRfbs(account, order))
      .flatMap((order) => order.returns.map((back) => ({ order, back })))
      .flatMap(({ order, back }) =>
        Array.from({ length: back.quantity }, (_, unit) => ({
          id: BigInt(back.number * 1000 + unit),
          createdAt: back.returnedAt,
          group: account.shop.returnStatuses.get(back) ?? GROUPS[account.shop.openReturns.get(back) ?? "refunded"],
          order,
          item: back.item,
        })),
      )
      .filter(
        (row) => inPeriod(row, filter.created_at?.from, filter.created_at?.to) && (groups?.includes(row.group) ?? true),
      );
    const { rfbsPaging, rfbsPageRows, rfbsGroups } = account.settings;
    const returns = after(matching, rfbsPaging === "followed" ? last_id : 0n)
      .slice(0, Math.min(limit, rfbsPageRows))
      .map(({ id, createdAt, group, order, item }) => ({
        return_id: id,
        created_at: utcTime(createdAt),
        ...numbersOf(order),
        product: { ...productOf(item), price: Math.round(item.price / 100), currency_code: account.settings.currency },
        state: { group_state: rfbsGroups === "lower_case" ? group.toLowerCase() : group },
      }));
    return success(c, { returns });
  });

  return app;
}
