import { setTimeout as pause } from "node:timers/promises";
import { throttle } from "es-toolkit";
import type { App } from "../../app.ts";

const REPEAT_WARNING_MS = 60_000;

/** Runs `check` until the app stops. It is on a timer and not in a queue, since the queues depend on what it checks. */
export async function repeat({ log, stopping }: App, name: string, seconds: number, check: () => Promise<void>) {
  const warn = (err: unknown) => stopping.aborted || log.warn({ check: name, err }, "a check failed");
  const warnSeldom = throttle(warn, REPEAT_WARNING_MS, { edges: ["leading"] });
  while (!stopping.aborted) {
    await check().catch(warnSeldom);
    await pause(seconds * 1000, undefined, { signal: stopping }).catch(() => {});
  }
}
