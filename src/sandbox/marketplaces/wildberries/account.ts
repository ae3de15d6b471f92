import { randomBytes, randomUUID } from "node:crypto";
import { z } from "zod";
import { type Rate, TokenBucket } from "../../token-bucket.ts";
import type { Fault } from "../faults.ts";
import { SandboxShop } from "../shop.ts";
import { CATEGORIES, issueToken } from "./token.ts";

const shopOptions = z.strictObject({
  name: z.string().min(1).default("Тестовый магазин"),
  tokenKind: z.enum(["personal", "base", "test"]).default("personal"),
  readOnly: z.boolean().default(false),
  categories: z.array(z.enum(CATEGORIES)).default([...CATEGORIES]),
  expiresAt: z.date().optional(),
  /** Replaces the limit on review and question calls, with a burst of twice as many. Above 3, lifts the others too. */
  callsPerSecond: z.number().positive().finite().optional(),
  /** Where a page of orders, sales or the finance report is cut. */
  salesPageRows: z.int().positive().default(80_000),
  /** How long statistics show a sale's amounts as 0. */
  pricesLagHours: z.number().min(0).max(24).default(0),

  // Wildberries doesn't document the rest, so a client has to be right under every choice.

  /** What a second reply to one review does. */
  duplicateReply: z.enum(["ignored", "overwritten", "refused"]).default("overwritten"),
  /** What sending the same answer to a question again does. */
  duplicateAnswer: z.enum(["spends_edit", "ignored"]).default("spends_edit"),
  /** Whether reads show a question's answer before moderators pass it. */
  answersInModeration: z.enum(["absent", "shown"]).default("absent"),
  /** Whether an archived rating with no text and no reply is also among the processed reviews. */
  bareRatingsListed: z.enum(["processed", "archive_only"]).default("processed"),
  /** What a reply to an archived review does. */
  archivedReply: z.enum(["accepted", "ignored"]).default("accepted"),
  maxAnswerLength: z.int().positive().default(1000),
  /** The status for a token that lacks the category or the right to write. */
  scopeStatus: z.literal([401, 403]).default(403),
  /** Whether the chats' feed gives the events at `next` itself. */
  nextIsInclusive: z.boolean().default(false),
  eventsPage: z.int().positive().default(50),
  /** Whether several events can have one place in the feed, so that a page can end among them. */
  eventsShareTimes: z.boolean().default(false),
  /** What a `next` that is no event's time does. Ignoring it replays the feed. */
  chosenStart: z.enum(["works", "ignored", "refused"]).default("works"),
  chatList: z.enum(["whole", "empty"]).default("whole"),
  /** Whether a chat's signature changes with each message. */
  signsExpire: z.boolean().default(false),
  chatFiles: z.enum(["passed", "in_moderation", "refused"]).default("passed"),
  /** Where a return to the seller's shop is listed between its approval and its receipt. */
  awaitingReceipt: z.enum(["archived", "waiting"]).default("archived"),
  /** What a decision does that a decided claim no longer offers. */
  repeatedDecision: z.enum(["refused", "ignored"]).default("refused"),
});

export type ShopOptions = z.input<typeof shopOptions>;
type Settings = z.output<typeof shopOptions>;
type CaseLimit = "chatList" | "chatEvents" | "chatMessage" | "chatFile" | "claims";
export type Limit = "feedbacks" | "cards" | "ping" | "sellerInfo" | "orders" | "sales" | "finance" | CaseLimit;

export interface Account {
  shop: SandboxShop;
  sellerId: string;
  settings: Settings;
  buckets: Record<Limit, TokenBucket>;
  /** The `next` of each message of the shop's chats, worked out as the feed is read. */
  feedPlaces: number[];
}

/** What the gateway hands to a route. */
export interface Authorized {
  Variables: { account: Account; fault: Fault | undefined };
}

const FEEDBACK_RATES: Record<Settings["tokenKind"], Rate> = {
  personal: { perSecond: 3, burst: 6 },
  base: { perSecond: 5 / 3600, burst: 1 },
  test: { perSecond: 1, burst: 1 },
};

function bucketsFor({ tokenKind, callsPerSecond }: Settings): Account["buckets"] {
  const chosen = callsPerSecond ? { perSecond: callsPerSecond, burst: Math.ceil(callsPerSecond * 2) } : undefined;
  const raised = chosen && chosen.perSecond > FEEDBACK_RATES.personal.perSecond ? chosen : undefined;
  const sellerInfo = tokenKind === "base" ? { perSecond: 1 / 86_400, burst: 1 } : { perSecond: 1 / 60, burst: 10 };
  const report = (baseHours: number, burst: number) =>
    new TokenBucket(
      raised ?? (tokenKind === "base" ? { perSecond: 1 / (baseHours * 3600), burst: 1 } : { perSecond: 1 / 60, burst }),
    );
  const cases = (perSecond: number, basePerHour = 1) =>
    new TokenBucket(
      raised ?? (tokenKind === "base" ? { perSecond: basePerHour / 3600, burst: 1 } : { perSecond, burst: 10 }),
    );
  return {
    feedbacks: new TokenBucket(chosen ?? FEEDBACK_RATES[tokenKind]),
    cards: new TokenBucket(raised ?? { perSecond: 100 / 60, burst: 5 }),
    ping: new TokenBucket(raised ?? { perSecond: 3 / 30, burst: 3 }),
    sellerInfo: new TokenBucket(raised ?? sellerInfo),
    orders: report(3, 10),
    sales: report(2, 1),
    finance: report(12, 1),
    chatList: cases(1),
    chatEvents: cases(1),
    chatMessage: cases(1),
    chatFile: cases(1, 10),
    claims: cases(20 / 60),
  };
}

export function openAccount(options: ShopOptions = {}): Account {
  const settings = shopOptions.parse(options);
  const sellerId = randomUUID();
  const shop = new SandboxShop({
    name: settings.name,
    marketplace: "wildberries",
    token: issueToken({ ...settings, sellerId }),
    renewToken: () => issueToken({ ...settings, sellerId, expiresAt: undefined }),
    newId: () => randomBytes(15).toString("base64url"),
    newChatId: () => `1:${randomUUID()}`,
    newClaimId: randomUUID,
  });
  return { shop, sellerId, settings, buckets: bucketsFor(settings), feedPlaces: [] };
}
