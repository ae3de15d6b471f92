import { Hono } from "hono";
import { z } from "zod";
import { changedAt, type Order, type OrderItem } from "../sales.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { money, postingNumberOf } from "./postings.ts";
import { bodyOf, success } from "./responses.ts";

const PAGE = 100;
const DELIVERY_FEE = 6300;

const dayBody = z.strictObject({
  date: z.iso.date().refine((date) => date >= "2022-01-01", "accruals start in 2022"),
  last_id: z.string().regex(/^\d*$/),
});

const moscowDate = (moment: Date) => new Date(moment.getTime() + 3 * 3_600_000).toISOString().slice(0, 10);

/** A refund is a sale with every sign turned. */
function booking(account: Account, { product, paid, price, payout }: OrderItem, units: number) {
  const each = (kopecks: number) => money(account, kopecks * Math.sign(units));
  const all = (kopecks: number) => money(account, kopecks * units);
  return {
    sku: BigInt(product.id),
    commission: {
      seller_price: each(price),
      sale_amount: all(price),
      sale_price: account.settings.buyerPrice === "unit" ? each(paid) : all(paid),
      bonus: all(price - paid),
      commission: all(payout - price),
    },
  };
}

function productsBooked(account: Account, order: Order, date: string): object[] {
  const { shop, settings } = account;
  const closed = order.status !== "ordered" && moscowDate(changedAt(order)) === date ? order.items : [];
  const sales = closed.flatMap((item) => {
    const units = order.status === "delivered" ? item.quantity - (shop.unredeemed.get(item) ?? 0) : 0;
    // An item that was not bought still incurs a delivery fee.
    if (units === 0)
      return { sku: BigInt(item.product.id), delivery: { total_accrued: money(account, -DELIVERY_FEE) } };
    return settings.bookedUnits === "together"
      ? booking(account, item, units)
      : Array.from({ length: units }, (): object => booking(account, item, 1));
  });
  const refunds = order.returns.filter((back) => !shop.openReturns.has(back) && moscowDate(back.returnedAt) === date);
  return [...sales, ...refunds.map((back) => booking(account, back.item, -back.quantity))];
}

export function accrualRoutes(): Hono<Authorized> {
  return new Hono<Authorized>().post("/v1/finance/accrual/by-day", guard("finance"), async (c) => {
    const { account } = c.var;
    const { date, last_id } = await bodyOf(c, dayBody);
    const all = account.shop.orders.all().flatMap((order) =>
      productsBooked(account, order, date).map((product) => ({
        accrued_category: "POSTING",
        date,
        unit_number: postingNumberOf(order),
        posting: { products: [product] },
      })),
    );
    const end = Number(last_id) + PAGE;
    return success(c, { accruals: all.slice(Number(last_id), end), last_id: end < all.length ? String(end) : "" });
  });
}
