import { setTimeout as pause } from "node:timers/promises";

/**
 * Wraps a store query to give undefined when it fails or is slow. Concurrent callers share one query in flight, so that
 * requests can neither overload a store nor pile up behind one that is down.
 */
export function inTime<Answer>(ms: number, ask: () => Promise<Answer>): () => Promise<Answer | undefined> {
  let asking: Promise<Answer | undefined> | undefined;
  return () => {
    asking ??= Promise.race([
      ask()
        .catch(() => undefined)
        .finally(() => {
          asking = undefined;
        }),
      pause(ms, undefined, { ref: false }),
    ]);
    return asking;
  };
}
