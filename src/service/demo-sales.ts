import { addCoverage, storeLines } from "../app/analytics/sales/store.ts";
import type { Db } from "../db/database.ts";
import { addDays, dayIn, monthOf } from "../domain/days.ts";
import type { SalesLine } from "../domain/sales/line.ts";
import type { Amounts, LocalTime, Sale } from "../world/types.ts";
import { makeWorld } from "../world/world.ts";

const MOSCOW = { zone: "Europe/Moscow", offsetSeconds: 3 * 3600 };

/** Gives a demo shop two years of a made-up shop's sales, up to yesterday, for the analyst to be asked about. */
export async function loadDemoSales(db: Db, shopId: number, place: number): Promise<void> {
  const today = dayIn(MOSCOW.zone, new Date());
  const world = makeWorld({ seed: place + 1, lines: 1500, shops: 1, lastDay: monthOf(today).to });
  const { sales = [], returns = [] } = world.shops[0]?.events() ?? {};
  const moment = (at: LocalTime) => new Date((at - MOSCOW.offsetSeconds) * 1000);

  function lineOf(
    kind: SalesLine["kind"],
    at: number,
    sale: Sale,
    own: Amounts & Pick<Sale, "at" | "quantity">,
  ): SalesLine {
    const { sku, title: product, category } = sale.product;
    const { paid, price, payout, quantity } = own;
    const ids = {
      lineId: `${at}`,
      orderId: `${sale.order}`,
      customerId: sale.customer === null ? null : `${sale.customer}`,
    };
    const times = { occurredAt: moment(own.at), orderedAt: moment(sale.at) };
    return {
      kind,
      ...ids,
      sku,
      product,
      category,
      quantity,
      paid,
      price,
      payout,
      status: sale.status,
      ...times,
      source: "plain",
    };
  }
  const lines = [
    ...sales.map((sale, at) => lineOf("sale", at, sale, sale)),
    ...returns.map((one, at) => lineOf("return", at, one.sale, one)),
  ];
  const midnight = moment(Date.parse(today) / 1000);
  await storeLines(
    db,
    shopId,
    lines.filter(({ occurredAt }) => occurredAt < midnight),
  );
  for (const kind of ["sale", "return"] as const)
    await addCoverage(db, shopId, kind, [{ from: world.days.from, to: addDays(today, -1) }]);
}
