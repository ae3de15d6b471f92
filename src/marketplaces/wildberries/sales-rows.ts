import { compact, sumBy } from "es-toolkit";
import { z } from "zod";
import { grouped } from "../../domain/grouped.ts";
import { saleId } from "../../domain/marketplaces/wildberries.ts";
import type { SalesLine } from "../../domain/sales/line.ts";
import { isFee, operationOf } from "../../domain/sales/wildberries-operations.ts";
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

const settlement = z.object({
  sellerOperName: z.string().transform((name, context) => {
    const operation = operationOf(name);
    // A return has no status in which it doesn't count, so its reversal can't be stored.
    if (operation && (operation.kind === "sale" || operation.role !== "reversal")) return operation;
    context.addIssue({ code: "custom" });
    return z.NEVER;
  }),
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

const amending = z.object({ sellerOperName: z.string(), srid: id, dateTo: text });

/** For a reversal or a correction: the line that it is about, and the last day of its report. */
function amendmentOf(row: unknown) {
  const { sellerOperName = "", srid, dateTo = "" } = amending.safeParse(row).data ?? {};
  const { kind, role = "entry" } = operationOf(sellerOperName) ?? {};
  return role === "entry" ? undefined : { role, line: `${kind} ${srid}`, report: dateTo };
}

/** Drops the reversals that a correction replaces, which within one report may come before them. */
export function withoutCorrectedReversals(rows: readonly unknown[]): unknown[] {
  const amendments = rows.map(amendmentOf);
  const byLine = grouped(compact(amendments), ({ line }) => line);
  return rows.filter((_, at) => {
    const own = amendments[at];
    if (own?.role !== "reversal") return true;
    const since = byLine.get(own.line)?.filter(({ report }) => report >= own.report) ?? [];
    return sumBy(since, ({ role }) => (role === "reversal" ? 1 : -1)) > 0;
  });
}

export const SETTLEMENT_TRAITS: RowTraits = {
  // Under the line's key, a reversal that could not be read is cleared by a later correction.
  id: (row) => amendmentOf(row)?.line ?? idAt(row, "rrdId"),
  // A reversal may bear its own date, and then its line lies between the order and that.
  times: (row) =>
    (amendmentOf(row)?.role === "reversal" ? ["orderDt", "saleDt"] : ["saleDt"]).map((field) =>
      timeAt(row, field, moscowTime),
    ),
};

export const SETTLEMENT_FIELDS = Object.keys(settlement.shape);

/** Fees and compensations, and entries that move money but no goods. An unknown name with both may be a renamed sale. */
const noLine = z
  .object({ sellerOperName: z.string(), quantity: z.unknown().optional(), retailAmount: z.unknown().optional() })
  .refine(({ sellerOperName: name, quantity, retailAmount }) => {
    const operation = operationOf(name);
    const noAmount = Number(retailAmount ?? 0) === 0;
    if (!operation) return isFee(name) || !quantity || noAmount;
    return quantity === 0 && (operation.role !== "reversal" || noAmount);
  });

export const settlementRow: RowSchema = z.union([
  noLine.transform(() => null),
  settlement.transform((row): SalesLine => {
    const { kind, role } = row.sellerOperName;
    // The latest row of a line counts, so a reversal calls its sale off until that is entered anew. As a return, it
    // would count goods that never came back.
    const reversed = role === "reversal";
    return {
      ...unit(row.srid, row.nmId),
      kind,
      product: row.title,
      category: row.subjectName,
      quantity: row.quantity,
      paid: row.retailAmount,
      price: row.retailPriceWithDisc * row.quantity,
      payout: row.forPay,
      status: reversed ? "cancelled" : "sold",
      occurredAt: (reversed && row.orderDt) || row.saleDt,
      orderedAt: row.orderDt,
      source: "finance",
    };
  }),
]);
