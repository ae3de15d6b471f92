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
});

export type ShopOptions = z.input<typeof shopOptions>;
type Settings = z.output<typeof shopOptions>;
export type Limit = "feedbacks" | "cards" | "ping" | "sellerInfo" | "orders" | "sales" | "finance";

export interface Account {
  shop: SandboxShop;
  sellerId: string;
  settings: Settings;
  buckets: Record<Limit, TokenBucket>;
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
  return {
    feedbacks: new TokenBucket(chosen ?? FEEDBACK_RATES[tokenKind]),
    cards: new TokenBucket(raised ?? { perSecond: 100 / 60, burst: 5 }),
    ping: new TokenBucket(raised ?? { perSecond: 3 / 30, burst: 3 }),
    sellerInfo: new TokenBucket(raised ?? sellerInfo),
    orders: report(3, 10),
    sales: report(2, 1),
    finance: report(12, 1),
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
  });
  return { shop, sellerId, settings, buckets: bucketsFor(settings) };
}
