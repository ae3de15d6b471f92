import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { SharedSlots } from "../../../domain/slots.ts";
import { type RateLimit, REQUEST_TIMEOUT_SECONDS } from "../../http.ts";
import { BadAnswer, type Connection, MarketplaceError } from "../../marketplace.ts";
import { Api, inCampaign, type ListMethod, NAME, pageSchema } from "../api.ts";

const TURN_WAIT_SECONDS = 5;

const rate = (name: string, calls: number, seconds = 3600): RateLimit => ({ name: `sales-${name}`, calls, seconds });

export const ORDERS: ListMethod = {
  path: "/v1/businesses/{business}/orders",
  rate: rate("orders", 10_000),
  rows: "orders",
  limit: 50,
  bare: true,
};
export const statisticsOf = (campaignId: string): ListMethod => ({
  path: inCampaign(campaignId, "stats/orders"),
  rate: rate("statistics", 10_000),
  rows: "orders",
  limit: 200,
});
export const returnsOf = (campaignId: string): ListMethod => ({
  path: inCampaign(campaignId, "returns"),
  rate: rate("returns", 5000),
  verb: "GET",
  rows: "returns",
  limit: 100,
});
// Replies use these two methods too, so sales take only a small part of each quota.
export const SHOPS: ListMethod = {
  path: "/v2/campaigns",
  rate: rate("campaigns", 100),
  verb: "GET",
  rows: "campaigns",
  limit: 100,
  bare: true,
};
export const CATALOGUE: ListMethod = {
  path: "/v2/businesses/{business}/offer-mappings",
  rate: rate("offers", 10, 60),
  rows: "offerMappings",
};

/** Some methods wrap their page in `result`, and some don't. */
const unwrapped = z.looseObject({}).transform((body): unknown => body.result ?? body);

/** A business's calls for sales, one at a time, so that one of the two that it may have open is left for replies. */
export class SalesApi {
  readonly account: string;
  private readonly api: Api;
  private readonly turns: SharedSlots;

  constructor(connection: Connection) {
    this.api = new Api(connection, { keepsToShare: true });
    this.account = `${this.api.origin} yandex_market ${connection.accountId}`;
    this.turns = new SharedSlots({
      counters: connection.counters,
      name: `Yandex Market sales:${connection.accountId}`,
      size: 1,
      leaseSeconds: 3 * REQUEST_TIMEOUT_SECONDS,
      pause,
    });
  }

  async page(method: ListMethod, filter: object, pageToken?: string) {
    const call = this.api.pageCall(method, filter, pageToken);
    const deadline = performance.now() + TURN_WAIT_SECONDS * 1000;
    const response = await this.turns.use(
      () => this.api.client.read(call),
      () => {
        if (performance.now() > deadline)
          throw new MarketplaceError("throttled", "Yandex Market is busy with other sales", 5);
      },
    );
    const { pathname } = call.url;
    const page = this.api.client.bodyAs(unwrapped.pipe(pageSchema(method.rows)), pathname, response);
    if (page.nextPage && page.nextPage === pageToken) throw new BadAnswer(NAME, pathname, 200);
    return page;
  }

  async rows(method: ListMethod, filter: object): Promise<unknown[]> {
    const rows: unknown[] = [];
    let token: string | undefined;
    do {
      const page = await this.page(method, filter, token);
      rows.push(...page.rows);
      token = page.nextPage;
    } while (token);
    return rows;
  }
}
