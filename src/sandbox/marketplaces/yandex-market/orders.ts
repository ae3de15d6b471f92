import { crc32 } from "node:zlib";
import { sumBy, uniqBy } from "es-toolkit";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { changedAt, type Order, type OrderItem } from "../sales.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { HOUR_MS, moscowTime, page } from "./listing.ts";
import { hourly } from "./quotas.ts";
import { checkBody, int64, int64Text, json, refuse, setOf, success } from "./responses.ts";

const DAY_MS = 24 * HOUR_MS;
const MONTH_MS = 30 * DAY_MS;
/** In roubles. */
const USUAL_PRICE = 1500;

export const midnight = z.iso.date().transform((day) => Date.parse(`${day}T00:00:00+03:00`));
const moment = z.iso.datetime({ offset: true }).transform(Date.parse);

const ordersBody = z.strictObject({
  orderIds: setOf(int64, 50),
  fake: z.boolean().optional(),
  dates: z
    .strictObject({ creationDateFrom: midnight, creationDateTo: midnight, updateDateFrom: moment })
    .partial()
    .prefault({}),
});
const statisticsBody = z.strictObject({ orders: setOf(int64, 200) });

export const SMALL_IDS_FROM = 40_000_000;

export const idOf = ({ settings }: Account, number: number) =>
  (settings.ids === "small" ? BigInt(SMALL_IDS_FROM) : 2n ** 53n) + BigInt(number);

/** A chat or a claim may name its order in any way, and Market's ids are numbers. */
export const orderIdOf = (name: string) => (int64Text.safeParse(name).success ? name : `${crc32(name) + 1}`);

/** The campaign of a chat's or a claim's order. */
export function campaignOf(account: Account, orderId: string): number {
  const order = account.shop.orders.all()[Number(BigInt(orderIdOf(orderId)) - idOf(account, 1))];
  return account.shop.campaigns[order?.fulfilment ?? "seller"];
}

export const money = ({ settings }: Account, kopecks: number) => ({
  value: kopecks / 100,
  currencyId: settings.currency,
});

const moscowDate = (date: Date) => moscowTime(date).slice(0, 10);

/** The orders of the campaign in the path. */
export const ordersOf = (c: Context<Authorized>) =>
  c.var.account.shop.orders
    .all()
    .filter((order) => `${c.var.account.shop.campaigns[order.fulfilment]}` === c.req.param("campaignId"));

function unitsOf({ shop }: Account, order: Order, item: OrderItem) {
  const refunded = order.returns.filter((back) => back.item === item && !shop.openReturns.has(back));
  const [RETURNED, REJECTED] = [sumBy(refunded, ({ quantity }) => quantity), shop.unredeemed.get(item) ?? 0];
  return { DELIVERED_TO_BUYER: item.quantity - RETURNED - REJECTED, RETURNED, REJECTED };
}

function stateOf(account: Account, order: Order) {
  const refunds = order.returns.filter((back) => !account.shop.openReturns.has(back));
  const at = new Date(Math.max(+changedAt(order), ...refunds.map(({ returnedAt }) => +returnedAt)));
  if (order.status === "ordered") return { at, status: "DELIVERY", substatus: "DELIVERY_SERVICE_RECEIVED" };
  if (order.status === "cancelled") return { at, status: "CANCELLED", substatus: "PICKUP_EXPIRED" };
  const kept = order.items.some((item) => unitsOf(account, order, item).DELIVERED_TO_BUYER > 0);
  const afterRefund = kept ? "PARTIALLY_RETURNED" : "RETURNED";
  return { at, status: refunds.length > 0 ? afterRefund : "DELIVERED", substatus: "DELIVERY_SERVICE_DELIVERED" };
}

function presentItem(account: Account, order: Order, item: OrderItem, index: number) {
  const { product, quantity, paid, price } = item;
  // Each buyer spends a few points, which are a part of the price.
  const points = Math.min(paid, 100) * quantity;
  const units = Object.entries(unitsOf(account, order, item)).filter(([, count]) => count > 0);
  return {
    id: index + 1,
    offerId: product.id,
    offerName: product.title,
    count: quantity,
    prices: {
      payment: money(account, paid * quantity - points),
      cashback: money(account, points),
      subsidy: price > paid ? money(account, (price - paid) * quantity) : undefined,
    },
    itemStatuses: order.status === "delivered" ? units.map(([status, count]) => ({ status, count })) : undefined,
  };
}

