import { findKey } from "es-toolkit";
import { z } from "zod";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { TokenRefusal } from "../../domain/tokens.ts";
import { text } from "../fields.ts";
import { boundedWait, type HttpResponse } from "../http.ts";
import { MarketplaceError } from "../marketplace.ts";

/** Ozon says only that a blocked method opens again within minutes. */
const BLOCKED_SECONDS = 180;
const NOT_FOUND_CODE = 5;

const SUBSCRIPTIONS: Record<MessageKind, string> = {
  review: "«Управление отзывами» or Premium Pro",
  question: "Premium Plus",
};

const REFUSALS = {
  contract: { sign: /offer not signed/i, words: "the current contract has not been accepted in the seller's cabinet" },
  no_rights: { sign: /\broles?\b/i, words: "the key lacks a role that this method needs" },
  address: { sign: /\bip\b/i, words: "the key is not allowed from this IP address" },
  deactivated: { sign: /deactivated|expired/i, words: "the key has been deactivated or has expired" },
  wrong_pair: { sign: /api.?key|client.?id/i, words: "the key is wrong, or belongs to another Client-Id" },
} satisfies Partial<Record<TokenRefusal, object>>;
type Refusal = keyof typeof REFUSALS;

export class KeyRefused extends MarketplaceError {
  /** The key is valid but lacks the role for this method, so other methods may work. */
  readonly lacksRole: boolean;

  constructor(
    path: string,
    status: number,
    readonly refusal: Refusal | undefined,
  ) {
    super("token", `Ozon refused ${path} (${status}): ${refusal ? REFUSALS[refusal].words : "access is denied"}`);
    this.lacksRole = refusal === "no_rights";
  }
}

const errorSchema = z.object({ code: z.number().nullish(), message: text });

export function errorMessage({ body }: HttpResponse): string {
  return errorSchema.safeParse(body).data?.message ?? "";
}

/** A 404 from Ozon itself, as opposed to one from a proxy on the way. */
export function isNotFound({ status, body }: HttpResponse): boolean {
  return status === 404 && errorSchema.safeParse(body).data?.code === NOT_FOUND_CODE;
}

/** The seller's time to write in one chat has run out. Its status is not documented, and its words resemble a dead key's. */
export const isWindowClosed = (response: HttpResponse) => /access period has expired/i.test(errorMessage(response));

/** Ozon tells its failures apart by message alone. The message is never passed on, as it may echo the request. */
export function problemOf(response: HttpResponse, path: string): MarketplaceError | undefined {
  const { status, headers } = response;
  if (status < 400) return undefined;
  const message = errorMessage(response);
  const retryAfter = Number(headers.get("retry-after"));

  if (/circle is open/i.test(message)) {
    const wait = boundedWait(retryAfter || BLOCKED_SECONDS);
    return new MarketplaceError("throttled", `Ozon has blocked ${path} for a few minutes`, wait);
  }
  if (status >= 500) return undefined;
  if (status === 429) return new MarketplaceError("throttled", "Ozon throttled the account", boundedWait(retryAfter));
  if (status === 410 || /obsolete method/i.test(message)) {
    return new MarketplaceError("retired", `Ozon has retired ${path} (${status})`);
  }
  if (path.includes("/chat/")) {
    if (isWindowClosed(response)) return undefined;
    if (status === 403 && /subscription|premium/i.test(message)) {
      return new MarketplaceError("plan", `Ozon opens ${path} only with the subscription Premium Plus or Premium Pro`);
    }
  }
  if (status === 403 && /subscription/i.test(message)) {
    const kind = path.includes("/question/") ? "question" : "review";
    return new MarketplaceError("plan", `Ozon opens ${kind}s only with the subscription ${SUBSCRIPTIONS[kind]}`);
  }
  // The status of a bad key is not documented, so a complaint about either header counts under any 4xx.
  if (status !== 401 && status !== 403 && !REFUSALS.wrong_pair.sign.test(message)) return undefined;
  const refusal = findKey(REFUSALS, ({ sign }) => sign.test(message));
  return new KeyRefused(path, status, refusal);
}
