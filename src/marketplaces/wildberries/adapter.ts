import { isEqual } from "es-toolkit";
import { DAY_MS } from "../../domain/days.ts";
import { MESSAGE_KINDS, type MessageKind } from "../../domain/marketplace.ts";
import { TokenRefused } from "../../domain/tokens.ts";
import type { Chats, Claims } from "../cases.ts";
import { AccountClient, boundedWait, type Call, type HttpResponse, type RateLimit } from "../http.ts";
import {
  BadAnswer,
  type Connection,
  type History,
  type Item,
  type ItemRef,
  type Marketplace,
  MarketplaceError,
  type PollWindow,
  type ProductCard,
  type Send,
  type SendResult,
  type Sighting,
} from "../marketplace.ts";
import type { SalesFeed } from "../sales.ts";
import { type OnUnreadable, readRows } from "../unreadable.ts";
import { cardSchema } from "./cards.ts";
import type { CaseApi } from "./cases.ts";
import { WildberriesChats } from "./chats.ts";
import { WildberriesClaims } from "./claims.ts";
import { wildberriesHistory } from "./history.ts";
import { ARCHIVE_PATH, type ListPage, type Place, placeAfter, unixTime } from "./paging.ts";
import { WildberriesSales } from "./sales.ts";
import { cardsPageSchema, envelope, errorSchema, LISTS, ROWS, type Row, sellerSchema } from "./schemas.ts";
import { tokenKind } from "./token.ts";

/** Sized so that Wildberries' token buckets allow a burst of twice `calls` across a window boundary. */
const FEEDBACK_RATES: Record<ReturnType<typeof tokenKind>, RateLimit> = {
  full: { name: "feedbacks", calls: 3, seconds: 1 },
  test: { name: "feedbacks", calls: 1, seconds: 1 },
  base: { name: "feedbacks", calls: 1, seconds: 12 * 60 },
};
const CONTENT_RATE: RateLimit = { name: "content", calls: 2, seconds: 2 };
const PING_RATE: RateLimit = { name: "ping", calls: 3, seconds: 30 };
const SELLER_RATE: RateLimit = { name: "seller", calls: 5, seconds: 300 };
const PUBLISHED_BURST = 6;

const PATHS = {
  review: { list: "/api/v1/feedbacks", one: "/api/v1/feedback" },
  question: { list: "/api/v1/questions", one: "/api/v1/question" },
};
/** A worker holds several shops' pages in memory, so only a Base token, with its few calls, gets the largest. */
const PAGES = { usual: 1000, largest: 5000 };
const ARCHIVE_PAGE = 1000;
/** Thanks for an older rating would only puzzle its author. */
const ARCHIVE_REACH_MS = 14 * DAY_MS;
const ANSWERED_PAGE = 500;
const CARDS_PATH = "/content/v2/get/cards/list";
const CARDS_PAGE = 100;
/** Up to this many cards are searched for one by one. For more, the catalogue is read page by page. */
const FEW_CARDS = 5;
/** Many, since each batch reads the catalogue anew. */
const PAST_CARDS = 2000;

function problemOf({ status, headers }: HttpResponse): MarketplaceError | undefined {
  if (status === 401 || status === 403)
    return new MarketplaceError("token", `Wildberries refused the token (${status})`);
  if (status === 402) return new MarketplaceError("plan", "Wildberries asks for payment (402)");
  if (status === 410) return new MarketplaceError("retired", "Wildberries has retired this method (410)");
  if (status !== 429) return undefined;
  const wait = boundedWait(Number(headers.get("x-ratelimit-retry")));
  return new MarketplaceError("throttled", "Wildberries throttled the account", wait);
}

/** "Accepted" is only Wildberries' word: it says the same for a wrong id, so the reply is still read back. */
function judgeWrite({ status, body }: HttpResponse): SendResult {
  const error = errorSchema.safeParse(body).data;
  if (status >= 400) return { outcome: "refused", detail: error?.detail || error?.errorText || `HTTP ${status}` };
  return error?.error ? { outcome: "unknown" } : { outcome: "accepted", postedId: null };
}

function sightingOf({ item, replies, hidden }: Row): Sighting {
  return hidden ? { seen: "gone" } : { seen: "present", item, replies };
}

export class Wildberries implements Marketplace {
  readonly minPollSeconds: number;
  readonly cardsAtOnce = FEW_CARDS;
  private readonly client: AccountClient;
  private readonly rate: RateLimit;
  private readonly page: number;
  private readonly hostSuffix: string;

