import { setTimeout as pause } from "node:timers/promises";
import type { Context, MiddlewareFn } from "grammy";

/** Telegram is told that an update is handled once the next is asked for, so a handler gets this long to store it. */
const PATIENCE_MS = 500;
/** More than a person can send on purpose. */
const MOST_WAITING = 50;

/** Keeps each chat's updates in order, and lets no chat hold up the others while it waits out its flood limit. */
export class Turns<Ctx extends Context> {
  readonly #lines = new Map<number, { last: Promise<void>; waiting: number }>();

  constructor(private readonly onError: (ctx: Ctx, error: unknown) => Promise<void>) {}

  readonly middleware: MiddlewareFn<Ctx> = async (ctx, next) => {
    const chatId = ctx.chat?.id ?? ctx.from?.id ?? 0;
    const line = this.#lines.get(chatId) ?? { last: Promise.resolve(), waiting: 0 };
    if (line.waiting >= MOST_WAITING) return;
    this.#lines.set(chatId, line);
    const first = ++line.waiting === 1;
    line.last = line.last
      .then(next)
      .catch((error) => this.onError(ctx, error))
      .finally(() => --line.waiting === 0 && this.#lines.delete(chatId));
    if (first) await Promise.race([line.last, pause(PATIENCE_MS, undefined, { ref: false })]);
  };

  async finished(): Promise<void> {
    await Promise.all([...this.#lines.values()].map(({ last }) => last));
  }
}
