import { type LineStatus, lineIdOf, type SalesLine } from "../../../domain/sales/line.ts";
import { BadCell } from "./cells.ts";
import { defineFormat } from "./format.ts";

const STATUSES = {
  cancelled: /^(?:отмен|невыкуп|заказ отмен|cancel|unredeemed)/i,
  requested: /^возврат оформлен/i,
  returned: /^(?:полный |full )?(?:возврат|return)/i,
  sold: /^(?:доставлен|delivered)(?! в | to (?:the )?pick)/i,
  ordered:
    /оформлен|отгружен|обработ|доставк|доставлен в|в пути|самовывоз|ожида|created|shipped|processing|delivery|pick/i,
};
const PRECEDENCE: LineStatus[] = ["sold", "ordered", "cancelled"];

const plus = (one: number | null, other: number | null) => (one === null || other === null ? null : one + other);

/** `orders_and_offers_transactions`, from the report on orders. A row is the units of a product that share a status. */
export const yandexMarket = defineFormat({
  marketplace: "yandex_market",
  titles: {
    order: ["ORDER_ID"],
    sku: ["SHOP_SKU"],
    product: ["OFFER_NAME"],
    status: ["OFFER_STATUS"],
    shipped: ["TRANSFERRED_FOR_DELIVERY"],
    delivered: ["DELIVERED_OR_RETURNED"],
    price: ["BILLING_PRICE"],
    paid: ["BUYER_PAYMENT_AMOUNT"],
    refunded: ["REFUND_BUYER_PAYMENT_AMOUNT"],
    orderedAt: ["CREATION_DATE"],
    deliveredAt: ["DELIVERY_DATE"],
    changedAt: ["STATUS_CHANGED"],
  },
  marks: ["sku", "status", "price"],
  needed: ["order", "sku", "status", "shipped", "delivered", "orderedAt", "deliveredAt", "changedAt"],
  dated: "orderedAt",
  byOrderDate: true,
  shows: () => ({ sale: true, return: true }),
  read(cells) {
    const state = cells.meaning("status", STATUSES);
    if (!state) throw new BadCell(["bad_status", ...cells.about("status")]);
    const status = state === "cancelled" || state === "ordered" ? state : "sold";
    const [orderId, sku, orderedAt] = [cells.neededId("order"), cells.neededId("sku"), cells.neededTime("orderedAt")];
    // What was never shipped has no count.
    const quantity =
      status === "sold"
        ? cells.quantity("delivered", "sale")
        : cells.count("delivered", "sale") || cells.count("shipped", "sale") || 1;
    const sale: SalesLine = {
      kind: "sale",
      lineId: lineIdOf.yandex_market(orderId, sku),
      orderId,
      sku,
      product: cells.text("product"),
      category: "",
      customerId: null,
      quantity,
      // A payment that has not been passed on yet shows as zero.
      paid: cells.money("paid", "sale") || null,
      price: cells.money("price", "sale", quantity),
      payout: null,
      status,
      occurredAt: status === "sold" ? (cells.time("deliveredAt") ?? cells.neededTime("changedAt")) : orderedAt,
      orderedAt,
      source: "export",
    };
    const refunded = cells.money("refunded", "return") || null;
    if (status !== "sold" || (state !== "returned" && !refunded)) return [sale];
    // A refund for goods that stay with the buyer returns no units.
    const goods = state === "sold" ? { quantity: 0, price: refunded } : {};
    return [sale, { ...sale, ...goods, kind: "return", paid: refunded, occurredAt: cells.neededTime("changedAt") }];
  },
  join(one, other) {
    if (one.status !== other.status)
      return PRECEDENCE.indexOf(one.status) < PRECEDENCE.indexOf(other.status) ? one : other;
    const sums = { paid: plus(one.paid, other.paid), price: plus(one.price, other.price) };
    return { ...one, ...sums, quantity: one.quantity + other.quantity };
  },
});
