import { saleId } from "../../../../domain/marketplaces/ozon.ts";
import { BadCell } from "./cells.ts";
import { defineFormat } from "./format.ts";

const STATUSES = {
  cancelled: /отмен|cancel/i,
  sold: /^(?:доставлен[оа]?|получен[оа]?|delivered)$/i,
  ordered: /ожида|доставля|в пути|водител|при[её]мк|не принят|арбитраж|спорн|отправлен|awaiting|delivering/i,
};
const ROUBLES = /^(?:RU[BR]|₽|руб)?\.?$/i;

/** The report of postings. Its sums are for one unit, and it has no returns. */
export const ozon = defineFormat({
  marketplace: "ozon",
  titles: {
    order: ["Номер заказа"],
    posting: ["Номер отправления"],
    sku: ["SKU", "OZON id"],
    product: ["Название товара", "Наименование товара"],
    status: ["Статус"],
    quantity: ["Количество"],
    paid: ["Оплачено покупателем", "Стоимость товара для покупателя"],
    paidIn: ["Код валюты покупателя"],
    price: ["Ваша цена", "Предельная цена", "Итоговая стоимость товара"],
    pricedIn: ["Код валюты товара"],
    orderedAt: ["Принят в обработку", "Дата создания заказа"],
    deliveredAt: ["Дата доставки"],
    cancelledAt: ["Дата отмены"],
  },
  marks: ["posting", "orderedAt"],
  needed: ["order", "posting", "sku", "orderedAt"],
  zone: "UTC",
  dated: "orderedAt",
  alsoDated: () => ["deliveredAt"],
  orderOf: (cells) => cells.neededId("order"),
  byOrderDate: true,
  oneScheme: true,
  shows: (has) => ({ sale: has("quantity") && (has("status") || has("deliveredAt")), return: false }),
  read(cells, has) {
    const [sku, orderedAt, deliveredAt] = [
      cells.neededNumberId("sku"),
      cells.neededTime("orderedAt"),
      cells.time("deliveredAt"),
    ];
    const byDates = cells.time("cancelledAt") ? "cancelled" : deliveredAt ? "sold" : "ordered";
    const status = cells.text("status") ? cells.meaning("status", STATUSES) : byDates;
    if (!status) throw new BadCell(["bad_status", ...cells.about("status")]);
    const quantity = has("quantity") ? cells.quantity("quantity", "sale") : 1;
    const total = (field: "paid" | "price", currency: "paidIn" | "pricedIn") =>
      has("quantity") && ROUBLES.test(cells.text(currency)) ? cells.money(field, "sale", quantity) : null;
    return [
      {
        kind: "sale",
        lineId: saleId(cells.neededId("posting"), sku),
        orderId: cells.neededId("order"),
        sku,
        product: cells.text("product"),
        category: "",
        customerId: null,
        quantity,
        paid: total("paid", "paidIn"),
        price: total("price", "pricedIn"),
        payout: null,
        status,
        occurredAt: (status === "sold" && deliveredAt) || orderedAt,
        orderedAt,
        source: "export",
      },
    ];
  },
});