function present(account: Account, order: Order) {
  const { at, ...state } = stateOf(account, order);
  const arrivedAt = new Date(Math.max(+order.orderedAt, +changedAt(order) - account.settings.pickupWaitDays * DAY_MS));
  return {
    orderId: idOf(account, order.number),
    campaignId: account.shop.campaigns[order.fulfilment],
    programType: order.fulfilment === "seller" ? account.settings.sellerModel : "FBY",
    ...state,
    creationDate: moscowTime(order.orderedAt),
    updateDate: moscowTime(at),
    paymentType: "PREPAID",
    paymentMethod: "SBP",
    fake: false,
    items: order.items.map((item, index) => presentItem(account, order, item, index)),
    delivery: {
      type: "PICKUP",
      serviceName: "Доставка Маркета",
      deliveryServiceId: 1,
      deliveryPartnerType: "YANDEX_MARKET",
      dates: {
        fromDate: moscowDate(order.orderedAt),
        realDeliveryDate: order.status === "delivered" ? moscowDate(arrivedAt) : undefined,
      },
    },
  };
}

const listed = (account: Account, orders: readonly Order[]) =>
  orders.map((order) => ({ id: `${idOf(account, order.number)}`, createdAt: order.orderedAt, order }));

/** Orders that only a chat or a claim names. They are found by id alone, so they add nothing to the shop's sales. */
function namedByCases(account: Account, ids: readonly string[]) {
  const { shop } = account;
  const cases = [...shop.claims.all(), ...shop.chats.all().map((chat) => ({ ...chat, price: USUAL_PRICE }))];
  return cases.flatMap(({ orderId, productId, price }) => {
    const id = orderId && orderIdOf(orderId);
    const product = id && ids.includes(id) && shop.products().find((one) => one.id === productId);
    if (!id || !product) return [];
    const paid = Math.round(price * 100);
    const item = { product, category: "", quantity: 1, paid, price: paid, payout: paid };
    const orderedAt = new Date(Date.now() - MONTH_MS);
    const order: Order = {
      number: 0,
      items: [item],
      fulfilment: "seller",
      status: "delivered",
      orderedAt,
      returns: [],
    };
    return [{ id, createdAt: orderedAt, order }];
  });
}

export function orderRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post("/v1/businesses/:businessId/orders", guard("read", "orders", hourly(10_000)), async (c) => {
    const { account } = c.var;
    const { orderIds, fake, dates } = await checkBody(c, ordersBody);
    // The last 30 days apply beside a filter by update too, which is the stricter reading of the document.
    const { creationDateTo: to = Date.now(), creationDateFrom: from = to - MONTH_MS, updateDateFrom = 0 } = dates;
    if (to - from > MONTH_MS) refuse(400, "the dates span more than 30 days");
    const matching = listed(account, fake ? [] : account.shop.orders.all())
      .filter(({ id, createdAt }) => orderIds?.includes(id) ?? (from <= +createdAt && +createdAt < to))
      .filter(({ order }) => +stateOf(account, order).at >= updateDateFrom);
    const all = uniqBy([...matching, ...(orderIds ? namedByCases(account, orderIds) : [])], ({ id }) => id);
    const { rows, paging } = page(c, all, { usual: 50 });
    return json({ orders: rows.map(({ id, order }) => ({ ...present(account, order), orderId: BigInt(id) })), paging });
  });

  app.post("/v2/campaigns/:campaignId/stats/orders", guard("read", "orders", hourly(10_000)), async (c) => {
    const { account } = c.var;
    const { orders: ids } = await checkBody(c, statisticsBody);
    const matching = listed(account, ordersOf(c)).filter(({ id }) => ids?.includes(id) ?? true);
    const { rows, paging } = page(c, matching, { usual: 100, max: 200 });
    const orders = rows.map(({ id, order }) => {
      const { at, status } = stateOf(account, order);
      return {
        id: BigInt(id),
        creationDate: moscowDate(order.orderedAt),
        status: status === "CANCELLED" ? "CANCELLED_IN_DELIVERY" : status,
        statusUpdateDate: moscowTime(at),
        items: order.items.map(({ product, quantity }) => ({ shopSku: product.id, count: quantity })),
        payments: [],
        commissions: [],
        currency: account.settings.currency,
      };
    });
    return success({ orders, paging });
  });

  return app;
}
