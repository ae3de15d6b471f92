import type { z } from "zod";
import type { Counters } from "../domain/counters.ts";
import type { MessageKind } from "../domain/marketplace.ts";
import type { PostedReply } from "../domain/replies/posted.ts";
import type { Purchase } from "../domain/replies/purchase.ts";
import type { MarketplaceClock } from "./clock.ts";
import type { SalesFeed } from "./sales.ts";
import type { OnUnreadable } from "./unreadable.ts";

/** Enough to find a review or question again. */
export interface ItemRef {
  kind: MessageKind;
  externalId: string;
  productId: string | null;
  writtenAt: Date;
}

/** A review or question as the marketplace lists it. */
export interface Item extends ItemRef {
  product: string;
  rating: number | null;
  buyerName: string;
  text: string;
  pros: string;
  cons: string;
  tags: string[];
  photos: string[];
  /** It has photos, but only `look` gives their links. */
  photosUnlinked?: boolean;
  purchase?: Purchase;
  /** The review that this one adds to. */
  parentId?: string;
  /** A bare rating that the marketplace does not list as waiting. */
  archived?: boolean;
  /** Somebody may have replied already, and only `look` can tell whether it was the seller. */
  commented?: boolean;
}

/** How far back a poll reads. */
export interface PollWindow {
  /** Nothing older is wanted. Null asks for all that the marketplace keeps. */
  from: Date | null;
  /** Earlier polls have seen what is older, so a list that is dear to read may stop here. Null on the first poll. */
  recentFrom: Date | null;
  /** Also the bare ratings that the marketplace has archived unanswered. */
  archivedRatings: boolean;
}

export type Sighting =
  /** `replies` leaves out what buyers are known to have written. */
  | { seen: "present"; item: Item; replies: PostedReply[] }
  | { seen: "gone" }
  /** This one item could not be read, which proves nothing about it. */
  | { seen: "unreadable" };

/** A line made from one of the card's fields beside its characteristics, such as its sizes or its package. */
export interface CardDetail {
  line: string;
  /** The words in which a buyer would ask about it. */
  subject: string;
}

export interface ProductCard {
  productId: string;
  title: string;
  /** The description, then a «name: value» line for each characteristic and each detail. */
  text: string;
  details: CardDetail[];
  /** Empty where the marketplace does not say. The category is the narrowest, as the seller's cabinet names it. */
  brand: string;
  category: string;
  /** Buyers can order it now, as far as the right to read cards can tell. */
  onSale: boolean;
}

export type SendResult =
  | { outcome: "accepted"; postedId: string | null }
  /** `windowClosed` is a chat in which the seller's time to write has run out. */
  | { outcome: "refused"; detail: string; windowClosed?: boolean }
  /** Provably never arrived, so it is safe to send again. */
  | { outcome: "not_sent"; error: MarketplaceError }
  /** Turned down because this item takes no reply yet. It too is safe to send again. */
  | { outcome: "too_early" }
  | { outcome: "unknown" };

/**
 * Writes the text once, at once, and never throws. `replaces` is the seller's earlier reply, rejected or being
 * corrected, whose place it must take.
 */
export type Send = (item: ItemRef, text: string, replaces?: PostedReply) => Promise<SendResult>;

export interface PastItem {
  item: Item;
  /** Absent where only `repliesTo` can tell. */
  replies?: PostedReply[];
  /** A poll lists it for as long as it has no reply. */
  open: boolean;
}

export interface HistoryWindow {
  /** Nothing older is wanted. Null asks for all that the marketplace keeps. */
  from: Date | null;
  /** Polls leave alone what is older, so it is wanted even while it is open. */
  leftBefore: Date | null;
}

interface HistoryPage<Cursor> {
  items: PastItem[];
  /** Absent on the list's last page. */
  next?: Cursor;
}

/** One of the lists that together hold a shop's past, newest first. They may overlap. */
export interface HistoryList<Cursor = unknown> {
  name: string;
  kind: MessageKind;
  /** A cursor is stored as JSON between two pages. */
  cursor: z.ZodType<Cursor>;
  /** Makes one call. With no cursor, it is for the first page. */
  page(cursor: Cursor | undefined, onUnreadable: OnUnreadable): Promise<HistoryPage<Cursor>>;
}

