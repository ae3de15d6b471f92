import { type Rate, TokenBucket } from "../token-bucket.ts";
import { tooManyRequests } from "./api-error.ts";
import type { Chat } from "./chat.ts";

// Telegram publishes the rates but not the bursts.
const OVERALL: Rate = { perSecond: 30, burst: 30 };
const PER_CHAT: Rate = { perSecond: 1, burst: 5 };
const PER_GROUP: Rate = { perSecond: 20 / 60, burst: 20 };

/** One budget for sends and edits alike. */
export class FloodControl {
  readonly #overall: TokenBucket;
  readonly #chats = new Map<Chat, TokenBucket[]>();

  /** `speed` makes Telegram's clock run that many times faster, for a test of a whole day. */
  constructor(private readonly speed = 1) {
    this.#overall = this.#bucket(OVERALL);
  }

  /** An album is accepted or refused whole. Each item counts against the rate, which delays later calls. */
  spend(chat: Chat, messages = 1): void {
    const rates = chat.info.type === "private" ? [PER_CHAT] : [PER_CHAT, PER_GROUP];
    const own = this.#chats.get(chat) ?? rates.map((rate) => this.#bucket(rate));
    this.#chats.set(chat, own);

    const buckets = [this.#overall, ...own];
    const wait = Math.max(...buckets.map((bucket) => bucket.secondsUntil(1)));
    if (wait > 0) throw tooManyRequests(wait);
    for (const bucket of buckets) bucket.borrow(messages);
  }

  #bucket({ perSecond, burst }: Rate): TokenBucket {
    return new TokenBucket({ perSecond: perSecond * this.speed, burst });
  }
}
