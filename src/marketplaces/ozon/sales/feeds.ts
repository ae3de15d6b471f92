import { sumBy } from "es-toolkit";
import { z } from "zod";
import { addDays, type Days } from "../../../domain/days.ts";
import type { SalesLine } from "../../../domain/sales/line.ts";
import type { Connection } from "../../marketplace.ts";
import type { SalesFeed } from "../../sales.ts";
import { withQuantity } from "../../sales-amounts.ts";
import { withCategories } from "../../sales-categories.ts";
import { inRounds, type Listed, type Listing, moscowDay } from "../../sales-rounds.ts";
import type { ParsedRows } from "../../sales-rows.ts";
import { keyAllows } from "../access.ts";
import { OzonApi, RATES } from "../api.ts";
import { productTypes } from "../cards.ts";
import { int64 } from "../schemas.ts";
import { bookedOn } from "./accruals.ts";
import { SALES_PATHS } from "./paths.ts";
import { findPostings, linesOf, readPostings, type Scheme } from "./postings.ts";
import { changedReturns, type Return, returnLine, returnsOf } from "./returns.ts";
import { rfbsReturns } from "./rfbs-returns.ts";

/** For this long after its order, a delivered posting waits for the accrual that dates it. */
const BOOKING_DAYS = 30;
/** A posting that is stuck for longer is no longer watched. Its accrual would still make it a sale. */
const WATCHED_DAYS = 180;

function lessRefused(line: SalesLine, refused: readonly Return[]): SalesLine {
  const kept = line.quantity - sumBy(refused, ({ sku, quantity }) => (sku === line.sku ? quantity : 0));
  return kept > 0 ? withQuantity(line, kept) : { ...line, status: "cancelled" };
}

async function orderedIn(api: OzonApi, scheme: Scheme, days: Days, cursor: string | undefined, now: Date) {
  const { rows, ...page } = await readPostings(api, scheme, days, cursor);
  const delivered = rows.filter(({ status }) => status === "delivered").map(({ posting_number }) => posting_number);
  const refused = (await returnsOf(api, delivered)).filter(({ outcome }) => outcome === "never_bought");
  const given = rows.flatMap((posting) => {
    const own = refused.filter(({ postingNumber }) => postingNumber === posting.posting_number);
    return linesOf(posting).map((line) => lessRefused(line, own));
  });

  const within = (count: number, line: SalesLine) => moscowDay(line.occurredAt) >= addDays(moscowDay(now), -count);
  const undated = (line: SalesLine) => line.status === "sold" && within(BOOKING_DAYS, line);
  const willBeDated = given.some(undated) && (await keyAllows(api, SALES_PATHS.accruals));
  const lines = given.map((line): SalesLine => {
    if (willBeDated && undated(line)) return { ...line, status: "ordered" };
    // A sale that is dated by its order gives way to the cabinet's export, which has the day of delivery.
    return line.status === "sold" ? { ...line, source: "orders" } : line;
  });
  const open = lines.filter((line) => line.status === "ordered" && within(WATCHED_DAYS, line));
  const foreignOrders = rows.filter(({ external }) => external).map(({ order_number }) => order_number);
  return { ...page, lines, foreignOrders, unsettled: open.map((line) => moscowDay(line.occurredAt)).sort()[0] };
}

async function priced(api: OzonApi, days: Days, { rows, ...page }: ParsedRows<Return> & { nextPage?: string }) {
  const returned = rows.filter(({ outcome }) => outcome === "returned");
  const postings = await findPostings(
    api,
    returned.map(({ postingNumber }) => postingNumber),
    days.to,
  );
  return { ...page, lines: returned.flatMap((back) => returnLine(back, postings) ?? []) };
}

export function ozonSalesFeeds(connection: Connection): SalesFeed[] {
  const api = new OzonApi(connection, RATES.sales);
  const account = `${api.origin} ozon ${connection.accountId}`;
  const feed = (listing: Listing<string>) =>
    inRounds({
      ...listing,
      async read(...request): Promise<Listed<string>> {
        const listed = await listing.read(...request);
        return { ...listed, lines: await withCategories(listed.lines, account, (skus) => productTypes(api, skus)) };
      },
    });
  const usual = { page: z.string(), windowDays: 30, rereadDays: 2, lagHours: 1 };

  return [
    ...(["fbo", "fbs"] as const).map((scheme) =>
      feed({
        ...usual,
        name: scheme,
        neededFor: ["sale"],
        read: (days, cursor, { began }) => orderedIn(api, scheme, days, cursor, began),
      }),
    ),
    feed({
      ...usual,
      name: "returns",
      neededFor: ["return"],
      page: int64,
      read: async (days, lastId) => priced(api, days, await changedReturns(api, days, lastId)),
    }),
    feed({
      ...usual,
      name: "rfbs_returns",
      neededFor: ["return"],
      // Requests are listed by when they were made, however late they are decided.
      rereadDays: 90,
      read: async (days) => priced(api, days, await rfbsReturns(api, days)),
    }),
    feed({
      ...usual,
      name: "accruals",
      neededFor: ["sale"],
      windowDays: 1,
      rereadDays: 7,
      lagHours: 24,
      read: ({ from }) => bookedOn(api, from),
    }),
  ];
}
