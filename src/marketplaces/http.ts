import { createHash } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { isInteger, parse, stringify } from "lossless-json";
import { z } from "zod";
import { SharedSlots } from "../domain/slots.ts";
import { parseJson } from "../domain/text/json.ts";
import type { Download } from "./cases.ts";
import { download } from "./download.ts";
import { BadAnswer, type Connection, MarketplaceError, type SendResult } from "./marketplace.ts";
import { fieldOf } from "./unreadable.ts";

/** A group of calls that share one rate limit. */
export interface RateLimit {
  name: string;
  calls: number;
  seconds: number;
}

export interface Call {
  rate: RateLimit;
  method: "GET" | "POST" | "PATCH";
  url: URL;
  /** Sent as JSON, unless it is a `FormData`. */
  body?: unknown;
  /**
   * A response of tens of megabytes. It gets a longer timeout and skips the slow lossless JSON parser, which a single
   * unused `reportId` beyond 2^53 would otherwise trigger.
   */
  bulky?: boolean;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  /** Parsed JSON, with integers beyond 2^53 as strings; undefined when the body is not JSON. */
  body: unknown;
}

/** How one marketplace speaks. */
export interface Dialect {
  name: string;
  headers: Record<string, string>;
  /** The shop-wide error that a response reports, if any. It means that the request had no effect. */
  problem(response: HttpResponse): MarketplaceError | undefined;
  /** Whether a body with status 200 says that the call failed. */
  reportsError?(body: unknown): boolean;
  /** Whether the reply says that the account has more allowance than the published limit. */
  hasRoom?(response: HttpResponse, rate: RateLimit): boolean;
  /** How many requests the account may have open at once, where that is limited. */
  concurrency?: number;
}

export const REQUEST_TIMEOUT_SECONDS = 20;
const BULKY_TIMEOUT_SECONDS = 180;
/** A longer wait is handed back to the scheduler instead of holding a worker. */
const LONGEST_WAIT_SECONDS = 5;
/** Shorter, because a write's attempt is already recorded while it waits for a slot. */
const LONGEST_WRITE_WAIT_SECONDS = 2;
const THROTTLED_READS = 3;
/** A background call is made only while less than this part of a rate window's calls is spent, by anybody. */
const BACKGROUND_SHARE = 1 / 3;

const neverConnected = z.object({
  cause: z.union([
    z.object({ syscall: z.enum(["connect", "getaddrinfo"]) }),
    z.object({ code: z.enum(["ECONNREFUSED", "UND_ERR_CONNECT_TIMEOUT"]) }),
  ]),
});

/** A cheap, approximate test for a JSON number of sixteen digits or more. */
const HUGE_INTEGER = /[:,[]\s*-?\d{16}|^\s*-?\d{16}/;

export function parseBody(text: string): unknown {
  // The exact parser takes many times the time and the memory.
  if (!HUGE_INTEGER.test(text)) return parseJson(z.unknown(), text);
  try {
    return parse(text, null, (digits) =>
      isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits),
    );
  } catch {
    return undefined;
  }
}

/** One seller account's HTTP calls, paced together with every other worker's. */
export class AccountClient {
  constructor(
    private readonly connection: Connection,
    private readonly dialect: Dialect,
  ) {}

  /** Throws for trouble with the whole shop. Any other status is the caller's to judge. */
  async read(call: Call): Promise<HttpResponse> {
    for (let attempt = 1; ; attempt++) {
      await this.turn(call.rate);
      const response = await this.exchangeInSlot(call, LONGEST_WAIT_SECONDS).catch((error) => {
        if (error instanceof MarketplaceError) throw error;
        throw new MarketplaceError("unavailable", `${this.dialect.name} did not answer ${call.url.pathname}`);
      });
      const problem = await this.problemIn(call.rate, response);
      if (!problem) return response;
      if (problem.problem !== "throttled" || attempt === THROTTLED_READS) throw problem;
    }
  }

  /** As `read`, for a call that must succeed with this shape. */
  async readAs<Body>(schema: z.ZodType<Body>, call: Call): Promise<Body> {
    return this.bodyAs(schema, call.url.pathname, await this.read(call));
  }

  /** Throws a `BadAnswer` unless the reply is a success with this shape. */
  bodyAs<Body>(schema: z.ZodType<Body>, path: string, { status, body }: HttpResponse): Body {
    const { name, reportsError } = this.dialect;
    if (status !== 200 || body === undefined || reportsError?.(body)) throw new BadAnswer(name, path, status);
    const parsed = schema.safeParse(body);
    if (parsed.success) return parsed.data;
    throw new BadAnswer(name, path, status, fieldOf(parsed.error));
  }

  /** Fetches a file from the marketplace's API, with the account's key. The caller has checked that the URL is its. */
  async download(rate: RateLimit, url: URL): Promise<Download> {
    await this.turn(rate);
    return download(url, this.dialect.headers);
  }

