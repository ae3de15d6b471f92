import { setTimeout as pause } from "node:timers/promises";
import { type Bot, GrammyError } from "grammy";
import type { App } from "../app/app.ts";
import { LONG_POLL_SECONDS } from "./connection.ts";
import type { BotContext } from "./context.ts";

const RESTART_SECONDS = 5;
const BAD_TOKEN_SECONDS = 60;
const STOP_SECONDS = 3;

/** Receives updates until the app stops. grammY gives up on a 401 or a 409, which would leave a bot that only sends. */
export async function pollTelegram(
  { log, stopping }: App,
  bot: Bot<BotContext>,
  setMenus: () => Promise<void>,
): Promise<void> {
  const stopped = new Promise<void>((resolve) => stopping.addEventListener("abort", () => resolve(), { once: true }));

  while (!stopping.aborted) {
    const polling = bot.start({
      timeout: LONG_POLL_SECONDS,
      allowed_updates: ["message", "callback_query", "my_chat_member"],
      onStart({ username }) {
        log.info({ username }, "the Telegram bot is listening");
        setMenus().catch((err) => log.warn({ err }, "could not set the command menu"));
      },
    });
    try {
      await Promise.race([polling, stopped]);
    } catch (err) {
      const refused = err instanceof GrammyError && (err.error_code === 401 || err.error_code === 404);
      log.error(
        { err },
        refused ? "Telegram refuses TELEGRAM_BOT_TOKEN" : "Telegram polling stopped; is a second bot running?",
      );
      const seconds = refused ? BAD_TOKEN_SECONDS : RESTART_SECONDS;
      await pause(seconds * 1000, undefined, { signal: stopping }).catch(() => {});
      continue;
    }
    // Stopping confirms the last update with one more call, which hangs when Telegram is out of reach.
    await Promise.race([
      Promise.allSettled([bot.stop(), polling]),
      pause(STOP_SECONDS * 1000, undefined, { ref: false }),
    ]);
  }
}
