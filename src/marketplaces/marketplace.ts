import type { Counters } from "../domain/counters.ts";
import type { MessageKind } from "../domain/marketplace.ts";
import type { PostedReply } from "../domain/replies/posted.ts";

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
}

export type Sighting =
  | { seen: "present"; item: Item; replies: PostedReply[] }
  | { seen: "gone" }
  /** This one item could not be read, which proves nothing about it. */
  | { seen: "unreadable" };

export interface ProductCard {
  productId: string;
  title: string;
  /** The description and the named characteristics. */
  text: string;
}

export type SendResult =
  | { outcome: "accepted"; postedId: string | null }
  | { outcome: "refused"; detail: string }
  /** Provably never arrived, so it is safe to send again. */
  | { outcome: "not_sent"; error: MarketplaceError }
  | { outcome: "unknown" };

/** Makes one request at once and never throws. `rejected` is an earlier reply that moderation turned down. */
export type Send = (item: ItemRef, text: string, rejected?: PostedReply) => Promise<SendResult>;

export interface Marketplace {
  /** The shortest poll interval that the account's rate limit can bear. */
  minPollSeconds: number;
  /** Pages of the items that wait for a reply. */
  waiting(kind: MessageKind, since: Date | null): AsyncIterable<Item[]>;
  /** Reads each of these items now. `likely` lets one list call serve many. */
  look<Ref extends ItemRef>(items: readonly Ref[], likely: "unanswered" | "answered"): Promise<[Ref, Sighting][]>;
  /** Leaves out products that no longer exist. */
  productCards(productIds: readonly string[]): Promise<ProductCard[]>;
  /** Waits out the rate limit first, so that nothing waits between recording an attempt and making it. */
  reserveSend(kind: MessageKind): Promise<Send>;
}

export interface Connection {
  token: string;
  /** The seller account, which is what rate limits belong to. */
  accountId: string;
  /** Replaces all of the marketplace's hosts. */
  origin?: string;
  counters: Counters;
  onMalformed(kind: MessageKind): void;
  stopping?: AbortSignal;
}

/** What a token is good for. */
export interface Access {
  accountId: string;
  expiresAt: Date | null;
  canPublish: boolean;
  /** What the seller should know, in words for the command line. */
  warnings: string[];
}

export type Problem = "token" | "plan" | "retired" | "throttled" | "unavailable";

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

  /** Will not pass by itself. */
  get needsOwner(): boolean {
    return this.problem !== "throttled" && this.problem !== "unavailable";
  }
}
