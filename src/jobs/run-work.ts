import { setTimeout as pause } from "node:timers/promises";
import { throttle, withTimeout } from "es-toolkit";
import type { App } from "../app/app.ts";
import type { Work } from "../app/work.ts";
import type { Queues } from "./queues.ts";

const SWEEP_MS = 500;
/** A row that has stayed due since it was queued most likely still has its job, so it is queued again only this often. */
const REQUEUE_MS = 5000;
/** A kind of work that is looked for rarely does not wait out its whole period after a failure. */
const RETRY_MS = 5000;
const REPEAT_WARNING_MS = 30_000;

/**
 * Consumes each kind of work, and keeps queueing whatever is due until the app stops. The sweep runs on a timer of its
 * own: a repeating job would vanish with the Redis data whose loss it is there to repair.
 */
export async function runWork({ log, stopping }: App, queues: Queues, work: readonly Work[]): Promise<void> {
  for (const { queue, concurrency, run } of work) queues.consume(queue, concurrency, run);
  const sweeps = work.map((kind) => {
    const warn = (err: unknown) => stopping.aborted || log.warn({ queue: kind.queue, err }, "a sweep failed");
    return sweeper(queues, kind, throttle(warn, REPEAT_WARNING_MS, { edges: ["leading"] }));
  });
  while (!stopping.aborted) {
    // Sweeps run one at a time to leave the connection pool to other work, but a slow one is not waited for.
    for (const sweep of sweeps) await withTimeout(sweep, SWEEP_MS).catch(() => {});
    await pause(SWEEP_MS, undefined, { signal: stopping }).catch(() => {});
  }
}

/** Queues what is due of one kind. It does nothing while its last run lasts, and reports its failure to `warn`. */
function sweeper(queues: Queues, { queue, due, everySeconds = 0 }: Work, warn: (err: unknown) => void) {
  let queuedAt = new Map<number, number>();
  let nextAt = 0;
  return async () => {
    const now = performance.now();
    if (now < nextAt) return;
    nextAt = Number.POSITIVE_INFINITY;
    try {
      const wakeups = (await due()).map((wakeup) => {
        const at = queuedAt.get(wakeup.id);
        return { ...wakeup, at: at !== undefined && now - at < REQUEUE_MS ? at : now };
      });
      const fresh = wakeups.filter(({ at }) => at === now);
      await queues.add(queue, fresh, false);
      queuedAt = new Map(wakeups.map(({ id, at }) => [id, at]));
      nextAt = now + everySeconds * 1000;
    } catch (error) {
      nextAt = now + Math.min(everySeconds * 1000, RETRY_MS);
      warn(error);
    }
  };
}
