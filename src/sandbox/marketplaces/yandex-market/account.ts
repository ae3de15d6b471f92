import { randomBytes, randomInt } from "node:crypto";
import { z } from "zod";
import type { SandboxChat } from "../chats.ts";
import type { SandboxClaim } from "../claims.ts";
import type { Fault } from "../faults.ts";
import type { Item, PostedReply } from "../items.ts";
import type { OrderItem, OrderReturn } from "../sales.ts";
import { SandboxShop } from "../shop.ts";
import { Quotas } from "./quotas.ts";

const SCOPES = [
  "ALL_METHODS",
  "ALL_METHODS_READ_ONLY",
  "COMMUNICATION",
  "OFFERS_AND_CARDS_MANAGEMENT",
  "OFFERS_AND_CARDS_MANAGEMENT_READ_ONLY",
  "INVENTORY_AND_ORDER_PROCESSING_READ_ONLY",
  "INVENTORY_AND_ORDER_PROCESSING",
  "PRICING",
] as const;
export type Scope = (typeof SCOPES)[number];

const shopOptions = z.strictObject({
  name: z.string().min(1).default("Тестовый магазин"),
  scopes: z
    .array(z.enum(SCOPES))
    .default(["COMMUNICATION", "OFFERS_AND_CARDS_MANAGEMENT_READ_ONLY", "INVENTORY_AND_ORDER_PROCESSING"]),
  /** Replaces the scopes with the one that reads everything and writes nothing. */
  readOnly: z.boolean().default(false),
  /** Unless it is available, only the key and the list of shops can be read. */
  apiAvailability: z
    .enum(["AVAILABLE", "DISABLED_BY_INACTIVITY", "DISABLED_BY_NO_ACTIVE_CONTRACT", "MANUALLY_DISABLED"])
    .default("AVAILABLE"),
  /** Lifts every method's quota to this rate. */
  callsPerSecond: z.number().positive().finite().optional(),
  /** Replaces every method's quota, so that a test can spend one. */
  quota: z.strictObject({ calls: z.int().positive(), seconds: z.int().positive() }).optional(),
  /** How long each call stays open, which lets calls overlap. */
  latencyMs: z.number().min(0).default(0),
  currency: z.enum(["RUR", "KZT"]).default("RUR"),
  /** How long an order lies at the pickup point before the buyer takes it. */
  pickupWaitDays: z.int().min(0).default(0),
  /** The model of the campaign that ships from the seller's warehouse. A DBS claim has statuses of its own. */
  sellerModel: z.enum(["FBS", "DBS"]).default("FBS"),

  // Market doesn't settle the rest, so a client has to be right under every choice.

  concurrency: z.int().positive().default(2),
  ids: z.enum(["beyond_2^53", "small"]).default("beyond_2^53"),
  /** What sending the same text to one item again does. */
  duplicateReply: z.enum(["posted", "ignored"]).default("posted"),
  /** What a reply to a review without words does. */
  bareRatingReply: z.enum(["accepted", "refused"]).default("accepted"),
  /** Which of the seller's replies a review's count of comments includes. */
  countedReplies: z.enum(["all", "published"]).default("all"),
  /** Whether a search by ids reaches past the list's default period. If not, questions take dates beside ids. */
  idsReach: z.enum(["any_age", "period"]).default("any_age"),
  /** Whether the two dates that bound a list of questions are themselves in it. */
  questionDates: z.enum(["inclusive", "exclusive"]).default("inclusive"),
  /** The time zone of those dates. */
  utcOffsetHours: z.int().min(-12).max(14).default(3),
  /** Whether comments and answers name their author, which is optional. */
  replyAuthors: z.enum(["shown", "absent"]).default("shown"),
  /** The value of `canModify` on the seller's replies. */
  editableReplies: z.boolean().default(true),
  /** The order of a chat's history, and whether it has the message that it is asked to start from. */
  historyOrder: z.enum(["oldest_first", "newest_first"]).default("newest_first"),
  historyFrom: z.enum(["inclusive", "exclusive"]).default("inclusive"),
  /** Whether the link to a chat's attachment needs the key. */
  attachmentLinks: z.enum(["keyed", "public"]).default("keyed"),
  /** Whether a claim stays as "decision made", or goes straight on to a refund or a dispute. */
  decidedClaims: z.enum(["stay", "move_on"]).default("stay"),
  /** What a decision on a claim that no longer waits does. */
  repeatedDecision: z.enum(["refused", "ignored"]).default("refused"),
});

export type ShopOptions = z.input<typeof shopOptions>;
type Settings = z.output<typeof shopOptions>;

const newKey = () => `ACMA:${randomBytes(30).toString("base64url")}:${randomBytes(4).toString("hex")}`;

/** Here `viewed` means read, which a reply implies and a buyer's edit undoes. */
export class YandexMarketShop extends SandboxShop {
  readonly businessId = String(randomInt(10_000_000, 2 ** 31));
  /** A campaign for each warehouse. Their ids are not the business's, and are of no use for reviews. */
  readonly campaigns = { seller: Number(this.businessId) + 1, marketplace: Number(this.businessId) + 2 };
  /** Ids of the campaigns whose API is switched off while the business's works. */
  readonly closedCampaigns = new Set<number>();
  /** Units that the buyer turned down on taking the rest of an order. */
  readonly unredeemed = new Map<OrderItem, number>();
  /** Returns that have not been refunded. */
  readonly openReturns = new Map<OrderReturn, "requested" | "refused">();
  /** Chats in which it is Market's turn, whoever wrote last. */
  readonly escalatedChats = new Map<SandboxChat, "WAITING_FOR_ARBITER" | "WAITING_FOR_MARKET">();
  /** All the items of a claim that is for more than one unit. `price` is in roubles, for one unit. */
  readonly claimItems = new Map<SandboxClaim, { productId: string; count: number; price: number }[]>();

  override editItem(...edit: Parameters<SandboxShop["editItem"]>): Item {
    return Object.assign(super.editItem(...edit), { viewed: false });
  }

  override addReply(item: Item, text: string): PostedReply {
    item.viewed = true;
    return super.addReply(item, text);
  }
}

export interface Account {
  shop: YandexMarketShop;
  settings: Settings;
  quotas: Quotas;
  openCalls: number;
  newId(): string;
}

/** What the gateway hands to a route. */
export interface Authorized {
  Variables: { account: Account; fault: Fault | undefined };
}

export function openAccount(options: ShopOptions = {}): Account {
  const settings = shopOptions.parse(options);
  if (settings.readOnly) settings.scopes = ["ALL_METHODS_READ_ONLY"];
  // Ids run in sequence, so that a client that rounds one lands on its neighbour.
  let lastId = (settings.ids === "small" ? 0n : 2n ** 53n) + BigInt(randomInt(1, 2 ** 30)) * 1_000_000n;
  const newId = () => String(++lastId);
  const shop = new YandexMarketShop({
    name: settings.name,
    marketplace: "yandex_market",
    token: newKey(),
    renewToken: newKey,
    newId,
  });
  return { shop, settings, quotas: new Quotas(settings), openCalls: 0, newId };
}
