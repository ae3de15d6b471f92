import { groupBy, sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { Day } from "../../../domain/days.ts";
import type { SalesLine } from "../../../domain/sales/line.ts";
import { id, listOf, text } from "../../fields.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { hundredths, shareOf, totalOf } from "../../sales-amounts.ts";
import { moscowSpan, sometimeOn } from "../../sales-rounds.ts";
import { parseRows, type RowTraits } from "../../sales-rows.ts";
import type { OzonApi } from "../api.ts";
import { int64 } from "../schemas.ts";
import { SALES_PATHS } from "./paths.ts";
import { findPostings, saleIn } from "./postings.ts";
import { returnLine, returnsOf } from "./returns.ts";

const PATH = SALES_PATHS.accruals;

const money = z.object({ amount: hundredths, currency: text }).nullish();
const amountsSchema = z.object({
  sale_amount: money,
  seller_price: money,
  sale_price: money,
  bonus: money,
  coinvestment: money,
  commission: money,
});
type Amounts = z.output<typeof amountsSchema>;

const size = (given: z.output<typeof money>) => Math.abs(given?.amount ?? 0);
const inRoubles = (...given: z.output<typeof money>[]) => given.every((one) => one?.currency === "RUB");
/** The document gives no quantity, but does give a total and a unit's price. */
const unitsOf = (amounts: Amounts) => size(amounts.sale_amount) / size(amounts.seller_price);

/** `sale_price` may be per unit or per line (undocumented), so it must match the total less Ozon's discounts. */
function paidOf(amounts: Amounts): number | null {
  const { sale_amount, sale_price, bonus, coinvestment } = amounts;
  if (!inRoubles(sale_price)) return null;
  const units = unitsOf(amounts);
  if (units === 1) return size(sale_price);
  const rest = size(sale_amount) - size(bonus) - size(coinvestment);
  return [size(sale_price), size(sale_price) * units].includes(rest) ? rest : null;
}

/** The commission has the opposite sign to the sale or the refund that it is for. */
function payoutOf({ sale_amount, commission }: Amounts): number | null {
  if (!sale_amount || !commission || !inRoubles(sale_amount, commission)) return null;
  const payout = (sale_amount.amount + commission.amount) * Math.sign(sale_amount.amount);
  return payout < 0 ? null : payout;
}

const productSchema = z.object({ sku: int64, commission: amountsSchema.nullish() });

/** The sales and refunds in one accrual. Most accruals are fees, and have none. */
const accrualSchema = z
  .object({
    unit_number: z.unknown().optional(),
    posting: z.object({ products: z.array(productSchema).nullish() }).nullish(),
  })
  .transform(({ unit_number, posting }) =>
    (posting?.products ?? []).flatMap(({ sku, commission }) =>
      commission?.sale_amount?.amount
        ? {
            postingNumber: id.safeParse(unit_number).data ?? "",
            sku,
            refund: commission.sale_amount.amount < 0,
            quantity: unitsOf(commission),
            paid: paidOf(commission),
            price: inRoubles(commission.sale_amount) ? size(commission.sale_amount) : null,
            payout: payoutOf(commission),
          }
        : [],
    ),
  )
  .refine((entries) => entries.every(({ postingNumber }) => postingNumber), { path: ["unit_number"] })
  .refine((entries) => entries.every(({ quantity }) => Number.isInteger(quantity)), { path: ["seller_price"] });

const pageSchema = z.object({ accruals: listOf(z.unknown()), last_id: text });

/** The whole day, as the units of one line may be booked apart and lie on different pages. */
async function readDay(api: OzonApi, date: Day) {
  // An accrual has no id, so it is known by its place in the day.
  const traits: RowTraits = { id: (_, index) => `${date}/${index}`, times: () => [sometimeOn(date)] };
  const given: unknown[] = [];
  const followed = new Set<string>();
  for (let last_id = ""; !followed.has(last_id); ) {
    followed.add(last_id);
    const page = await api.readAs(pageSchema, PATH, { date, last_id });
    given.push(...page.accruals);
    if (page.accruals.length === 0 || !page.last_id)
      return parseRows(accrualSchema, given, traits, moscowSpan({ from: date, to: date }));
    last_id = page.last_id;
  }
  throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${PATH}`);
}

/** What Ozon booked on a day. Only this gives a sale's date, its payout and, for FBO, what the buyer paid. */
export async function bookedOn(api: OzonApi, day: Day) {
  const { rows, ...page } = await readDay(api, day);
  const entries = rows.flat();
  const numbersOf = (some: typeof entries) => uniq(some.map(({ postingNumber }) => postingNumber));
  const postings = await findPostings(api, numbersOf(entries), day);
  const returns = await returnsOf(api, numbersOf(entries.filter(({ refund }) => refund)));

  const groups = groupBy(entries, ({ postingNumber, sku, refund }) => `${postingNumber} ${sku} ${refund}`);
  const lines = Object.values(groups).flatMap((parts): SalesLine[] => {
    const [first] = parts;
    if (!first) return [];
    const { postingNumber, sku, refund } = first;
    const booked = sumBy(parts, ({ quantity }) => quantity);
    const amountsFor = (quantity: number) => {
      const share = (name: "paid" | "price" | "payout") =>
        shareOf(totalOf(parts.map((part) => part[name])), quantity, booked);
      return { quantity, paid: share("paid"), price: share("price"), payout: share("payout") };
    };
    const sale = saleIn(postings, postingNumber, sku, sometimeOn(day));
    if (!sale) return [];
    // A sale that Ozon booked and then called off is a cancellation, and no return.
    if (sale.status === "cancelled") return [sale];
    if (!refund) {
      return [{ ...sale, ...amountsFor(booked), status: "sold", occurredAt: sometimeOn(day, sale.orderedAt) }];
    }
    return returns
      .filter((back) => back.postingNumber === postingNumber && back.sku === sku)
      .flatMap((back) => returnLine(back, postings) ?? [])
      .map((line) => ({ ...line, ...amountsFor(line.quantity) }));
  });
  return { lines: lines.map((line): SalesLine => ({ ...line, source: "finance" })), ...page };
}
