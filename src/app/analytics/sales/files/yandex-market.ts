import { saleId } from "../../../../domain/marketplaces/yandex-market.ts";
import type { LineStatus, SalesLine } from "../../../../domain/sales/line.ts";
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

const inRoubles = (title: string) => [title, `${title}, ₽`, `${title}, руб.`];

/**
 * The transactions in the report on orders: a sheet of the cabinet's workbook, in Russian, or the API's
 * `orders_and_offers_transactions`. A row is the units of a product that share a status.
 */
export const yandexMarket = defineFormat({
  marketplace: "yandex_market",
  titles: {
    order: ["Номер заказа", "ORDER_ID"],
    sku: ["Ваш SKU", "SHOP_SKU"],
    product: ["Название товара", "OFFER_NAME"],
    status: ["Статус товара", "OFFER_STATUS"],
    shipped: ["Передано в доставку", "TRANSFERRED_FOR_DELIVERY"],
    delivered: ["Доставлено или возвращено", "DELIVERED_OR_RETURNED"],
    price: [...inRoubles("Цена продажи (за шт.)"), "BILLING_PRICE"],
    paid: [...inRoubles("Сумма платежа"), "BUYER_PAYMENT_AMOUNT"],
    refunded: [...inRoubles("Сумма возврата"), "REFUND_BUYER_PAYMENT_AMOUNT"],
    orderedAt: ["Дата оформления", "CREATION_DATE"],
    deliveredAt: ["Дата доставки заказа", "DELIVERY_DATE"],
    changedAt: ["Статус изменен", "STATUS_CHANGED"],
  },
  // Market's discounts and points are paid and refunded under the same titles.
  headings: { paid: "Платёж покупателя", refunded: "Возврат платежа покупателя" },
  marks: ["sku", "status", "price"],
  needed: ["order", "sku", "status", "shipped", "delivered", "orderedAt", "deliveredAt", "changedAt"],
  dated: "orderedAt",
  alsoDated: () => ["deliveredAt", "changedAt"],
  orderOf: (cells) => cells.neededNumberId("order"),
  byOrderDate: true,
  shows: () => ({ sale: true, return: true }),
  read(cells) {
    const state = cells.meaning("status", STATUSES);
    if (!state) throw new BadCell(["bad_status", ...cells.about("status")]);
    const status = state === "cancelled" || state === "ordered" ? state : "sold";
    const [orderId, sku, orderedAt] = [
      cells.neededNumberId("order"),
      cells.neededId("sku"),
      cells.neededTime("orderedAt"),
    ];
    // What was never shipped has no count.
    const quantity =
      status === "sold"
        ? cells.quantity("delivered", "sale")
        : cells.count("delivered", "sale") || cells.count("shipped", "sale") || 1;
    const sale: SalesLine = {
      kind: "sale",
      lineId: saleId(orderId, sku),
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
