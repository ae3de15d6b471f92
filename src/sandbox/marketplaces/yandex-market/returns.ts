import { Hono } from "hono";
import { z } from "zod";
import { changedAt, type Order } from "../sales.ts";
import type { Account, Authorized } from "./account.ts";
import { claimsOf, presentClaim } from "./claims.ts";
import { guard } from "./gateway.ts";
import { moscowTime, page } from "./listing.ts";
import { idOf, midnight, money, ordersOf } from "./orders.ts";
import { hourly } from "./quotas.ts";
import { check, int64Text, success } from "./responses.ts";

/** Lower numbers are reserved for returns after a sale. */
const FIRST_UNREDEEMED = 10 ** 9;
const STATUSES = { refunded: "REFUNDED", requested: "STARTED_BY_USER", refused: "REJECTED" };
const FILTERED_STATUSES = [...Object.values(STATUSES), "WAITING_FOR_DECISION", "PREMODERATION_DECISION_WAITING"];

const listQuery = z
  .strictObject({
    type: z.enum(["RETURN", "UNREDEEMED"]),
    statuses: z
      .string()
      .transform((list) => list.split(","))
      .pipe(z.array(z.enum(FILTERED_STATUSES))),
    orderIds: z
      .string()
      .transform((list) => list.split(","))
      .pipe(z.array(int64Text).max(50)),
    fromDate: midnight,
    toDate: midnight,
    limit: z.string(),
    pageToken: z.string(),
  })
  .partial();

/** Market lists what was never bought beside what was returned, and refunds both. */
function comingBack(account: Account, order: Order) {
  const { shop } = account;
  const unredeemed = order.items
    .map((item) => ({ item, count: order.status === "cancelled" ? item.quantity : (shop.unredeemed.get(item) ?? 0) }))
    .filter(({ count }) => count > 0);
  return [
    {
      number: FIRST_UNREDEEMED + order.number,
      returnType: "UNREDEEMED",
      refundStatus: "REFUNDED",
      createdAt: changedAt(order),
      goods: unredeemed,
    },
    ...order.returns.map((back) => ({
      number: back.number,
      returnType: "RETURN",
      refundStatus: STATUSES[shop.openReturns.get(back) ?? "refunded"],
      createdAt: back.returnedAt,
      goods: [{ item: back.item, count: back.quantity }],
    })),
  ]
    .filter(({ goods }) => goods.length > 0)
    .map(({ number, createdAt, goods, ...row }) => ({
      id: `${idOf(account, number)}`,
      createdAt,
      shown: {
        ...row,
        id: idOf(account, number),
        orderId: idOf(account, order.number),
        creationDate: moscowTime(createdAt),
        updateDate: moscowTime(createdAt),
        items: goods.map(({ item, count }) => ({
          shopSku: item.product.id,
          count,
          decisions: [{ count, amount: money(account, item.paid * count) }],
        })),
      },
    }));
}

export function returnRoutes(): Hono<Authorized> {
  return new Hono<Authorized>().get("/v2/campaigns/:campaignId/returns", guard("read", "claims", hourly(5000)), (c) => {
    const { account } = c.var;
    const { type, statuses, orderIds, fromDate = -Infinity, toDate = Infinity } = check(listQuery, c.req.query());
    const matching = [
      ...ordersOf(c).flatMap((order) => comingBack(account, order)),
      ...claimsOf(c).map((claim) => ({
        id: claim.id,
        createdAt: claim.createdAt,
        shown: presentClaim(account, claim),
      })),
    ]
      // The last day is left out, which is the stricter reading of the document.
      .filter(({ createdAt }) => fromDate <= +createdAt && +createdAt < toDate)
      .filter(({ shown }) => shown.returnType === (type ?? shown.returnType))
      .filter(({ shown }) => statuses?.includes(shown.refundStatus) ?? true)
      .filter(({ shown }) => orderIds?.includes(`${shown.orderId}`) ?? true);
    const { rows, paging } = page(c, matching, { usual: 50, max: 100 });
    return success({ returns: rows.map(({ shown }) => shown), paging });
  });
}
