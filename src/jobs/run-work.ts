import { setTimeout as pause } from "node:timers/promises";
import type { App } from "../app/app.ts";
import type { Work } from "../app/due-work.ts";
import type { Queues } from "./queues.ts";

const SWEEP_MS = 500;

/**
 * Consumes each kind of work, and keeps queueing whatever is due until the app stops. The sweep runs on a timer of its
 * own: a repeating job would vanish with the Redis data whose loss it is there to repair.
 */
export async function runWork({ log, stopping }: App, queues: Queues, work: readonly Work[]): Promise<void> {
  for (const { queue, concurrency, run } of work) queues.consume(queue, concurrency, run);
  while (!stopping.aborted) {
    for (const { queue, due } of work) {
      try {
        await queues.add(queue, await due(), false);
      } catch (err) {
        if (!stopping.aborted) log.warn({ queue, err }, "a sweep failed");
      }
    }
    await pause(SWEEP_MS, undefined, { signal: stopping }).catch(() => {});
  }
}
