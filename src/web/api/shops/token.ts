// A marketplace's token in requests, and what it allows in answers.

import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { MarketplaceName } from "../../../domain/marketplace.ts";
import { type Access, pastedToken } from "../../../domain/tokens.ts";
import type { Messages } from "../../../wording/messages.ts";
import { expiryText, rightsOf, warningLines } from "../../../wording/tokens.ts";
import { problem, textsFor } from "../context.ts";

export const tokenText = z.string().max(5000).describe("It is stored encrypted, and no answer has it");

export function credentialsIn(context: Context, text: string, marketplace: MarketplaceName) {
  const { tokens, marketplaces } = textsFor(context);
  const { credentials, otherMarketplace } = pastedToken(text, marketplace);
  if (credentials) return credentials;
  if (!otherMarketplace) throw problem(422, "malformed", tokens.refusals.malformed);
  const why = tokens.otherMarketplace(marketplaces[otherMarketplace], marketplaces[marketplace]);
  throw problem(422, "other_marketplace", why);
}

export const tooManyChecks = (context: Context, minutes: number) =>
  problem(429, "too_often", textsFor(context).tokens.tooOften(minutes), { "retry-after": `${minutes * 60}` });

export const accessSchema = z
  .object({
    can_publish: z.boolean(),
    rights: z.array(z.object({ label: z.string(), granted: z.enum(["yes", "no", "unknown"]) })),
    expiry: z.string(),
    warnings: z.array(z.string()),
  })
  .openapi("ShopAccess");

export type ShopAccess = z.infer<typeof accessSchema>;

export function asAccess(t: Messages, marketplace: MarketplaceName, access: Access, timeZone: string): ShopAccess {
  return {
    can_publish: access.canPublish,
    rights: rightsOf(t, access),
    expiry: expiryText(t, marketplace, access.expiresAt, timeZone),
    warnings: warningLines(t, marketplace, access.warnings),
  };
}
