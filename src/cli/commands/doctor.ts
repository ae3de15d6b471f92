import { createCounters } from "../../db/counters.ts";
import { about, type Finding, skipped } from "../../service/doctor/finding.ts";
import { checkKey } from "../../service/doctor/key.ts";
import { checkModels } from "../../service/doctor/models.ts";
import { checkSettings } from "../../service/doctor/settings.ts";
import { checkShops } from "../../service/doctor/shops.ts";
import { checkStores } from "../../service/doctor/stores.ts";
import { checkTelegram } from "../../service/doctor/telegram.ts";
import { environment } from "../../service/settings.ts";
import { print, printJson } from "../output.ts";

const DEFAULT_SECONDS = 20;

/** Tries everything that is configured, each within `timeout` seconds, and changes nothing. Yields in a fixed order. */
export async function* examine(source: Record<string, string | undefined>, timeout?: number): AsyncIterable<Finding> {
  const seconds = timeout ?? DEFAULT_SECONDS;
  const usable = checkSettings(source);
  yield* usable.findings;

  const telegram = checkTelegram(usable, seconds);
  const { findings, stored, redis } = await checkStores(usable, seconds);
  try {
    const key = checkKey(usable, stored?.shops);
    const counters = createCounters(redis, usable.settings.servers?.redisPrefix);
    const models = checkModels(usable, stored, timeout);
    const shops = stored
      ? checkShops(stored.shops, { ...usable, counters, vault: key.vault }, seconds)
      : about("shop", [skipped("The store could not be read.")]);
    for (const part of [findings, key.findings, telegram, models, shops]) yield* await part;
  } finally {
    redis?.disconnect();
  }
}

function show({ check, subject, status, detail, fix }: Finding): void {
  print(`${status.padEnd(8)} ${subject === null ? check : `${check} ${subject}`}: ${detail}`);
  if (fix) print(`${" ".repeat(8)} → ${fix}`);
}

export async function doctor({ json, timeout }: { json?: boolean; timeout?: number }): Promise<void> {
  const counts = { ok: 0, warning: 0, broken: 0, skipped: 0 };
  for await (const finding of examine(environment(), timeout)) {
    counts[finding.status]++;
    (json ? printJson : show)(finding);
  }
  console[json || counts.broken > 0 ? "error" : "log"](
    `Broken: ${counts.broken}, warnings: ${counts.warning}, skipped: ${counts.skipped}.`,
  );
  // A call that ran out of time may hold its socket for long yet.
  await new Promise((flushed) => process.stdout.write("", flushed));
  process.exit(counts.broken > 0 ? 1 : 0);
}