  constructor(private readonly connection: Connection) {
    const kind = tokenKind(connection.token);
    this.rate = FEEDBACK_RATES[kind];
    this.page = kind === "base" ? PAGES.largest : PAGES.usual;
    this.minPollSeconds = kind === "base" ? 3600 : 0;
    this.hostSuffix = kind === "test" ? "-sandbox" : "";
    this.client = new AccountClient(connection, {
      name: "Wildberries",
      headers: { authorization: connection.token },
      problem: problemOf,
      reportsError: (body) => errorSchema.safeParse(body).data?.error === true,
      hasRoom: ({ headers }) => Number(headers.get("x-ratelimit-remaining")) > 2 * PUBLISHED_BURST,
    });
  }

  async *waiting(kind: MessageKind, window: PollWindow, onUnreadable?: OnUnreadable): AsyncIterable<Item[]> {
    yield* this.unanswered(kind, window.from, onUnreadable);
    if (kind === "review" && window.archivedRatings) yield* this.archivedRatings(window, onUnreadable);
  }

  /** The archive has no date filter, so it is read from its newest end. It only grows there, so no row is skipped. */
  private async *archivedRatings({ from, recentFrom }: PollWindow, onUnreadable?: OnUnreadable): AsyncIterable<Item[]> {
    const oldest = Math.max(from?.getTime() ?? 0, recentFrom?.getTime() ?? Date.now() - ARCHIVE_REACH_MS);
    for (let skip = 0; ; skip += ARCHIVE_PAGE) {
      const { rows, size } = await this.list("review", { take: ARCHIVE_PAGE, skip }, onUnreadable, ARCHIVE_PATH);
      const recent = rows.filter(({ item }) => item.writtenAt.getTime() >= oldest);
      // Tags alone do not keep a review out of the archive.
      const bare = recent.filter(({ item, replies }) => replies.length === 0 && !item.text && !item.pros && !item.cons);
      yield bare.map(({ item }) => ({ ...item, archived: true }));
      if (size < ARCHIVE_PAGE || rows.length === 0 || recent.length < rows.length) return;
    }
  }

  private async *unanswered(kind: MessageKind, from: Date | null, onUnreadable?: OnUnreadable): AsyncIterable<Item[]> {
    const dateFrom = from ? unixTime(from) - 1 : undefined;
    for (let place: Place | undefined = { skip: 0 }; place; ) {
      const page = await this.list(kind, { isAnswered: false, take: this.page, dateFrom, ...place }, onUnreadable);
      const open = page.rows.filter((row) => !row.hidden && row.replies.every((reply) => reply.status === "rejected"));
      yield open.map((row) => row.item);
      place = placeAfter(kind, place, page, this.page);
    }
  }

  history(): History {
    return {
      lists: (window) => wildberriesHistory((...call) => this.list(...call), this.page, window),
      blocksSeconds: this.rate === FEEDBACK_RATES.base ? this.rate.seconds : 0,
      cardsAtOnce: PAST_CARDS,
    };
  }

  async look<Ref extends ItemRef>(items: readonly Ref[], likely: "unanswered" | "answered") {
    const listed = new Map<string, Row>();
    for (const kind of MESSAGE_KINDS) {
      const times = items.filter((item) => item.kind === kind).map((item) => unixTime(item.writtenAt));
      if (times.length === 0) continue;
      const { rows } = await this.list(kind, {
        isAnswered: likely === "answered",
        take: Math.min(this.page, 50 * times.length),
        skip: 0,
        dateFrom: Math.min(...times) - 1,
        dateTo: Math.max(...times) + 1,
      });
      for (const row of rows) listed.set(`${kind}:${row.item.externalId}`, row);
    }
    const sightings: [Ref, Sighting][] = [];
    for (const item of items) {
      const row = listed.get(`${item.kind}:${item.externalId}`);
      sightings.push([item, row ? sightingOf(row) : await this.lookUp(item)]);
    }
    return sightings;
  }

  async answeredReviews(): Promise<Item[]> {
    const { rows } = await this.list("review", { isAnswered: true, take: ANSWERED_PAGE, skip: 0 });
    return rows.map(({ item }) => item);
  }

  async sellerName(): Promise<string> {
    const url = this.url("common-api", "/api/v1/seller-info");
    const { tradeMark, name } = await this.client.readAs(sellerSchema, { rate: SELLER_RATE, method: "GET", url });
    return tradeMark || name;
  }

