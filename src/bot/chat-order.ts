import { setTimeout as pause } from "node:timers/promises";
import type { Context, MiddlewareFn } from "grammy";

/** The next update waits this long for a handler, so that taps in different chats mostly count in the order made. */
const HANDLER_WAIT_MS = 500;
/** More than a person can send on purpose. */
const MOST_WAITING = 50;

/** Keeps each chat's updates in order, and lets no chat hold up the others while it waits out its flood limit. */
export class ChatOrder<Ctx extends Context> {
  readonly #lines = new Map<number, { last: Promise<void>; waiting: number }>();

  /** `onEnd` follows every update, handled, failed or dropped, and the chat's next one waits for it. */
  constructor(
    private readonly onError: (ctx: Ctx, error: unknown) => Promise<void>,
    private readonly onEnd: (ctx: Ctx) => Promise<void>,
  ) {}

  readonly middleware: MiddlewareFn<Ctx> = async (ctx, next) => {
    const chatId = ctx.chat?.id ?? ctx.from?.id ?? 0;
    const line = this.#lines.get(chatId) ?? { last: Promise.resolve(), waiting: 0 };
    if (line.waiting >= MOST_WAITING) return this.onEnd(ctx);
    this.#lines.set(chatId, line);
    const first = ++line.waiting === 1;
    line.last = line.last
      .then(next)
      .catch((error) => this.onError(ctx, error))
      .then(() => this.onEnd(ctx))
      .finally(() => --line.waiting === 0 && this.#lines.delete(chatId));
    if (first) await Promise.race([line.last, pause(HANDLER_WAIT_MS, undefined, { ref: false })]);
  };

  async finished(): Promise<void> {
    await Promise.all([...this.#lines.values()].map(({ last }) => last));
  }
}
