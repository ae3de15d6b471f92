import { chunk, groupBy, sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import { addDays, type Days, earlier, HOUR_MS } from "../../../domain/days.ts";
import { saleId } from "../../../domain/marketplaces/yandex-market.ts";
import type { LineStatus, SalesLine } from "../../../domain/sales/line.ts";
import { readableRows, text, time } from "../../fields.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { hundredths, shareOf, totalOf } from "../../sales-amounts.ts";
import { type Listed, moscowDay, moscowSpan, sometimeOn } from "../../sales-rounds.ts";
import { parseRows, type RowTraits, spanOf, timeAt } from "../../sales-rows.ts";
import { idAt, knownStatus } from "../../unreadable.ts";
import type { Lists } from "../api.ts";
import { marketId } from "../schemas.ts";
import { ORDERS, type SalesApi, statisticsOf } from "./api.ts";

/** How long after it was placed an order is taken to be delivered at the latest. */
export const DELIVERY_DAYS = 60;
const IDS_AT_ONCE = 50;
/** Well over the 40 minutes by which statistics lag, so that each delivery is read again once they have it. */
const OVERLAP_MS = 3 * HOUR_MS;
const LONGEST_RANGE_MS = 29 * 24 * HOUR_MS;

const CAME_BACK = ["PARTIALLY_RETURNED", "RETURNED"];
/** An order that came back was sold first, and stays a sale. */
const SOLD = ["DELIVERED", ...CAME_BACK];
const NOT_YET_AN_ORDER = ["PLACING", "RESERVED"];
const UNDER_WAY = ["UNPAID", "PENDING", "PROCESSING", "DELIVERY", "PICKUP"];
const BOUGHT_OR_MAY_BE = ["CREATED", "SHIPPED", "DELIVERED_TO_BUYER", "RETURNED"];
const NEVER_BOUGHT = ["CANCELLED", "REJECTED", "LOST"];

export const offerId = text.pipe(z.string().min(1));

const money = z.object({ value: hundredths.pipe(z.int().nonnegative()), currencyId: text }).nullish();

const itemSchema = z.object({
  offerId,
  offerName: text,
  count: z.int().nonnegative(),
  prices: z.object({ payment: money, cashback: money, subsidy: money }).nullish(),
  itemStatuses: z
    .array(z.object({ status: knownStatus([...BOUGHT_OR_MAY_BE, ...NEVER_BOUGHT]), count: z.int().nonnegative() }))
    .nullish(),
});
type Item = z.output<typeof itemSchema>;

const orderSchema = z.object({
  orderId: marketId,
  campaignId: marketId,
  programType: text,
  sourcePlatform: text,
  fake: z.boolean().nullish(),
  status: knownStatus([...NOT_YET_AN_ORDER, ...UNDER_WAY, ...SOLD, "CANCELLED"]),
  creationDate: time,
  updateDate: time.nullish(),
  items: z.array(itemSchema),
  delivery: z
    .object({ dates: z.object({ realDeliveryDate: z.iso.date() }) })
    .nullable()
    .catch(null),
});
export type Order = z.output<typeof orderSchema>;

/** An order's lines are dated by its creation or its delivery, so they lie between its creation and last update. */
const TRAITS: RowTraits = {
  id: (row) => idAt(row, "orderId"),
  times: (row) => [timeAt(row, "creationDate"), timeAt(row, "updateDate")],
};

/** Market also delivers what was sold elsewhere, and makes test orders. */
const isBuyers = ({ fake, programType, sourcePlatform, status }: Order) =>
  !fake && programType !== "LAAS" && ["", "MARKET"].includes(sourcePlatform) && !NOT_YET_AN_ORDER.includes(status);

/** Units that the buyer took, or may yet take. */
function unitsBought({ count, itemStatuses }: Item): number {
  if (!itemStatuses?.length) return count;
  const gone = sumBy(itemStatuses, (unit) => (NEVER_BOUGHT.includes(unit.status) ? unit.count : 0));
  const told = sumBy(itemStatuses, (unit) => unit.count);
  // Removed units may or may not be in the count, and the statuses may not tell of every unit.
  return Math.min(count, Math.max(count, told) - gone);
}

function amountOf({ prices }: Item, extras: readonly ("cashback" | "subsidy")[]): number | null {
  if (!prices?.payment) return null;
  const parts = [prices.payment, ...extras.flatMap((name) => prices[name] ?? [])];
  return totalOf(parts.map(({ value, currencyId }) => (currencyId === "RUR" ? value : null)));
}

function statusOf({ status }: Order): LineStatus {
  if (status === "CANCELLED") return "cancelled";
  return SOLD.includes(status) ? "sold" : "ordered";
}

/** A line for each offer. `receivedAt` is when the buyer took the order, where that is known. */
export function linesOf(order: Order, receivedAt?: Date): SalesLine[] {
  if (!isBuyers(order)) return [];
  const { orderId, creationDate, updateDate, delivery } = order;
  const arrivedAt = delivery && sometimeOn(delivery.dates.realDeliveryDate, creationDate);
  const given = order.items.filter(({ count }) => count > 0);
  return uniq(given.map((item) => item.offerId)).map((sku) => {
    const items = given.filter((item) => item.offerId === sku);
    const status = sumBy(items, unitsBought) > 0 ? statusOf(order) : "cancelled";
    const units = status === "cancelled" ? ({ count }: Item) => count : unitsBought;
    const total = (...extras: ("cashback" | "subsidy")[]) =>
      totalOf(items.map((item) => shareOf(amountOf(item, extras), units(item), item.count)));
    return {
      kind: "sale",
      lineId: saleId(orderId, sku),
      orderId,
      sku,
      product: items[0]?.offerName ?? "",
      category: "",
      customerId: null,
      quantity: sumBy(items, units),
      paid: total("cashback"),
      price: total("cashback", "subsidy"),
      payout: null,
      status,
      occurredAt: status === "sold" ? (receivedAt ?? arrivedAt ?? updateDate ?? creationDate) : creationDate,
      orderedAt: creationDate,
      source: "api",
    };
  });
}

const deliveredSchema = z.object({
  id: marketId,
  status: z.literal("DELIVERED"),
  // A time with no zone is Moscow's.
  statusUpdateDate: z
    .string()
    .transform((moment) => (/(Z|[+-]\d\d:\d\d)$/.test(moment) ? moment : `${moment}+03:00`))
    .pipe(time),
});

/**
 * When buyers took the orders: an order's own delivery date is only its arrival at the pickup point. Undefined for a
 * campaign whose API is switched off.
 */
async function receivedTimes(api: SalesApi, campaignId: string, orders: readonly Order[]) {
  try {
    const rows = await api.rows(statisticsOf(campaignId), { orders: orders.map(({ orderId }) => BigInt(orderId)) });
    return new Map(
      readableRows(deliveredSchema)
        .parse(rows)
        .map((row) => [row.id, row.statusUpdateDate]),
    );
  } catch (error) {
    if (error instanceof MarketplaceError && error.problem === "token") return undefined;
    throw error;
  }
}

const cameBack = ({ status, items }: Order) =>
  CAME_BACK.includes(status) || items.some((item) => item.itemStatuses?.some((unit) => unit.status === "RETURNED"));

/** Orders by the day that they were placed, which Market may otherwise limit to the last 30, and only those that changed. */
export async function changedOrders(
  api: SalesApi,
  { from, to }: Days,
  pageToken: string | undefined,
  { began, lastRound }: { began: Date; lastRound?: Date },
): Promise<Listed<string>> {
  const changedFrom = lastRound ? lastRound.getTime() - OVERLAP_MS : 0;
  const changed = began.getTime() - changedFrom < LONGEST_RANGE_MS && {
    updateDateFrom: new Date(changedFrom).toISOString(),
  };
  const dates = { creationDateFrom: from, creationDateTo: addDays(to, 1), ...changed };
  const page = await api.page(ORDERS, { dates, fake: false }, pageToken);
  const listed = moscowSpan({ from, to: earlier(addDays(to, DELIVERY_DAYS), moscowDay(began)) });
  const { rows, unreadable, readKeys } = parseRows(orderSchema, page.rows, TRAITS, listed);

  const lines: SalesLine[] = [];
  for (const [campaignId, orders] of Object.entries(groupBy(rows.filter(isBuyers), (order) => order.campaignId))) {
    const sold = orders.filter((order) => statusOf(order) === "sold");
    const received = sold.length > 0 ? await receivedTimes(api, campaignId, sold) : undefined;
    // Such a campaign's returns can't be listed either.
    for (const { orderId, creationDate, updateDate } of received ? [] : sold.filter(cameBack)) {
      const span = spanOf([creationDate, updateDate ?? began], listed);
      unreadable.push({ key: orderId, field: "apiAvailability", span });
    }
    lines.push(...orders.flatMap((order) => linesOf(order, received?.get(order.orderId))));
  }
  return { lines, unreadable, readKeys, nextPage: page.nextPage };
}

export async function findOrders(api: Lists, ids: readonly string[]): Promise<Map<string, Order>> {
  const rows: unknown[] = [];
  for (const some of chunk(uniq(ids), IDS_AT_ONCE))
    rows.push(...(await api.rows(ORDERS, { orderIds: some.map(BigInt) })));
  return new Map(
    readableRows(orderSchema)
      .parse(rows)
      .map((order) => [order.orderId, order]),
  );
}
