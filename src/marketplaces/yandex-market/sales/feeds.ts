import { z } from "zod";
import { readableRows, text } from "../../fields.ts";
import type { Connection } from "../../marketplace.ts";
import type { SalesFeed } from "../../sales.ts";
import { withCategories } from "../../sales-categories.ts";
import { inRounds } from "../../sales-rounds.ts";
import { CATALOGUE, SalesApi } from "./api.ts";
import { changedOrders, DELIVERY_DAYS } from "./orders.ts";
import { changedReturns, returnsPage } from "./returns.ts";

const offerSchema = z.object({ offer: z.object({ offerId: text }), mapping: z.object({ marketCategoryName: text }) });

async function categoriesOf(api: SalesApi, offerIds: string[]) {
  const rows = readableRows(offerSchema).parse(await api.rows(CATALOGUE, { offerIds }));
  return rows.map(({ offer, mapping }) => [offer.offerId, mapping.marketCategoryName] as const);
}

export function yandexMarketSalesFeeds(connection: Connection): SalesFeed[] {
  const api = new SalesApi(connection);
  return [
    inRounds({
      name: "orders",
      // Only orders show that a campaign has returns which can't be listed.
      neededFor: ["sale", "return"],
      page: z.string(),
      windowDays: 30,
      leadDays: DELIVERY_DAYS,
      lagHours: 1,
      async read(...request) {
        const listed = await changedOrders(api, ...request);
        return { ...listed, lines: await withCategories(listed.lines, api.account, (skus) => categoriesOf(api, skus)) };
      },
    }),
    inRounds({
      name: "returns",
      neededFor: ["return"],
      page: returnsPage,
      windowDays: 28,
      rereadDays: 1,
      lagHours: 1,
      read: (days, page) => changedReturns(api, days, page),
    }),
  ];
}
