import { setTimeout as pause } from "node:timers/promises";
import type { Transformer } from "grammy";
import type { ApiError } from "grammy/types";
import { LRUCache } from "lru-cache";
import { z } from "zod";

interface Rate {
  everyMs: number;
  burst: number;
}

// Sends and edits share one budget. Telegram allows about one a second in a chat, 20 a minute in a group, and 30 a
// second in all. `GROUP` allows at most 19 in a minute: a burst of 4, then 15.
const CHAT: Rate = { everyMs: 1050, burst: 4 };
const GROUP: Rate = { everyMs: 4000, burst: 4 };
const OVERALL: Rate = { everyMs: 40, burst: 10 };
/** Somebody who has just tapped is likely to tap again, and needs the budget more than a status edit does. */
const IDLE_AFTER_TAP_MS = 2000;
const LONGEST_FLOOD_WAIT_SECONDS = 5;
const FLOOD_RETRIES = 3;

export const isGroup = (chatId: number) => chatId < 0;

const paidSchema = z.object({ chat_id: z.number(), media: z.array(z.unknown()).optional() });

/** Keeps every message within Telegram's limits. One process talks to a bot's chats, so memory is enough. */
export class Pace {
  /** When each budget will be whole again. */
  readonly #refilledAt = new LRUCache<string, number>({ max: 100_000 });
  readonly #taps = new EventTarget();

  /** `speed` is for tests, whose Telegram has no limits or a faster clock. */
  constructor(private readonly speed = 1) {}

  /** Makes each send or edit wait its turn, and waits out a short flood limit. */
  readonly transformer: Transformer = async (call, method, payload, signal) => {
    const paid = /^(send(?!ChatAction)|edit)/.test(method) && paidSchema.safeParse(payload).data;
    if (!paid) return call(method, payload, signal);
    for (let retries = 0; ; retries++) {
      await pause(this.#reserve(this.#budgets(paid.chat_id), paid.media?.length ?? 1));
      await pause(this.#reserve([["all", OVERALL]], paid.media?.length ?? 1));
      const told = await this.#waitOutFlood(paid.chat_id);
      const result = told ?? (await call(method, payload, signal));
      const wait = result.ok ? undefined : result.parameters?.retry_after;
      if (wait === undefined) return result;
      if (!told) this.#holdFor(paid.chat_id, wait);
      if (wait > LONGEST_FLOOD_WAIT_SECONDS || retries === FLOOD_RETRIES) return result;
    }
  };

  /** A person has acted in this chat. */
  tapped(chatId: number): void {
    this.#refilledAt.set(`tap:${chatId}`, performance.now() + IDLE_AFTER_TAP_MS / this.speed);
    this.#taps.dispatchEvent(new Event(`${chatId}`));
  }

  /** Changes with each tap in the chat. */
  lastTap(chatId: number): number | undefined {
    return this.#refilledAt.get(`tap:${chatId}`);
  }

  /** How long an unsolicited message must wait, so that the whole burst stays available for answers to taps. */
  msUntilIdle(chatId: number): number {
    const keys = [`tap:${chatId}`, ...this.#budgets(chatId).map(([key]) => key)];
    return Math.max(...keys.map((key) => this.#refilledAt.get(key) ?? 0)) - performance.now();
  }

  /** Waits until the chat is idle, or for a tap, which may put a more pressing message first. */
  async waitForIdle(chatId: number, stopping: AbortSignal): Promise<void> {
    const ended = new AbortController();
    const end = () => ended.abort();
    this.#taps.addEventListener(`${chatId}`, end, { signal: ended.signal });
    stopping.addEventListener("abort", end, { signal: ended.signal });
    await pause(Math.ceil(this.msUntilIdle(chatId)), undefined, { signal: ended.signal }).then(end, () => {});
  }

  /** Of two waits, the one that ends later stands. */
  #holdFor(chatId: number, seconds: number): void {
    const key = `flood:${chatId}`;
    this.#refilledAt.set(key, Math.max(this.#refilledAt.get(key) ?? 0, performance.now() + seconds * 1000));
  }

  /** Waits out a short flood limit on the chat. For a long one, returns a 429 error as Telegram would. */
  async #waitOutFlood(chatId: number): Promise<ApiError | undefined> {
    for (;;) {
      const ms = Math.ceil((this.#refilledAt.get(`flood:${chatId}`) ?? 0) - performance.now());
      if (ms <= 0) return undefined;
      if (ms > LONGEST_FLOOD_WAIT_SECONDS * 1000) {
        const parameters = { retry_after: Math.ceil(ms / 1000) };
        return { ok: false, error_code: 429, description: "Too Many Requests", parameters };
      }
      await pause(ms);
    }
  }

  #budgets(chatId: number): [string, Rate][] {
    const own: [string, Rate] = [`chat:${chatId}`, CHAT];
    return isGroup(chatId) ? [own, [`group:${chatId}`, GROUP]] : [own];
  }

  /** Books `count` messages, and returns how many milliseconds from now they may go. */
  #reserve(budgets: [string, Rate][], count: number): number {
    const now = performance.now();
    const booked = budgets.map(([key, { everyMs, burst }]) => {
      const step = everyMs / this.speed;
      const refilledAt = Math.max(this.#refilledAt.get(key) ?? 0, now);
      return { key, step, refilledAt, goesAt: refilledAt + (count - burst) * step };
    });
    const goesAt = Math.max(now, ...booked.map((budget) => budget.goesAt));
    for (const { key, step, refilledAt } of booked)
      this.#refilledAt.set(key, Math.max(refilledAt, goesAt) + count * step);
    return goesAt - now;
  }
}
