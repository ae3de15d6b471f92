import { memoize } from "es-toolkit";
import type { LineStatus } from "../domain/sales/line.ts";
import { CATEGORY_NAMES, GOODS, type Good } from "./assortment.ts";
import { clockOf, DAY, MINUTE, midnightOf, type Span } from "./calendar.ts";
import type { Chance } from "./chance.ts";
import { type Rhythm, yearsInto } from "./rhythm.ts";
import type { Amounts, LocalTime, Return, Sale, ShopProfile } from "./types.ts";

const RATES = {
  guest: 0.12,
  comesBack: 0.45,
  companion: 0.5,
  severalUnits: 0.2,
  cancelled: 0.05,
  lostOnTheWay: 0.02,
  secondPayment: 0.02,
  lateReturn: 0.12,
  partialReturn: 0.65,
};
const FEES = { wildberries: 0.24, ozon: 0.2, yandex_market: 0.16 };
const YEARLY_INFLATION = 1.08;
const DELIVERY = 4 * DAY;

export interface Setting {
  shop: ShopProfile;
  open: Span;
  chance: Chance;
  rhythm: Rhythm;
}

/** Draws who orders next. Repeat buyers are drawn from `tickets`, where a more loyal customer has more entries. */
function customersOf({ shop, chance }: Setting): () => number | null {
  const tickets: number[] = [];
  let newest = 0;
  return () => {
    if (!shop.hasCustomerIds || chance.happens(RATES.guest)) return null;
    if (tickets.length > 0 && chance.happens(RATES.comesBack)) {
      // Recent customers are the likelier to return.
      const oldest = chance.happens(0.6) ? Math.floor(tickets.length * 0.9) : 0;
      return tickets[chance.between(oldest, tickets.length - 1)] ?? null;
    }
    newest++;
    for (let left = chance.oneOf([0, 0, 0, 1, 1, 2, 8]); left > 0; left--) tickets.push(newest);
    return newest;
  };
}

/** Draws an order's products, no two alike. */
function basketsOf({ chance }: Setting): (size: number, at: LocalTime) => Set<Good> {
  const focus = new Map(CATEGORY_NAMES.map((name) => [name, chance.around(1, 0.5)]));
  const drawIn = memoize((month: number) =>
    chance.weighted(GOODS, ({ popularity, category, bestMonth }) => {
      const season = 1 + 0.4 * Math.cos(((month - bestMonth) * Math.PI) / 6);
      return popularity * season * (focus.get(category) ?? 1);
    }),
  );
  return (size, at) => {
    const draw = drawIn(clockOf(at).getUTCMonth());
    const first = draw();
    const basket = new Set([first]);
    if (size > 1 && chance.happens(RATES.companion)) basket.add(GOODS[first.companion] ?? first);
    while (basket.size < size) basket.add(draw());
    return basket;
  };
}

function statusAt({ chance, open }: Setting, at: LocalTime): LineStatus {
  if (chance.happens(RATES.cancelled)) return "cancelled";
  return chance.happens(open.end - at < DELIVERY ? 0.4 : RATES.lostOnTheWay) ? "ordered" : "sold";
}

function amountsOf({ shop, chance, open }: Setting, good: Good, quantity: number, at: LocalTime): Amounts {
  const price = Math.round(good.roubles * YEARLY_INFLATION ** yearsInto(open, at)) * 100;
  // The marketplace gives its own discount, and takes its fee from the seller's price.
  const paid = Math.round(price * (1 - chance.between(0, 2000) / 10_000));
  const payout = Math.round(price * (1 - FEES[shop.marketplace])) - chance.between(2000, 6000);
  return { paid: paid * quantity, price: price * quantity, payout: payout * quantity };
}

function returnOf({ chance, rhythm }: Setting, sale: Sale): Return {
  const days = chance.happens(RATES.lateReturn) ? chance.between(31, 75) : chance.between(2, 16);
  const partial = sale.quantity > 1 && chance.happens(RATES.partialReturn);
  const quantity = partial ? chance.between(1, sale.quantity - 1) : sale.quantity;
  const part = (total: number) => (total / sale.quantity) * quantity;
  const at = rhythm.timeOn(midnightOf(sale.at) + days * DAY);
  return { sale, quantity, paid: part(sale.paid), price: part(sale.price), payout: part(sale.payout), at };
}

/** A shop's orders, with exactly this many lines before second payments, and the returns that came while it was open. */
export function makeTrade(setting: Setting, lines: number): { sales: Sale[]; returns: Return[] } {
  const { chance, rhythm, open } = setting;
  const orders: { size: number; at: LocalTime }[] = [];
  for (let left = lines; left > 0; ) {
    const size = Math.min(left, chance.oneOf([1, 1, 1, 1, 1, 1, 2, 2, 3, 4]));
    orders.push({ size, at: rhythm.anyTime() });
    left -= size;
  }
  orders.sort((one, other) => one.at - other.at);

  const nextCustomer = customersOf(setting);
  const basketOf = basketsOf(setting);
  const sales: Sale[] = [];
  const returns: Return[] = [];
  for (const [index, { size, at }] of orders.entries()) {
    const customer = nextCustomer();
    const status = statusAt(setting, at);
    for (const product of basketOf(size, at)) {
      const quantity = chance.happens(RATES.severalUnits) ? chance.between(2, 4) : 1;
      const { paid, price, payout } = amountsOf(setting, product, quantity, at);
      const order = index + 1;
      const sale = { order, customer, product, quantity, paid, price, payout, status, at, secondPayment: false };
      sales.push(sale);
      if (status !== "sold") continue;
      if (chance.happens(RATES.secondPayment)) {
        const again = at + chance.between(5, 9 * MINUTE);
        if (midnightOf(again) === midnightOf(at)) sales.push({ ...sale, at: again, secondPayment: true });
      }
      if (chance.happens(product.returnRate)) returns.push(returnOf(setting, sale));
    }
  }
  return { sales, returns: returns.filter(({ at }) => at < open.end) };
}
