import { partition } from "es-toolkit";
import type { MarketplaceName, MessageKind } from "./marketplace.ts";
import { MARKETPLACES, PROFILES } from "./marketplace.ts";
import { UserError } from "./user-error.ts";

/** What a seller should know about a token that is accepted. */
export type TokenNote =
  | "unreadable"
  | "unchecked"
  | "base_token"
  | "test_token"
  | "read_only"
  | "no_cards"
  | "no_sales"
  | `${MessageKind}_${"plan" | "role" | "read_only" | "unchecked"}`
  | `api_${"inactive" | "no_contract" | "no_placement" | "off"}`;

/** Why a token is of no use. */
const TOKEN_REFUSALS = [
  "malformed",
  "client_id",
  "expired",
  "no_rights",
  "rejected",
  "wrong_pair",
  "deactivated",
  "contract",
  "address",
  "no_shops",
  "several_businesses",
  "unreachable",
  "connected",
  "other_account",
] as const;
export type TokenRefusal = (typeof TOKEN_REFUSALS)[number];

/** Carries a code, which the command line and the bot each put into words. */
export class TokenRefused extends UserError {
  constructor(
    readonly marketplace: MarketplaceName,
    readonly refusal: TokenRefusal,
  ) {
    super(`The token was refused: ${refusal}`);
  }
}

/** What a token is good for. */
export interface Access {
  accountId: string;
  expiresAt: Date | null;
  canPublish: boolean;
  warnings: TokenNote[];
}

export function reads({ warnings }: Pick<Access, "warnings">, kind: MessageKind): boolean {
  return !warnings.includes(`${kind}_plan`) && !warnings.includes(`${kind}_role`);
}

/** Whether a token with other rights would do better, as opposed to a plan or a contract. */
export function lacksRights(warnings: readonly TokenNote[]): boolean {
  return warnings.some((note) => /^(base_token|test_token|no_cards)$|(role|read_only)$/.test(note));
}

/** A token as it can go into a header, or undefined. */
export function bareToken(typed: string): string | undefined {
  const token = typed.trim().replace(/^Bearer\s+/i, "");
  return /^[!-~]{1,4096}$/.test(token) ? token : undefined;
}

/** A key that goes with a Client-Id is a bare UUID, which another token may contain, so it is looked for last. */
const BY_CERTAINTY = partition(MARKETPLACES, (name) => !PROFILES[name].token.needsClientId).flat();
const KEY_WORDS = /key|token|client|ключ|токен/i;

/** The token that a text seems to hold, with the Client-Id if one is needed and stands beside it. */
export function tokenIn(text: string): { marketplace: MarketplaceName; token: string; clientId?: string } | undefined {
  for (const marketplace of BY_CERTAINTY) {
    const { shape, needsClientId } = PROFILES[marketplace].token;
    const token = shape.exec(text)?.[0];
    if (!token) continue;
    if (!needsClientId) return { marketplace, token };
    // Reviews have ids of the same shape, so among other words it counts only if they speak of a key.
    const rest = text.replace(token, " ");
    if (/\p{L}/u.test(rest) && !KEY_WORDS.test(rest)) continue;
    return { marketplace, token, clientId: /(?<!\d)[1-9]\d{2,11}(?!\d)/.exec(rest)?.[0] };
  }
  return undefined;
}

/** Ozon's Client-Id, alone or after its label. */
export function clientIdIn(text: string): string | undefined {
  return /^(?:client[ _-]?id\W*)?([1-9]\d{0,11})$/i.exec(text.trim())?.[1];
}

/** A shorter text is not worth a call to the marketplace. */
const SHORTEST_TOKEN = 16;

/** What a text that was meant as this marketplace's token holds: a token, another marketplace's, or none. */
export function pastedToken(text: string, marketplace: MarketplaceName) {
  const found = tokenIn(text);
  if (found && found.marketplace !== marketplace) return { otherMarketplace: found.marketplace };
  const token = found?.token ?? bareToken(text) ?? "";
  return token.length >= SHORTEST_TOKEN ? { credentials: { token, clientId: found?.clientId } } : {};
}
