import { z } from "zod";
import type { Price } from "../../../domain/cases/case.ts";
import { hundredths } from "../../sales-amounts.ts";

/** Null where Ozon has no figure, for which it may also put zero. */
export const priceSchema = z
  .object({ price: hundredths.pipe(z.int().positive()), currency_code: z.string().regex(/^[A-Z]{3}$/) })
  .transform(({ price, currency_code }): Price => ({ amount: price, currency: currency_code }))
  .nullable()
  .catch(null);
