import { Hono } from "hono";
import { z } from "zod";
import { changedAt, type Order } from "../sales.ts";
import type { Account, Authorized } from "./account.ts";
import { cabinetClaimRows, claimDetails, findRfbsClaim, productOf, rfbsClaimRows } from "./claims.ts";
import { guard } from "./gateway.ts";
import { inPeriod, utcTime } from "./listing.ts";
import { orderNumberOf, postingNumberOf } from "./postings.ts";
import { bodyOf, int64Number, moment, refusal, success } from "./responses.ts";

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
      visual_status_name: z.string().optional(),
    })
    .prefault({}),
  limit: z.int().min(1).max(500),
  last_id: lastId,
});
const rfbsBody = z.strictObject({
  filter: z
    .strictObject({
      group_state: z.array(z.enum(["New", "Delivering", "Checkout", "Arbitration", "Approved", "Rejected"])).optional(),
      posting_number: z.string().optional(),
      created_at: z.strictObject({ from: moment, to: moment }).optional(),
    })
    .prefault({}),
  limit: z.int().min(1).max(1000),
  last_id: lastId,
});

const isRfbs = ({ settings }: Account, order: Order) => settings.rfbs && order.fulfilment === "seller";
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

const after = <Row>(rows: Row[], idOf: (row: Row) => bigint, last: bigint) =>
  rows.filter((row) => idOf(row) > last).sort((a, b) => Number(idOf(a) - idOf(b)));

function returnRows(account: Account) {
  return account.shop.orders
    .all()
    .filter((order) => !isRfbs(account, order))
    .flatMap((order) => goodsComingBack(account, order))
    .map(({ id, type, order, item, quantity, status, at }) => ({
      id,
      type,
      schema: order.fulfilment === "seller" ? "Fbs" : "Fbo",
      ...numbersOf(order),
      product: {
        ...productOf(item.product),
        quantity,
        price: { currency_code: account.settings.currency, price: item.paid / 100 },
      },
      logistic: { return_date: utcTime(at) },
      visual: { status: { sys_name: status }, change_moment: utcTime(at) },
    }));
}

/** A request has no quantity, so each unit gets its own. */
function requestRows(account: Account) {
  const { shop, settings } = account;
  return shop.orders
    .all()
    .filter((order) => isRfbs(account, order))
    .flatMap((order) => order.returns.map((back) => ({ order, back })))
    .flatMap(({ order, back }) => {
      const group = shop.returnStatuses.get(back) ?? GROUPS[shop.openReturns.get(back) ?? "refunded"];
      const { product, price } = back.item;
      return Array.from({ length: back.quantity }, (_, unit) => ({
        return_id: BigInt(back.number * 1000 + unit),
        created_at: utcTime(back.returnedAt),
        ...numbersOf(order),
        product: { ...productOf(product), price: Math.round(price / 100), currency_code: settings.currency },
        state: { group_state: group, state: group },
      }));
    });
}

const within = (time: string, from?: number, to?: number) => inPeriod({ createdAt: new Date(time) }, from, to);

export function returnRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post("/v1/returns/list", guard("returns"), async (c) => {
    const { account } = c.var;
    const { filter, limit, last_id } = await bodyOf(c, listBody);
    const { visual_status_change_moment: period, visual_status_name: status } = filter;
    const matching = [...returnRows(account), ...cabinetClaimRows(account)].filter(
      ({ posting_number, visual }) =>
        (filter.posting_numbers?.includes(posting_number) ?? true) &&
        (status === undefined || visual.status.sys_name === status) &&
        within(visual.change_moment, period?.time_from, period?.time_to),
    );
    const rest = after(matching, ({ id }) => id, last_id);
    return success(c, { returns: rest.slice(0, limit), has_next: rest.length > limit });
  });

  app.post("/v2/returns/rfbs/list", guard("returns"), async (c) => {
    const { account } = c.var;
    const { filter, limit, last_id } = await bodyOf(c, rfbsBody);
    const groups: string[] | undefined = filter.group_state;
    const matching = [...requestRows(account), ...rfbsClaimRows(account)].filter(
      ({ created_at, posting_number, state }) =>
        within(created_at, filter.created_at?.from, filter.created_at?.to) &&
        (filter.posting_number ?? posting_number) === posting_number &&
        (groups?.includes(state.group_state) ?? true),
    );
    const { rfbsPaging, rfbsPageRows, rfbsGroups } = account.settings;
    const returns = after(matching, ({ return_id }) => return_id, rfbsPaging === "followed" ? last_id : 0n)
      .slice(0, Math.min(limit, rfbsPageRows))
      .map(({ state: { group_state, ...state }, ...row }) => ({
        ...row,
        state: { ...state, group_state: rfbsGroups === "lower_case" ? group_state.toLowerCase() : group_state },
      }));
    return success(c, { returns });
  });

  app.post("/v2/returns/rfbs/get", guard("returns"), async (c) => {
    const { account } = c.var;
    const { return_id } = await bodyOf(c, z.strictObject({ return_id: int64Number }));
    const claim = findRfbsClaim(account, return_id);
    if (claim) return success(c, { returns: claimDetails(c, account, claim) });
    // An order's own returns are there for the sales feeds, and offer no actions.
    const request = requestRows(account).find((row) => `${row.return_id}` === return_id);
    if (!request) throw refusal(404, "there is no such return");
    const { return_id: _, state, ...row } = request;
    return success(c, { returns: { ...row, comment: "", available_actions: [], state: { state: state.state } } });
  });

  return app;
}
