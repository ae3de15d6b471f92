import { z } from "zod";
import { saleId } from "../../domain/marketplaces/wildberries.ts";
import type { LineKind, SalesLine } from "../../domain/sales/line.ts";
import { id, text, time } from "../fields.ts";
import { type RowTraits, timeAt } from "../sales-rows.ts";
import { idAt } from "../unreadable.ts";

/** Parses a row into a line, or into null for a valid row that is neither a sale, an order nor a return. */
export type RowSchema = z.ZodType<SalesLine | null>;

/** Wildberries' times are Moscow's unless they name a zone. */
export const moscowTime = z
  .string()
  .transform((value) => (/(Z|[+-]\d\d:\d\d)$/.test(value) ? value : `${value}+03:00`))
  .pipe(time)
  // "0001-01-01T00:00:00" stands for no date.
  .refine((date) => date.getTime() > 0);

const roubles = z.union([z.number(), z.string().regex(/^-?\d+(\.\d+)?$/)]);
/** Returns may come with a minus. */
const kopecks = roubles.transform((value) => Math.round(Math.abs(Number(value)) * 100)).pipe(z.int());
/** Statistics show 0 until the amount is worked out. */
const ifKnown = kopecks.nullish().transform((value) => value || null);

const unit = (srid: string, sku: string) => ({
  lineId: saleId(srid),
  orderId: srid,
  sku,
  customerId: null,
});

const statistics = z.object({
  srid: id,
  nmId: id,
  date: moscowTime,
  subject: text,
  finishedPrice: ifKnown,
  priceWithDisc: ifKnown,
});

/** A sale and its return share an `srid`. */
export const STATISTICS_TRAITS: RowTraits = {
  id: (row) => idAt(row, "saleID") ?? idAt(row, "srid"),
  times: (row) => [timeAt(row, "date", moscowTime)],
};

const statisticsLine = (row: z.output<typeof statistics>) => ({
  ...unit(row.srid, row.nmId),
  product: "",
  category: row.subject,
  quantity: 1,
  paid: row.finishedPrice,
  price: row.priceWithDisc,
  occurredAt: row.date,
});

export const orderRow: RowSchema = statistics.extend({ isCancel: z.boolean() }).transform(
  (row): SalesLine => ({
    ...statisticsLine(row),
    kind: "sale",
    payout: null,
    status: row.isCancel ? "cancelled" : "ordered",
    orderedAt: row.date,
    source: "orders",
  }),
);

export const saleRow: RowSchema = z.union([
  // Surcharges and reversals, which older accounts list under letters of their own.
  z.object({ saleID: z.string().regex(/^[ABD]/) }).transform(() => null),
  statistics.extend({ saleID: z.string().regex(/^[SR]/), forPay: ifKnown }).transform(
    (row): SalesLine => ({
      ...statisticsLine(row),
      kind: row.saleID.startsWith("R") ? "return" : "sale",
      payout: row.forPay,
      status: "sold",
      orderedAt: null,
      source: "statistics",
    }),
  ),
]);

/**
 * A wrong row is reversed («Сторно продаж») and entered anew («Корректная продажа»). The new row has the old one's
 * `srid` and replaces it, so the reversal is no line: as a return it would count goods that never came back.
 */
const OPERATIONS = new Map<string, LineKind>([
  ["продажа", "sale"],
  ["корректная продажа", "sale"],
  ["возврат", "return"],
  ["корректный возврат", "return"],
]);

const operation = z.string().transform((name) => OPERATIONS.get(name.trim().toLowerCase()));

const settlement = z.object({
  sellerOperName: operation.pipe(z.enum(["sale", "return"])),
  srid: id,
  nmId: id,
  title: text,
  subjectName: text,
  quantity: z.int32().positive(),
  currency: z.string().regex(/^(RUB|руб)/i),
  retailAmount: kopecks,
  retailPriceWithDisc: kopecks,
  forPay: kopecks,
  saleDt: moscowTime,
  orderDt: moscowTime.nullable().catch(null),
});

export const SETTLEMENT_TRAITS: RowTraits = {
  id: (row) => idAt(row, "rrdId"),
  times: (row) => [timeAt(row, "saleDt", moscowTime)],
};

export const SETTLEMENT_FIELDS = Object.keys(settlement.shape);

export const settlementRow: RowSchema = z.union([
  // Logistics, storage, penalties and compensations, and entries that move money but no goods.
  z.object({ sellerOperName: operation.pipe(z.undefined()) }).transform(() => null),
  z.object({ quantity: z.literal(0) }).transform(() => null),
  settlement.transform(
    (row): SalesLine => ({
      ...unit(row.srid, row.nmId),
      kind: row.sellerOperName,
      product: row.title,
      category: row.subjectName,
      quantity: row.quantity,
      paid: row.retailAmount,
      price: row.retailPriceWithDisc * row.quantity,
      payout: row.forPay,
      status: "sold",
      occurredAt: row.saleDt,
      orderedAt: row.orderDt,
      source: "finance",
    }),
  ),
]);
