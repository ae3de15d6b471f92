import { createHash } from "node:crypto";
import { z } from "zod";
import { parseJson } from "../../domain/text/json.ts";
import { UserError } from "../../domain/user-error.ts";
import type { Access } from "../marketplace.ts";

const BITS = { content: 1, feedbacks: 7, readOnly: 30 };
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

/** Reads a token's rights offline, and refuses one that cannot see reviews. */
export function wildberriesAccess(token: string): Access {
  const claims = claimsOf(token);
  const expiresAt = claims?.exp ? new Date(claims.exp * 1000) : null;
  const has = (bit: number) => (claims?.s === undefined ? undefined : ((BigInt(claims.s) >> BigInt(bit)) & 1n) === 1n);

  if (expiresAt && expiresAt < new Date()) {
    throw new UserError(`This token expired on ${expiresAt.toISOString().slice(0, 10)}. Create a new one.`);
  }
  if (has(BITS.feedbacks) === false) {
    throw new UserError("This token lacks the category «Вопросы и отзывы». Create one that has it and «Контент».");
  }

  const warnings: string[] = [];
  if (!claims) warnings.push("This does not look like a Wildberries token, so its rights could not be read.");
  if (has(BITS.content) === false) {
    warnings.push("The token lacks the category «Контент»: without product cards, questions will go to you.");
  }
  const base = tokenKind(token) === "base";
  if (base || has(BITS.readOnly)) {
    const cause = base ? "A Base token allows 5 calls an hour, too few to publish safely" : "The token is read-only";
    warnings.push(`${cause}, so you will get drafts only. To publish, create a Personal token with write access.`);
  }
  return {
    accountId: claims?.sid ?? createHash("sha256").update(token).digest("hex").slice(0, 32),
    expiresAt,
    canPublish: !base && !has(BITS.readOnly),
    warnings,
  };
}
