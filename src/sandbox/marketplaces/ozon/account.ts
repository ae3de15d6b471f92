import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { MessageKind } from "../../../domain/marketplace.ts";
import { TokenBucket } from "../../token-bucket.ts";
import type { SandboxMessage } from "../chats.ts";
import type { Fault } from "../faults.ts";
import type { Item } from "../items.ts";
import type { Order, OrderItem, OrderReturn } from "../sales.ts";
import { SandboxShop } from "../shop.ts";

const ROLES = ["review", "question", "product", "seller", "posting", "returns", "finance", "chat"] as const;
export type Role = (typeof ROLES)[number];

const shopOptions = z.strictObject({
  name: z.string().min(1).default("Тестовый магазин"),
  readOnly: z.boolean().default(false),
  roles: z.array(z.enum(ROLES)).default([...ROLES]),
  /** Of the first key. A renewed one has a full lifetime. */
  expiresAt: z.date().optional(),
  callsPerSecond: z.number().positive().finite().default(50),
  currency: z.enum(["RUB", "KZT"]).default("RUB"),
  /** Whether the seller also delivers what leaves their own warehouse. */
  rfbs: z.boolean().default(false),

  // Ozon doesn't document the rest, so a client has to be right under every choice.

  /** Whether a review's comment is listed before moderators pass it. It is counted only once they have. */
  pendingComments: z.enum(["listed", "absent"]).default("listed"),
  /** The status that a question has after an answer. */
  answeredQuestion: z.enum(["unchanged", "processed"]).default("unchanged"),
  /** What becomes of an answer that repeats an earlier one to the same question. */
  repeatedAnswer: z.enum(["posted", "duplicate"]).default("posted"),
  /** The name under the seller's answers, where it is not the shop's. */
  answersSignedAs: z.string().optional(),
  answersPerPage: z.int().positive().default(10),
  maxCommentLength: z.int().positive().default(1000),
  /** Whether a description is also among the product's attributes. */
  descriptionAttribute: z.boolean().default(true),
  /** What the buyer's price in an accrual is for. */
  buyerPrice: z.enum(["unit", "line"]).default("unit"),
  /** Whether the units of one product in a posting share an accrual. */
  bookedUnits: z.enum(["together", "apart"]).default("together"),
  /** The status for a key that is deactivated or has expired. */
  deadKeyStatus: z.literal([400, 401, 403, 404]).default(403),
  /** The status of a call to a blocked method. */
  blockedStatus: z.literal([403, 429, 500, 503]).default(503),
  /** The order of the list of chats. */
  chatOrder: z.enum(["oldest_first", "latest_first"]).default("oldest_first"),
  /** Whether messages' ids rise with time through the shop, or only within each chat. */
  messageIds: z.enum(["rising", "unordered"]).default("rising"),
  /** Whether a text that was sent plain comes back with its Markdown characters escaped. */
  sentMarkdown: z.enum(["escaped", "as_sent"]).default("escaped"),
  /** The status of a message that comes too late. */
  closedWindowStatus: z.literal([400, 403]).default(403),
  /** Chats are written as the document's schemas have it, or as its examples and descriptions do. */
  chatFormat: z.enum(["schema", "examples"]).default("schema"),

  // Here the live service differs from the document, and is the default.

  retiredStatus: z.literal([400, 410]).default(400),
  /** The case of an rFBS request's group. */
  rfbsGroups: z.enum(["lower_case", "capitalised"]).default("lower_case"),
  /** Whether the list of rFBS requests heeds `last_id`, or gives its first page again. */
  rfbsPaging: z.enum(["ignored", "followed"]).default("ignored"),
  /** The most requests on its page, whatever the limit. The document states none. */
  rfbsPageRows: z.int().positive().default(1000),
});

export type ShopOptions = z.input<typeof shopOptions>;
export type Status = "NEW" | "VIEWED" | "PROCESSED";

/** Above the ids of the returns that orders have. */
const FIRST_CLAIM_ID = 2_000_000_001;
const KEY_LIFETIME_MS = 90 * 86_400_000;

/** A shop with the switches that only Ozon has. */
export class OzonShop extends SandboxShop {
  subscriptions: Record<MessageKind, boolean> = { review: true, question: true };
  /** Ids of the reviews that are listed but take no comment yet. */
  readonly delayedReviews = new Set<string>();
  /** Paths that Ozon has shut for a few minutes. */
  readonly blockedMethods = new Set<string>();
  /** Paths that the key's roles leave out, though they cover the others of their kind. */
  readonly deniedMethods = new Set<string>();
  /** Ids of the chats that somebody has opened in the cabinet, each with how many messages it had then. */
  readonly openedChats = new Map<string, number>();
  /** Messages whose images moderators have not passed. */
  readonly heldImages = new Map<SandboxMessage, "MODERATION" | "FAILED">();
  /** What a message has attached in place of its photos. */
  readonly chatFiles = new Map<SandboxMessage, Blob>();
  /** So many of the next cursors of the list of chats are refused. */
  refusedCursors = 0;
  /** Orders that were placed on another platform. */
  readonly externalOrders = new Set<Order>();
  /** Units that the buyer turned down on taking the rest of an order. */
  readonly unredeemed = new Map<OrderItem, number>();
  /** Returns that have not been refunded. */
  readonly openReturns = new Map<OrderReturn, "requested" | "refused">();
  /** A status, or an rFBS group, that a return shows in place of its usual one. */
  readonly returnStatuses = new Map<OrderReturn, string>();
  readonly #processed = new WeakSet<Item>();

  constructor(
    name: string,
    readonly clientId: string,
  ) {
    let claimId = FIRST_CLAIM_ID;
    const ids = { newId: randomUUID, newClaimId: () => `${claimId++}` };
    super({ name, marketplace: "ozon", token: randomUUID(), renewToken: randomUUID, ...ids });
  }

  /** A flag that the seller sets. It says nothing of replies. */
  statusOf(item: Item): Status {
    if (this.#processed.has(item)) return "PROCESSED";
    return item.viewed ? "VIEWED" : "NEW";
  }

  override closeInCabinet(item: Item): void {
    this.setStatus(item, "PROCESSED");
  }

  setStatus(item: Item, status: Status): void {
    item.viewed = status !== "NEW";
    if (status === "PROCESSED") this.#processed.add(item);
    else this.#processed.delete(item);
  }
}

export interface Account {
  shop: OzonShop;
  settings: z.output<typeof shopOptions>;
  bucket: TokenBucket;
  /** Ids of the answers that were turned down as repeats. */
  duplicates: Set<string>;
  keyExpiry(): Date;
}

/** What the gateway hands to a route. */
export interface Authorized {
  Variables: { account: Account; fault: Fault | undefined };
}

export function openAccount(clientId: string, options: ShopOptions = {}): Account {
  const settings = shopOptions.parse(options);
  const shop = new OzonShop(settings.name, clientId);
  const expiries = new Map([[shop.token, settings.expiresAt]]);
  return {
    shop,
    settings,
    bucket: new TokenBucket({ perSecond: settings.callsPerSecond, burst: Math.ceil(settings.callsPerSecond) }),
    duplicates: new Set(),
    keyExpiry() {
      const expiry = expiries.get(shop.token) ?? new Date(Date.now() + KEY_LIFETIME_MS);
      expiries.set(shop.token, expiry);
      return expiry;
    },
  };
}
