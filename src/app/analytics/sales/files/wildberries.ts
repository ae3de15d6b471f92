import { saleId } from "../../../../domain/marketplaces/wildberries.ts";
import { defineFormat } from "./format.ts";

const KINDS = { sale: /^(?:корректная )?продажа$/i, return: /^(?:корректный )?возврат$/i };
const CORRECTION = /^корректн/i;

/** The weekly detailed report. */
export const wildberries = defineFormat({
  marketplace: "wildberries",
  titles: {
    srid: ["Srid"],
    document: ["Тип документа"],
    reason: ["Обоснование для оплаты"],
    sku: ["Код номенклатуры"],
    product: ["Название"],
    category: ["Предмет"],
    quantity: ["Кол-во"],
    paid: ["Вайлдберриз реализовал Товар (Пр)"],
    price: ["Цена розничная с учетом согласованной скидки"],
    payout: ["К перечислению Продавцу за реализованный Товар"],
    orderedAt: ["Дата заказа покупателем"],
    soldAt: ["Дата продажи"],
  },
  marks: ["srid", "document", "reason", "soldAt"],
  needed: ["srid", "document", "reason", "sku", "quantity", "soldAt"],
  dated: "soldAt",
  alsoDated: (kind) => (kind === "sale" ? [] : ["orderedAt"]),
  orderOf: (cells) => cells.neededId("srid"),
  kindOf: (cells) => cells.meaning("reason", KINDS),
  shows: () => ({ sale: true, return: true }),
  read(cells) {
    // Fees and compensations are filed under a sale's or a return's document too, so only the reason tells.
    const named = cells.text("reason") ? "reason" : "document";
    const kind = cells.meaning(named, KINDS);
    if (!kind || cells.count("quantity", kind) === 0) return { skipped: cells.text(named) || "—" };
    const srid = cells.neededId("srid");
    const quantity = cells.quantity("quantity", kind);
    return [
      {
        kind,
        lineId: saleId(srid),
        orderId: srid,
        sku: cells.neededNumberId("sku"),
        product: cells.text("product"),
        category: cells.text("category"),
        customerId: null,
        quantity,
        paid: cells.money("paid", kind),
        price: cells.money("price", kind, quantity),
        // Fees can exceed a cheap product's price.
        payout: kind === "sale" ? cells.signedMoney("payout") : cells.money("payout", kind),
        status: "sold",
        occurredAt: cells.neededTime("soldAt"),
        orderedAt: cells.time("orderedAt"),
        // A correction outranks the row that it corrects, in whichever order the weeks are imported.
        source: CORRECTION.test(cells.text("reason")) ? "api" : "export",
      },
    ];
  },
  // A wrong row is reversed («Сторно продаж», which is skipped) and entered anew under the same id.
  corrects: ({ reason = "" }) => CORRECTION.test(reason),
});
