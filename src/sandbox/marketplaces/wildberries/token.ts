import { randomBytes, randomUUID } from "node:crypto";

export const CATEGORIES = ["content", "analytics", "statistics", "feedbacks", "chats", "returns", "finance"] as const;
export type Category = (typeof CATEGORIES)[number];

const CATEGORY_BITS: Record<Category, number> = {
  content: 1,
  analytics: 2,
  statistics: 5,
  feedbacks: 7,
  chats: 9,
  returns: 11,
  finance: 13,
};
const READ_ONLY_BIT = 30;
const KIND_CODES = { base: 1, test: 2, personal: 3 };
const LIFETIME_MS = 180 * 86_400_000;

interface Grant {
  sellerId: string;
  tokenKind: keyof typeof KIND_CODES;
  categories: Category[];
  readOnly: boolean;
  expiresAt?: Date;
}

const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");

/** The signature is a dummy: the stand-in looks its tokens up by value, and clients only decode the claims. */
export function issueToken({ sellerId, tokenKind, categories, readOnly, expiresAt }: Grant): string {
  const bits = [...categories.map((category) => CATEGORY_BITS[category]), ...(readOnly ? [READ_ONLY_BIT] : [])];
  const claims = {
    acc: KIND_CODES[tokenKind],
    exp: Math.floor((expiresAt?.getTime() ?? Date.now() + LIFETIME_MS) / 1000),
    id: randomUUID(),
    s: bits.reduce((mask, bit) => mask | (1 << bit), 0),
    sid: sellerId,
    t: tokenKind === "test",
  };
  return [encode({ alg: "ES256", typ: "JWT" }), encode(claims), randomBytes(64).toString("base64url")].join(".");
}

/** Takes a token made by `issueToken`. */
export function hasExpired(token: string): boolean {
  const { exp } = JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
  return exp * 1000 <= Date.now();
}
