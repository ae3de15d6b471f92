import type { z } from "zod";
import type { Download } from "../cases.ts";
import { AccountClient, type Call, type Dialect, type HttpResponse, type RateLimit } from "../http.ts";
import type { Connection, SendResult } from "../marketplace.ts";
import { problemOf } from "./problems.ts";

const PUBLISHED_PER_SECOND = 50;
/**
 * All methods share one rate limit, which is divided so that no kind of work waits for another. The shares add up to
 * less than the whole, since each can burst to twice its `calls` across a window boundary.
 */
export const RATES = {
  replies: { name: "seller", calls: 20, seconds: 1 },
  sales: { name: "sales", calls: 5, seconds: 1 },
  chats: { name: "chats", calls: 10, seconds: 1 },
  claims: { name: "claims", calls: 5, seconds: 1 },
} satisfies Record<string, RateLimit>;

/** The Seller API of one account. Every method is a POST, whether it reads or writes. */
export class OzonApi {
  readonly origin: string;
  readonly accountId: string;

  constructor(
    private readonly connection: Connection,
    private readonly rate: RateLimit = RATES.replies,
  ) {
    this.origin = connection.origin ?? "https://api-seller.ozon.ru";
    this.accountId = connection.accountId;
  }

  /** For any call that is safe to repeat. */
  read(path: string, body?: object): Promise<HttpResponse> {
    return this.client((response) => problemOf(response, path)).read(this.call(path, body));
  }

  readAs<Body>(schema: z.ZodType<Body>, path: string, body?: object): Promise<Body> {
    return this.client((response) => problemOf(response, path)).readAs(schema, this.call(path, body));
  }

  /** Throws unless the reply is a success with this shape. */
  bodyAs<Body>(schema: z.ZodType<Body>, path: string, response: HttpResponse): Body {
    return this.client(() => undefined).bodyAs(schema, path, response);
  }

  /** Sends the key, so the caller must have checked the URL. */
  download(url: URL): Promise<Download> {
    return this.client(() => undefined).download(this.rate, url);
  }

  turn(): Promise<void> {
    return this.client(() => undefined).turn(this.rate);
  }

  write(path: string, body: object, judge: (response: HttpResponse) => SendResult): Promise<SendResult> {
    // Whatever a 5xx says, the write may have been saved first.
    const problem = (response: HttpResponse) => (response.status < 500 ? problemOf(response, path) : undefined);
    return this.client(problem).write(this.call(path, body), judge);
  }

  private client(problem: Dialect["problem"]): AccountClient {
    return new AccountClient(this.connection, {
      name: "Ozon",
      headers: {
        "client-id": this.connection.accountId,
        "api-key": this.connection.token,
        "content-type": "application/json",
      },
      problem,
      hasRoom: ({ headers }) => Number(headers.get("ratelimit-remaining")) > 2 * PUBLISHED_PER_SECOND,
    });
  }

  private call(path: string, body: object | undefined): Call {
    return { rate: this.rate, method: "POST", url: new URL(`${this.origin}${path}`), body };
  }
}

export function bodyOf<Body>(schema: z.ZodType<Body>, { status, body }: HttpResponse): Body | undefined {
  return status === 200 ? schema.safeParse(body).data : undefined;
}
