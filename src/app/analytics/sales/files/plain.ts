import { BadCell } from "./cells.ts";
import { defineFormat } from "./format.ts";

const KINDS = { sale: /^(?:sales?|продаж[аи])$/i, return: /^(?:returns?|refund|возвраты?)$/i };
const STATUSES = {
  sold: /^(?:|sold|delivered|(?:продан|доставлен|выкуплен)[ао]?)$/i,
  ordered: /^(?:ordered|(?:заказан|оформлен)[ао]?|заказ)$/i,
  cancelled: /^(?:cancell?ed|отмен[её]н[ао]?|отмена)$/i,
};
const GUEST = /^(?:guest|гость)$/i;

/** The seller's own table. */
export const plain = defineFormat({
  marketplace: null,
  titles: {
    kind: ["kind"],
    lineId: ["line_id"],
    orderId: ["order_id"],
    sku: ["sku"],
    product: ["product"],
    category: ["category"],
    customerId: ["customer_id"],
    quantity: ["quantity"],
    amount: ["amount"],
    occurredAt: ["occurred_at"],
    orderedAt: ["ordered_at"],
    price: ["seller_price"],
    payout: ["payout"],
    status: ["status"],
  },
  marks: ["lineId", "amount", "occurredAt"],
  needed: ["kind", "lineId", "orderId", ["sku", "product"], "quantity", "amount", "occurredAt"],
  dated: "occurredAt",
  alsoDated: (kind) => (kind === "sale" ? [] : ["orderedAt"]),
  orderOf: (cells) => cells.neededNumberId("orderId"),
  kindOf: (cells) => cells.meaning("kind", KINDS),
  shows: () => ({ sale: true, return: "perhaps" }),
  read(cells) {
    if (!cells.text("kind")) cells.missing("kind");
    const kind = cells.meaning("kind", KINDS);
    if (!kind) throw new BadCell(["bad_word", ...cells.about("kind"), "sale, return"]);
    const status = cells.meaning("status", STATUSES);
    if (!status) throw new BadCell(["bad_word", ...cells.about("status"), "sold, ordered, cancelled"]);
    if (kind === "return" && status !== "sold") return { skipped: `${cells.text("kind")}, ${cells.text("status")}` };

    const [product, customerId] = [cells.text("product"), cells.numberId("customerId")];
    const line = {
      kind,
      lineId: cells.neededNumberId("lineId"),
      orderId: cells.neededNumberId("orderId"),
      sku: cells.numberId("sku") ?? (product || cells.missing("sku")),
      product,
      category: cells.text("category"),
      customerId: customerId && GUEST.test(customerId) ? null : customerId,
      quantity: cells.quantity("quantity", kind),
      paid: cells.money("amount", kind),
      price: cells.money("price", kind),
      payout: cells.money("payout", kind),
      status,
      occurredAt: cells.neededTime("occurredAt"),
      orderedAt: kind === "return" ? cells.time("orderedAt") : null,
      source: "plain" as const,
    };
    if ((line.paid ?? line.price ?? line.payout) === null) cells.missing("amount");
    return [line];
  },
});
