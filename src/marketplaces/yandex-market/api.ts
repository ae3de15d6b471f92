import { memoize } from "es-toolkit";
import { z } from "zod";
import type { MessageKind } from "../../domain/marketplace.ts";
import { text } from "../fields.ts";
import { AccountClient, boundedWait, type Call, type HttpResponse, type RateLimit } from "../http.ts";
import { BadAnswer, type Connection, MarketplaceError } from "../marketplace.ts";

export const NAME = "Yandex Market";
const HOST = "https://api.partner.market.yandex.ru";
/** The most simultaneous requests. Market's documentation has said both 2 and 4, so the lower is used. */
const CONCURRENCY = 2;
export const PAGE = 50;

export interface Method {
  path: string;
  rate: RateLimit;
  verb?: "GET";
  query?: Record<string, string>;
}

/** A method whose rows come under `result[rows]`. */
export interface ListMethod extends Method {
  rows: string;
  /** Left out where a limit may not be given. */
  limit?: number;
  /** Its page is not wrapped in `result`. */
  bare?: boolean;
}

/** Whatever can read a whole list. */
export type Lists = Pick<Api, "rows">;

// Each method has a quota of its own. These are for a seller without a paid plan.
export const hourly = (name: string, calls: number): RateLimit => ({ name, calls, seconds: 3600 });
const perMinute = (name: string, calls: number): RateLimit => ({ name, calls, seconds: 60 });

export const V1 = "/v1/businesses/{business}";
export const V2 = "/v2/businesses/{business}";
export const inCampaign = (campaignId: string, path: string) =>
  `/v2/campaigns/${encodeURIComponent(campaignId)}/${path}`;

export const ITEMS: Record<MessageKind, ListMethod> = {
  review: { path: `${V2}/goods-feedback`, rate: hourly("reviews", 5000), rows: "feedbacks", limit: PAGE },
  question: { path: `${V1}/goods-questions`, rate: hourly("questions", 1000), rows: "questions", limit: PAGE },
};
export const REPLIES: Record<MessageKind, ListMethod> = {
  review: { path: `${V2}/goods-feedback/comments`, rate: hourly("comments", 5000), rows: "comments", limit: PAGE },
  question: { path: `${V1}/goods-questions/answers`, rate: hourly("answers", 1000), rows: "answers", limit: PAGE },
};
export const WRITE: Record<MessageKind, Method> = {
  review: { path: `${V2}/goods-feedback/comments/update`, rate: hourly("comment", 1000) },
  question: { path: `${V1}/goods-questions/update`, rate: hourly("answer", 500) },
};
export const OFFERS: ListMethod = {
  path: `${V2}/offer-mappings`,
  rate: perMinute("offers", 100),
  rows: "offerMappings",
};
export const OFFER_CARDS: ListMethod = {
  path: `${V2}/offer-cards`,
  rate: perMinute("cards", 100),
  rows: "offerCards",
  limit: 200,
};
export const TOKEN: Method = { path: "/v2/auth/token", rate: hourly("token", 100) };
export const CAMPAIGNS: Method = { path: "/v2/campaigns?limit=100", rate: hourly("campaigns", 1000), verb: "GET" };
export const parametersOf = (categoryId: string): Method => ({
  path: `/v2/category/${encodeURIComponent(categoryId)}/parameters`,
  rate: perMinute("parameters", 100),
});

const remaining = (headers: Headers) => Number(headers.get("x-ratelimit-resource-remaining"));

/** 420 can also mean too many concurrent requests. Quota then remains, so there is no need to wait for its reset. */
function waitSeconds(headers: Headers): number {
  if (remaining(headers) > 0) return 1;
  // Counted from the server's clock, which ours may not match.
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return boundedWait((Date.parse(headers.get("x-ratelimit-resource-until") ?? "") - now) / 1000);
}

function problemOf({ status, headers }: HttpResponse): MarketplaceError | undefined {
  switch (status) {
    case 401:
    case 403:
      return new MarketplaceError("token", `Yandex Market refused the key (${status})`);
    case 410:
      return new MarketplaceError("retired", "Yandex Market has retired this method (410)");
    case 420:
    case 429:
      return new MarketplaceError("throttled", "Yandex Market throttled the account", waitSeconds(headers));
    case 423:
      return new MarketplaceError("unavailable", "Yandex Market has locked the resource for now (423)");
    default:
      return undefined;
  }
}

const statusSchema = z.object({ status: z.literal("ERROR") });
const pagingSchema = z.object({ nextPageToken: text }).nullish();

/** A list's rows, which are under a key of its own, and the way to its next page. */
export const pageSchema = memoize((rows: string) => {
  return z
    .object({ paging: pagingSchema })
    .and(z.object({ [rows]: z.array(z.unknown()) }))
    .transform((page) => ({ rows: page[rows] ?? [], nextPage: page.paging?.nextPageToken || undefined }));
});

/** One business's calls. */
export class Api {
  readonly client: AccountClient;
  readonly origin: string;
  readonly accountId: string;

  /** `keepsToShare` is for a caller that gets only a share of a quota, and must not use the quota's spare room. */
  constructor(connection: Connection, { keepsToShare = false } = {}) {
    this.origin = connection.origin ?? HOST;
    this.accountId = connection.accountId;
    this.client = new AccountClient(connection, {
      name: NAME,
      headers: { "api-key": connection.token },
      problem: problemOf,
      reportsError: (body) => statusSchema.safeParse(body).success,
      hasRoom: ({ headers }, rate) => !keepsToShare && remaining(headers) > rate.calls,
      concurrency: CONCURRENCY,
    });
  }

  call({ path, rate, verb, query }: Method, body?: object): Call {
    const url = new URL(this.origin + path.replace("{business}", encodeURIComponent(this.accountId)));
    for (const [name, value] of Object.entries(query ?? {})) url.searchParams.set(name, value);
    return { rate, method: verb ?? "POST", url, body };
  }

  async result<Result>(schema: z.ZodType<Result>, call: Call): Promise<Result> {
    return (await this.client.readAs(z.object({ result: schema }), call)).result;
  }

  /** Paging goes in the query string: in the body it is ignored, and the first page comes again. So does a GET's filter. */
  pageCall(method: ListMethod, filter: object, pageToken?: string): Call {
    const call = this.call(method, method.verb ? undefined : filter);
    for (const [name, value] of Object.entries({ ...(method.verb && filter), limit: method.limit, pageToken })) {
      if (value) call.url.searchParams.set(name, `${value}`);
    }
    return call;
  }

  async page(method: ListMethod, filter: object, token?: string) {
    const call = this.pageCall(method, filter, token);
    const schema = pageSchema(method.rows);
    return method.bare ? this.client.readAs(schema, call) : this.result(schema, call);
  }

  async *pages(method: ListMethod, filter: object): AsyncIterable<unknown[]> {
    const followed = new Set<string>();
    for (let token: string | undefined; ; ) {
      const { rows, nextPage } = await this.page(method, filter, token);
      yield rows;
      if (!nextPage) return;
      // Going round in a circle would spend the hour's quota.
      if (followed.has(nextPage)) throw new BadAnswer(NAME, this.call(method).url.pathname, 200);
      followed.add(nextPage);
      token = nextPage;
    }
  }

  async rows(method: ListMethod, filter: object): Promise<unknown[]> {
    const rows: unknown[] = [];
    for await (const page of this.pages(method, filter)) rows.push(...page);
    return rows;
  }
}
