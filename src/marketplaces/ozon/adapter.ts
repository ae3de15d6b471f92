import { chunk } from "es-toolkit";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { PostedReply } from "../../domain/replies/posted.ts";
import type { Chats, Claims } from "../cases.ts";
import type { HttpResponse } from "../http.ts";
import type {
  Connection,
  History,
  Item,
  ItemRef,
  Marketplace,
  PollWindow,
  ProductCard,
  Send,
  Sighting,
} from "../marketplace.ts";
import { BadAnswer } from "../marketplace.ts";
import type { SalesFeed } from "../sales.ts";
import type { OnUnreadable } from "../unreadable.ts";
import { bodyOf, OzonApi } from "./api.ts";
import { readCards } from "./cards.ts";
import { ozonChats } from "./chats/chats.ts";
import { ozonClaims } from "./claims/claims.ts";
import { ozonHistory } from "./history.ts";
import { listPages, OPEN_STATUSES, takesReply } from "./lists.ts";
import { errorMessage, isNotFound, KeyRefused } from "./problems.ts";
import { ozonSalesFeeds } from "./sales/feeds.ts";
import { ITEMS, sellerSchema } from "./schemas.ts";
import { send } from "./send.ts";
import { allAnswers, sellerComments } from "./threads.ts";

const REVIEW_REMOVED = /GetReviewByUUID|content not found/i;
const STATUS_BATCH = 100;
const ANSWERED_WANTED = 30;
const ANSWERED_PAGES = 5;
const PAST_CARDS = 50;

export class Ozon implements Marketplace {
  readonly minPollSeconds = 0;
  readonly cardsAtOnce = 50;
  private readonly api: OzonApi;
  private knownName: string | undefined;

  constructor(private readonly connection: Connection) {
    this.api = new OzonApi(connection);
  }

  async *waiting(
    kind: MessageKind,
    { from, recentFrom }: PollWindow,
    onUnreadable?: OnUnreadable,
  ): AsyncIterable<Item[]> {
    for (const status of OPEN_STATUSES[kind]) {
      for await (const { items, unreadable } of listPages(this.api, kind, status, from)) {
        for (const row of unreadable) onUnreadable?.(row);
        yield items.filter((item) => takesReply(item) && (!from || item.writtenAt >= from));
        const oldest = items.at(-1);
        if (recentFrom && oldest && oldest.writtenAt < recentFrom) break;
      }
    }
  }

  async look<Ref extends ItemRef>(items: readonly Ref[], likely: "unanswered" | "answered") {
    const sightings: [Ref, Sighting][] = [];
    for (const item of items) sightings.push([item, await this.lookAt(item, likely)]);
    return sightings;
  }

  async answeredReviews(): Promise<Item[]> {
    const found: Item[] = [];
    let pages = 0;
    for await (const { items } of listPages(this.api, "review", "PROCESSED", null)) {
      found.push(...items.filter(({ text }) => text));
      if (found.length >= ANSWERED_WANTED || ++pages === ANSWERED_PAGES) break;
    }
    return found;
  }

  productCards(productIds: readonly string[], onUnreadable?: OnUnreadable): Promise<ProductCard[]> {
    return readCards(this.api, productIds, onUnreadable);
  }

  history(): History {
    return {
      lists: (window) => ozonHistory(this.api, window),
      repliesTo: (item) => this.repliesTo(item),
      blocksSeconds: 0,
      cardsAtOnce: PAST_CARDS,
    };
  }

  salesFeeds(): SalesFeed[] {
    return ozonSalesFeeds(this.connection);
  }

  chats(): Chats {
    return ozonChats(this.connection);
  }

  claims(): Claims {
    return ozonClaims(this.connection);
  }

  async reserveSend(): Promise<Send> {
    await this.api.turn();
    return (item, text, replaces) => send(this.api, item, text, replaces);
  }

  /** Marks questions only: a review is marked by the call that comments on it. */
  async markAnswered(items: readonly ItemRef[]): Promise<void> {
    const path = "/v1/question/change-status";
    const ids = items.filter(({ kind }) => kind === "question").map(({ externalId }) => externalId);
    for (const batch of chunk(ids, STATUS_BATCH)) {
      const response = await this.api.read(path, { question_ids: batch, status: "PROCESSED" });
      if (response.status !== 200) throw new BadAnswer("Ozon", path, response.status);
    }
  }

  private async lookAt(ref: ItemRef, likely: "unanswered" | "answered"): Promise<Sighting> {
    const response = await (ref.kind === "review"
      ? this.api.read("/v2/review/info", { review_id: ref.externalId })
      : this.api.read("/v1/question/info", { question_id: ref.externalId }));
    const item = bodyOf(ITEMS[ref.kind], response);
    if (item?.externalId !== ref.externalId)
      return { seen: (await this.isRemoved(ref, response)) ? "gone" : "unreadable" };

    // The count may leave out a reply in moderation, so a zero is not believed once one has been sent.
    if (!item.commented && likely === "unanswered") return { seen: "present", item, replies: [] };
    const replies = await this.repliesTo(item);
    return replies ? { seen: "present", item, replies } : { seen: "unreadable" };
  }

  private repliesTo(item: Item): Promise<PostedReply[] | undefined> {
    return item.kind === "review" ? sellerComments(this.api, item.externalId) : this.answersTo(item);
  }

  private async isRemoved({ kind, externalId, writtenAt }: ItemRef, response: HttpResponse): Promise<boolean> {
    if (kind === "review") return response.status === 404 && REVIEW_REMOVED.test(errorMessage(response));
    if (!isNotFound(response)) return false;
    // Ozon's error message for a removed question is unknown, so its absence from the list must confirm the 404.
    const pages = listPages(this.api, kind, "ALL", writtenAt, new Date(writtenAt.getTime() + 1000));
    for await (const { items, unreadable } of pages) {
      if (unreadable.length > 0 || items.some((item) => item.externalId === externalId)) return false;
    }
    return true;
  }

  private async answersTo({ externalId, productId }: Item): Promise<PostedReply[] | undefined> {
    const answers = productId ? await allAnswers(this.api, externalId, BigInt(productId)) : undefined;
    if (!answers?.length) return answers;
    const seller = await this.sellerName();
    if (seller === undefined) return undefined;
    return answers.map(({ author, ...answer }) =>
      seller && author === seller ? answer : { ...answer, authorUnknown: true },
    );
  }

  /** Empty when this key may never know it, and undefined when it could not be read just now. */
  async sellerName(): Promise<string | undefined> {
    if (this.knownName !== undefined) return this.knownName;
    try {
      const seller = bodyOf(sellerSchema, await this.api.read("/v1/seller/info"));
      if (seller) this.knownName = seller.company?.name ?? "";
    } catch (error) {
      if (!(error instanceof KeyRefused && error.lacksRole)) throw error;
      this.knownName = "";
    }
    return this.knownName;
  }
}
