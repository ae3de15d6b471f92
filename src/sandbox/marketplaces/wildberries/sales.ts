import { range } from "es-toolkit";
import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Order, OrderItem } from "../sales.ts";
import type { SandboxShop } from "../shop.ts";
import type { Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { DAY_MS, moscowTime } from "./listing.ts";
import { check, checkBody, problem } from "./responses.ts";

const KEPT_MS = 90 * DAY_MS;
const WEEK_MS = 7 * DAY_MS;
const FIRST_MONDAY = Date.parse("2024-01-01T00:00+03:00");
const ROWS_IN_A_WEEK = 10_000_000;

/** Wildberries makes an order of each unit. */
interface Unit {
  srid: string;
  order: Order;
  item: OrderItem;
  returnedAt: Date | undefined;
}

function unitsOf(shop: SandboxShop): Unit[] {
  return shop.orders.all().flatMap((order) =>
    order.items.flatMap((item, place) => {
      const returns = order.returns
        .filter((back) => back.item === item)
        .flatMap(({ quantity, returnedAt }) => range(quantity).map(() => returnedAt));
      return range(item.quantity).map((n) => ({
        srid: `${order.number}.${place}.${n}`,
        order,
        item,
        returnedAt: returns[n],
      }));
    }),
  );
}

/** A unit's sale and its return. */
function dealsOf(unit: Unit) {
  const soldAt = unit.order.status === "delivered" ? unit.order.closedAt : undefined;
  return [soldAt, unit.returnedAt].flatMap((at, back) => (at ? { ...unit, at, isReturn: back === 1 } : []));
}

const clock = (date: Date) => moscowTime(date).slice(0, 19);
const day = (ms: number) => clock(new Date(ms)).slice(0, 10);

const moment = z
  .union([z.iso.date().transform((date) => `${date}T00:00:00`), z.iso.datetime({ local: true })])
  .transform((local) => Date.parse(`${local}+03:00`))
  .pipe(z.number());

const statisticsQuery = z.strictObject({ dateFrom: moment, flag: z.literal("0").optional() });

const statisticsRow = ({ srid, order, item }: Unit) => ({
  srid,
  gNumber: `${order.number}`,
  warehouseType: order.fulfilment === "seller" ? "Склад продавца" : "Склад WB",
  nmId: Number(item.product.id),
  supplierArticle: item.product.vendorCode,
  category: "Товары",
  subject: item.category,
});

function orderRow(unit: Unit) {
  const { order, item } = unit;
  const cancelledAt = order.status === "cancelled" ? order.closedAt : undefined;
  return {
    ...statisticsRow(unit),
    date: clock(order.orderedAt),
    lastChangeDate: clock(cancelledAt ?? order.orderedAt),
    finishedPrice: item.paid / 100,
    priceWithDisc: item.price / 100,
    isCancel: cancelledAt !== undefined,
    cancelDate: cancelledAt ? clock(cancelledAt) : "0001-01-01T00:00:00",
  };
}

function saleRows(unit: Unit, pricesLagMs: number) {
  return dealsOf(unit).map(({ at, isReturn, item }) => {
    const pricedAt = new Date(at.getTime() + pricesLagMs);
    const priced = pricedAt <= new Date();
    const amount = (kopecks: number) => (priced ? (isReturn ? -kopecks : kopecks) / 100 : 0);
    return {
      ...statisticsRow(unit),
      saleID: `${isReturn ? "R" : "S"}${unit.srid.replaceAll(".", "0")}`,
      date: clock(at),
      lastChangeDate: clock(priced ? pricedAt : at),
      finishedPrice: amount(item.paid),
      priceWithDisc: amount(item.price),
      forPay: amount(item.payout),
    };
  });
}

function statistics(c: Context<Authorized>, rowsOf: (unit: Unit) => { lastChangeDate: string }[]): Response {
  const query = check(statisticsQuery, c.req.query());
  if (!query.ok) return c.json({ errors: query.reason }, 400);
  const { shop, settings } = c.var.account;
  const rows = unitsOf(shop)
    .filter(({ order }) => order.orderedAt.getTime() > Date.now() - KEPT_MS)
    .flatMap(rowsOf)
    .filter(({ lastChangeDate }) => Date.parse(`${lastChangeDate}+03:00`) >= query.value.dateFrom)
    .sort((a, b) => a.lastChangeDate.localeCompare(b.lastChangeDate));
  return c.json(rows.slice(0, settings.salesPageRows));
}

/** Each deal, and its delivery under the same `srid`, in weekly reports that come out on the Tuesday after. */
function reportRows(shop: SandboxShop) {
  const deals = unitsOf(shop)
    .flatMap(dealsOf)
    .sort((a, b) => a.at.getTime() - b.at.getTime());
  const rowsInWeek = new Map<number, number>();
  return deals.flatMap(({ srid, order, item, at, isReturn }) => {
    const week = Math.floor((at.getTime() - FIRST_MONDAY) / WEEK_MS);
    const monday = FIRST_MONDAY + week * WEEK_MS;
    if (monday + WEEK_MS + DAY_MS > Date.now()) return [];
    const before = rowsInWeek.get(week) ?? 0;
    rowsInWeek.set(week, before + 2);
    const deal = {
      rrdId: week * ROWS_IN_A_WEEK + before + 1,
      dateFrom: day(monday),
      dateTo: day(monday + 6 * DAY_MS),
      currency: "RUB",
      srid,
      nmId: Number(item.product.id),
      title: item.product.title,
      subjectName: item.category,
      docTypeName: isReturn ? "Возврат" : "Продажа",
      sellerOperName: isReturn ? "Возврат" : "Продажа",
      quantity: 1,
      retailAmount: `${item.paid / 100}`,
      retailPriceWithDisc: `${item.price / 100}`,
      forPay: `${item.payout / 100}`,
      deliveryService: "0",
      orderDt: order.orderedAt.toISOString().replace(/\.\d+/, ""),
      saleDt: at.toISOString().replace(/\.\d+/, ""),
    };
    const nothing = { docTypeName: "", quantity: 0, retailAmount: "0", retailPriceWithDisc: "0", forPay: "0" };
    return [deal, { ...deal, ...nothing, rrdId: deal.rrdId + 1, sellerOperName: "Логистика", deliveryService: "62.5" }];
  });
}

/** Only some of the report's ninety fields are played, so they must be asked for by name. */
const reportRequest = z.strictObject({
  dateFrom: moment,
  dateTo: moment,
  limit: z.int().min(1).max(100_000).default(100_000),
  rrdId: z.int().nonnegative().default(0),
  period: z.literal("weekly").optional(),
  fields: z.array(z.string()).min(1),
});

async function report(c: Context<Authorized>): Promise<Response> {
  const request = await checkBody(c, reportRequest);
  if (!request.ok) return problem(c, 400, request.reason);
  const { dateFrom, dateTo, rrdId, limit, fields } = request.value;
  const { shop, settings } = c.var.account;
  const rows: Record<string, unknown>[] = reportRows(shop)
    .filter((row) => row.rrdId > rrdId && row.dateTo >= day(dateFrom) && row.dateFrom <= day(dateTo))
    .slice(0, Math.min(limit, settings.salesPageRows));
  const [first] = rows;
  if (!first) return c.body(null, 204);
  const unknown = fields.find((field) => !Object.hasOwn(first, field));
  if (unknown) return problem(c, 400, `fields: there is no ${unknown}`);
  return c.json(rows.map((row) => Object.fromEntries(fields.map((field) => [field, row[field]]))));
}

export function salesRoutes(): Hono<Authorized> {
  return new Hono<Authorized>()
    .get("/api/v1/supplier/orders", guard("read", "orders", "statistics"), (c) =>
      statistics(c, (unit) => [orderRow(unit)]),
    )
    .get("/api/v1/supplier/sales", guard("read", "sales", "statistics"), (c) =>
      statistics(c, (unit) => saleRows(unit, c.var.account.settings.pricesLagHours * 3_600_000)),
    )
    .post("/api/finance/v1/sales-reports/detailed", guard("read", "finance", "finance"), report);
}
