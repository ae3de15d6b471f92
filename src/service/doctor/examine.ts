import { createCounters } from "../../db/counters.ts";
import type { Finding } from "./finding.ts";
import { about, skipped } from "./finding.ts";
import { checkKey } from "./key.ts";
import { checkMail } from "./mail.ts";
import { checkModels } from "./models.ts";
import { checkSettings } from "./settings.ts";
import { checkShops } from "./shops.ts";
import { checkStores } from "./stores.ts";
import { checkTelegram } from "./telegram.ts";

const DEFAULT_SECONDS = 20;

/** Tries everything that is configured, each within `timeout` seconds, and changes nothing. Yields in a fixed order. */
export async function* examine(source: Record<string, string | undefined>, timeout?: number): AsyncIterable<Finding> {
  const seconds = timeout ?? DEFAULT_SECONDS;
  const usable = checkSettings(source);
  yield* usable.findings;

  const telegram = checkTelegram(usable, seconds);
  const mail = checkMail(usable, seconds);
  const { findings, stored, redis } = await checkStores(usable, seconds);
  try {
    const key = checkKey(usable, stored?.shops);
    const counters = createCounters(redis, usable.settings.servers?.redisPrefix);
    const models = checkModels(usable, stored, timeout);
    const shops = stored
      ? checkShops(stored.shops, { ...usable, counters, vault: key.vault }, seconds)
      : about("shop", [skipped("The store could not be read.")]);
    for (const part of [findings, key.findings, telegram, mail, models, shops]) yield* await part;
  } finally {
    redis?.disconnect();
  }
}
