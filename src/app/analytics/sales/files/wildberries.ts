import { saleId } from "../../../../domain/marketplaces/wildberries.ts";
import type { LineKind } from "../../../../domain/sales/line.ts";
import { isFee, operationOf } from "../../../../domain/sales/wildberries-operations.ts";
import { BadCell } from "./cells.ts";
import { defineFormat, type Format } from "./format.ts";

const lineKey = (kind: LineKind, srid = "") => `${kind} ${srid}`;

/**
 * Weeks are imported in any order, so a reversal is followed only where its own file shows the outcome. It takes two
 * passes, so that only the reversed lines are remembered.
 */
const findReversed: NonNullable<Format["findReversed"]> = async (rows) => {
  const lines = new Map<string, { entry: number; reversal: number; correction: number; sums: Set<string> }>();
  for await (const { values } of rows()) {
    const operation = operationOf(values.reason ?? "");
    if (operation?.role !== "reversal") continue;
    lines.set(lineKey(operation.kind, values.srid), { entry: 0, reversal: 0, correction: 0, sums: new Set() });
  }
  for await (const { values } of lines.size > 0 ? rows() : []) {
    const operation = operationOf(values.reason ?? "");
    const line = operation && lines.get(lineKey(operation.kind, values.srid));
    if (!line || Number(values.quantity) === 0) continue;
    line[operation.role]++;
    line.sums.add([values.quantity, values.paid, values.payout].join(" ").replaceAll("-", ""));
  }
  const reversed = new Map<string, "corrected" | "undone">();
  for (const [key, { entry, reversal, correction, sums }] of lines) {
    if (correction > 0 && correction >= reversal) reversed.set(key, "corrected");
    // An entry with other sums is not the one that was reversed. A return has no status in which it doesn't count.
    else if (correction === 0 && entry === 1 && reversal === 1 && sums.size === 1 && key.startsWith("sale"))
      reversed.set(key, "undone");
  }
  return reversed;
};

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
  kindOf: (cells) => operationOf(cells.text("reason"))?.kind,
  shows: () => ({ sale: true, return: true }),
  read(cells, has, reversed) {
    // Fees and compensations are filed under a sale's or a return's document too, so only the reason tells.
    const named = cells.text("reason") ? "reason" : "document";
    const name = cells.text(named);
    const skip = { skipped: name || "—" };
    const operation = operationOf(name);
    // As a return's, a number may have a minus.
    const units = () => cells.count("quantity", "return");
    const amount = (["paid", "price", "payout"] as const).find(has);
    const hasAmount = () => !amount || Boolean(cells.signedMoney(amount));
    if (!operation) {
      // With units and an amount, it may be a sale or a return under a new name.
      if (!isFee(name) && units() && hasAmount()) throw new BadCell(["bad_status", ...cells.about(named)]);
      return skip;
    }
    const { kind, role } = operation;
    if (units() === 0 && !(role === "reversal" && hasAmount())) return skip;
    const srid = cells.neededId("srid");
    const outcome = reversed?.get(lineKey(kind, srid));
    if (role === "reversal") {
      if (!outcome) throw new BadCell(["lone_reversal", ...cells.about(named)]);
      return skip;
    }
    const quantity = cells.quantity("quantity", kind);
    const [soldAt, orderedAt] = [cells.neededTime("soldAt"), cells.time("orderedAt")];
    const undone = outcome === "undone";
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
        status: undone ? "cancelled" : "sold",
        occurredAt: (undone && orderedAt) || soldAt,
        orderedAt,
        // A correction outranks the row that it corrects, in whichever order the weeks are imported.
        source: role === "correction" ? "api" : "export",
      },
    ];
  },
  corrects: ({ reason = "" }) => operationOf(reason)?.role === "correction",
  // A correction has the date of the row that it corrects, and a reversed sale that of its order.
  isBackDated: ({ source, status }) => source === "api" || status === "cancelled",
  findReversed,
  reversesSince(cells) {
    if (operationOf(cells.text("reason"))?.role !== "reversal") return undefined;
    return cells.time("orderedAt") ?? cells.neededTime("soldAt");
  },
});