  /** Sends once, with no rate-limit wait: call `turn` first. `judge` never sees a shop-wide error or a 5xx. */
  async write(call: Call, judge: (response: HttpResponse) => SendResult): Promise<SendResult> {
    let response: HttpResponse;
    try {
      response = await this.exchangeInSlot(call, LONGEST_WRITE_WAIT_SECONDS);
    } catch (error) {
      if (error instanceof MarketplaceError) return { outcome: "not_sent", error };
      if (!neverConnected.safeParse(error).success) return { outcome: "unknown" };
      return { outcome: "not_sent", error: new MarketplaceError("unavailable", `${this.dialect.name} is unreachable`) };
    }
    const error = await this.problemIn(call.rate, response);
    if (error) return { outcome: "not_sent", error };
    const { status } = response;
    const definite = status < 300 || (status >= 400 && status < 500 && status !== 408 && status !== 499);
    return definite ? judge(response) : { outcome: "unknown" };
  }

  async turn(rate: RateLimit): Promise<void> {
    const { counters, stopping, background } = this.connection;
    const share = Math.max(1, Math.floor(rate.calls * BACKGROUND_SHARE));
    const began = performance.now();
    for (;;) {
      stopping?.throwIfAborted();
      let wait = await counters.get(this.key("hold", rate));
      if (wait.count === 0 && background) {
        // It only looks, since a call that is counted and then put off would use up a poll's or a send's turn.
        const spent = await counters.get(this.key("calls", rate));
        wait = spent.count >= share ? spent : await counters.get(this.key("background-hold", rate));
      }
      if (wait.count === 0) {
        wait = await counters.add(this.key("calls", rate), rate.seconds);
        if (wait.count <= rate.calls) return;
      }
      const seconds = wait.msLeft / 1000;
      const crowdedOut = background && performance.now() - began > LONGEST_WAIT_SECONDS * 1000;
      if (seconds > LONGEST_WAIT_SECONDS || crowdedOut) {
        throw new MarketplaceError("throttled", `${this.dialect.name}'s rate limit is spent`, seconds);
      }
      await pause(wait.msLeft + 1);
    }
  }

  private async problemIn(rate: RateLimit, response: HttpResponse): Promise<MarketplaceError | undefined> {
    const { counters } = this.connection;
    const problem = this.dialect.problem(response);
    // What stops a background call may be about its method alone, so polls and sends are left to find out for themselves.
    const hold = this.connection.background ? "background-hold" : "hold";
    if (problem?.problem === "throttled") await counters.hold(this.key(hold, rate), Math.ceil(problem.waitSeconds));
    else if (this.dialect.hasRoom?.(response, rate)) await counters.clear(this.key("calls", rate));
    return problem;
  }

  /** Throws a `MarketplaceError` only when no slot came free in time, so nothing was sent. */
  private exchangeInSlot(call: Call, patienceSeconds: number): Promise<HttpResponse> {
    const { name, concurrency } = this.dialect;
    if (concurrency === undefined) return this.exchange(call);
    const slots = new SharedSlots({
      counters: this.connection.counters,
      name: `${name}:${this.connection.accountId}`,
      size: concurrency,
      leaseSeconds: REQUEST_TIMEOUT_SECONDS + patienceSeconds + 1,
      pause,
    });
    const deadline = performance.now() + patienceSeconds * 1000;
    return slots.use(
      () => this.exchange(call),
      () => {
        if (performance.now() > deadline)
          throw new MarketplaceError("throttled", `${name} is busy with other calls`, 1);
      },
      this.connection.background,
    );
  }

  private async exchange({ method, url, body, bulky }: Call): Promise<HttpResponse> {
    const { stopping } = this.connection;
    const timeout = AbortSignal.timeout((bulky ? BULKY_TIMEOUT_SECONDS : REQUEST_TIMEOUT_SECONDS) * 1000);
    const json = body instanceof FormData ? undefined : stringify(body);
    const response = await fetch(url, {
      method,
      headers: { ...this.dialect.headers, ...(json === undefined ? {} : { "content-type": "application/json" }) },
      body: body instanceof FormData ? body : json,
      // Following a redirect would send the write, and the token, a second time.
      redirect: "manual",
      signal: bulky && stopping ? AbortSignal.any([timeout, stopping]) : timeout,
    });
    this.connection.clock?.note(response.headers);
    const text = await response.text();
    const { status, headers } = response;
    return { status, headers, body: bulky ? parseJson(z.unknown(), text) : parseBody(text) };
  }

  private key(what: string, rate: RateLimit): string {
    return `${what}:${this.dialect.name}:${this.connection.accountId}:${rate.name}`;
  }
}

/** Stands in for the id of an account that is not known. */
export function digestOf(token: string): string {
  return createHash("sha256").update(token).digest("hex").slice(0, 32);
}

/** A wait header's seconds, kept within bounds so that a missing or absurd value neither spins nor stalls a shop. */
export function boundedWait(seconds: number): number {
  return Math.min(Math.max(seconds || 1, 1), 24 * 3600);
}
