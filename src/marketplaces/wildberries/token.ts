import { z } from "zod";
import { parseJson } from "../../domain/text/json.ts";
import { type Access, type TokenNote, TokenRefused } from "../../domain/tokens.ts";
import { digestOf } from "../http.ts";
import { MarketplaceError } from "../marketplace.ts";

const BITS = { content: 1, statistics: 5, feedbacks: 7, chats: 9, claims: 11, finance: 13, readOnly: 30 };
const KINDS: Record<number, "base" | "test"> = { 1: "base", 2: "test" };

const claimsSchema = z.object({
  exp: z.number().optional(),
  sid: z.string().optional(),
  s: z.number().int().optional(),
  acc: z.number().optional(),
});

function claimsOf(token: string) {
  return parseJson(claimsSchema, Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
}

/** Personal and service tokens have the full rate limit. */
export function tokenKind(token: string): "full" | "base" | "test" {
  return KINDS[claimsOf(token)?.acc ?? 0] ?? "full";
}

/** Undefined when the token doesn't say. */
function hasBit(claims: ReturnType<typeof claimsOf>, bit: number): boolean | undefined {
  return claims?.s === undefined ? undefined : ((BigInt(claims.s) >> BigInt(bit)) & 1n) === 1n;
}

export function lacksCategory(token: string, category: "statistics" | "finance"): boolean {
  return hasBit(claimsOf(token), BITS[category]) === false;
}

/**
 * Why the token can't be used for chats or claims, told without a call. A Base token's one call an hour is too few to
 * read before and after a write, and Wildberries' sandbox has neither.
 */
export function caseRefusal(token: string, what: "chats" | "claims", access: "read" | "write") {
  const claims = claimsOf(token);
  const kind = tokenKind(token);
  if (kind !== "full") return new MarketplaceError("token", `A ${kind} token of Wildberries is of no use for ${what}`);
  if (hasBit(claims, BITS[what]) === false)
    return new MarketplaceError("token", `The Wildberries token lacks the category for ${what}`);
  if (access === "write" && hasBit(claims, BITS.readOnly))
    return new MarketplaceError("token", "The Wildberries token is read-only");
  return undefined;
}

export function requireCaseRight(token: string, what: "chats" | "claims"): void {
  const refusal = caseRefusal(token, what, "read");
  if (refusal) throw refusal;
}

/** Reads a token's rights offline, and refuses one that cannot see reviews. */
export function wildberriesAccess(token: string): Access {
  const claims = claimsOf(token);
  const expiresAt = claims?.exp ? new Date(claims.exp * 1000) : null;
  const has = (bit: number) => hasBit(claims, bit);

  if (expiresAt && expiresAt < new Date()) throw new TokenRefused("wildberries", "expired");
  if (has(BITS.feedbacks) === false) throw new TokenRefused("wildberries", "no_rights");

  const kind = tokenKind(token);
  const warnings: TokenNote[] = [];
  if (!claims) warnings.push("unreadable");
  if (has(BITS.content) === false) warnings.push("no_cards");
  if (has(BITS.statistics) === false || has(BITS.finance) === false) warnings.push("no_sales");
  if (kind !== "full") warnings.push(`${kind}_token`);
  if (kind !== "base" && has(BITS.readOnly)) warnings.push("read_only");
  return {
    accountId: claims?.sid ?? digestOf(token),
    expiresAt,
    canPublish: kind !== "base" && !has(BITS.readOnly),
    warnings,
  };
}