/** How a marketplace gives a shop's past reviews and questions. */
export interface History {
  /** Makes no call. */
  lists(window: HistoryWindow): HistoryList[];
  /** The replies under an item that was listed without them. Undefined if they could not be read. */
  repliesTo?(item: Item): Promise<PostedReply[] | undefined>;
  /** For how long one call leaves the account with no other. Zero where there are calls to spare. */
  blocksSeconds: number;
  /** How many products' cards are best asked for together. */
  cardsAtOnce: number;
}

export interface Marketplace {
  /** The shortest poll interval that the account's rate limit can bear. */
  minPollSeconds: number;
  /** Pages of the items that may be waiting for a reply and can take one. An item may come more than once. */
  waiting(kind: MessageKind, window: PollWindow, onUnreadable?: OnUnreadable): AsyncIterable<Item[]>;
  /** Reads each of these items now. `likely` is their expected state, so that one list call can find many. */
  look<Ref extends ItemRef>(items: readonly Ref[], likely: "unanswered" | "answered"): Promise<[Ref, Sighting][]>;
  /** The latest reviews that were dealt with. Absent where `waiting` lists those too, as `commented`. */
  answeredReviews?(): Promise<Item[]>;
  /** What the seller is called there. Empty or undefined when the marketplace does not say. */
  sellerName(): Promise<string | undefined>;
  /** Leaves out products that no longer exist, and those whose cards it reports as unreadable. */
  productCards(productIds: readonly string[], onUnreadable?: OnUnreadable): Promise<ProductCard[]>;
  /** How many cards `productCards` reads in a few calls, however large the catalogue. */
  cardsAtOnce: number;
  /** Waits out the rate limit first, so that nothing waits between recording an attempt and making it. */
  reserveSend(kind: MessageKind): Promise<Send>;
  /** Takes answered items off the seller's to-do list, where a reply alone may not. */
  markAnswered?(items: readonly ItemRef[]): Promise<void>;
  /** The same feeds for every shop of the marketplace. Makes no call. */
  salesFeeds?(): SalesFeed[];
  /** Makes no call. */
  history(): History;
}

export interface Connection {
  token: string;
  /** The seller account, which is what rate limits belong to. */
  accountId: string;
  /** Replaces all of the marketplace's hosts. */
  origin?: string;
  counters: Counters;
  /** Updated from the `Date` header of every response. */
  clock?: MarketplaceClock;
  stopping?: AbortSignal;
  /** Its calls take only the part of each rate limit that polls and sends are not using. */
  background?: boolean;
}

/** What a seller gives to connect a shop. `clientId` is Ozon's, and is also its account id. */
export type Credentials = Omit<Connection, "accountId"> & { clientId?: string };

type Problem = "token" | "plan" | "retired" | "throttled" | "unavailable";

/** A call failed for a reason that concerns the whole shop. The message holds no token and no buyer's words. */
export class MarketplaceError extends Error {
  override name = "MarketplaceError";

  constructor(
    readonly problem: Problem,
    message: string,
    readonly waitSeconds = 0,
  ) {
    super(message);
  }

  /** Whether the problem lasts until the shop's owner acts. */
  get needsOwner(): boolean {
    return this.problem !== "throttled" && this.problem !== "unavailable";
  }
}

/** One call was answered, but with nothing of use. Other calls may fare better. */
export class BadAnswer extends MarketplaceError {
  /** `field` is where a successful response departs from its known shape. */
  constructor(
    marketplace: string,
    path: string,
    readonly status: number,
    readonly field?: string,
  ) {
    const what = status === 200 ? `an unexpected body${field ? ` at ${field}` : ""}` : `status ${status}`;
    super("unavailable", `${marketplace} answered ${path} with ${what}`);
  }

  /** The marketplace does not know what was asked for, so asking again would not help. */
  get isRefusal(): boolean {
    return this.status === 400 || this.status === 404;
  }
}