  /** Has a limit of its own, so it spends none of a Base token's few calls. */
  async ping(): Promise<void> {
    try {
      if ((await this.client.read({ ...this.call("GET", "/ping"), rate: PING_RATE })).status === 200) return;
    } catch (error) {
      if (!(error instanceof MarketplaceError)) throw error;
      if (error.problem === "token") throw new TokenRefused("wildberries", "rejected");
    }
    throw new TokenRefused("wildberries", "unreachable");
  }

  async productCards(productIds: readonly string[], onUnreadable?: OnUnreadable): Promise<ProductCard[]> {
    const missing = new Set(productIds);
    const found: ProductCard[] = [];
    for (const textSearch of productIds.length > FEW_CARDS ? [undefined] : productIds) {
      // A search also matches vendor codes and barcodes, so only a card with the wanted id counts.
      for await (const card of this.cards(textSearch, onUnreadable)) {
        if (missing.delete(card.productId)) found.push(card);
        if (missing.size === 0 || card.productId === textSearch) break;
      }
    }
    return found;
  }

  async reserveSend(): Promise<Send> {
    await this.client.turn(this.rate);
    return async ({ kind, externalId: id }, text, replaces) => {
      // Wildberries reports success even when no edit is left, so such an edit is refused here.
      if (replaces && !replaces.editable) return { outcome: "refused", detail: "Ответ больше нельзя изменить" };
      return this.client.write(
        kind === "review"
          ? this.call(replaces ? "PATCH" : "POST", "/api/v1/feedbacks/answer", { id, text })
          : // Any other state would reject the question, and a flat `text` is silently dropped.
            this.call("PATCH", "/api/v1/questions", { id, answer: { text }, state: "wbRu" }),
        judgeWrite,
      );
    };
  }

  salesFeeds(): SalesFeed[] {
    return new WildberriesSales(this.client, this.connection.token, (host, path) => this.url(host, path)).feeds();
  }

  chats(): Chats {
    return new WildberriesChats(this.caseApi());
  }

  claims(): Claims {
    return new WildberriesClaims(this.caseApi());
  }

  private caseApi(): CaseApi {
    return { client: this.client, connection: this.connection, url: (host, path) => this.url(host, path) };
  }

  private async list(
    kind: MessageKind,
    query: Record<string, number | boolean | undefined>,
    onUnreadable?: OnUnreadable,
    path = PATHS[kind].list,
  ): Promise<ListPage> {
    const call = this.call("GET", path);
    for (const [name, value] of Object.entries({ ...query, order: "dateDesc" })) {
      if (value !== undefined) call.url.searchParams.set(name, `${value}`);
    }
    const listed = await this.client.readAs(LISTS[kind], call);
    return { rows: readRows(ROWS[kind], listed, "id", onUnreadable), size: listed.length };
  }

  private async lookUp({ kind, externalId }: ItemRef): Promise<Sighting> {
    // A Base token has no call to spare for a single item.
    if (this.rate === FEEDBACK_RATES.base) return { seen: "unreadable" };
    const call = this.call("GET", PATHS[kind].one);
    call.url.searchParams.set("id", externalId);
    const { status, body } = await this.client.read(call);
    if (status === 422) return { seen: "gone" };
    const row = envelope(ROWS[kind]).safeParse(body).data?.data;
    return status === 200 && row?.item.externalId === externalId ? sightingOf(row) : { seen: "unreadable" };
  }

  private async *cards(textSearch: string | undefined, onUnreadable?: OnUnreadable): AsyncIterable<ProductCard> {
    let cursor = {};
    for (;;) {
      const page = await this.client.readAs(cardsPageSchema, {
        rate: CONTENT_RATE,
        method: "POST",
        url: this.url("content-api", CARDS_PATH),
        body: { settings: { filter: { textSearch, withPhoto: -1 }, cursor: { ...cursor, limit: CARDS_PAGE } } },
      });
      yield* readRows(cardSchema, page.cards, "nmID", onUnreadable);
      if (page.cards.length < CARDS_PAGE) return;
      // Throws on a stuck cursor, since stopping would make the remaining products look deleted.
      if (!page.cursor || isEqual(page.cursor, cursor)) throw new BadAnswer("Wildberries", CARDS_PATH, 200, "cursor");
      cursor = page.cursor;
    }
  }

  private call(method: Call["method"], path: string, body?: unknown): Call {
    return { rate: this.rate, method, url: this.url("feedbacks-api", path), body };
  }

  private url(host: string, path: string): URL {
    return new URL(`${this.connection.origin ?? `https://${host}${this.hostSuffix}.wildberries.ru`}${path}`);
  }
}
