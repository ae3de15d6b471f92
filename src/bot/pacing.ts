import { setTimeout as pause } from "node:timers/promises";
import type { Transformer } from "grammy";
import type { App } from "../app/app.ts";

const LONGEST_FLOOD_WAIT_SECONDS = 5;
const FLOOD_RETRIES = 3;

export const isGroup = (chatId: number) => chatId < 0;
export const paceKey = (chatId: number) => `chat:${chatId}`;

/** Sends and edits share one budget: about one a second, and in a group 20 a minute, of which this leaves a quarter. */
export const paceSeconds = (chatId: number) => (isGroup(chatId) ? 4 : 1);

/** For direct answers, which have no outbox behind them: the outbox gives way, and a short flood limit is waited out. */
export function answerFirst({ counters }: App, chatId: number): Transformer {
  return async (call, method, payload, signal) => {
    if (method === "answerCallbackQuery") return call(method, payload, signal);
    for (let retries = 0; ; retries++) {
      await counters.clear(paceKey(chatId));
      await counters.add(paceKey(chatId), paceSeconds(chatId) + 1);
      const result = await call(method, payload, signal);
      const wait = result.ok ? undefined : result.parameters?.retry_after;
      if (wait === undefined || wait > LONGEST_FLOOD_WAIT_SECONDS || retries === FLOOD_RETRIES) return result;
      await pause(wait * 1000);
    }
  };
}
