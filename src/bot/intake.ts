import { setTimeout as pause } from "node:timers/promises";
import { retry } from "es-toolkit";
import { type Api, type Bot, GrammyError } from "grammy";
import type { Update } from "grammy/types";
import { LRUCache } from "lru-cache";
import type { Backend } from "../app/app.ts";
import { Heartbeat } from "../app/operations/monitoring/heartbeat.ts";
import type { BotContext } from "./context.ts";
import { finishUpdate, storeUpdate, updatesLeft } from "./store/updates.ts";

export const ALLOWED_UPDATES = ["message", "callback_query", "my_chat_member"] as const;

const RETRY_SECONDS = 3;
const CONFLICT_SECONDS = 5;
const REFUSED_SECONDS = 60;
const UPDATES_REMEMBERED = 10_000;

/** grammY types its signal by a polyfill, and takes Node's own. */
export const asSignal = (signal: AbortSignal) => signal as unknown as Parameters<Api["getMe"]>[0];

/** Ids alone repeat: after a quiet week Telegram starts from a random one, and another bot's token brings its own. */
export function keyOf({ update_id, message, callback_query, my_chat_member }: Update): string {
  return [update_id, (message ?? callback_query?.message ?? my_chat_member)?.date, callback_query?.id].join(":");
}

/** Retries through a store outage: an update left unmarked would be replayed later, after newer ones. */
export function recordHandled(app: Backend, update: Update): Promise<void> {
  const whileRunning = { delay: RETRY_SECONDS * 1000, shouldRetry: () => !app.stopping.aborted };
  return retry(() => finishUpdate(app, keyOf(update)), whileRunning).catch((err) =>
    app.log.warn({ updateId: update.update_id, err }, "a Telegram update stays stored for the next start"),
  );
}

/** What polling and the webhook share: the way in for an update, and a loop that outlasts Telegram's troubles. */
export class Intake {
  readonly heartbeat = new Heartbeat();
  /** Updates that this process has taken. The store cannot tell them from those that an earlier process left. */
  readonly #taken = new LRUCache<string, true>({ max: UPDATES_REMEMBERED });
  #caughtUp = false;
  #announced = false;

  constructor(
    private readonly app: Backend,
    private readonly bot: Bot<BotContext>,
    private readonly setMenus: () => Promise<void>,
  ) {}

  get open(): boolean {
    return this.#caughtUp && !this.app.stopping.aborted;
  }

  /** Stores an update and puts it in its chat's line, unless it has come before. On a throw Telegram must keep it. */
  async take(update: Update): Promise<void> {
    const unhandled = await storeUpdate(this.app, keyOf(update), JSON.stringify(update)).catch((err) => {
      this.app.log.warn(
        { updateId: update.update_id, err },
        "a Telegram update could not be stored, and will come again",
      );
      throw err;
    });
    if (unhandled) await this.#handle(update);
  }

  /** What a crash left goes ahead of anything new, so that each chat's updates keep their order. */
  async #catchUp(): Promise<void> {
    for (const body of await updatesLeft(this.app)) await this.#handle(JSON.parse(body));
    this.#caughtUp = true;
  }

  async #handle(update: Update): Promise<void> {
    const [key, updateId] = [keyOf(update), update.update_id];
    if (this.#taken.has(key)) return;
    this.#taken.set(key, true);
    await this.bot
      .handleUpdate(update)
      .catch((err) => this.app.log.error({ updateId, err }, "a Telegram update failed"));
  }

  /**
   * Repeats `round` until the app stops. grammY's own loop gives up on a 401 or a 409, which would leave a bot that only
   * sends, and at the start it retries for up to 20 minutes at a time, deaf to a stop.
   */
  async repeat(round: () => Promise<void>, restSeconds = 0): Promise<void> {
    const { app, bot, heartbeat } = this;
    while (!app.stopping.aborted) {
      let seconds = restSeconds;
      try {
        if (!bot.isInited()) bot.botInfo = await bot.api.getMe(asSignal(app.stopping));
        if (!this.#caughtUp) await this.#catchUp();
        await round();
        heartbeat.served(seconds);
        this.#announce();
      } catch (error) {
        seconds = this.#waitAfter(error);
        heartbeat.turned(seconds);
      }
      if (seconds > 0) await pause(seconds * 1000, undefined, { signal: app.stopping }).catch(() => {});
    }
  }

  #announce(): void {
    if (this.#announced) return;
    this.#announced = true;
    this.app.log.info({ username: this.bot.botInfo.username }, "the Telegram bot is listening");
    this.setMenus().catch((err) => this.app.log.warn({ err }, "could not set the command menu"));
  }

  /** A failure of the connection or of the store has been logged already. */
  #waitAfter(err: unknown): number {
    if (!(err instanceof GrammyError) || err.error_code >= 500) return RETRY_SECONDS;
    if (err.error_code === 429) return err.parameters.retry_after ?? RETRY_SECONDS;
    if (err.error_code === 409) {
      this.app.log.error({ err }, "Telegram polling stopped; is a second bot running?");
      return CONFLICT_SECONDS;
    }
    const setting =
      err.method === "setWebhook" && err.error_code === 400 ? "TELEGRAM_WEBHOOK_URL" : "TELEGRAM_BOT_TOKEN";
    this.app.log.error({ err }, `Telegram refuses ${setting}`);
    return REFUSED_SECONDS;
  }
}
