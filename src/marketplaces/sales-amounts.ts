import { sum } from "es-toolkit";
import { z } from "zod";
import type { SalesLine } from "../domain/sales/line.ts";

/** A decimal amount, as a number or as text, in hundredths. */
export const hundredths = z
  .union([z.number(), z.string().regex(/^-?\d+(\.\d+)?$/)])
  .transform((amount) => Math.round(Number(amount) * 100))
  .pipe(z.int());

/** What some of a line's units cost. */
export const shareOf = (total: number | null, units: number, of: number) =>
  total === null ? null : Math.round((total * units) / of);

/** Unknown if any part is. */
export const totalOf = (parts: readonly (number | null)[]) =>
  parts.every((part) => part !== null) ? sum(parts) : null;

/** The same line for another number of its units. */
export const withQuantity = (line: SalesLine, quantity: number): SalesLine => ({
  ...line,
  quantity,
  paid: shareOf(line.paid, quantity, line.quantity),
  price: shareOf(line.price, quantity, line.quantity),
  payout: shareOf(line.payout, quantity, line.quantity),
});
