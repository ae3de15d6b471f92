import { setTimeout as pause } from "node:timers/promises";
import type { App } from "../app/app.ts";
import type { Work } from "../app/due-work.ts";
import type { Queues } from "./queues.ts";

const SWEEP_MS = 500;
/** A row that has stayed due since it was queued most likely still has its job, so it is queued again only this often. */
const REQUEUE_MS = 5000;

/**
 * Consumes each kind of work, and keeps queueing whatever is due until the app stops. The sweep runs on a timer of its
 * own: a repeating job would vanish with the Redis data whose loss it is there to repair.
 */
export async function runWork({ log, stopping }: App, queues: Queues, work: readonly Work[]): Promise<void> {
  for (const { queue, concurrency, run } of work) queues.consume(queue, concurrency, run);
  const sweeps = work.map((kind) => sweeper(queues, kind));
  while (!stopping.aborted) {
    try {
      for (const sweep of sweeps) await sweep();
    } catch (err) {
      if (!stopping.aborted) log.warn({ err }, "a sweep failed");
    }
    await pause(SWEEP_MS, undefined, { signal: stopping }).catch(() => {});
  }
}

function sweeper(queues: Queues, { queue, due, everySeconds = 0 }: Work): () => Promise<void> {
  let queuedAt = new Map<number, number>();
  let nextAt = 0;
  return async () => {
    const now = performance.now();
    if (now < nextAt) return;
    nextAt = now + everySeconds * 1000;
    const wakeups = (await due()).map((wakeup) => {
      const at = queuedAt.get(wakeup.id);
      return { ...wakeup, at: at !== undefined && now - at < REQUEUE_MS ? at : now };
    });
    await queues.add(
      queue,
      wakeups.filter(({ at }) => at === now),
      false,
    );
    queuedAt = new Map(wakeups.map(({ id, at }) => [id, at]));
  };
}
